package model

import (
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "import-order",
	Severity: check.Error,
	Summary:  "A class inherits from a model that its addon declares only later.",
	Explanation: "Odoo builds an addon's models in the order in which Python runs their classes, which is the order " +
		"of the imports in `__init__.py`. A parent must come first.\n\n" +
		"The fix moves the parent's import up, if the parent's file needs nothing that it would pass.",
	Example: check.Example{
		File: "models/__init__.py",
		Bad: `# extension.py inherits from the model in book.py.
from . import extension
from . import book
`,
		Good: `from . import book
from . import extension
`,
	},
	Fix:   check.SafeFix,
	Class: checkParents,
})

// classOrder holds the place of each of the addon's classes.
var classOrder = check.PerAddon(func(p *check.Pass) map[*index.Class]int {
	order := map[*index.Class]int{}
	for i, class := range p.Code(p.Addon).Classes {
		order[class] = i + 1 // the classes of other addons thus come first
	}
	return order
})

func checkParents(p *check.Pass, class *check.Class) {
	for _, name := range class.Inherit {
		if parent := facts.Declaration(p, name); classOrder(p)[parent] > classOrder(p)[class.Class] {
			file := p.Within(parent.Path)
			p.Report(class.NameSpan, "%s inherits from %s, which is declared only later", class.Name, name).
				Remedy("Import "+file+" first.").SafeFix("Import "+file+" first", moveImport(p, file)...)
		}
	}
}

// moveImport works in the __init__.py of the innermost folder that holds both the parent's file and the pass's.
func moveImport(p *check.Pass, parentFile string) []edit.Edit {
	folder := path.Dir(p.File.Relative) + "/"
	for folder != "./" && !strings.HasPrefix(parentFile, folder) {
		folder = path.Dir(path.Clean(folder)) + "/"
	}
	moduleOf := func(relative string) string {
		within, inside := strings.CutPrefix(relative, strings.TrimPrefix(folder, "./"))
		if !inside {
			return ""
		}
		name, _, _ := strings.Cut(strings.TrimSuffix(within, ".py"), "/")
		return name
	}
	early, late := moduleOf(p.File.Relative), moduleOf(parentFile)
	init := p.Open(p.Addon.Path(folder + "__init__.py"))
	to, toIndex := importOf(init.Python(), early)
	from, fromIndex := importOf(init.Python(), late)
	if to == nil || from == nil || needsWhatItPasses(p, moduleOf, early, late) {
		return nil
	}
	src := init.Source()
	switch {
	case from == to && toIndex < fromIndex:
		names := fix.List{Source: src, Span: from.Span}
		for _, alias := range from.Names {
			names.Items = append(names.Items, alias.Span)
		}
		return fix.In(init.Path, names.Move([]int{fromIndex}, toIndex)...)
	case len(from.Names) == 1 && to.Span.End < fix.LineStart(src, from.Span.Start) &&
		fix.StartsLine(src, from.Span.Start):
		lines := []text.Span{fix.Lines(src, from.Span)}
		return fix.In(init.Path, fix.MoveLines(src, lines, fix.LineStart(src, to.Span.Start)))
	}
	return nil
}

// importOf finds "from . import module" at the top of a file, and the module's place among its names.
func importOf(tree *ast.Module, module string) (*ast.ImportFrom, int) {
	for _, statement := range tree.Body {
		if imported, ok := statement.(*ast.ImportFrom); ok && imported.Level == 1 && imported.Module.Name == "" {
			isModule := func(alias *ast.Alias) bool { return alias.Name.Name == module }
			if at := slices.IndexFunc(imported.Names, isModule); at >= 0 {
				return imported, at
			}
		}
	}
	return nil, 0
}

// needsWhatItPasses reports whether a class of the late module inherits from a model that is declared between the
// start of the early module and its own.
func needsWhatItPasses(p *check.Pass, moduleOf func(relative string) string, early, late string) bool {
	passed, passing := map[*index.Class]bool{}, false
	for _, class := range p.Code(p.Addon).Classes {
		module := moduleOf(p.Within(class.Path))
		passing = passing || module == early
		passed[class] = passing && module != late
		isPassed := func(parent string) bool { return passed[facts.Declaration(p, parent)] }
		if module == late && slices.ContainsFunc(class.Inherit, isPassed) {
			return true
		}
	}
	return false
}
