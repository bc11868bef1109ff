package checks

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

// maxPasses ends fixes that undo each other, or that never cure their problem.
const maxPasses = 100

// fixer checks and fixes in turns, in memory.
type fixer struct {
	*task
	draft *edit.Draft
	// accepts says which fixes may be applied.
	accepts func(edit.Fix) bool
	// onlyFile, if set, is the one file whose problems are fixed.
	onlyFile string
	started  time.Time

	fixed   []FixOutcome
	refused []FixOutcome // in the latest pass
}

// offer is the one fix that is taken for a problem.
type offer struct {
	finding
	fix edit.Fix
}

// checkSomeAddonMayChange refuses a task of which nothing could come, such as one for an addon of Odoo.
func (f *fixer) checkSomeAddonMayChange() error {
	var refusal error
	for _, addon := range f.chosen.addons {
		if refusal = f.draft.MayChange(addon.Dir); refusal == nil {
			return nil
		}
	}
	return op.Fail("MutationForbidden", "%v", refusal).Remedy("Name an addon that the project may change.")
}

// settle makes passes until a check of all the addons leaves nothing to apply, and returns that check.
// The passes in between look only at the files that had something to fix.
func (f *fixer) settle(ctx context.Context) (*result, error) {
	f.started = time.Now()
	current := map[string]checkedPortion{} // the checks of whole addons that no change has outdated
	var pending []portion
	view := f.source
	for passes := 0; passes < maxPasses; {
		view = view.WithDraft(f.draft)
		isOfAll := pending == nil
		for _, addon := range f.chosen.addons {
			if _, isCurrent := current[addon.Name]; isOfAll && !isCurrent {
				pending = append(pending, portion{addon: addon.Name})
			}
		}
		checked, err := f.check(ctx, view, pending)
		if err != nil {
			return nil, err
		}
		if isOfAll {
			for _, c := range checked {
				current[c.addon] = c
			}
			checked = slices.Collect(maps.Values(current))
		}
		found := f.gather(view, checked)
		safe, guesses := f.offersIn(found)
		offers := slices.Concat(safe, guesses)
		stale, err := f.openFiles(offers)
		if err != nil {
			return nil, err
		}
		f.refused = nil
		switch {
		case stale:
		// Guesses wait for the safe fixes and for those that load a file. Both may make a name known that would have
		// been replaced.
		case f.apply(safe) || f.apply(thatLoadFiles(guesses)) || f.apply(guesses):
			passes++
		case isOfAll:
			return found, nil
		default:
			offers = nil
		}
		pending = f.portionsOf(offers)
		maps.DeleteFunc(current, func(_ string, c checkedPortion) bool {
			return slices.ContainsFunc(pending, func(changed portion) bool { return c.needs[changed.addon] })
		})
	}
	last := f.fixed[len(f.fixed)-1]
	return nil, op.Fail("OperationFailure", "the fixes had not come to an end after %d passes, so nothing was written; "+
		"the last was for %s:%d: %s", maxPasses, last.Path, last.Line, last.Message).
		Remedy("Mend that problem yourself, or leave its rule out with --ignore %s.", last.Code)
}

// offersIn takes for each problem the best fix that is allowed.
func (f *fixer) offersIn(found *result) (safe, guesses []offer) {
	for _, finding := range found.causes() {
		best := slices.IndexFunc(finding.Fixes, f.accepts)
		switch {
		case best < 0 || f.onlyFile != "" && finding.Path != f.onlyFile:
		case finding.Fixes[best].Safe:
			safe = append(safe, offer{finding, finding.Fixes[best]})
		default:
			guesses = append(guesses, offer{finding, finding.Fixes[best]})
		}
	}
	removed := removalsIn(slices.Concat(safe, guesses))
	return slices.DeleteFunc(safe, removed.cover), slices.DeleteFunc(guesses, removed.cover)
}

func thatLoadFiles(offers []offer) []offer {
	return slices.DeleteFunc(slices.Clone(offers), func(offer offer) bool {
		return offer.Code != "not-imported" && offer.Code != "not-in-manifest"
	})
}

// removals holds, by path, the spans that fixes take out.
type removals map[string][]text.Span

func isRemoval(change edit.Edit) bool { return change.NewText == "" }

func removalsIn(offers []offer) removals {
	removed := removals{}
	for _, offer := range offers {
		for _, change := range offer.fix.Edits {
			if isRemoval(change) {
				removed[change.Path] = append(removed[change.Path], change.Span)
			}
		}
	}
	return removed
}

// cover reports whether an offer is needless, because another takes out the text that its problem is about. Thus no
// import is added for a decorator that goes.
func (r removals) cover(offer offer) bool {
	at := offer.Span
	holds := func(gone text.Span) bool { return gone.Start <= at.Start && at.End <= gone.End }
	return at.Start < at.End && !slices.ContainsFunc(offer.fix.Edits, isRemoval) &&
		slices.ContainsFunc(r[offer.Path], holds)
}

// portionsOf lists the files that offers are about or would change, in the order of their first offers.
func (f *fixer) portionsOf(offers []offer) (portions []portion) {
	positions, isListed := map[string]int{}, map[string]bool{}
	list := func(path string) {
		addon := f.source.AddonOf(path)
		if addon == nil || isListed[path] || !slices.Contains(f.chosen.addons, addon) {
			return
		}
		if _, isKnown := positions[addon.Name]; !isKnown {
			positions[addon.Name], portions = len(portions), append(portions, portion{addon: addon.Name})
		}
		ofAddon := &portions[positions[addon.Name]]
		ofAddon.paths, isListed[path] = append(ofAddon.paths, path), true
	}
	for _, offer := range offers {
		list(offer.Path)
		for _, change := range offer.fix.Edits {
			list(change.Path)
		}
	}
	return portions
}

// openFiles reads into the draft the files that the offers would change. The check has read them by itself, so the
// offers are stale if one is new to the draft and may have been saved in between.
func (f *fixer) openFiles(offers []offer) (stale bool, err error) {
	changed := f.draft.Changed()
	for _, offer := range offers {
		for _, change := range offer.fix.Edits {
			if f.draft.Holds(change.Path) {
				continue
			}
			// The draft may have changed the file already, by another of its names.
			isChanged := slices.Contains(changed, paths.Real(change.Path))
			if _, err := f.draft.Open(change.Path); err != nil {
				continue // Apply refuses the fix with this cause
			}
			info, err := os.Stat(change.Path)
			stale = stale || isChanged || err != nil || info.ModTime().After(f.started.Add(-index.CoarsestClock))
			if isChanged {
				continue
			} else if err := f.source.OpenIn(f.draft, change.Path); err != nil {
				return false, FailureToWrite(err)
			}
		}
	}
	return stale, nil
}

// apply reports whether any of the offers was applied.
func (f *fixer) apply(offers []offer) (applied bool) {
	fixes := make([]edit.Fix, len(offers))
	for i, offer := range offers {
		fixes[i] = offer.fix
	}
	for i, outcome := range f.draft.Apply(fixes) {
		offer := offers[i]
		noted := FixOutcome{
			Code: offer.Code, Path: offer.Path, Line: offer.Line, Message: offer.Message,
			Title: offer.fix.Title, Safe: offer.fix.Safe,
		}
		switch outcome.Status {
		case edit.Applied:
			f.fixed, applied = append(f.fixed, noted), true
		case edit.Refused:
			noted.Cause = causeOf(outcome.Err, offer.Addon)
			f.refused = append(f.refused, noted)
		}
	}
	return applied
}

// causeOf words a refusal with the file's short name.
func causeOf(err error, addon *index.Addon) string {
	if refusal, ok := errors.AsType[*edit.Refusal](err); ok {
		if relative, inside := addon.Relative(refusal.Path); inside {
			return strings.Replace(refusal.Error(), refusal.Path, relative, 1)
		}
	}
	return err.Error()
}
