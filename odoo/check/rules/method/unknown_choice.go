package method

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-choice",
	Severity: check.Error,
	Summary:  "Code gives a selection a value that it does not have, or compares it with one.",
	Explanation: "Odoo refuses such a value in `create`, in `write` and in an assignment. A comparison with it is a " +
		"warning: it is never true, and nothing says so.\n\n" +
		"A value that any addon of the project adds is not reported, nor is a selection whose values are " +
		"computed, nor a value that is merely left over in a list beside right ones.",
	Example: example(`    place = fields.Selection([("shelf", "On the shelf"), ("lent", "Lent")])

    def _lend(self):
        self.write({"place": "lend"})
`, `    place = fields.Selection([("shelf", "On the shelf"), ("lent", "Lent")])

    def _lend(self):
        self.write({"place": "lent"})
`),
	Fix:     check.UnsafeFix,
	InTests: true,
	Python: []check.NodeHook{
		check.On(checkChoicesInDict), check.On(checkAssignedChoice), check.On(checkComparedChoice),
	},
})

// selectionAt is nil unless the name at a span certainly is of a selection.
func selectionAt(p *check.Pass, at text.Span) *orm.Field {
	ref, model := memberAt(p, at)
	if ref == nil || !ref.IsAttribute() && (ref.Notation != refs.AsKey || ref.Guess) {
		return nil
	}
	// The models of a mixin, or those that copy a model, may have other values.
	isOwnModel := ref.Class != nil && ref.Class.Model == model.Name
	if field := model.Field(ref.Name); field != nil && field.Kind() == "selection" {
		if !isOwnModel || model.Kind != index.Abstract {
			return field
		}
	}
	return nil
}

// writtenTexts lists the strings that an expression may have for its value.
func writtenTexts(e ast.Expr) (texts []ast.Expr) {
	for pending := []ast.Expr{e}; len(pending) > 0; pending = pending[1:] {
		switch e := pending[0].(type) {
		case *ast.IfExp:
			pending = append(pending, e.Body, e.OrElse)
		case *ast.BoolOp:
			pending = append(pending, e.Values[len(e.Values)-1])
		case *ast.Constant:
			if e.Kind == ast.String && e.Value != "" {
				texts = append(texts, e)
			}
		}
	}
	return texts
}

func checkChoicesInDict(p *check.Pass, dict *ast.Dict) {
	for i, key := range dict.Keys {
		if _, isString := ast.StringValue(key); isString {
			checkWritten(p, contentOf(key), dict.Values[i])
		}
	}
}

func checkAssignedChoice(p *check.Pass, assignment *ast.Assign) {
	switch target := assignment.Targets[0].(type) {
	case *ast.Attribute:
		checkWritten(p, target.Attr.Span, assignment.Value)
	case *ast.Subscript:
		checkWritten(p, contentOf(target.Slice), assignment.Value)
	}
}

func checkWritten(p *check.Pass, name text.Span, value ast.Expr) {
	for _, written := range writtenTexts(value) {
		if field := selectionAt(p, name); field != nil && !isCaught(p, written, "ValueError") {
			checkChoice(p, field, written, nil)
		}
	}
}

func checkComparedChoice(p *check.Pass, comparison *ast.Compare) {
	attribute, isAttribute := comparison.Left.(*ast.Attribute)
	if !isAttribute || len(comparison.Ops) != 1 || len(comparison.Comparators) != 1 {
		return
	}
	compared := comparison.Comparators
	if operator := comparison.Ops[0]; operator == "in" || operator == "not in" {
		compared, _ = ast.Items(compared[0])
	} else if operator != "==" && operator != "!=" {
		return
	}
	for _, written := range compared {
		if value, _ := ast.StringValue(written); value == "" {
			continue
		} else if field := selectionAt(p, attribute.Attr.Span); field != nil {
			checkChoice(p, field, written, compared)
		}
	}
}

// checkChoice takes all that the field is compared with, which is nil for a value that is written to it.
func checkChoice(p *check.Pass, field *orm.Field, written ast.Expr, compared []ast.Expr) {
	value, _ := ast.StringValue(written)
	verdict := facts.JudgeChoice(p, field, value)
	mayHaveIt := func(heir *orm.Model) bool {
		theirs := heir.Field(field.Name)
		if theirs == nil {
			return false
		}
		keys, complete := theirs.Keys()
		return !complete || slices.Contains(keys, value)
	}
	if verdict.Fault != facts.Unknown || verdict.IsLeftover(value, compared) {
		return
	} else if p.File.IsPortedTest && verdict.Successor == (successors.Successor{}) {
		return // Tests add values of their own.
	} else if slices.ContainsFunc(facts.HeirsOf(p, field.Model.Name), mayHaveIt) {
		return
	}
	report := failing(p, contentOf(written), "%s of %s never has the value %q", field.Name, field.Model.Name, value)
	verdict.Advise(report.WarningIf(compared != nil), value, fixable(p, written))
}
