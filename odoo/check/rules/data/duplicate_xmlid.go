package data

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
)

var _ = check.Register(&check.Rule{
	Code:     "duplicate-xmlid",
	Severity: check.Warning,
	Summary:  "Two views or two access lines in one file have the same id.",
	Explanation: "The second overwrites the first, which is mostly the trace of a copied line. Other records are not " +
		"reported, since a file may well make one and then update it.",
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
	if line, twice := earlierLines(p)[record.Record]; twice {
		p.Report(record.IDSpan, "this overwrites the record with the same id on line %d", line).
			Remedy("Give it an id of its own.")
	}
}
