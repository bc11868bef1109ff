package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
)

// Status is what has become of a fix.
type Status int

// The statuses of a fix.
const (
	// Applied means that all its edits are in the draft.
	Applied Status = iota
	// Deferred means that it collides with an earlier fix. It can be worked out again from the new text.
	Deferred
	// Refused means that it cannot be applied.
	Refused
)

// Outcome is what has become of a fix.
type Outcome struct {
	Status Status
	Err    error // why it was refused
}

// ErrNoChange refuses a fix that would leave every file as it is.
var ErrNoChange = errors.New("the fix would change nothing")

// Apply merges fixes that were all worked out from the draft's current texts, and applies those that go together.
// It returns one outcome for each fix. An edit that several fixes share is made once. Of two fixes that overlap, the
// later is deferred whole. Insertions at one place come out in the order in which they are given.
func (d *Draft) Apply(fixes []Fix) []Outcome {
	outcomes := make([]Outcome, len(fixes))
	var candidates []*candidate
	for i, fix := range fixes {
		if edits, err := d.place(fix); err != nil {
			outcomes[i] = Outcome{Refused, err}
		} else {
			candidates = append(candidates, &candidate{edits: edits, outcome: &outcomes[i]})
		}
	}
	// Each round that fails takes at least one candidate out, and a round without candidates cannot fail.
	for {
		merged := merge(candidates)
		results, failed := map[*file]content{}, false
		for _, file := range sortedFiles(merged) {
			var err error
			if results[file], err = d.try(file, merged[file]); err != nil {
				candidates, failed = d.withoutCulprits(file, candidates), true
			}
		}
		if failed {
			continue
		}
		for file, result := range results {
			file.now = result
		}
		return outcomes
	}
}

// editsByFile holds for each file its placed edits, in the order of the text. None overlaps another.
type editsByFile map[*file][]Edit

func sortedFiles(edits editsByFile) []*file {
	return slices.SortedFunc(maps.Keys(edits), func(a, b *file) int { return cmp.Compare(a.real, b.real) })
}

// candidate is a fix whose edits fit their files.
type candidate struct {
	edits   editsByFile
	outcome *Outcome
}

func (d *Draft) place(fix Fix) (editsByFile, error) {
	placed, changes := editsByFile{}, false
	for _, edit := range fix.Edits {
		file, err := d.open(edit.Path)
		if err != nil {
			return nil, err
		}
		if edit, err = file.place(edit); err != nil {
			return nil, refuse(file.names[0], err)
		}
		if collides(placed[file], edit) {
			return nil, refuse(file.names[0], errors.New("two edits of the fix overlap"))
		}
		placed[file] = insert(placed[file], edit)
		changes = changes || file.isChangedBy(edit)
	}
	if !changes {
		return nil, ErrNoChange
	}
	return placed, nil
}

func (f *file) isChangedBy(edit Edit) bool {
	if edit.Create || edit.SaveAsUTF8 && !bytes.Equal(f.now.raw, f.now.text) {
		return true
	}
	old := f.now.text[edit.Span.Start:edit.Span.End]
	if !edit.Verbatim {
		old = bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))
	}
	return string(old) != edit.NewText
}

// merge takes the candidates in order, and sets the outcome of each.
func merge(candidates []*candidate) editsByFile {
	merged := editsByFile{}
	for _, candidate := range candidates {
		if candidate.collidesWith(merged) {
			*candidate.outcome = Outcome{Status: Deferred}
			continue
		}
		*candidate.outcome = Outcome{Status: Applied}
		for file, edits := range candidate.edits {
			for _, edit := range edits {
				merged[file] = insert(merged[file], edit)
			}
		}
	}
	return merged
}

func (c *candidate) collidesWith(merged editsByFile) bool {
	for file, edits := range c.edits {
		if slices.ContainsFunc(edits, func(edit Edit) bool { return collides(merged[file], edit) }) {
			return true
		}
	}
	return false
}

// touching returns the bounds of the edits, in a sorted list, that overlap an edit or meet it at an edge.
func touching(edits []Edit, edit Edit) (first, end int) {
	first = sort.Search(len(edits), func(i int) bool { return edits[i].Span.End >= edit.Span.Start })
	end = sort.Search(len(edits), func(i int) bool { return edits[i].Span.Start > edit.Span.End })
	return first, end
}

func collides(edits []Edit, edit Edit) bool {
	first, end := touching(edits, edit)
	return slices.ContainsFunc(edits[first:end], func(other Edit) bool {
		overlaps := other.Span.Start < edit.Span.End && edit.Span.Start < other.Span.End
		return other != edit && (overlaps || edit.Create)
	})
}

// insert adds an edit that does not collide, after those with the same span, unless it is there.
func insert(edits []Edit, edit Edit) []Edit {
	first, end := touching(edits, edit)
	if slices.Contains(edits[first:end], edit) {
		return edits
	}
	for end > first && edits[end-1].Span.End > edit.Span.Start {
		end--
	}
	return slices.Insert(edits, end, edit)
}

// try returns what edits make of a file, or why they must not be made.
func (d *Draft) try(file *file, edits []Edit) (content, error) {
	name := file.names[0]
	result, err := file.after(edits)
	if err != nil {
		return result, refuse(name, err)
	}
	if parse := d.guards.Parse; parse != nil {
		if err := parse(name, result.text); err != nil && (!file.now.exists || parse(name, file.now.text) == nil) {
			return result, refuse(name, fmt.Errorf("it would no longer parse: %w", err))
		}
	}
	return result, nil
}

// withoutCulprits is for a file whose merged edits have failed. It refuses the fixes that fail by themselves. If none
// does, they fail only together, and all but the first are deferred.
func (d *Draft) withoutCulprits(file *file, candidates []*candidate) []*candidate {
	var suspects []*candidate
	for _, candidate := range candidates {
		if candidate.outcome.Status == Applied && candidate.edits[file] != nil {
			suspects = append(suspects, candidate)
		}
	}
	dropped := map[*candidate]bool{}
	for _, suspect := range suspects {
		if _, err := d.try(file, suspect.edits[file]); err != nil {
			*suspect.outcome, dropped[suspect] = Outcome{Refused, err}, true
		}
	}
	if len(dropped) == 0 && len(suspects) > 1 {
		for _, suspect := range suspects[1:] {
			*suspect.outcome, dropped[suspect] = Outcome{Status: Deferred}, true
		}
	}
	return slices.DeleteFunc(candidates, func(candidate *candidate) bool { return dropped[candidate] })
}
