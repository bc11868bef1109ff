package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// This file ports the option states of a field.

// portFieldStates moves the lock that a field had in some states to the addon's views.
func portFieldStates(p *check.Pass, field *check.Field) {
	if field.Node == nil || !crosses(p, series.AttrsAndStates) || keywordOf(field.Node, "states") == nil {
		return
	}
	states, readonly := keywordOf(field.Node, "states"), keywordOf(field.Node, "readonly")
	report := changed(p, series.AttrsAndStates, states.Arg.Span, "the option states", "Give the field a condition in the views")
	isLocked := readonly != nil && p.File.Written(readonly.Value.Where()) == "True"
	condition := lockOf(p, states.Value, isLocked)
	elements, isReady := elementsOf(p, field)
	if condition == "" || !isReady {
		return
	}
	arguments := fix.List{Source: p.File.Source(), Span: text.Span{Start: field.Node.Func.Where().End, End: field.Node.Span.End}}
	for _, argument := range field.Node.Args {
		arguments.Items = append(arguments.Items, argument.Where())
	}
	for _, keyword := range field.Node.Keywords {
		arguments.Items = append(arguments.Items, keyword.Span)
	}
	edits := []edit.Edit{fix.Replace(arguments.Span, "()")}
	if at := slices.Index(arguments.Items, states.Span); at > 0 {
		edits = []edit.Edit{fix.Remove(arguments.Items[at-1].End, states.Span.End)}
	} else if len(arguments.Items) > 1 {
		edits = arguments.Remove(at)
	}
	if isLocked {
		edits = append(edits, fix.Replace(readonly.Value.Where(), "False"))
	}
	for _, element := range elements {
		edits = append(edits, fix.In(element.file.Path, fix.AddAttribute(element.file.Source(), element.Node, "readonly", condition))...)
	}
	report.PortFix("Move the lock to the views", edits...)
}

// lockOf is the condition for states that only turn readonly the other way. It is empty for any other.
func lockOf(p *check.Pass, states ast.Expr, isLocked bool) string {
	if name := ast.LastName(states); name != "" {
		ast.Walk(p.File.Python(), func(node ast.Node) bool {
			if assignment, isOne := node.(*ast.Assign); isOne && facts.IsName(assignment.Targets[0], name) {
				states = assignment.Value
			}
			return true
		})
	}
	dict, isDict := states.(*ast.Dict)
	if !isDict || len(dict.Keys) == 0 {
		return ""
	}
	var keys []string
	for i, key := range dict.Keys {
		state, isString := facts.StringOf(key)
		if !isString || !slices.Equal(ast.Strings(dict.Values[i]), []string{"readonly"}) ||
			strings.Contains(p.File.Written(dict.Values[i].Where()), "True") == isLocked {
			return ""
		}
		keys = append(keys, "'"+state+"'")
	}
	if isLocked {
		return "state not in [" + strings.Join(keys, ", ") + "]"
	}
	return "state in [" + strings.Join(keys, ", ") + "]"
}

type placedElement struct {
	*xml.Node
	file *check.File
}

// elementsOf lists where the addon's forms show a field without a readonly of their own. They are ready once they have no attrs.
func elementsOf(p *check.Pass, field *check.Field) (found []placedElement, isReady bool) {
	for _, shown := range shownFields(p)[field.Class.Model+":"+field.Name] {
		if shown.Attr("attrs") != nil || shown.Attr("states") != nil {
			return nil, false
		} else if shown.Attr("readonly") == nil {
			found = append(found, shown)
		}
	}
	return found, true
}

// shownFields holds the <field> elements of the addon's views in which a value can be typed, by model:field.
var shownFields = check.PerAddon(func(p *check.Pass) map[string][]placedElement {
	shown := map[string][]placedElement{}
	for _, data := range p.Addon.Data().Files {
		file := p.Open(data.Path)
		if file.Extension != ".xml" {
			continue
		}
		names := map[int32]string{}
		for _, ref := range refs.In(p.Scope, data.Path).References {
			if model := ref.Owner.In(p.Schema()); ref.Kind == refs.Field && ref.Use == refs.View && model != nil {
				names[ref.Span.Start] = model.Name + ":" + ref.Name
			}
		}
		for node := range file.XML().Top.All() {
			if name := node.Attr("name"); node.Tag == "field" && name != nil && node.Attr("position") == nil && isEditable(node) {
				shown[names[name.Span.Start]] = append(shown[names[name.Span.Start]], placedElement{node, file})
			}
		}
	}
	return shown
})

func isEditable(field *xml.Node) bool {
	for above := field.Parent; above != nil; above = above.Parent {
		switch above.Tag {
		case "form":
			return true
		case "tree", "list":
			return above.Get("editable")+above.Get("multi_edit") != ""
		case "search", "kanban", "pivot", "graph", "calendar", "activity":
			return false
		}
	}
	return field.Parent.Attr("position") != nil
}
