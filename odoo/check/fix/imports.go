package fix

import (
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/syntax/python/ast"
)

// ImportFrom makes a file import a name from an absolute module, such as api from odoo. It adds to a statement that
// imports from that module, in the order of the alphabet, or else writes a new one.
func ImportFrom(src []byte, tree *ast.Module, module, name string) []edit.Edit {
	var lastImport, firstOther ast.Stmt
	for i := 0; i < len(tree.Body) && firstOther == nil; i++ {
		switch statement := tree.Body[i].(type) {
		case *ast.ImportFrom:
			if statement.Level == 0 && statement.Module.Name == module && len(statement.Names) > 0 {
				return []edit.Edit{addName(src, statement.Names, name)}
			} else if statement.Level == 0 {
				lastImport = statement
			}
		case *ast.Import:
			lastImport = statement
		default:
			if i > 0 || !isDocstring(statement) {
				firstOther = statement
			}
		}
	}
	line := "from " + module + " import " + name
	switch {
	case lastImport != nil:
		return []edit.Edit{Insert(LineEnd(src, lastImport.Where().End), "\n"+line)}
	case len(tree.Body) == 0:
		return []edit.Edit{AppendLine(src, line)}
	case isDocstring(tree.Body[0]):
		return []edit.Edit{Insert(LineEnd(src, tree.Body[0].Where().End), "\n"+line)}
	}
	return []edit.Edit{Insert(LineStart(src, startOf(tree.Body[0])), line+"\n")}
}

func addName(src []byte, names []*ast.Alias, name string) edit.Edit {
	separator, last := ", ", names[len(names)-1]
	if StartsLine(src, last.Span.Start) {
		separator = ",\n" + Indentation(src, last.Span.Start)
	}
	for _, other := range names {
		if other.Name.Name > name {
			return Insert(other.Span.Start, name+separator)
		}
	}
	return Insert(last.Span.End, separator+name)
}

func isDocstring(statement ast.Stmt) bool {
	expression, ok := statement.(*ast.ExprStmt)
	if ok {
		_, ok = expression.Value.(*ast.Constant)
	}
	return ok
}

// startOf is where a statement starts, with its decorators.
func startOf(statement ast.Stmt) int32 {
	start := statement.Where().Start
	ast.Children(statement, func(child ast.Node) { start = min(start, child.Where().Start) })
	return start
}

// ImportModule makes a package's __init__.py import one of its modules, after those that it imports already.
func ImportModule(src []byte, tree *ast.Module, name string) []edit.Edit {
	line := "from . import " + name
	var last ast.Stmt
	for _, statement := range tree.Body {
		if imported, ok := statement.(*ast.ImportFrom); ok && imported.Level == 1 {
			last = imported
		}
	}
	if last == nil {
		return []edit.Edit{AppendLine(src, line)}
	}
	return []edit.Edit{Insert(LineEnd(src, last.Where().End), "\n"+line)}
}
