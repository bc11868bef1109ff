package port

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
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
	condition := lockOf(tableOfStates(p, field.Class.Model, states.Value), isLocked)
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
func lockOf(states ast.Expr, isLocked bool) string {
	var keys, settings []ast.Expr
	switch table := states.(type) {
	case *ast.Dict:
		keys, settings = table.Keys, table.Values
	case *ast.Comprehension:
		if keys = itemsOf(table.Generators[0].Iter); keys == nil {
			if set, isSet := table.Generators[0].Iter.(*ast.Set); isSet {
				keys = set.Elts
			}
		}
		settings = slices.Repeat([]ast.Expr{table.Elt}, len(keys))
	}
	var quoted []string
	for i, key := range keys {
		state, isString := facts.StringOf(key)
		if !isString || !slices.Equal(ast.Strings(settings[i]), []string{"readonly"}) || holdsTrue(settings[i]) == isLocked {
			return ""
		}
		quoted = append(quoted, "'"+state+"'")
	}
	switch {
	case quoted == nil:
		return ""
	case isLocked:
		return "state not in [" + strings.Join(quoted, ", ") + "]"
	}
	return "state in [" + strings.Join(quoted, ", ") + "]"
}

func holdsTrue(setting ast.Expr) (holds bool) {
	ast.Walk(setting, func(node ast.Node) bool {
		constant, isConstant := node.(*ast.Constant)
		holds = holds || isConstant && constant.Kind == ast.True
		return true
	})
	return holds
}

// tableOfStates follows a name to its value: in the file, or else beside the model in the earlier Odoo.
func tableOfStates(p *check.Pass, model string, states ast.Expr) ast.Expr {
	name := ast.LastName(states)
	valueIn := func(module *ast.Module) (value ast.Expr) {
		ast.Walk(module, func(node ast.Node) bool {
			if assignment, isOne := node.(*ast.Assign); isOne && facts.IsName(assignment.Targets[0], name) {
				value = assignment.Value
			}
			return true
		})
		return value
	}
	if name == "" {
		return states
	} else if own := valueIn(p.File.Python()); own != nil {
		return own
	}
	for _, path := range facts.Finder(p).EarlierFiles(model) {
		if src, _ := p.Project.Earlier.Text(path); bytes.Contains(src, []byte(name+" =")) {
			module, _ := python.Parse(src)
			return valueIn(module)
		}
	}
	return nil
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
