package code

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
)

var _ = check.Register(&check.Rule{
	Code:     "undefined-name",
	Severity: check.Error,
	Summary:  "Python reads a name that nothing has bound.",
	Explanation: "The name is misspelt, is not imported, or is read before any statement that binds it. The scopes " +
		"are Python's: a method does not see the names in the body of its class. A name that only some " +
		"branches bind is not reported, nor is one that an import with a star may bring. A name that is " +
		"missing all through a file is reported once.\n\n" + whenItFails + "\n\n" +
		"Importing a usual name of Odoo's, such as `_` or `UserError`, is a safe fix. For `api` and `fields`, the " +
		"code is `syntax`.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import models


class Book(models.Model):
    _inherit = "library.book"

    def refuse(self):
        raise UserError(self.isbn)
`,
		Good: `from odoo import models
from odoo.exceptions import UserError


class Book(models.Model):
    _inherit = "library.book"

    def refuse(self):
        raise UserError(self.isbn)
`,
	},
	Fix:  check.SafeAndUnsafeFix,
	File: forPython(func(p *check.Pass, file *pymodules.File) { checkNames(p, file, false) }),
})

// CheckOdoosModules reports the uses of api and fields where they are not imported. It is for the rule syntax, since a
// released problem keeps its code.
var CheckOdoosModules = forPython(func(p *check.Pass, file *pymodules.File) { checkNames(p, file, true) })

func checkNames(p *check.Pass, file *pymodules.File, ofOdoosModules bool) {
	var undefined []*names.Use
	for i := range file.Names.Uses {
		use := &file.Names.Uses[i]
		isWanted := ofOdoosModules == (use.Name.ID == "api" || use.Name.ID == "fields")
		if isWanted && isUndefined(file, use) && isJudged(p, use, names.NameError) {
			undefined = append(undefined, use)
		}
	}
	for _, use := range gravestFirst(undefined) {
		name, meaning := use.Name.ID, use.Lookup()
		if meaning.State == names.Early {
			if p.First(fmt.Sprint(name, meaning.Scope.Node.Where())) {
				reportEarly(p, use, meaning)
			}
		} else if p.First(keyOfUnbound(use)) && !echoesAnImport(p, name) {
			reportUnbound(p, file, use)
		}
	}
}

func isUndefined(file *pymodules.File, use *names.Use) bool {
	meaning, name := use.Lookup(), use.Name.ID
	switch {
	case meaning.State == names.Bound || meaning.State == names.Builtin:
		return false
	case meaning.State == names.Early && meaning.Scope.Function == meaning.Scope.Node:
		return true // it is a variable of a function, which hides all else
	}
	// A package gets the name of each of its modules that is imported.
	return file.FromStars(name) == pymodules.Absent && file.Submodule(name) == nil
}

// keyOfUnbound is the same for the uses that one change would mend. Each method needs its own self.
func keyOfUnbound(use *names.Use) string {
	if name := use.Name.ID; (name == "self" || name == "cls") && !use.OnImport() {
		return fmt.Sprint(name, use.Scope.Function.Where())
	}
	return use.Name.ID
}

// echoesAnImport reports whether the name is undefined because its import is misspelt, which is reported there.
func echoesAnImport(p *check.Pass, name string) bool {
	return slices.ContainsFunc(brokenImports(p), func(broken brokenImport) bool {
		return broken.alias != nil && broken.alias.AsName.Name == "" &&
			(strings.EqualFold(broken.name.Name, name) || spelling.IsOneSlipFrom(broken.name.Name, name))
	})
}

func reportEarly(p *check.Pass, use *names.Use, meaning names.Meaning) {
	if meaning.Binding.Before(&use.Place) {
		grade(p, p.Report(use.Name.Span, "%s is no longer bound here", use.Name.ID), &use.Place).
			Remedy("Keep the value under another name. `del` removes a name, and so does the end of the " +
				"`except` that binds it.")
		return
	}
	report := grade(p, p.Report(use.Name.Span, "%s is read before it is bound", use.Name.ID), &use.Place)
	if meaning.Scope.Function == meaning.Scope.Node {
		report.Remedy("Give it a value first. A name that a function binds anywhere is its own all through it.")
	} else {
		report.Remedy("Move its definition above this line.")
	}
}

// usualImports gives the module of Odoo's from which addons take a name.
var usualImports = map[string]string{
	"api": "odoo", "fields": "odoo", "models": "odoo", "tools": "odoo", "http": "odoo", "exceptions": "odoo",
	"_": "odoo", "SUPERUSER_ID": "odoo", "Command": "odoo.fields", "Domain": "odoo.fields",
	"UserError": "odoo.exceptions", "ValidationError": "odoo.exceptions", "AccessError": "odoo.exceptions",
	"AccessDenied": "odoo.exceptions", "MissingError": "odoo.exceptions", "RedirectWarning": "odoo.exceptions",
	"request": "odoo.http", "route": "odoo.http", "Controller": "odoo.http", "expression": "odoo.osv",
	"float_compare": "odoo.tools", "float_is_zero": "odoo.tools", "float_round": "odoo.tools", "SQL": "odoo.tools",
}

func reportUnbound(p *check.Pass, file *pymodules.File, use *names.Use) {
	name := use.Name.ID
	report := grade(p, p.Report(use.Name.Span, "%s is not defined", name), &use.Place)
	if isBaseOfAClass(p, use.Path) {
		report.Hides(check.LostClass)
	}
	switch module := usualImports[name]; {
	case report.Hidden():
	case module != "" && !lacks(p, module, name):
		statement := "from " + module + " import " + name
		report.Remedy("Add `"+statement+"`.").
			SafeFix("Add "+statement, fix.ImportFrom(p.File.Source(), p.File.Python(), module, name)...)
	case name == "self" && use.OnImport():
		report.Remedy("There is no record yet while a class is made. Write a function, such as `lambda self: …`.")
	case name == "self":
		report.Remedy("Call the method's first parameter self.")
	case isInClassAround(file, use):
		report.Remedy("The names of a class are hidden from its functions and comprehensions. " +
			"In a method, write `self." + name + "`.")
	case pymodules.IsStandard(name) && name[0] != '_' && use.Path != ast.Expr(use.Name):
		report.Remedy("Import it.")
	default:
		report.Remedy("Define it or import it.").Nearest(name, use.Name.Span, use.Visible)
	}
}

func lacks(p *check.Pass, module, name string) bool {
	found, presence := facts.Modules(p).Import(module)
	if presence == pymodules.Present {
		_, presence = pymodules.Value{Module: found}.Member(name)
	}
	return presence == pymodules.Absent && !facts.IsPatchedByOdoo(p, module+"."+name)
}

func isInClassAround(file *pymodules.File, use *names.Use) bool {
	for scope := use.Scope; scope != file.Names.Module; scope = scope.Parent {
		if scope.Bindings(use.Name.ID) != nil {
			return true
		}
	}
	return false
}
