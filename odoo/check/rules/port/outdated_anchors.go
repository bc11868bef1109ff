package port

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// This file ports the locators whose anchor is gone.

func portAnchor(p *check.Pass, view *check.View) {
	if view.Fault == nil || !view.OwnFault() || !view.Fault.Unmatched || !p.Whole() {
		return
	}
	spec := view.Fault.Spec
	successor, position := facts.Finder(p).Anchor(view.View, spec, view.Combined().Arch)
	if successor == (successors.Successor{}) {
		return
	}
	report := p.Report(facts.LocatorSpan(spec), "the anchor of this locator is gone").Remedy(successor.String())
	if successor.Name == "" || isForHeader(spec, view.Combined().Arch) {
		isOfNoUse := addsNothing(spec) || facts.Finder(p).IsInLostDialog(view.View, spec, view.Combined().Arch)
		if isOfNoUse && (spec.Parent == nil || len(spec.Parent.Children) == 1) {
			report.PortFix("Remove the locator", fix.Replace(spec.Span, "<data />")) // An arch may not be empty.
		} else if isOfNoUse {
			report.PortFix("Remove the locator", fix.RemoveWithLine(p.File.Source(), spec.Span))
		} else if isForHeader(spec, view.Combined().Arch) {
			opening := `<xpath expr="//sheet" position="before"><header>`
			report.PortFix("Add a header", fix.Replace(spec.StartTag, opening),
				fix.Replace(text.Span{Start: spec.EndTagSpan.Start - int32(len("</")), End: spec.Span.End}, "</header></xpath>"))
		}
		return
	}
	start := "<xpath " + attribute("expr", successor.Name) + ` position="` + position + `"`
	edits := []edit.Edit{fix.Replace(spec.StartTag, start+" />")}
	if spec.EndTagSpan != (text.Span{}) {
		edits = []edit.Edit{fix.Replace(spec.StartTag, start+">"), fix.Replace(spec.EndTagSpan, "xpath")}
	}
	if expr := spec.Attr("expr"); expr != nil && position == cmp.Or(spec.Get("position"), "inside") {
		edits = []edit.Edit{fix.Replace(wholeOf(expr), attribute("expr", successor.Name))}
	}
	report.Fix(edit.Fix{Title: "Write " + successor.Name, Ports: successor.IsCertain, Edits: append(edits, settingsApps(spec)...)})
}

// settingsApps turns the blocks that a locator adds to the settings into the <app> that the form now wants.
func settingsApps(spec *xml.Node) (edits []edit.Edit) {
	for _, div := range spec.Children {
		if slices.Contains(strings.Fields(div.Get("class")), "app_settings_block") && div.EndTagSpan != (text.Span{}) {
			start := "<app " + attribute("string", cmp.Or(div.Get("string"), div.Get("data-string"))) + " " + attribute("name", div.Get("data-key"))
			if groups := div.Get("groups"); groups != "" {
				start += " " + attribute("groups", groups)
			}
			edits = append(edits, fix.Replace(div.StartTag, start+">"), fix.Replace(div.EndTagSpan, "app"))
		}
	}
	return edits
}

// addsNothing reports whether a locator only changes its element or takes it away, and so has no use without it.
func addsNothing(spec *xml.Node) bool {
	return spec.Get("position") == "attributes" || spec.Get("position") == "replace" && len(spec.Children) == 0
}

// isForHeader reports whether a locator adds to the header of a form that has a sheet, and no header any more.
func isForHeader(spec, arch *xml.Node) bool {
	isSheet := func(node *xml.Node) bool { return node.Tag == "sheet" }
	return (spec.Tag == "header" || strings.HasSuffix(spec.Get("expr"), "/header")) && cmp.Or(spec.Get("position"), "inside") == "inside" &&
		len(spec.Children) > 0 && slices.ContainsFunc(arch.Children, isSheet)
}
