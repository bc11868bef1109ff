package model

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/csv"
)

var _ = check.Register(&check.Rule{
	Code:     "no-access",
	Severity: check.Warning,
	Summary:  "A new model has no access line.",
	Explanation: "Without a record of `ir.model.access` (from Odoo 20, `ir.access`), only the superuser can read or write the model, and its " +
		"menus do not show. Abstract models need none.\n\n" +
		"The fix lets internal users read the model. For a wizard it also lets them create, write and " +
		"delete, without which it cannot be opened. Who else may do what is the author's to decide.",
	Example: check.Example{
		File: "security/ir.model.access.csv",
		Bad: `id,name,model_id:id,group_id:id,perm_read
`,
		Good: `id,name,model_id:id,group_id:id,perm_read
access_book,Books,model_library_book,base.group_user,1
`,
	},
	Fix:   check.UnsafeFix,
	Class: checkAccess,
})

// accessForm is how a series has access lines written.
type accessForm struct{ model, header string }

func accessFormOf(p *check.Pass) accessForm {
	if series.OneAccessModel.In(p.Series()) {
		return accessForm{"ir.access", "id,name,model_id,group_id/id,operation,domain"}
	}
	return accessForm{"ir.model.access", "id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create,perm_unlink"}
}

func (f accessForm) file() string { return "security/" + f.model + ".csv" }

func (f accessForm) isTable(file string) bool {
	return strings.EqualFold(path.Ext(file), ".csv") && datafile.ModelOfCSV(file) == f.model
}

func checkAccess(p *check.Pass, class *check.Class) {
	isNew := facts.Declaration(p, class.Model) == class.Class && !facts.IsNewByAccident(p, class) &&
		!isNamedByMistake(p, class)
	if !isNew || class.Kind == index.Abstract || modelsWithAccess(p)[tableOf(class.Model)] {
		return
	}
	// The line may be in a table that cannot be read, which is a problem of its own.
	table := accessTable(p)
	if table != nil && len(table.Damage()) > 0 && bytes.Contains(table.Source(), []byte("model_"+tableOf(class.Model))) {
		return
	}
	line, _ := accessLine(class.Joined, strings.Split(accessFormOf(p).header, ","))
	verb := "read"
	if class.Joined.Kind == index.Transient {
		verb = "use"
	}
	report := p.Report(class.NameSpan, "%s has no access line, so only the superuser can use it", class.Model)
	if stray := unlistedAccess(p)["model_"+tableOf(class.Model)]; stray != "" {
		listing := facts.ListingOf(p, stray)
		report.Remedy("Its line is in "+stray+": list that file in the manifest.").
			UnsafeFix(listing.Title, listing.Edits...)
		return
	}
	report.Remedy("Add to "+accessFormOf(p).file()+": "+line).
		UnsafeFix("Let internal users "+verb+" "+class.Model, grantAccess(p, class.Joined)...)
}

func tableOf(model string) string { return strings.ReplaceAll(model, ".", "_") }

// modelsWithAccess holds the models that the addon's access lines name, with underscores for dots.
var modelsWithAccess = check.PerAddon(func(p *check.Pass) map[string]bool {
	models := map[string]bool{}
	// A line may name its model by the XML id or by the model's own name.
	note := func(written ...string) {
		for _, name := range written {
			models[tableOf(name)] = true
			if _, afterPrefix, isID := strings.Cut("."+name, ".model_"); isID {
				models[tableOf(afterPrefix)] = true
			}
		}
	}
	for _, file := range p.Addon.Data().Files {
		for i, record := range file.Records {
			if record.Model != accessFormOf(p).model {
				continue
			}
			if record.Kind == datafile.KindRow {
				note(modelCells(p.Open(file.Path))...)
				break
			}
			element := p.Element(index.Record{Record: &file.Records[i], Path: file.Path})
			access := check.Record{Record: &record, Element: element}
			if field := access.Field("model_id"); field != nil {
				note(field.Get("ref"))
				note(facts.StringsIn(cmp.Or(field.Get("search"), field.Get("eval")))...)
			}
		}
	}
	return models
})

// modelCells lists the cells of the column model_id. If the header has none, any cell may be meant for it.
func modelCells(file *check.File) (cells []string) {
	column, isHeader := -1, true
	for row := range csv.TrimmedRows(file.Source()) {
		for i, cell := range row {
			if written := file.Cell(cell); isHeader && strings.HasPrefix(written, "model_id") {
				column = i
			} else if column < 0 || i == column {
				cells = append(cells, written)
			}
		}
		isHeader = false
	}
	return cells
}

// accessLine is not ok if a column is none of the usual ones.
func accessLine(model *orm.Model, columns []string) (line string, ok bool) {
	table, mayChange, letters := tableOf(model.Name), "0", "r"
	if model.Kind == index.Transient {
		mayChange, letters = "1", "crud" // each use of a wizard makes a record of it
	}
	values := map[string]string{
		"id": "access_" + table, "name": model.Name, "model_id:id": "model_" + table, "group_id:id": "base.group_user",
		"perm_read": "1", "perm_write": mayChange, "perm_create": mayChange, "perm_unlink": mayChange,
		"model_id": model.Name, "operation": letters, "domain": "",
	}
	var cells []string
	for _, column := range columns {
		value, known := values[strings.Replace(column, "/", ":", 1)]
		// Before ir.access, Odoo does not find a model by its technical name for certain.
		if !known || column == "model_id" && !slices.Contains(columns, "operation") {
			return "", false
		}
		cells = append(cells, value)
	}
	return strings.Join(cells, ","), true
}

// grantAccess adds a line to the addon's file of access lines, or makes that file and lists it.
func grantAccess(p *check.Pass, model *orm.Model) []edit.Edit {
	if file := accessTable(p); file != nil {
		for header := range csv.TrimmedRows(file.Source()) {
			var columns []string
			for _, cell := range header {
				columns = append(columns, file.Cell(cell))
			}
			if line, ok := accessLine(model, columns); ok && len(file.Damage()) == 0 {
				return fix.In(file.Path, fix.AppendLine(file.Source(), line))
			}
			break
		}
		return nil
	}
	listing := facts.Manifest(p).Add("data", accessFormOf(p).file())
	if p.Exists(p.Addon.Path(accessFormOf(p).file())) || len(listing) == 0 || hasStrayAccess(p) {
		return nil
	}
	line, _ := accessLine(model, strings.Split(accessFormOf(p).header, ","))
	content := accessFormOf(p).header + "\n" + line + "\n"
	return append(listing, edit.Edit{Path: p.Addon.Path(accessFormOf(p).file()), Create: true, NewText: content})
}

// accessTable is the first CSV file of access lines that the manifest lists as data, or nil.
var accessTable = check.PerAddon(func(p *check.Pass) *check.File {
	for _, file := range p.Addon.Data().Files {
		if accessFormOf(p).isTable(file.Path) && !file.Demo {
			return p.Open(file.Path)
		}
	}
	return nil
})

// hasStrayAccess is for an addon without an accessTable. Its lines may be in a file that only needs listing.
var hasStrayAccess = check.PerAddon(func(p *check.Pass) bool { return slices.ContainsFunc(p.Files(), accessFormOf(p).isTable) })

// unlistedAccess gives, for the id of a model without its addon, a table that names it and that Odoo does not load.
var unlistedAccess = check.PerAddon(func(p *check.Pass) map[string]string {
	tables := map[string]string{}
	for _, file := range p.Files() {
		if accessFormOf(p).isTable(file) && !isListed(p, file) {
			for _, id := range modelCells(p.Open(p.Addon.Path(file))) {
				tables[strings.TrimPrefix(id, p.Addon.Name+".")] = file
			}
		}
	}
	return tables
})

func isListed(p *check.Pass, relative string) bool {
	for _, file := range p.Addon.Data().Files {
		if file.Path == p.Addon.Path(relative) {
			return true
		}
	}
	return false
}
