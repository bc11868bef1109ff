package data

import (
	"path/filepath"
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/series"
)

var _ = check.Register(&check.Rule{
	Code:     "duplicate-xmlid",
	Severity: check.Error,
	Summary:  "Two records that are not meant to be one have the same id.",
	Explanation: "One id for records of two models stops the install; Odoo 14 puts up with it, and loses one of " +
		"them.\n\n" +
		"It is a warning if two views or two access lines in one file have the same id. The second " +
		"overwrites the first, which is mostly the trace of a copied line. Other records of one model are " +
		"not reported, since a file may well make one and then update it.",
	Example: check.Example{
		File: "security/ir.model.access.csv",
		Bad: `id,name,model_id:id,group_id:id,perm_read
access_book,Books,model_library_book,base.group_user,1
access_book,Books,model_library_book,base.group_system,1
`,
		Good: `id,name,model_id:id,group_id:id,perm_read
access_book,Books,model_library_book,base.group_user,1
access_book_admin,Books,model_library_book,base.group_system,1
`,
	},
	Record: checkDuplicate,
})

// earlierLines maps each record that replaces an earlier one of its file as a whole to the line of that one.
var earlierLines = check.PerFile(func(p *check.Pass) map[*datafile.Record]int {
	records := p.Addon.Data().Files[p.File.Order].Records
	earlier, lineOfID := map[*datafile.Record]int{}, map[string]int{}
	for i, record := range records {
		isAccessLine := record.Model == "ir.model.access" && record.Kind == datafile.KindRow
		if isAccessLine || record.View != nil && record.View.Says&datafile.SaysArch != 0 {
			id := index.Qualify(p.Addon.Name, record.ID)
			if line, twice := lineOfID[id]; twice {
				earlier[&records[i]] = line
			}
			lineOfID[id] = record.Line
		}
	}
	return earlier
})

func checkDuplicate(p *check.Pass, record *check.Record) {
	if first := p.Records(record.XMLID, p.Addon); isOfAnotherModel(p, record, first) {
		p.Report(record.IDSpan, "%s is already the id of a record of %s, in %s:%d", record.XMLID, first[0].Model,
			filepath.Base(first[0].Path), first[0].Line).
			WarningIf(!p.On(series.XMLIDKeepsItsModel)).
			Remedy("Give this record an id of its own, or correct its model.")
	} else if line, twice := earlierLines(p)[record.Record]; twice {
		p.Report(record.IDSpan, "this overwrites the record with the same id on line %d", line).
			WarningIf(true).Remedy("Give it an id of its own.")
	}
}

// isOfAnotherModel compares a record with the first declaration of its id.
func isOfAnotherModel(p *check.Pass, record *check.Record, declared []scope.Declaration) bool {
	if len(declared) == 0 || declared[0].Model == record.Model || !p.Whole() || !p.Has(declared[0].Addon) {
		return false
	}
	first := declared[0]
	if datafile.SameModel(first.Model, record.Model) ||
		p.Schema().Model(first.Model) == nil || p.Schema().Model(record.Model) == nil {
		return false
	}
	// A file may delete the first record to free its id.
	return !slices.ContainsFunc(p.Addon.Data().Files[:p.File.Order+1], func(file index.DataFile) bool {
		return dataFileAt(p, file.Path).deletes[first.Model]
	})
}
