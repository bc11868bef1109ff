package code

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
)

// verdict is what there is to say of a module without a dot that was not found. Its message is empty for nothing.
type verdict struct {
	message, remedy string
	isGuess         bool
	meant           string // what a fix writes in the place of the name
	isSafe          bool
}

var topNames = check.PerAddon(func(p *check.Pass) []string { return facts.Modules(p).TopNames() })

func libraryVerdict(p *check.Pass, broken brokenImport) verdict {
	name, isKnown := broken.name.Name, facts.Modules(p).Interpreter != nil
	absent := "no module is named " + name
	switch {
	case name == "openerp" && p.On(series.OpenERPAlias):
		return verdict{}
	case name == "openerp":
		return verdict{message: absent, remedy: "Write odoo.", meant: "odoo", isSafe: true}
	case broken.from != nil && spelling.IsOneSlipFrom(name, "odoo") && (isKnown || takesOnlyUsualNames(broken.from)):
		return verdict{message: absent, remedy: "Did you mean `odoo`?", meant: "odoo"}
	case mayBeDeclared(p, name):
		return verdict{}
	case holderAmongTheWords(p, broken) != "":
		holder := holderAmongTheWords(p, broken)
		return verdict{message: absent, remedy: "It is a part of " + holder + ", which must be named first."}
	case hasSibling(p, name):
		found := verdict{message: absent + " outside this addon", isGuess: !isKnown}
		found.remedy = "Import the addon's own with a dot, as in `from . import " + name + "`."
		if broken.from != nil {
			found.meant = "." + name
		}
		return found
	}
	if meant := meantByUses(p, broken); meant != "" {
		return verdict{message: absent, remedy: "Did you mean `" + meant + "`?", meant: meant}
	}
	for _, known := range topNames(p) {
		if spelling.IsOneSlipFrom(name, known) && couldBeMeant(p, broken, known) {
			return verdict{message: absent, remedy: "Did you mean `" + known + "`?", meant: known, isGuess: !isKnown}
		}
	}
	if !isKnown || declaresLibraries(p) || !broken.place.OnImport() {
		return verdict{}
	}
	return verdict{
		message: "the project's Python has no module " + name, isGuess: true,
		remedy: "Install its library, and list that under external_dependencies in the manifest.",
	}
}

// holderAmongTheWords is for words in the wrong order, as in "from tools.odoo import …" or "from api import odoo".
// It finds the module, among the import's other words, that has the absent one.
func holderAmongTheWords(p *check.Pass, broken brokenImport) string {
	var words []string
	if broken.from == nil {
		words = strings.Split(broken.alias.Name.Name, ".")[1:]
	} else {
		words = strings.Split(broken.from.Module.Name, ".")[1:]
		for _, alias := range broken.from.Names {
			words = append(words, alias.Name.Name)
		}
	}
	for _, word := range words {
		if module, presence := facts.Modules(p).Import(word); presence == pymodules.Present {
			_, presence = pymodules.Value{Module: module}.Member(broken.name.Name)
			if presence == pymodules.Present {
				return word
			}
		}
	}
	return ""
}

// meantByUses is for a plain import whose name the file never reads. It finds the undefined name, one slip away, that
// the file reads in its place.
func meantByUses(p *check.Pass, broken brokenImport) string {
	if broken.from != nil || broken.alias.AsName.Name != "" {
		return ""
	}
	read := namesRead(p)
	if _, isRead := read[broken.name.Name]; isRead {
		return ""
	}
	for _, known := range topNames(p) {
		if read[known] == names.Unbound && spelling.IsOneSlipFrom(broken.name.Name, known) {
			return known
		}
	}
	return ""
}

// namesRead holds the state of each name that the file reads, at its last use.
var namesRead = check.PerFile(func(p *check.Pass) map[string]names.State {
	states, uses := map[string]names.State{}, facts.PythonFile(p).Names.Uses
	for i := range uses {
		states[uses[i].Name.ID] = uses[i].Lookup().State
	}
	return states
})

// couldBeMeant reports whether there is more to show for a module than that its name is like the absent one's.
// Many libraries have short names that differ by a letter, such as yaml and yarl.
func couldBeMeant(p *check.Pass, broken brokenImport, known string) bool {
	const shortestThatTells = 5
	if broken.from == nil {
		return max(len(broken.name.Name), len(known)) >= shortestThatTells
	}
	module, presence := facts.Modules(p).Import(known + strings.TrimPrefix(broken.from.Module.Name, broken.name.Name))
	if presence != pymodules.Present {
		return presence == pymodules.Unknown && len(known) >= shortestThatTells-1
	}
	return !slices.ContainsFunc(broken.from.Names, func(alias *ast.Alias) bool {
		_, presence := pymodules.Value{Module: module}.Member(alias.Name.Name)
		return presence == pymodules.Absent
	})
}

func takesOnlyUsualNames(statement *ast.ImportFrom) bool {
	return !slices.ContainsFunc(statement.Names, func(alias *ast.Alias) bool {
		return usualImports[alias.Name.Name] == ""
	})
}

// mayBeDeclared reports whether a manifest of the addon or of a dependency lists a library by the module's own name.
func mayBeDeclared(p *check.Pass, module string) bool {
	return slices.ContainsFunc(facts.Members(p), func(addon *index.Addon) bool {
		for _, library := range addon.Manifest().Libraries {
			if pymodules.DistributionOf(library.Text) == pymodules.DistributionKey(module) {
				return true
			}
		}
		return false
	})
}

// declaresLibraries reports whether any library is listed. Its modules may be called anything.
func declaresLibraries(p *check.Pass) bool {
	return !p.Whole() || slices.ContainsFunc(facts.Members(p), func(addon *index.Addon) bool {
		counts := addon == p.Addon || !slices.Contains(p.Project.CoreRoots, addon.Root)
		return counts && len(addon.Manifest().Libraries) > 0
	})
}

// hasSibling reports whether another file or folder beside the pass's file has the name.
func hasSibling(p *check.Pass, name string) bool {
	file := facts.PythonFile(p)
	withADot := &ast.ImportFrom{Level: 1, Module: ast.Ident{Name: name}}
	sibling, presence := facts.Modules(p).Import(file.Absolute(withADot))
	return presence == pymodules.Present && sibling != file.Module && sibling.Path != ""
}

func reportLibrary(p *check.Pass, broken brokenImport) {
	found := libraryVerdict(p, broken)
	report := grade(p, p.Report(broken.name.Span, "%s", found.message), broken.place)
	report.WarningIf(found.isGuess).Remedy(found.remedy)
	if found.meant != "" {
		// A plain import binds the name itself, which its uses would then lack.
		report.Fix(edit.Fix{
			Title: "Write " + found.meant, Safe: found.isSafe && broken.from != nil,
			Edits: []edit.Edit{fix.Replace(broken.name.Span, found.meant)},
		})
	}
}
