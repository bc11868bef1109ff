package facts

import (
	"bytes"
	"sort"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// isRecords reports whether an expression of a Python file is sure to give records.
func (j *domainJudge) isRecords(e ast.Expr) bool {
	if j.File.Role != check.Code {
		return false
	}
	switch e := e.(type) {
	case *ast.Name:
		return j.File.Written(e.Span) == e.ID && (e.ID == "self" || isItemOfSelf(j.Pass, e))
	case *ast.Attribute:
		if ast.LastName(e.Value) == "env" {
			return e.Attr.Name == "user" || e.Attr.Name == "company"
		}
		field := fieldAt(j.Pass, e.Attr.Span)
		return field != nil && field.Name == e.Attr.Name && field.Relational()
	}
	return false
}

// fieldAt is nil unless it is certain which field is written at a span.
func fieldAt(p *check.Pass, at text.Span) *orm.Field {
	all := p.File.References()
	i := sort.Search(len(all), func(i int) bool { return all[i].Span.Start >= at.Start })
	if i == len(all) || all[i].Span != at || all[i].Kind != refs.Field || all[i].Certainty != refs.Certain {
		return nil
	}
	if model := all[i].Owner.In(p.Schema()); model != nil {
		return model.Field(all[i].Name)
	}
	return nil
}

// isItemOfSelf reports whether a name is the variable of a loop over self around it, and is never assigned.
func isItemOfSelf(p *check.Pass, name *ast.Name) (found bool) {
	if !bytes.Contains(p.File.Source(), []byte("for "+name.ID+" in self:")) {
		return false
	}
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		if loop, isLoop := node.(*ast.For); isLoop && holds(loop, name.Span) && IsName(loop.Target, name.ID) {
			before := p.File.Source()[loop.Span.Start:name.Span.Start]
			found = IsName(loop.Iter, "self") && !bytes.Contains(before, []byte(" "+name.ID+" = "))
		}
		_, isModule := node.(*ast.Module)
		return isModule || holds(node, name.Span)
	})
	return found
}

// IsName reports whether an expression is one variable.
func IsName(e ast.Expr, id string) bool {
	name, isName := e.(*ast.Name)
	return isName && name.ID == id
}
