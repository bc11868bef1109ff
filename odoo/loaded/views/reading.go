package views

import (
	"slices"
	"strings"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// Reading is what Odoo's validator of views finds in an expression. It evaluates nothing, and goes by the form alone.
type Reading struct {
	// Variables are the names that are read, each with the attributes that follow it, as in parent.state.
	Variables [][]ast.Ident
	// Paths are the first items of the conditions that it looks at.
	Paths []*ast.Constant
	// Refused is the first part whose form it does not accept, or nil. Reason says why.
	Refused ast.Node
	Reason  string

	// strict is set where the validator knows only some forms. Earlier, it passed over those that it did not know.
	strict bool
}

// ReadValue reads a modifier, a decoration or a context.
func ReadValue(e ast.Expr, seriesNumber int) Reading {
	r := Reading{strict: series.ModifierExpressions.In(seriesNumber)}
	r.value(e)
	return r
}

// ReadDomain reads a domain.
func ReadDomain(e ast.Expr, seriesNumber int) Reading {
	r := Reading{strict: series.ModifierExpressions.In(seriesNumber)}
	if _, isName := e.(*ast.Name); r.strict && !isName {
		r.strictDomain(e)
		return r
	}
	if list, isList := e.(*ast.List); isList {
		r.lenientDomain(list)
	}
	r.value(e)
	return r
}

func (r *Reading) refuse(part ast.Node, reason string) {
	if r.Refused == nil {
		r.Refused, r.Reason = part, reason
	}
}

// dotted is nil unless an expression is a name with any attributes after it.
func dotted(node ast.Node) (parts []ast.Ident) {
	for {
		switch e := node.(type) {
		case *ast.Attribute:
			parts, node = append(parts, e.Attr), e.Value
		case *ast.Name:
			parts = append(parts, ast.Ident{Name: e.ID, Span: e.Span})
			slices.Reverse(parts)
			return parts
		default:
			return nil
		}
	}
}

func (r *Reading) value(e ast.Expr) {
	ast.Walk(e, func(node ast.Node) bool {
		if parts := dotted(node); parts != nil {
			r.Variables = append(r.Variables, parts)
			return false
		}
		if !r.strict {
			return true
		}
		if form := unknownForm(node); form != "" {
			r.refuse(node, "an expression of a view cannot hold "+form)
			return false
		}
		_, isKeyword := node.(*ast.Keyword)
		return !isKeyword
	})
}

func unknownForm(node ast.Node) string {
	switch e := node.(type) {
	case *ast.Set:
		return "a set in braces"
	case *ast.Slice:
		return "a slice"
	case *ast.Comprehension:
		return "a comprehension"
	case *ast.JoinedStr:
		return "an f-string"
	case *ast.Lambda:
		return "a lambda"
	case *ast.NamedExpr:
		return "an assignment"
	case *ast.Starred:
		return "*"
	case *ast.Dict:
		if slices.Contains(e.Keys, nil) {
			return "**"
		}
	}
	return ""
}

const (
	notAnItem     = `this is neither a condition nor one of "&", "|" and "!"`
	notThreeItems = "a condition has three items: a field, an operator and a value"
)

func isPrefixOperator(c *ast.Constant) bool {
	return c.Kind == ast.String && (c.Value == "&" || c.Value == "|" || c.Value == "!")
}

func isOne(e ast.Expr) bool {
	c, isConstant := e.(*ast.Constant)
	return isConstant && (c.Kind == ast.True || c.Kind == ast.Number && c.Value == "1")
}

func isZeroOrOne(e ast.Expr) bool {
	c, isConstant := e.(*ast.Constant)
	return isOne(e) || isConstant && (c.Kind == ast.False || c.Kind == ast.Number && c.Value == "0")
}

func (r *Reading) lenientDomain(list *ast.List) {
	for _, item := range list.Elts {
		switch e := item.(type) {
		case *ast.Constant:
			if e.Kind == ast.String && !isPrefixOperator(e) {
				r.refuse(e, notAnItem)
			}
		case *ast.List, *ast.Tuple:
			parts, _ := ast.Items(e)
			if len(parts) != 3 {
				r.refuse(e, notThreeItems)
			} else if _, isString := ast.StringValue(parts[1]); !isString {
				r.refuse(parts[1], "the operator of a condition must be a string")
			} else if _, isString := ast.StringValue(parts[0]); isString {
				r.Paths = append(r.Paths, parts[0].(*ast.Constant))
			}
		}
	}
}

func (r *Reading) strictDomain(domain ast.Expr) {
	switch e := domain.(type) {
	case *ast.IfExp:
		r.strictDomain(e.Body)
		r.strictDomain(e.OrElse)
	case *ast.BoolOp:
		r.operands(e.Values...)
	case *ast.BinOp:
		r.operands(e.Left, e.Right)
	default:
		items, isSequence := ast.Items(e)
		if !isSequence {
			r.refuse(e, "Odoo takes only a list of conditions for a domain here")
		}
		for _, item := range items {
			r.strictItem(item)
		}
	}
}

func (r *Reading) operands(operands ...ast.Expr) {
	for _, operand := range operands {
		switch operand.(type) {
		case *ast.List, *ast.IfExp, *ast.BoolOp, *ast.BinOp:
			r.strictDomain(operand)
		default:
			r.value(operand)
		}
	}
}

func (r *Reading) strictItem(item ast.Expr) {
	switch e := item.(type) {
	case *ast.Constant:
		if !isPrefixOperator(e) && !isZeroOrOne(e) {
			r.refuse(e, notAnItem)
		}
	case *ast.List, *ast.Tuple:
		parts, _ := ast.Items(e)
		if len(parts) != 3 {
			r.refuse(e, notThreeItems)
			return
		}
		r.value(parts[2])
		switch _, isString := ast.StringValue(parts[0]); {
		case isString:
			r.Paths = append(r.Paths, parts[0].(*ast.Constant))
		case isZeroOrOne(parts[0]):
		case isOne(parts[2]):
			r.value(parts[0])
		default:
			r.refuse(parts[0], "a condition must start with the name of a field, in quotes")
		}
	default:
		r.refuse(e, notAnItem)
	}
}

// Steps splits the path of a condition at its dots.
func Steps(path *ast.Constant) (steps []ast.Ident) {
	isPlain := len(path.Pieces) == 1 && int(path.Pieces[0].End-path.Pieces[0].Start) == len(path.Value)
	offset := int32(0)
	for name := range strings.SplitSeq(path.Value, ".") {
		at := path.Span
		if isPlain {
			start := path.Pieces[0].Start + offset
			at = text.Span{Start: start, End: start + int32(len(name))}
		}
		steps, offset = append(steps, ast.Ident{Name: name, Span: at}), offset+int32(len(name)+len("."))
	}
	return steps
}
