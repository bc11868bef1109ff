package checks

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"oduit-ls/extensions/checks/baseline"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/text"
)

// WriteBaseline is write-baseline.
var WriteBaseline = op.WithDryRun(op.Define(op.Spec{
	Name: "write-baseline", Type: "check_baseline", Safety: op.SourceMutation, Tier: op.Beta,
	Summary: "Record today's problems in a file, so that check-addon with that baseline reports only new ones.",
	Details: "The file's entries for addons and rules that are not checked this time are kept. " +
		"A file that is not a baseline is never overwritten.",
	Example: "--baseline baseline.json --dry-run",
}, writeBaseline), "check_baseline", writeBaseline)

// BaselineInput names what to record, and where.
type BaselineInput struct {
	Subject
	Baseline string `json:"baseline" required:"true" jsonschema:"The file to write."`
	op.Mutation
}

// Intent tells the gate that the call writes a file.
func (in BaselineInput) Intent() op.Intent { return in.To(op.SourceMutation) }

// BaselineWriting is the answer of write-baseline.
type BaselineWriting struct {
	Path       string   `json:"path"`
	DryRun     bool     `json:"dry_run,omitzero"`
	Modules    []string `json:"modules"`
	Entries    int      `json:"entry_count" jsonschema:"All that the file now has."`
	Added      int      `json:"added_count"`
	Removed    int      `json:"removed_count" jsonschema:"The entries that no longer occur."`
	Kept       int      `json:"kept_count" jsonschema:"The entries of addons and rules that were not checked."`
	NotCovered []Gap    `json:"not_covered" jsonschema:"What the check did not cover, and the file therefore lacks."`
}

func writeBaseline(ctx context.Context, call *op.Call, input BaselineInput) (*BaselineWriting, error) {
	task, err := newTask(call, Input{Subject: input.Subject})
	if err != nil {
		return nil, err
	}
	if task.source.Addon(input.Baseline) != nil {
		return nil, op.Usage("%s is an addon, where the name of the baseline's file is needed", input.Baseline).
			Remedy("Name the file first, as in `oduit-ls check --write-baseline baseline.json %s`.", input.Baseline)
	}
	path := call.Absolute(input.Baseline)
	draft := edit.NewDraft(edit.Guards{Odoo: task.source.OdooFolders()})
	oldText, err := draft.Open(path)
	if err != nil {
		return nil, FailureToWrite(err)
	}
	old := baseline.Known{}
	if len(bytes.TrimSpace(oldText)) > 0 {
		if old, err = baseline.Parse(oldText); err != nil {
			return nil, brokenBaseline(path, err)
		}
	}
	found, err := task.run(ctx, task.source, task.chosen.addons)
	if err != nil {
		return nil, err
	}
	report := found.report()
	writing := &BaselineWriting{Path: path, DryRun: input.DryRun, Modules: report.Modules}
	writing.NotCovered = report.NotCovered
	fresh := found.renew(old, writing)

	_, err = os.Stat(path)
	isNew := err != nil
	whole := edit.Edit{Path: path, Span: text.Span{End: int32(len(oldText))}, NewText: fresh.Format(), Create: isNew}
	switch err := draft.Apply([]edit.Fix{{Edits: []edit.Edit{whole}}})[0].Err; {
	case err != nil && !errors.Is(err, edit.ErrNoChange):
		return nil, FailureToWrite(err)
	case input.DryRun:
		return writing, nil
	}
	if err := draft.Write(); err != nil {
		return nil, FailureToWrite(err)
	}
	return writing, nil
}

// renew returns the baseline that takes the place of an old one, which it uses up, and counts the differences.
func (r *result) renew(old baseline.Known, counts *BaselineWriting) baseline.Known {
	fresh := baseline.Known{}
	for _, found := range r.findings {
		entry := r.entryOf(found)
		fresh[entry]++
		if !old.Take(entry) {
			counts.Added++
		}
	}
	for entry, times := range old {
		if r.covers(entry) {
			counts.Removed += times
		} else {
			fresh[entry] += times
			counts.Kept += times
		}
	}
	counts.Entries = len(r.findings) + counts.Kept
	return fresh
}

// covers reports whether the task would find the problem of an entry if it still occurred.
// An addon that is gone has no problems, but only a check of the whole project says so.
func (t *task) covers(entry baseline.Entry) bool {
	addon := t.source.Addon(entry.Addon)
	isChecked := slices.Contains(t.chosen.addons, addon)
	isGone := addon == nil && t.chosen.wholeProject
	return (isChecked || isGone) && t.selection.Has(entry.Code)
}

func readBaseline(path string) (baseline.Known, error) {
	src, err := text.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, op.Fail("NotFoundError", "the baseline %s does not exist", path).
			Remedy("Write it with `oduit-ls check --write-baseline FILE`, or the operation write-baseline.")
	} else if err != nil {
		return nil, op.Fail("ValidationError", "the baseline cannot be read: %v", err).
			Remedy("Name a plain file that you may read.")
	}
	known, err := baseline.Parse(src)
	if err != nil {
		return nil, brokenBaseline(path, err)
	}
	return known, nil
}

func brokenBaseline(path string, cause error) error {
	failure := op.Fail("ValidationError", "%s cannot be used as a baseline: %v", path, cause)
	if errors.Is(cause, baseline.ErrNewer) {
		return failure.Remedy("Update oduit-ls.")
	}
	return failure.Remedy("If it is the right file, correct it, or delete it and write it again with " +
		"`oduit-ls check --write-baseline FILE`.")
}
