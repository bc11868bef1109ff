package addondoc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/docgen/markdown"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/syntax/csv"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// record is one outside the demo data, with its fields as written.
type record struct {
	index.Record
	values map[string]string
}

func (r record) id() string { return markdown.Code(strings.TrimPrefix(r.XMLID(), r.Addon+".")) }

func (d *Dossier) readRecords() {
	for _, file := range d.addon.Data().Files {
		if file.Demo {
			continue
		}
		var rows map[text.Span]map[string]string
		if len(file.Records) > 0 && file.Records[0].Kind == datafile.KindRow {
			rows = rowsOf(d.source(file.Path))
		}
		for i := range file.Records {
			r := record{index.Record{Record: &file.Records[i], Addon: d.addon.Name, Path: file.Path}, rows[file.Records[i].IDSpan]}
			if element := d.Element(r.Record); element != nil {
				r.values = map[string]string{}
				for _, attr := range element.Attrs {
					r.values[attr.Name] = attr.Value
				}
				for _, field := range element.Children {
					if field.Tag == "field" {
						r.values[field.Get("name")] = cmp.Or(field.Get("ref"), field.Get("eval"), strings.TrimSpace(field.Text))
					}
				}
			}
			d.records = append(d.records, r)
		}
	}
}

// rowsOf gives each row's cells by column, under the span of its id.
func rowsOf(src []byte) map[text.Span]map[string]string {
	rows := map[text.Span]map[string]string{}
	var header []string
	for cells := range csv.TrimmedRows(src) {
		row, isHeader := map[string]string{}, header == nil
		for i, cell := range cells {
			if written := string(src[cell.Start:cell.End]); isHeader {
				header = append(header, strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(written), ":id"), "/id"))
			} else if i < len(header) {
				if row[header[i]] = written; header[i] == "id" {
					rows[cell] = row
				}
			}
		}
	}
	return rows
}

// recordsOf takes a model, or with a dot at its end the start of several.
func (d *Dossier) recordsOf(model string) []record {
	return slices.DeleteFunc(slices.Clone(d.records), func(r record) bool {
		return r.Model != model && !(strings.HasSuffix(model, ".") && strings.HasPrefix(r.Model, model))
	})
}

func (d *Dossier) modelOf(r record) string {
	return markdown.Code(cmp.Or(d.ModelOfID(index.Qualify(r.Addon, r.values["model_id"])), r.values["model_id"], r.values["res_model"], r.values["src_model"]))
}

// refsIn lists the XML ids that an expression passes to ref.
func refsIn(expression string) (ids []string) {
	tree, _ := python.ParseExpression([]byte(expression))
	ast.Walk(tree, func(n ast.Node) bool {
		if call, isCall := n.(*ast.Call); isCall && ast.LastName(call.Func) == "ref" && len(call.Args) > 0 {
			if id, isString := ast.StringValue(call.Args[0]); isString {
				ids = append(ids, id)
			}
		}
		return true
	})
	return ids
}

func shortened(text string) string {
	const most = 200
	if runes := []rune(strings.Join(strings.Fields(text), " ")); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

func (d *Dossier) userInterface() string {
	views := markdown.NewTable("Id", "Model", "Kind", "Changes", "Where")
	for _, view := range d.recordsOf("ir.ui.view") {
		if view.View == nil {
			continue
		}
		kind := view.View.ArchRoot
		if view.Kind == datafile.KindTemplate {
			kind = "template"
		} else if view.View.InheritID != "" {
			kind = view.View.Mode
		}
		views.Add(view.id(), markdown.Code(view.View.Model), markdown.Text(kind), markdown.Code(view.View.InheritID), d.where(view.Path, view.Line))
	}
	actions := markdown.NewTable("Id", "Name", "Kind", "Model", "Where")
	for _, action := range d.recordsOf("ir.actions.") {
		if action.Model != "ir.actions.act_window.view" {
			actions.Add(action.id(), markdown.Text(action.values["name"]), markdown.Text(strings.TrimPrefix(action.Model, "ir.actions.")), d.modelOf(action), d.where(action.Path, action.Line))
		}
	}
	menus := markdown.NewTable("Id", "Name", "Under", "Opens", "For", "Where")
	for _, menu := range d.recordsOf("ir.ui.menu") {
		parent := cmp.Or(menu.values["parent"], menu.values["parent_id"])
		if element := d.Element(menu.Record); element != nil && element.Parent.Tag == "menuitem" {
			parent = element.Parent.Get("id")
		}
		menus.Add(menu.id(), markdown.Text(menu.values["name"]), markdown.Code(parent), markdown.Code(menu.values["action"]), markdown.Code(menu.values["groups"]), d.where(menu.Path, menu.Line))
	}
	return markdown.Paragraphs(titled("Views", views), titled("Actions", actions), titled("Menus", menus))
}

// operations lists those that a line or a rule is for. What it does not state has a default.
func operations(r record, byDefault string) string {
	var all []string
	for _, operation := range []string{"read", "write", "create", "unlink"} {
		if value := strings.ToLower(cmp.Or(r.values["perm_"+operation], byDefault)); value != "0" && value != "false" {
			all = append(all, operation)
		}
	}
	return cmp.Or(strings.Join(all, ", "), "nothing")
}

func (d *Dossier) security() string {
	groups := markdown.NewTable("Id", "Name", "Implies", "Where")
	for _, group := range d.recordsOf("res.groups") {
		groups.Add(group.id(), markdown.Text(group.values["name"]), markdown.Codes(refsIn(group.values["implied_ids"])), d.where(group.Path, group.Line))
	}
	lines := markdown.NewTable("Model", "Group", "May", "Where")
	for _, line := range d.recordsOf("ir.model.access") {
		if line.values["model_id"] == "" {
			lines.Add("", "", "as "+line.id()+", with changes", d.where(line.Path, line.Line))
		} else {
			lines.Add(d.modelOf(line), cmp.Or(markdown.Code(line.values["group_id"]), "**everyone**"), operations(line, "0"), d.where(line.Path, line.Line))
		}
	}
	rules := markdown.NewTable("Id", "Model", "Groups", "For", "Domain", "Where")
	for _, rule := range d.recordsOf("ir.rule") {
		who, what := markdown.Codes(refsIn(rule.values["groups"])), ""
		// A record that only changes another's rule leaves the rest as it was.
		if strings.HasPrefix(rule.XMLID(), d.addon.Name+".") {
			who, what = cmp.Or(who, "global"), operations(rule, "1")
		}
		rules.Add(rule.id(), d.modelOf(rule), who, what, markdown.Code(shortened(rule.values["domain_force"])), d.where(rule.Path, rule.Line))
	}
	accesses := markdown.NewTable("Id", "Model", "Group", "Operations", "Domain", "Where")
	for _, access := range d.recordsOf("ir.access") {
		accesses.Add(access.id(), d.modelOf(access), cmp.Or(markdown.Code(access.values["group_id"]), "none: it restricts everybody"),
			markdown.Code(access.values["operation"]), markdown.Code(shortened(access.values["domain"])), d.where(access.Path, access.Line))
	}
	return markdown.Paragraphs(titled("Groups", groups), titled("Access lines", lines), titled("Record rules", rules), titled("Accesses", accesses))
}

func (d *Dossier) dataFiles() string {
	table := markdown.NewTable("File, in load order", "Records", "Notes")
	for _, file := range d.addon.Data().Files {
		counts, frozen := map[string]int{}, 0
		for _, r := range file.Records {
			if counts[r.Model]++; r.NoUpdate {
				frozen++
			}
		}
		var records, notes []string
		for _, model := range slices.Sorted(maps.Keys(counts)) {
			records = append(records, fmt.Sprint(counts[model], " ", markdown.Code(model)))
		}
		if file.Demo {
			notes = append(notes, "demo")
		} else if frozen > 0 {
			notes = append(notes, fmt.Sprint(frozen, " under noupdate"))
		}
		table.Add(d.where(file.Path, 0), strings.Join(records, ", "), strings.Join(notes, ", "))
	}
	return table.String()
}
