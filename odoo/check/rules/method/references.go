package method

import (
	"slices"
	"sort"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// memberAt finds the field or the method that is written at a span, with its model. It is nil unless that is certain.
func memberAt(p *check.Pass, at text.Span) (*refs.Reference, *orm.Model) {
	if !p.Whole() {
		return nil, nil
	}
	all := p.File.References()
	i := sort.Search(len(all), func(i int) bool { return all[i].Span.Start >= at.Start })
	for ; i < len(all) && all[i].Span.Start == at.Start; i++ {
		ref := &all[i]
		if ref.Span == at && ref.Certainty == refs.Certain && (ref.Kind == refs.Field || ref.Kind == refs.Method) {
			if model := ref.Owner.In(p.Schema()); model != nil {
				return ref, model
			}
		}
	}
	return nil, nil
}

// contentOf is the span between the quotes of a string that is written in one piece, and otherwise that of the whole.
func contentOf(e ast.Expr) text.Span {
	if constant, isConstant := e.(*ast.Constant); isConstant && len(constant.Pieces) == 1 {
		return constant.Pieces[0]
	}
	return e.Where()
}

// fixable is contentOf for a fix. It is empty unless the string stands in the file as it is.
func fixable(p *check.Pass, e ast.Expr) text.Span {
	if value, _ := ast.StringValue(e); p.File.Written(contentOf(e)) == value {
		return contentOf(e)
	}
	return text.Span{}
}

// failing reports a fault that raises an exception when its code runs.
func failing(p *check.Pass, at text.Span, format string, args ...any) *check.Report {
	return p.Report(at, format, args...).OnUseIf(!facts.RunsAtInstall(p, at))
}

// isCaught is for a Python hook. It reports whether its node is in the body of a try with a handler for anything, or
// for one of some exceptions.
func isCaught(p *check.Pass, node ast.Node, exceptions ...string) bool {
	for _, ancestor := range p.Ancestors() {
		if with, isWith := ancestor.(*ast.With); isWith && expectsFailure(with) {
			return true
		}
		try, isTry := ancestor.(*ast.Try)
		if !isTry || len(try.Handlers) == 0 || node.Where().Start > try.Handlers[0].Span.Start {
			continue
		}
		for _, handler := range try.Handlers {
			if handler.Type == nil || facts.NamesAny(handler.Type, append(exceptions, "Exception")...) {
				return true
			}
		}
	}
	return false
}

func expectsFailure(with *ast.With) bool {
	return slices.ContainsFunc(with.Items, func(item *ast.WithItem) bool {
		call, isCall := item.Context.(*ast.Call)
		return isCall && strings.HasPrefix(facts.CalleeName(call), "assertRaises") && facts.NamesAny(call, "ValueError", "TypeError")
	})
}

// example wraps a method of the model that the examples are about.
func example(bad, good string) check.Example {
	const head = "from odoo import api, fields, models\n\n\n" +
		"class Book(models.Model):\n    _inherit = \"library.book\"\n\n"
	return check.Example{File: "models/extension.py", Bad: head + bad, Good: head + good}
}
