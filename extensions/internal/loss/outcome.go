package loss

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/drift"
	"oduit-ls/extensions/internal/live"
)

// Outcome is what a run has done to an item.
type Outcome string

// The outcomes.
const (
	Lost    Outcome = "lost"
	Renamed Outcome = "renamed" // the values are there, under another name
	Kept    Outcome = "kept"
	Unknown Outcome = "unknown"
)

// witness is what some cells or rows were like at one time.
type witness struct {
	Count    int   `json:"count"`
	Checksum int64 `json:"checksum"`
}

// observe reads a column's cells, or a table's rows if the column is "".
func observe(db *live.DB, table, column string) (witness, error) {
	query := "SELECT count(*), 0 AS checksum FROM " + quote(table)
	if column != "" {
		query = fmt.Sprintf("SELECT count(%s), coalesce(sum(hashtext(id || ' ' || %[1]s::text)), 0) AS checksum FROM %s", quote(column), quote(table))
	}
	found, err := live.Rows[witness](db, query)
	if err != nil {
		return witness{}, err
	}
	return found[0], nil
}

// Observe notes, before a run, what Judge needs to recognise values that a script has moved.
func (a *Assessment) Observe() (err error) {
	for i := range a.Items {
		item := &a.Items[i]
		isWhole := item.Kind != drift.Record && item.Kind != drift.Value
		if isWhole && item.Values > 0 && item.Table != "" && (item.Column == "" || a.layout.Has(item.Table, "id")) {
			if item.before, err = observe(a.db, item.Table, item.Column); err != nil {
				return err
			}
		}
	}
	return nil
}

// Judge says what has become of each item after a run, which may not have come to its end. It
// removes the saved file if nothing was lost.
func (a *Assessment) Judge(finished bool) {
	a.db = a.db.Regardless()
	after, err := a.db.Layout()
	lost := 0
	for i := range a.Items {
		item := &a.Items[i]
		if item.Outcome = Unknown; err == nil {
			item.Outcome = a.outcomeOf(item, after, finished)
		}
		if item.Outcome == Lost || item.Outcome == Unknown {
			lost += item.Values
		}
	}
	a.Lost = &lost
	if lost == 0 && a.SavedTo != "" && os.Remove(a.SavedTo) == nil {
		a.SavedTo = ""
	} else if a.SavedTo != "" {
		a.Restore, a.CopyToRenamed = a.psql("-f", a.SavedTo), a.copyCommand(after)
	}
}

func (a *Assessment) outcomeOf(item *Item, after live.Layout, finished bool) Outcome {
	earlier := a.layout[item.Table]
	now, exists := after.Successor(earlier)
	switch {
	case item.Kind == drift.Record:
		return a.outcomeOfRow(item.Table, item.threat.RowID)
	case item.Table != "" && !exists:
		return Lost
	case item.Kind == drift.Table && now.Name != item.Table:
		item.RenamedTo = now.Name
		return Renamed
	case item.Kind == drift.Column && item.Column != "":
		return a.outcomeOfColumn(item, earlier, now, finished)
	case item.Kind == drift.SelectionValue:
		return a.outcomeOfChoice(item, now, finished)
	case item.threat.SomeRows:
		return a.outcomeOfDeletion(item)
	case item.threat.RowID != 0 && item.Kind != drift.Value && item.threat.Field == "":
		return a.outcomeOfRow("ir_model", item.threat.RowID)
	case item.threat.RowID != 0 && item.Kind != drift.Value:
		return a.outcomeOfRow("ir_model_fields", item.threat.RowID)
	}
	return lostIf(finished)
}

// lostIf is for a change that shows nowhere: it has been made if the run came to its end.
func lostIf(finished bool) Outcome {
	if finished {
		return Lost
	}
	return Unknown
}

func (a *Assessment) outcomeOfRow(table string, id int) Outcome {
	counts, err := a.measure([]stake{{table: table, where: fmt.Sprint("id = ", id), counted: "true"}})
	switch {
	case err != nil:
		return Unknown
	case counts[0].Rows == 0:
		return Lost
	}
	return Kept
}

// outcomeOfDeletion is for a table from which some rows are deleted. Only now is their number known.
func (a *Assessment) outcomeOfDeletion(item *Item) Outcome {
	now, err := observe(a.db, item.Table, "")
	switch {
	case err != nil:
		return Unknown
	case now.Count >= item.before.Count:
		return Kept
	}
	item.Values = item.before.Count - now.Count
	return Lost
}

func (a *Assessment) outcomeOfColumn(item *Item, earlier, now live.Table, finished bool) Outcome {
	old := earlier.Columns[item.Column]
	name := now.NameOf(old)
	// A script renames a column, or copies it into a new one. Odoo itself moves one aside before 16.
	for _, other := range slices.Sorted(maps.Keys(now.Columns)) {
		_, existed := earlier.Columns[other]
		if existed || strings.HasPrefix(other, item.Column+"_moved") || !a.isField(item, other) {
			continue
		}
		if held, err := observe(a.db, now.Name, other); other == name || err == nil && held == item.before && held.Count > 0 {
			item.RenamedTo = now.Name + "." + other
			return Renamed
		}
	}
	switch {
	case name != item.Column && item.Migration != "" && (name != "" || item.Change == drift.Retyped):
		return Unknown // the script has converted the values in a way of its own
	case name != item.Column:
		return Lost
	case item.Change == drift.Dropped || item.Values == 0:
		return Kept
	case item.Change == drift.Retyped && item.Migration != "":
		return Unknown
	case now.Columns[name].Type != old.Type:
		return Lost
	case item.Change == drift.Retyped && item.threat.OldType != item.threat.NewType:
		return Kept
	}
	return lostIf(finished)
}

// isField reports whether Odoo reads a column of an item's model. A script may also park values in one that it does not.
func (a *Assessment) isField(item *Item, column string) bool {
	found, err := live.Column(a.db, "SELECT name FROM ir_model_fields WHERE name = $1 AND $2 IN (model, '') LIMIT 1", column, item.threat.Model)
	return err == nil && found != nil
}

func (a *Assessment) outcomeOfChoice(item *Item, now live.Table, finished bool) Outcome {
	if item.Values == 0 {
		return lostIf(finished)
	}
	left, err := a.measure(item.stakes)
	held, otherErr := observe(a.db, now.Name, item.Column)
	switch {
	case err != nil || otherErr != nil:
		return Unknown
	case left[0].Rows == 0 && held.Count >= item.before.Count && item.Migration != "":
		return Renamed
	}
	return lostIf(finished)
}

// Losses names what was lost, or may have been.
func (r *Report) Losses() string {
	return summarize(r.Items, func(item Item) string {
		switch {
		case item.Values == 0 || item.Outcome == Kept || item.Outcome == Renamed:
			return ""
		case item.Outcome == Unknown:
			return fmt.Sprintf("%s may have been %s (%s)", item.threat.Name(), item.Change, Count(item.Values))
		case item.ProbableRename != "":
			return fmt.Sprintf("%s was %s (%s), not renamed to %s", item.threat.Name(), item.Change, Count(item.Values), item.ProbableRename)
		}
		return fmt.Sprintf("%s was %s (%s)", item.threat.Name(), item.Change, Count(item.Values))
	})
}
