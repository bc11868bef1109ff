package domain

import (
	"strings"
	"testing"

	"oduit-ls/odoo/syntax/python"
)

func outline(src string, node *Node) string {
	switch node.Kind {
	case Condition:
		return src[node.Field.Where().Start:node.Field.Where().End]
	case Computed:
		return "<" + src[node.Span.Start:node.Span.End] + ">"
	}
	var operands []string
	for _, operand := range node.Operands {
		operands = append(operands, outline(src, operand))
	}
	name := map[Kind]string{And: "and", Or: "or", Not: "not", Either: "either"}[node.Kind]
	return name + "(" + strings.Join(operands, " ") + ")"
}

var outlines = map[string]string{
	`[]`: "and()",
	`[('a', '=', 1), ['b', 'in', [('c', 1)]]]`:              "and('a' 'b')",
	`['|', ('a', '=', 1), '!', ('b', '=', 1), (c, '=', 1)]`: "and(or('a' not('b')) c)",
	`['|', ('a', '=', 1)]`:                                  "and(or('a'))",
	`[('a', '=', 1)] + more`:                                "and(and('a') <more>)",
	`[*more, leaf, ('a',)]`:                                 "and(<more> <leaf> 'a')",
	`[x, '|', y]`:                                           "and(<x> or(<y>))",
	`[('a', '=', 1)] if x else y or []`:                     "either(and('a') either(<y> and()))",
	`~Domain('a', '=', 1) | fields.Domain([('b', '=', 1)])`: "or(not('a') and('b'))",
	`expression.OR([one, [('a', '=', 1)]])`:                 "or(<one> and('a'))",
	`Domain.AND([('a', '=', x)] for x in xs)`:               "and(and(and('a')))",
	`compute([('a', '=', 1)])`:                              "<compute([('a', '=', 1)])>",
	`[('a', '=', 1), ('b', `:                                "and('a' 'b')",
}

func TestRead(t *testing.T) {
	for src, want := range outlines {
		expr, _ := python.ParseExpression([]byte(src))
		if got := outline(src, Read(expr)); got != want {
			t.Errorf("%s\n got %s\nwant %s", src, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for src := range outlines {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		expr, _ := python.ParseExpression([]byte(src))
		var start int32
		for leaf := range Read(expr).Leaves() {
			if leaf.Span.Start < start || int(leaf.Span.End) > len(src) || leaf.Field == nil && leaf.Expr == nil {
				t.Fatalf("%+v after %d", leaf, start)
			}
			start = leaf.Span.Start
		}
	})
}
