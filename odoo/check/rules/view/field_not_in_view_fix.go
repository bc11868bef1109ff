package view

import (
	"fmt"
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/xml"
)

// offerField gives a problem the remedy and the fix that put a field in a scope, for an element that needs it.
func (s *share) offerField(p *check.Pass, report *check.Report, needy *element, in *scope, name string) {
	hidden := ` invisible="1"`
	switch {
	case in.root.Tag == "search" || in.root.Tag == "searchpanel":
		report.Remedy("A search view has no record to read from: compare with a value, or with one from the context.")
		return
	case in.root.Tag == "kanban" || in.root.Tag == "groupby":
		hidden = ""
	case isList(in.root) && p.On(series.ModifierExpressions):
		hidden = ` column_invisible="1"`
	}
	field := fmt.Sprintf(`<field name="%s"%s/>`, name, hidden)
	report.Remedy("Add " + field + ".")
	if !report.Hidden() && in.model.Field(name) != nil {
		report.SafeFix("Add the field "+name, s.insertion(p.File.Source(), needy, in, field)...)
	}
}

// insertion writes a field where it is part of a scope for all groups. It gives no edit if the view has no such place.
func (s *share) insertion(src []byte, needy *element, in *scope, field string) []edit.Edit {
	if s.wrote(in.root) {
		for _, last := range slices.Backward(in.root.Children) {
			if s.wrote(last) && in.root.Span.Start < last.Span.Start && last.Span.End < in.root.Span.End {
				return after(src, last, field)
			}
		}
		return nil
	}
	if in.root.Parent == nil {
		locators := s.Record.Field("arch")
		if locators != nil && len(locators.Children) == 1 && locators.Children[0].Tag == "data" {
			locators = locators.Children[0]
		}
		if locators == nil || len(locators.Children) == 0 {
			return nil
		}
		last := locators.Children[len(locators.Children)-1]
		return after(src, last, `<xpath expr="." position="inside">`+field+`</xpath>`)
	}
	var top *xml.Node
	for node := needy.Node; node != in.root && s.wrote(node); node = node.Parent {
		top = node
	}
	if top == nil || s.place(top).scope != in || len(groupsAround(top.Parent, in)) > 0 ||
		top.Parent != in.root && top.Parent.Tag != "group" {
		return nil
	}
	return after(src, top, field)
}

// after writes markup behind an element, on a line of its own if the element starts one.
func after(src []byte, sibling *xml.Node, markup string) []edit.Edit {
	if fix.StartsLine(src, sibling.Span.Start) {
		markup = "\n" + fix.Indentation(src, sibling.Span.Start) + markup
	}
	return []edit.Edit{fix.Insert(sibling.Span.End, markup)}
}
