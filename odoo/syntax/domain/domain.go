// Package domain reads a search domain out of a Python expression, as a tree
// of conditions with spans. It knows no model, and judges nothing.
package domain

import (
	"iter"
	"slices"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// Kind is the form of a Node.
type Kind uint8

// The forms. An And, an Or or a Not that lacks operands has fewer.
const (
	// Computed is an expression whose conditions cannot be seen, such as a variable.
	Computed Kind = iota
	Condition
	And
	Or
	Not
	// Either holds domains of which Python chooses one, as in "a if test else b".
	Either
)

// Node is a domain or a part of one.
type Node struct {
	Kind     Kind
	Span     text.Span
	Operands []*Node

	// Field, Operator and Value are the parts of a Condition. The last two are nil while they are not yet typed.
	Field, Operator, Value ast.Expr
	// Expr is the expression of a Computed node.
	Expr ast.Expr
}

// Read understands lists in prefix notation, their concatenation, Domain objects, and the functions AND and OR.
func Read(expr ast.Expr) *Node {
	combine := func(kind Kind, operands ...ast.Expr) *Node {
		node := &Node{Kind: kind, Span: expr.Where()}
		for _, operand := range operands {
			node.Operands = append(node.Operands, Read(operand))
		}
		return node
	}
	if items, isSequence := ast.Items(expr); isSequence && isCondition(items) {
		return condition(expr, items)
	} else if isSequence {
		return readPrefixNotation(expr, items)
	}
	switch e := expr.(type) {
	case *ast.Starred:
		return Read(e.Value)
	case *ast.IfExp:
		return combine(Either, e.Body, e.OrElse)
	case *ast.BoolOp:
		return combine(Either, e.Values...)
	case *ast.Comprehension:
		return combine(And, e.Elt)
	case *ast.UnaryOp:
		if e.Op == "~" {
			return combine(Not, e.Operand)
		}
	case *ast.BinOp:
		switch e.Op {
		case "+", "&":
			return combine(And, e.Left, e.Right)
		case "|":
			return combine(Or, e.Left, e.Right)
		}
	case *ast.Call:
		callee := ast.LastName(e.Func)
		switch {
		case callee == "Domain" && len(e.Args) > 1:
			return condition(e, e.Args)
		case len(e.Args) != 1:
		case callee == "Domain" || callee == "normalize_domain" || callee == "list":
			return Read(e.Args[0])
		case callee == "AND" || callee == "OR":
			domains, isSequence := ast.Items(e.Args[0])
			if !isSequence {
				domains = e.Args
			}
			return combine(kindsBySpelling[callee], domains...)
		}
	}
	return &Node{Kind: Computed, Span: expr.Where(), Expr: expr}
}

var kindsBySpelling = map[string]Kind{"&": And, "AND": And, "|": Or, "OR": Or, "!": Not}

// logicalOperator is Computed for anything but "&", "|" and "!".
func logicalOperator(item ast.Expr) Kind {
	if spelling, _ := ast.StringValue(item); len(spelling) == 1 {
		return kindsBySpelling[spelling]
	}
	return Computed
}

// isCondition tells ("name", "=", 1) from a list of conditions.
func isCondition(items []ast.Expr) bool {
	if len(items) == 0 || len(items) > 3 || logicalOperator(items[0]) != Computed {
		return false
	} else if _, startsWithString := ast.StringValue(items[0]); startsWithString {
		return true
	} else if len(items) < 3 {
		return false
	}
	_, hasOperator := ast.StringValue(items[1])
	return hasOperator && logicalOperator(items[1]) == Computed
}

func condition(whole ast.Expr, items []ast.Expr) *Node {
	var parts [3]ast.Expr
	copy(parts[:], items)
	return &Node{Kind: Condition, Span: whole.Where(), Field: parts[0], Operator: parts[1], Value: parts[2]}
}

// readPrefixNotation goes from the right, where each operator finds its operands ready.
func readPrefixNotation(whole ast.Expr, items []ast.Expr) *Node {
	var ready []*Node
	for _, item := range slices.Backward(items) {
		kind := logicalOperator(item)
		if kind == Computed {
			ready = append(ready, Read(item))
			continue
		}
		node, wanted := &Node{Kind: kind, Span: item.Where()}, 2
		if kind == Not {
			wanted = 1
		}
		for len(node.Operands) < wanted && len(ready) > 0 {
			operand := ready[len(ready)-1]
			ready = ready[:len(ready)-1]
			node.Operands = append(node.Operands, operand)
			node.Span.End = max(node.Span.End, operand.Span.End)
		}
		ready = append(ready, node)
	}
	slices.Reverse(ready)
	return &Node{Kind: And, Span: whole.Where(), Operands: ready}
}

// Leaves yields the conditions and the computed parts, from left to right.
func (n *Node) Leaves() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for pending := []*Node{n}; len(pending) > 0; {
			node := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if (node.Kind == Condition || node.Kind == Computed) && !yield(node) {
				return
			}
			for _, operand := range slices.Backward(node.Operands) {
				pending = append(pending, operand)
			}
		}
	}
}
