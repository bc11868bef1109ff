package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file has what several rewrites need to read and to edit Python.

func keywordOf(call *ast.Call, name string) *ast.Keyword {
	if at := slices.IndexFunc(call.Keywords, func(keyword *ast.Keyword) bool { return keyword.Arg.Name == name }); at >= 0 {
		return call.Keywords[at]
	}
	return nil
}

func isSuper(e ast.Expr) bool {
	call, isCall := e.(*ast.Call)
	return isCall && facts.IsName(call.Func, "super")
}

// primary writes an expression so that a dot or a bracket may follow.
func primary(p *check.Pass, e ast.Expr) string {
	switch e.(type) {
	case *ast.Name, *ast.Attribute, *ast.Call, *ast.Subscript, *ast.List, *ast.Dict, *ast.Constant:
		return p.File.Written(e.Where())
	}
	return "(" + p.File.Written(e.Where()) + ")"
}

// isRepeatable reports whether an expression may be written twice, since it calls nothing.
func isRepeatable(p *check.Pass, e ast.Expr) bool {
	return !strings.ContainsAny(p.File.Written(e.Where()), "(\n")
}

// withoutStatement leaves a pass where a block would be empty.
func withoutStatement(p *check.Pass, at text.Span) edit.Edit {
	src := p.File.Source()
	before := strings.TrimSpace(string(src[max(0, at.Start-200):at.Start]))
	if lastLine := before[strings.LastIndexByte(before, '\n')+1:]; strings.HasSuffix(before, ":") || strings.Contains(lastLine, "#") {
		return fix.Replace(at, "pass")
	}
	return fix.RemoveWithLine(src, at)
}

func calleeOf(e ast.Expr) ast.Expr {
	if call, isCall := e.(*ast.Call); isCall {
		return call.Func
	}
	return e
}

func calleeOfStatement(statement ast.Stmt) ast.Expr {
	if expression, isExpression := statement.(*ast.ExprStmt); isExpression {
		return calleeOf(expression.Value)
	}
	return nil
}

// statementAt is the span of the innermost statement that holds another.
func statementAt(p *check.Pass, at text.Span) (found text.Span) {
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		holds := node.Where().Touches(int(at.Start))
		if _, isStatement := node.(ast.Stmt); isStatement && holds {
			found = node.Where()
		}
		return holds
	})
	return found
}

// holderAt is the first parameter of the method that holds a span, such as self or cls.
func holderAt(p *check.Pass, at text.Span) (holder string) {
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		method, isMethod := node.(*ast.FunctionDef)
		if isMethod && len(method.Args) > 0 && method.Span.Touches(int(at.Start)) {
			holder = method.Args[0].Name.Name
		}
		return !isMethod && node.Where().Touches(int(at.Start))
	})
	return holder
}

// callsOfSuper lists the places where a method calls the one that it overrides.
func callsOfSuper(method *ast.FunctionDef) (calls []*ast.Call) {
	ast.Walk(method, func(node ast.Node) bool {
		if call, isCall := node.(*ast.Call); isCall {
			if callee, isMethod := call.Func.(*ast.Attribute); isMethod && callee.Attr.Name == method.Name.Name && isSuper(callee.Value) {
				calls = append(calls, call)
			}
		}
		return true
	})
	return calls
}

// asFirstStatement puts lines at the start of a method's body, after its docstring.
func asFirstStatement(p *check.Pass, method *ast.FunctionDef, lines ...string) edit.Edit {
	first := method.Body[0]
	if ast.Docstring(method.Body) != nil && len(method.Body) > 1 {
		first = method.Body[1]
	}
	line := "\n" + fix.Indentation(p.File.Source(), first.Where().Start)
	return fix.Insert(first.Where().Start, strings.Join(lines, line)+line)
}

// returnsOf leaves out the returns of inner functions.
func returnsOf(function *ast.FunctionDef) (found []*ast.Return) {
	facts.WalkOwn(function, func(node ast.Node) {
		if result, isReturn := node.(*ast.Return); isReturn {
			found = append(found, result)
		}
	})
	return found
}

// joinInsertions makes one edit of those that add text at the same place, in their order.
func joinInsertions(edits []edit.Edit) (joined []edit.Edit) {
	for _, one := range edits {
		if at := slices.IndexFunc(joined, func(other edit.Edit) bool { return other.Span == one.Span }); at >= 0 {
			joined[at].NewText += one.NewText
		} else {
			joined = append(joined, one)
		}
	}
	return joined
}

// longestLine is that of the usual formatters of Python.
const longestLine = 88

// inBrackets writes items with round brackets in the place of a span, each on a line of its own if they are long.
func inBrackets(p *check.Pass, at text.Span, items []string) edit.Edit {
	src, joined := p.File.Source(), strings.ReplaceAll(strings.Join(items, ", "), "\r", "")
	if int(at.Start-fix.LineStart(src, at.Start))+len(joined)+len("():") <= longestLine || len(items) == 0 {
		return fix.Replace(at, "("+joined+")")
	}
	line := "\n" + fix.Indentation(src, at.Start)
	return fix.Replace(at, "("+line+"    "+strings.ReplaceAll(strings.Join(items, ","+line+"    "), "\r", "")+","+line+")")
}
