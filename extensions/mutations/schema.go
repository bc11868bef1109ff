package mutations

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/drift"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/loss"
	"oduit-ls/extensions/internal/stage"
)

// SchemaChanges names a column as table.column. A table that comes or goes stands for its columns.
type SchemaChanges struct {
	AddedTables    []string `json:"added_tables"`
	DroppedTables  []string `json:"dropped_tables"`
	RenamedTables  []Rename `json:"renamed_tables"`
	AddedColumns   []string `json:"added_columns"`
	DroppedColumns []string `json:"dropped_columns"`
	RenamedColumns []Rename `json:"renamed_columns" jsonschema:"With those whose values were copied into a new column before they were dropped."`
	RetypedColumns []string `json:"retyped_columns"`
}

// Rename is a table or a column whose values are now under another name.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// schemaChanges compares a database with its earlier layout. The report, if any, knows what was copied.
func schemaChanges(db *live.DB, before live.Layout, report *loss.Report) (*SchemaChanges, error) {
	after, err := db.Layout()
	if err != nil {
		return nil, err
	}
	copiedTo := map[string]string{}
	for _, item := range itemsOf(report) {
		if item.Kind == drift.Column {
			copiedTo[item.Table+"."+item.Column] = item.RenamedTo
		}
	}
	c, continued := &SchemaChanges{}, map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		now, exists := after.Successor(before[name])
		if !exists {
			c.DroppedTables = append(c.DroppedTables, name)
			continue
		} else if now.Name != name {
			c.RenamedTables = append(c.RenamedTables, Rename{name, now.Name})
		}
		continued[now.Name] = true
		c.compareColumns(before[name], now, copiedTo)
	}
	c.AddedTables = slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(name string) bool { return continued[name] })
	return c, nil
}

func itemsOf(report *loss.Report) []loss.Item {
	if report == nil {
		return nil
	}
	return report.Items
}

func (c *SchemaChanges) compareColumns(earlier, now live.Table, copiedTo map[string]string) {
	continued := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(earlier.Columns)) {
		old, successor := earlier.Name+"."+name, now.NameOf(earlier.Columns[name])
		switch {
		case successor == "" && copiedTo[old] != "":
			c.RenamedColumns, continued[copiedTo[old]] = append(c.RenamedColumns, Rename{old, copiedTo[old]}), true
			continue
		case successor == "":
			c.DroppedColumns = append(c.DroppedColumns, old)
			continue
		// Before 16, Odoo changes some types by moving the column aside.
		case successor != name && now.Columns[name].Number != 0:
			successor = name
		case successor != name:
			c.RenamedColumns = append(c.RenamedColumns, Rename{old, now.Name + "." + successor})
		}
		if now.Columns[successor].Type != earlier.Columns[name].Type {
			c.RetypedColumns = append(c.RetypedColumns, now.Name+"."+successor)
		}
		continued[now.Name+"."+successor] = true
	}
	for _, name := range slices.Sorted(maps.Keys(now.Columns)) {
		if !continued[now.Name+"."+name] {
			c.AddedColumns = append(c.AddedColumns, now.Name+"."+name)
		}
	}
}

// warnOfUnforeseen names what was dropped by code, which no plan can see.
func (c *SchemaChanges) warnOfUnforeseen(s *stage.Stage, report *loss.Report) {
	if c == nil {
		return
	}
	unforeseen := slices.DeleteFunc(slices.Concat(c.DroppedTables, c.DroppedColumns), func(name string) bool {
		return slices.ContainsFunc(itemsOf(report), func(item loss.Item) bool { return name == item.Table || name == item.Table+"."+item.Column })
	})
	if len(unforeseen) > 0 {
		s.WarnFirst("this has also dropped %s, whose values were neither counted nor saved", s.Shorten(strings.Join(unforeseen, ", "), 16))
	}
}
