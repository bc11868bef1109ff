package model

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/xml"
)

var modifiers = []string{"invisible", "readonly", "required"}

// checkStates judges what a field sets in each state. Odoo reads that for each view that shows the field.
func checkStates(p *check.Pass, field *check.Field, states python.Value) {
	if states.Kind != python.Dict || !p.On(series.AttrsAndStates) || !field.IsLatest() {
		return
	}
	for i := 1; i < len(states.Items); i += 2 {
		settings := states.Items[i]
		if !settings.IsSequence() || isComprehension(settings) {
			continue
		}
		for _, pair := range settings.Items {
			if report := reportSetting(p, pair); report != nil {
				report.OnUseIf(!p.On(series.StatesAppliedOnSave) || !isInOwnView(p, field))
				break
			}
		}
	}
}

func reportSetting(p *check.Pass, pair python.Value) *check.Report {
	if _, isComputed := pair.FirstNonLiteral(); isComputed {
		return nil
	}
	if !pair.IsSequence() || len(pair.Items) < 2 {
		return p.Report(pair.Span, "each setting of a state must be a pair").
			WarningIf(!p.On(series.UnknownModifiersRefused)).Remedy(`Write one such as ("readonly", False).`)
	}
	name := pair.Items[0]
	if slices.Contains(modifiers, name.AsString()) {
		return nil
	}
	return p.Report(name.Span, "a state cannot set %s", p.File.Written(name.Span)).
		WarningIf(!p.On(series.UnknownModifiersRefused)).Remedy("Write one of "+strings.Join(modifiers, ", ")+".").
		Nearest(name.AsString(), contentOf(p, name), func() []string { return modifiers })
}

// isInOwnView reports whether a view of the addon that extends no other surely shows a field.
func isInOwnView(p *check.Pass, field *check.Field) bool {
	return fieldsInOwnViews(p)[[2]string{field.Class.Model, field.Name}]
}

// fieldsInOwnViews holds the models and the names of those fields.
var fieldsInOwnViews = check.PerAddon(func(p *check.Pass) map[[2]string]bool {
	shown := map[[2]string]bool{}
	for _, file := range p.Addon.Data().Files {
		if file.Demo || !strings.HasSuffix(file.Path, ".xml") {
			continue
		}
		for node := range p.Tree(file.Path).All() {
			if node.Tag == "record" && node.Get("model") == "ir.ui.view" {
				noteFieldsOfView(node, shown)
			}
		}
	}
	return shown
})

func noteFieldsOfView(record *xml.Node, shown map[[2]string]bool) {
	given := map[string]*xml.Node{}
	for _, field := range record.Children {
		given[field.Get("name")] = field
	}
	if given["model"] == nil || given["arch"] == nil || given["inherit_id"] != nil {
		return
	}
	for nodes := slices.Clone(given["arch"].Children); len(nodes) > 0; nodes = nodes[1:] {
		if node := nodes[0]; node.Tag == "field" {
			shown[[2]string{given["model"].Text, node.Get("name")}] = true
		} else if node.Tag != "groupby" {
			nodes = append(nodes, node.Children...)
		}
	}
}
