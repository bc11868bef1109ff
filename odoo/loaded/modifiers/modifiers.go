// Package modifiers turns the domains of attrs and states, which views had up to Odoo 16, into the Python expressions
// that they have since. A comparison with False or an empty list asks whether the field is empty, as it does in a search.
package modifiers

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/domain"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// Expression is Python, with how tightly its outermost operator binds. The zero value is none.
type Expression struct {
	Text string
	rank rank
}

type rank int

const (
	loosest rank = iota
	ofOr
	ofAnd
	ofNot
	ofComparison
)

// Always and Never are the constant expressions.
var (
	Always = Expression{"True", ofComparison}
	Never  = Expression{"False", ofComparison}
)

// Written takes an expression as someone has written it.
func Written(python string) Expression {
	if strings.Contains(python, " if ") {
		return Expression{python, loosest}
	}
	return Expression{python, ofOr}
}

func (e Expression) within(outer rank) string {
	if e.rank < outer {
		return "(" + e.Text + ")"
	}
	return e.Text
}

func join(word string, r rank, neutral Expression, parts []Expression) Expression {
	parts = slices.DeleteFunc(parts, func(part Expression) bool { return part == Expression{} || part == neutral })
	if len(parts) <= 1 {
		return append(parts, neutral)[0]
	}
	var texts []string
	for _, part := range parts {
		texts = append(texts, part.within(r))
	}
	return Expression{strings.Join(texts, word), r}
}

// Or holds if one of the parts does.
func Or(parts ...Expression) Expression { return join(" or ", ofOr, Never, parts) }

func not(e Expression) Expression { return Expression{"not " + e.within(ofComparison), ofNot} }

// Converter converts the domains in one text.
type Converter struct {
	// Source is the text that the spans of the domains count in.
	Source string
	// HoldsMany reports whether the field that a string names is a one2many or a many2many.
	HoldsMany func(field *ast.Constant) bool
}

// Convert takes the value of one key of attrs, which may be nil. Odoo adds the states as a last condition, which
// may be what an "|" was waiting for. It is false for a domain that has no expression.
func (c Converter) Convert(value ast.Expr, states string) (Expression, bool) {
	var items []ast.Expr
	switch v := value.(type) {
	case nil:
	case *ast.List:
		items = v.Elts
	case *ast.Tuple:
		items = v.Elts
	case *ast.Constant:
		if states == "" && (v.Kind == ast.True || v.Kind == ast.Number && c.written(v) != "0") {
			return Always, true
		} else if states == "" {
			return Never, v.Kind != ast.String
		}
	default:
		return Expression{}, false
	}
	if states != "" {
		condition := "state not in ['" + strings.ReplaceAll(states, ",", "', '") + "']"
		if !strings.Contains(states, ",") {
			condition = "state != '" + states + "'"
		}
		items = append(slices.Clip(items), &ast.Name{ID: condition})
	}
	if len(items) == 0 {
		return Always, true // An empty domain holds for every record.
	}
	return c.node(domain.Read(&ast.List{Elts: items}))
}

func (c Converter) written(node ast.Node) string { return c.at(node.Where()) }

func (c Converter) at(span text.Span) string { return c.Source[span.Start:span.End] }

func (c Converter) node(n *domain.Node) (Expression, bool) {
	var parts []Expression
	for _, operand := range n.Operands {
		part, isConverted := c.node(operand)
		if !isConverted {
			return part, false
		}
		parts = append(parts, part)
	}
	switch n.Kind {
	case domain.Condition:
		return c.condition(n)
	case domain.And:
		return join(" and ", ofAnd, Always, parts), true
	case domain.Or:
		return Or(parts...), len(n.Operands) > 1
	case domain.Not:
		return not(append(parts, Never)[0]), len(parts) == 1
	}
	states, isStates := n.Expr.(*ast.Name)
	if !isStates || states.Where() != (text.Span{}) {
		return Expression{}, false
	}
	return Expression{states.ID, ofComparison}, true
}

func (c Converter) condition(n *domain.Node) (Expression, bool) {
	left, isConstant := n.Field.(*ast.Constant)
	if !isConstant || n.Value == nil {
		return Expression{}, false
	}
	operator, _ := ast.StringValue(n.Operator)
	field, value := left.Value, strings.Join(strings.Fields(c.written(n.Value)), " ")
	if _, isString := ast.StringValue(n.Value); isString {
		value = c.written(n.Value)
	}
	if left.Kind != ast.String {
		if c.written(left) == value {
			return Always, operator == "="
		}
		return Never, operator == "="
	}
	isEmpty := slices.Contains([]string{"False", "None", "[]"}, value)
	compare := func(parts ...string) (Expression, bool) {
		return Expression{strings.Join(parts, " "), ofComparison}, true
	}
	switch operator = strings.NewReplacer("==", "=", "<>", "!=").Replace(strings.ToLower(operator)); {
	case operator == "=?" && isEmpty:
		return Always, true
	case operator == "=" && isEmpty, operator == "!=" && value == "True", operator == "<=" && value == "0" && c.HoldsMany(left):
		return Expression{"not " + field, ofNot}, true
	case operator == "!=" && isEmpty, operator == "=" && value == "True", operator == ">" && value == "0" && c.HoldsMany(left):
		return compare(field)
	case operator == "=" || operator == "=?":
		return compare(field, "==", value)
	case slices.Contains([]string{"!=", "<", "<=", ">", ">="}, operator):
		return compare(field, operator, value)
	case operator == "in" || operator == "not in":
		return c.membership(left, operator, n.Value, value), true
	case operator == "like" || operator == "not like":
		return compare(value, strings.Replace(operator, "like", "in", 1), "("+field+" or '')")
	case operator == "ilike" || operator == "not ilike":
		return compare(strings.ToLower(value), strings.Replace(operator, "ilike", "in", 1), "("+field+" or '').lower()")
	}
	return Expression{}, false
}

func (c Converter) membership(field *ast.Constant, operator string, value ast.Expr, written string) Expression {
	switch value.(type) {
	case *ast.List:
	case *ast.Tuple:
		if !strings.HasPrefix(written, "(") {
			written = "(" + written + ")"
		}
	default:
		if c.HoldsMany(field) {
			return Expression{written + " " + operator + " " + field.Value, ofComparison}
		}
		written = "[" + written + "]"
	}
	if !c.HoldsMany(field) {
		return Expression{field.Value + " " + operator + " " + written, ofComparison}
	}
	// The field holds a list, so each value is sought in it.
	var each []Expression
	ast.Children(value, func(item ast.Node) {
		each = append(each, Expression{c.written(item) + " in " + field.Value, ofComparison})
	})
	if operator == "in" {
		return Or(each...)
	}
	return not(Or(each...))
}
