package code

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-import",
	Severity: check.Error,
	Summary:  "Python imports a module or a name that does not exist.",
	Explanation: "The modules of Odoo and of addons are read from the project's source, so a name that your series " +
		"has dropped or moved is found. What Odoo or a dependency adds to a module at run time is taken to " +
		"exist.\n\n" +
		"Libraries are read from the folders of the project's interpreter, if that is known as for the rule " +
		"`syntax`. A module that it lacks is an error if the name is one slip away from one that it has, or " +
		"is that of a file in the addon. Otherwise it is a warning, unless the manifest lists any Python " +
		"library under `external_dependencies`. Compiled modules and `PYTHONPATH` are not looked into. A " +
		"name that a library lacks is a warning unless it has one like it, since another version may have " +
		"it.\n\n" +
		whenItFails,
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo.exceptions import UserEror
`,
		Good: `from odoo.exceptions import UserError
`,
	},
	Fix:     check.SafeAndUnsafeFix,
	InTests: true,
	File:    forPython(checkImports),
})

// brokenImport is a module or a name that is not found.
type brokenImport struct {
	place *names.Place
	// owner is the module that lacks the name. It is nil for a name without a dot before it.
	owner *pymodules.Module
	name  ast.Ident
	alias *ast.Alias      // nil if the module of a from statement is at fault
	from  *ast.ImportFrom // nil for a plain import
}

var brokenImports = check.PerFile(func(p *check.Pass) (broken []brokenImport) {
	file, suspects := facts.PythonFile(p), 0
	for i, imported := range file.Names.Imports {
		place := &file.Names.Imports[i].Place
		if expects(place, names.ImportError|names.AnyError) {
			continue
		}
		note := func(found brokenImport) {
			found.place = place
			if suspects++; suspects <= maxSuspects && isSurelyBroken(p, found) {
				broken = append(broken, found)
			}
		}
		switch statement := imported.Statement.(type) {
		case *ast.Import:
			for _, alias := range statement.Names {
				if owner, part, isAbsent := absentPart(p, alias.Name.Name, alias.Name); isAbsent {
					note(brokenImport{owner: owner, name: part, alias: alias})
				}
			}
		case *ast.ImportFrom:
			noteBrokenFrom(p, file, statement, note)
		}
	}
	return broken
})

func noteBrokenFrom(p *check.Pass, file *pymodules.File, statement *ast.ImportFrom, note func(brokenImport)) {
	full := file.Absolute(statement)
	owner, part, isAbsent := absentPart(p, full, statement.Module)
	leavesTheAddon := statement.Level > 0 && owner != nil && owner.Name == pymodules.AddonsPackage
	if isAbsent || leavesTheAddon && full != pymodules.AddonsPackage {
		note(brokenImport{owner: owner, name: part, from: statement})
		return
	}
	module, presence := facts.Modules(p).Import(full)
	for _, alias := range statement.Names {
		if presence != pymodules.Present || alias.Name.Name == "*" {
			continue
		}
		if isNameAbsent(file, module, statement, alias) {
			note(brokenImport{owner: module, name: alias.Name, alias: alias, from: statement})
		}
	}
}

func isNameAbsent(file *pymodules.File, module *pymodules.Module, statement *ast.ImportFrom, alias *ast.Alias) bool {
	name := alias.Name.Name
	switch {
	case module.Submodule(name) != nil:
		return false
	case module.Name == pymodules.AddonsPackage:
		return statement.Level > 0 // one dot too many; without dots, it is for the rule unknown-addon
	}
	_, presence := file.Imported(statement, alias)
	return presence == pymodules.Absent
}

// absentPart finds the first part of a module's full name that is not there, and its place in what is written.
func absentPart(p *check.Pass, full string, written ast.Ident) (owner *pymodules.Module, part ast.Ident, absent bool) {
	owner, presence := facts.Modules(p).Import(full)
	rest := full
	if owner != nil {
		rest = strings.TrimPrefix(full, owner.Name+".")
	}
	part = ast.Ident{Span: written.Span}
	part.Name, _, _ = strings.Cut(rest, ".")
	if source := p.File.Written(written.Span); strings.HasSuffix(source, rest) {
		start := written.Span.End - int32(len(rest))
		part.Span = text.Span{Start: start, End: start + int32(len(part.Name))}
	}
	if owner == nil && presence == pymodules.Unknown && facts.Modules(p).Interpreter == nil && full != "" {
		return nil, part, !pymodules.IsStandard(part.Name) // reportLibrary decides what can be said of it
	}
	return owner, part, presence == pymodules.Absent
}

var requiredModules = check.PerAddon(func(p *check.Pass) map[*pymodules.Module]bool {
	return facts.Modules(p).Required(p.Addon.Name)
})

func isSurelyBroken(p *check.Pass, broken brokenImport) bool {
	if broken.owner == nil {
		return libraryVerdict(p, broken).message != "" && requiredModules(p)[facts.PythonFile(p).Module]
	}
	owner := pymodules.Value{Module: broken.owner}
	return !isLeftToSyntax(p, broken) && !isGivenLater(p, owner, broken.name.Name)
}

// isLeftToSyntax is for a missing file of the addon's own, which the index has found.
func isLeftToSyntax(p *check.Pass, broken brokenImport) bool {
	isOwn := broken.owner.Addon() == p.Addon.Name
	return isOwn && slices.ContainsFunc(p.File.IndexProblems, func(found text.Problem) bool {
		isNear := broken.from != nil && found.Line >= p.File.Line(broken.from.Span.Start) &&
			found.Line <= p.File.Line(broken.from.Span.End)
		return isNear || found.Line == p.File.Line(broken.name.Span.Start)
	})
}

func checkImports(p *check.Pass, _ *pymodules.File) {
	for _, broken := range brokenImports(p) {
		owner, name := pymodules.Value{Module: broken.owner}, broken.name
		switch {
		case broken.owner == nil:
			reportLibrary(p, broken)
		case isDroppedSyntax(owner, name.Name) && name.Name == "Warning" && isAtTheTop(p, broken.from):
		case broken.owner.Name == pymodules.AddonsPackage:
			grade(p, p.Report(name.Span, "the dots of this import lead out of the addon, and no addon is named %s",
				name.Name), broken.place).Remedy("Remove a dot.")
		case broken.owner.Path == "" && broken.owner.Origin == pymodules.OfAddon && broken.alias != nil:
			grade(p, p.Report(name.Span, "%s has no __init__.py, and no module %s", broken.owner.Name, name.Name),
				broken.place).Remedy("Give the folder an __init__.py that binds the name.").
				Nearest(name.Name, name.Span, broken.owner.Submodules)
		case broken.alias == nil || broken.from == nil:
			report := p.Report(name.Span, "%s has no module %s", broken.owner.Name, name.Name)
			grade(p, report, broken.place).Remedy("Look in its folder for what it has.").
				WarningIf(mayBeOfAnotherVersion(broken.owner, name.Name, broken.owner.Submodules)).
				Nearest(name.Name, name.Span, broken.owner.Submodules)
		default:
			report := grade(p, p.Report(name.Span, "%s has no %s", broken.owner.Name, name.Name), broken.place)
			adviseOnAbsent(p, report, owner, name.Name, name.Span)
		}
	}
}

func isAtTheTop(p *check.Pass, statement *ast.ImportFrom) bool {
	return statement != nil && fix.LineStart(p.File.Source(), statement.Span.Start) == statement.Span.Start
}
