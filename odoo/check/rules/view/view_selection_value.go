package view

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "view-selection-value",
	Severity: check.Warning,
	Summary:  "A view compares a selection field with a value that it never has.",
	Explanation: "The comparison is always false or always true, so a button never shows, or a filter finds nothing. " +
		"The rule looks at modifiers, decorations, `attrs`, `states` and domains. It says nothing if the field's " +
		"values are computed, or if any addon of the project adds the value. Nor does it for a value in a list " +
		"beside right ones, unless it looks like a slip for one that the list lacks.",
	Example: example(`<form><field name="isbn" readonly="cover == 'hardd'"/></form>`,
		`<form><field name="isbn" readonly="cover == 'hard'"/></form>`),
	Fix:  check.UnsafeFix,
	View: onShare(checkSelectionValues),
})

func checkSelectionValues(p *check.Pass, s *share) {
	for _, x := range s.ownExpressions() {
		for _, fault := range x.domainFaults(p) {
			if fault.Flaw == facts.UnknownChoice &&
				!isLeftover(fault.Written(), fault.Known(), listAround(x.tree, fault.Span)) {
				fault.Report(p, x.at)
			}
		}
		if x.role == condition && x.tree != nil && x.isWritten() {
			ast.Walk(x.tree, func(node ast.Node) bool {
				if comparison, isComparison := node.(*ast.Compare); isComparison && len(comparison.Ops) == 1 {
					checkComparison(p, x, comparison)
				}
				return true
			})
		}
	}
	for _, e := range s.elements {
		if states := s.own(e, "states"); states != nil && e.scope.model != nil && p.On(series.AttrsAndStates) {
			checkStates(p, e.scope.model.Field("state"), states)
		}
	}
}

func checkComparison(p *check.Pass, x *expression, comparison *ast.Compare) {
	var values []ast.Expr
	switch comparison.Ops[0] {
	case "==", "!=":
		values = comparison.Comparators
	case "in", "not in":
		values, _ = ast.Items(comparison.Comparators[0])
	}
	field := fieldRead(x.scope, comparison.Left)
	var listed []string
	for _, value := range values {
		listed = append(listed, ast.Strings(value)...)
	}
	for _, value := range values {
		if written, _ := ast.StringValue(value); written != "" && len(value.(*ast.Constant).Pieces) == 1 {
			checkChoice(p, field, written, listed, x.at(value.(*ast.Constant).Pieces[0]))
		}
	}
}

// fieldRead is the field that a name such as state or parent.state stands for, or nil.
func fieldRead(in *scope, e ast.Expr) *orm.Field {
	if attribute, isDotted := e.(*ast.Attribute); isDotted {
		if holder, isName := attribute.Value.(*ast.Name); !isName || holder.ID != "parent" {
			return nil
		}
		in = in.outer
	}
	if in == nil || in.model == nil {
		return nil
	}
	return in.model.Field(ast.LastName(e))
}

func checkStates(p *check.Pass, state *orm.Field, states *xml.Attr) {
	if p.File.Written(states.Span) != states.Value {
		return
	}
	start, listed := states.Span.Start, strings.Split(states.Value, ",")
	for _, value := range listed {
		if value != "" {
			checkChoice(p, state, value, listed, text.Span{Start: start, End: start + int32(len(value))})
		}
		start += int32(len(value) + len(","))
	}
}

func checkChoice(p *check.Pass, field *orm.Field, value string, listed []string, at text.Span) {
	if field == nil {
		return
	}
	choice := facts.JudgeChoice(p, field, value)
	if choice.Fault == facts.Unknown && !isLeftover(value, choice.Known, listed) {
		choice.Advise(p.Report(at, "%s of %s never has the value %q", field.Name, field.Model.Name, value), value, at)
	}
}

// isLeftover reports whether a value that the field lacks does no harm: it is in a list with one that the field has,
// and is no slip for another.
func isLeftover(value string, known, listed []string) bool {
	isKnown := func(item string) bool { return slices.Contains(known, item) }
	isAbsent := func(meant string) bool { return !slices.Contains(listed, meant) }
	return slices.ContainsFunc(listed, isKnown) && !slices.ContainsFunc(spelling.Closest(value, known), isAbsent)
}

// listAround gives the strings of the list of values that holds a place in a domain. It is nil for a single value.
func listAround(domain ast.Expr, value text.Span) (listed []string) {
	ast.Walk(domain, func(node ast.Node) bool {
		expr, _ := node.(ast.Expr)
		if parts, _ := ast.Items(expr); len(parts) == 3 && parts[2].Where().Touches(int(value.Start)) {
			if _, isList := ast.Items(parts[2]); isList {
				if operator, _ := ast.StringValue(parts[1]); strings.HasSuffix(operator, "in") {
					listed = ast.Strings(parts[2])
				}
			}
		}
		return node.Where().Touches(int(value.Start))
	})
	return listed
}
