package port

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports imports.

var testCases = map[string]string{"SavepointCase": "TransactionCase", "HttpSavepointCase": "HttpCase"}

func portImport(p *check.Pass, statement *ast.ImportFrom) {
	module := statement.Module.Name
	if statement.Level > 0 || module != "odoo" && !strings.HasPrefix(module, "odoo.") {
		return
	}
	for i, alias := range statement.Names {
		name, bound := alias.Name, cmp.Or(alias.AsName.Name, alias.Name.Name)
		switch {
		case testCases[name.Name] != "" && strings.HasPrefix(module, "odoo.tests"):
			successor := testCases[name.Name]
			edits := []edit.Edit{fix.Replace(name.Span, successor)}
			if slices.ContainsFunc(statement.Names, func(other *ast.Alias) bool { return other.Name.Name == successor }) {
				edits = moveName(p, statement, i, "")
			}
			rewrite(p, series.SavepointCases, name, successor, append(edits, renameUses(p, name.Name, successor)...)...)
		case name.Name == "except_orm" && !p.On(series.WarningException):
			changed(p, series.WarningException, name.Span, name.Name, "Write UserError, which takes the message alone").PortFix("Write UserError",
				append(moveName(p, statement, i, "from odoo.exceptions import UserError"), renameUses(p, bound, "UserError")...)...)
		case name.Name == "Form" && module == "odoo.tests.common":
			rewrite(p, series.FormInCommon, name, "the Form of odoo.tests", moveName(p, statement, i, "from odoo.tests import "+p.File.Written(alias.Span))...)
		case name.Name == "registry" && module == "odoo":
			rewrite(p, series.ModuleResources, name, "Registry",
				append(moveName(p, statement, i, "from odoo.modules.registry import Registry"), renameUses(p, bound, "Registry")...)...)
		case (name.Name == "get_module_resource" || name.Name == "get_resource_path") && !p.On(series.ModuleResources):
			edits := append(moveName(p, statement, i, "from odoo.tools.misc import file_path"), filePaths(p, bound)...)
			changed(p, series.ModuleResources, name.Span, name.Name, "Write file_path, which raises an error for a file that is not there").
				PortFix("Write file_path", edits...)
		case slices.Contains([]string{"slug", "unslug", "slugify", "slugify_one"}, name.Name) && strings.Contains(module, "ir_http"):
			if uses := slugs(p, bound, name.Name); uses != nil {
				rewrite(p, series.SlugFunction, name, "the _"+name.Name+" of ir.http", append(moveName(p, statement, i, ""), uses...)...)
			}
		case name.Name == "first" && module == "odoo.fields":
			edits := moveName(p, statement, i, "")
			ast.Walk(p.File.Python(), func(node ast.Node) bool {
				call, isCall := node.(*ast.Call)
				if isCall && facts.IsName(call.Func, bound) && len(call.Args) == 1 {
					edits = append(edits, fix.Replace(call.Span, primary(p, call.Args[0])+"[:1]"))
					return false
				}
				return true
			})
			rewrite(p, series.FirstOfRecords, name, "a slice", edits...)
		case name.Name == "MockRequest" && module == "odoo.addons.website.tools" && isDefinedIn(p, mockRequests, name.Name):
			p.Report(name.Span, "%s no longer has %s", module, name.Name).Remedy("It is in "+mockRequests+".").
				SafeFix("Import it from "+mockRequests, moveName(p, statement, i, "from "+mockRequests+" import "+p.File.Written(alias.Span))...)
		case !isGone(p, statement, alias):
		// The package odoo is given some of its names while it starts.
		case module != "odoo" && !facts.NamesAny(p.File.Python(), bound) && !strings.HasSuffix(p.File.Path, "__init__.py"):
			p.Report(name.Span, "%s no longer has %s", module, name.Name).Remedy("The file does not use it.").
				PortFix("Remove the import", moveName(p, statement, i, "")...)
		default:
			if home := movedTo(p, statement, alias); home != "" {
				p.Report(name.Span, "%s no longer has %s", module, name.Name).Remedy("It is in "+home+".").
					SafeFix("Import it from "+home, moveName(p, statement, i, "from "+home+" import "+p.File.Written(alias.Span))...)
			} else if base := survivingBase(p, module, name.Name); base != "" {
				p.Report(name.Span, "%s no longer has %s", module, name.Name).Remedy("It was built on "+base+", which is still there.").
					PortFix("Build on "+base, fix.Replace(alias.Span, base+" as "+bound))
			}
		}
	}
}

const mockRequests = "odoo.addons.http_routing.tests.common"

func isDefinedIn(p *check.Pass, moduleName, name string) bool {
	module, presence := facts.Modules(p).Import(moduleName)
	return presence == pymodules.Present && module.Defines(name)
}

// survivingBase is the nearest ancestor of a class for tests that is gone, among those that its module still has.
func survivingBase(p *check.Pass, moduleName, class string) string {
	if !p.File.IsPortedTest || p.Project.Earlier == nil {
		return ""
	}
	module, presence := facts.Modules(p).Import(moduleName)
	earlier, earlierPresence := earlierModules(p.Project.Earlier).Import(moduleName)
	if presence != pymodules.Present || earlierPresence != pymodules.Present {
		return ""
	} else if _, presence := (pymodules.Value{Module: module}).Member(class); presence != pymodules.Absent {
		return ""
	}
	old, _ := pymodules.Value{Module: earlier}.Member(class)
	ancestors, _ := old.Ancestors()
	for _, ancestor := range ancestors {
		if _, presence := (pymodules.Value{Module: module}).Member(ancestor.Class().Name.Name); presence == pymodules.Present {
			return ancestor.Class().Name.Name
		}
	}
	return ""
}

// moveName takes one name out of an import, and writes another statement after it unless that is empty.
func moveName(p *check.Pass, statement *ast.ImportFrom, at int, other string) []edit.Edit {
	src, names := p.File.Source(), statement.Names
	switch {
	case len(names) == 1 && other == "":
		return []edit.Edit{fix.RemoveWithLine(src, statement.Span)}
	case len(names) == 1:
		return []edit.Edit{fix.Replace(statement.Span, other)}
	}
	// It is one edit, so that two names of a statement take turns.
	gone := text.Span{Start: names[0].Span.Start, End: names[1].Span.Start}
	if at > 0 {
		gone = text.Span{Start: names[at-1].Span.End, End: names[at].Span.End}
	}
	rest := string(src[statement.Span.Start:gone.Start]) + string(src[gone.End:statement.Span.End])
	if other != "" {
		rest += "\n" + fix.Indentation(src, statement.Span.Start) + other
	}
	return []edit.Edit{fix.Replace(statement.Span, strings.ReplaceAll(rest, "\r", ""))}
}

func imports(statement *ast.ImportFrom, name string) bool {
	return slices.ContainsFunc(statement.Names, func(alias *ast.Alias) bool { return cmp.Or(alias.AsName.Name, alias.Name.Name) == name })
}

// isGone reports whether Python would not find a name that a statement imports.
func isGone(p *check.Pass, statement *ast.ImportFrom, alias *ast.Alias) bool {
	file, isKnown := facts.Modules(p).FileOf(p.Addon, p.File.Path)
	if !isKnown {
		return false
	}
	_, presence := facts.Modules(p).Import(statement.Module.Name)
	_, ofName := file.Imported(statement, alias)
	return presence == pymodules.Absent || ofName == pymodules.Absent
}

// importOf makes the file import a name, unless it does so already.
func importOf(p *check.Pass, module, name string) []edit.Edit {
	for _, statement := range p.File.Python().Body {
		if from, isImport := statement.(*ast.ImportFrom); isImport && imports(from, name) {
			return nil
		}
	}
	return fix.ImportFrom(p.File.Source(), p.File.Python(), module, name)
}

func renameUses(p *check.Pass, old, successor string) (edits []edit.Edit) {
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		if name, isName := node.(*ast.Name); isName && name.ID == old {
			edits = append(edits, fix.Replace(name.Span, successor))
		}
		return true
	})
	return edits
}

// filePaths turns each call with the parts of a path into one with the path.
func filePaths(p *check.Pass, function string) (edits []edit.Edit) {
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		call, isCall := node.(*ast.Call)
		if !isCall || !facts.IsName(call.Func, function) || len(call.Args) == 0 {
			return true
		}
		if isComputed := func(part ast.Expr) bool { _, isString := ast.StringValue(part); return !isString }; slices.ContainsFunc(call.Args, isComputed) {
			edits = append(edits, fix.Replace(call.Func.Where(), "file_path"),
				fix.Insert(call.Args[0].Where().Start, `"/".join([`), fix.Insert(call.Args[len(call.Args)-1].Where().End, "])"))
		} else {
			edits = append(edits, fix.Replace(call.Span, `file_path("`+strings.Join(ast.Strings(call), "/")+`")`))
		}
		return false
	})
	return edits
}

// slugs is nil unless each use has an environment at hand.
func slugs(p *check.Pass, bound, function string) []edit.Edit {
	holder := "self"
	if strings.HasPrefix(p.File.Relative, "controllers/") {
		if holder = "request"; len(renameUses(p, "request", "")) == 0 {
			return nil
		}
	}
	return renameUses(p, bound, holder+`.env["ir.http"]._`+function)
}

// movedTo is the one module near the old one that now defines a name which that lacks.
func movedTo(p *check.Pass, statement *ast.ImportFrom, alias *ast.Alias) (home string) {
	_, presence := facts.Modules(p).Import(statement.Module.Name)
	folder := statement.Module.Name
	if presence == pymodules.Absent || strings.Count(folder, ".") > 1 {
		folder = folder[:max(0, strings.LastIndexByte(folder, '.'))]
	}
	near, _ := facts.Modules(p).Import(folder)
	if near == nil || folder == "odoo" || folder == "odoo.addons" {
		return ""
	}
	for _, name := range near.Submodules() {
		if other, presence := facts.Modules(p).Import(folder + "." + name); presence == pymodules.Present && other != nil && other.Defines(alias.Name.Name) {
			if home != "" {
				return ""
			}
			home = folder + "." + name
		}
	}
	return home
}
