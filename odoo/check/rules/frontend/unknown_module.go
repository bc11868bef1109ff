package frontend

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-module",
	Severity: check.Error,
	Summary:  "A script imports a module that its page does not have.",
	Explanation: "The browser logs \"The following modules are needed by other modules but have not been defined\", and " +
		"loads neither the script nor any that imports it. The module may not exist in this series, or its " +
		"file may be missing from a bundle that holds the script. Modules that import each other do not load " +
		"either.\n\n" +
		"An entry of the manifest is reported if it puts another addon's script into a page that lacks what " +
		"that imports, or removes a module that is still needed. A bundle that is loaded into another page may " +
		"rely on any script of the dependencies.",
	Example: check.Example{
		File: "static/src/shelf.js",
		Bad:  "import { registry } from \"@web/core/regsitry\";\n\nregistry.category(\"actions\");\n",
		Good: "import { registry } from \"@web/core/registry\";\n\nregistry.category(\"actions\");\n",
	},
	Fix:       check.SafeAndUnsafeFix,
	Manifest:  checkBorrowedScripts,
	Reference: checkImport,
})

func checkImport(p *check.Pass, ref *refs.Reference) {
	if ref.Kind != refs.Module || ref.Use != refs.Import || !isLoaded(p, p.File.Asset, ref.Span) {
		return
	}
	switch verdict := facts.Judge(p, ref); verdict.Fault {
	case facts.Unknown:
		reportUnknownModule(p, ref)
	case facts.NotInBundle:
		where, remedy := absence(p, verdict)
		p.Report(ref.Span, "the module %s %s", ref.Name, where).Remedy(remedy)
	case facts.NoFault:
		checkCircle(p, ref)
	}
}

// isLoaded reports whether an import is one that the loader must meet. In a file that is no module, a call of require
// may be that of a library.
func isLoaded(p *check.Pass, file *assets.File, at text.Span) bool {
	defines := file.Script().Defines
	return file.IsModule(p.Series()) || len(defines) > 0 && defines[0].Span.Start < at.Start
}

func reportUnknownModule(p *check.Pass, ref *refs.Reference) {
	written := p.File.Written(ref.Span)
	if file := assets.ScriptAt(p.Snapshot, ref.Name); file != nil {
		// The script's own report tells the cause.
		if file.Addon != p.Addon || file.Script().ModuleSyntax.End == 0 {
			p.Report(ref.Span, "%s is not a module", file.URL()).Remedy("Put " + mark + " on its first line.")
		}
		return
	}
	if isDefinedInPage(p, ref.Name) || !strings.HasPrefix(ref.Name, "@") && definesComputedNames(p) {
		return
	}
	report := p.Report(ref.Span, "there is no module %s", ref.Name).Remedy("Correct the name, or add the file.")
	bare := strings.TrimSuffix(written, ".js")
	var successor successors.Successor
	if p.Project.Earlier != nil {
		successor = facts.Finder(p).Module(ref.Name)
	}
	switch {
	case successor.Name != "":
		report.Remedy(successor.String()).
			Fix(edit.Fix{Title: "Write " + successor.Name, Ports: successor.IsCertain, Edits: []edit.Edit{fix.Replace(ref.Span, successor.Name)}})
	case successor.Was != "":
		report.Remedy(successor.String())
	case assets.ScriptAt(p.Snapshot, p.File.Asset.Imported(bare)) != nil:
		report.Remedy("Leave out the extension.").SafeFix("Write "+bare, fix.Replace(ref.Span, bare))
	case strings.HasPrefix(ref.Name, "web.") && p.On(series.ModulesAreSynchronous):
		report.Remedy("This series has dropped the old modules of web. Import what has taken its place from @web.")
	case written != ref.Name:
		report.Nearest(written, ref.Span, func() []string { return relativeNames(p, written) })
	default:
		report.Nearest(written, ref.Span, func() []string { return namesIn(facts.OwnTables(p, assets.ModuleNames), nil) })
		offerMoved(p, report, ref)
	}
}

var computedDefine = lazyregexp.Compile(`odoo\.define\(\s*\w`)

// definesComputedNames is true for an addon that turns the parts of a library into modules while it runs.
var definesComputedNames = check.PerAddon(func(p *check.Pass) bool {
	for relative, src := range ownText(p, p.Addon.Name) {
		if strings.HasSuffix(relative, ".xml") && computedDefine.Match(src) {
			return true
		}
	}
	return slices.ContainsFunc(assets.Sources(p.Addon, p.Series()), func(file *assets.File) bool {
		return file.Language == assets.Script && file.Skim().DefinesOthers
	})
})

// isDefinedInPage reports whether a template of the server, or Python, writes the definition of a module into a page.
func isDefinedInPage(p *check.Pass, module string) bool {
	owner, _, _ := strings.Cut(strings.Replace(strings.TrimPrefix(module, "@"), "/", ".", 1), ".")
	if !p.Assets().Has(owner) || p.Snapshot.Addon(owner) == nil {
		owner = p.Addon.Name
	}
	for relative, src := range ownText(p, owner) {
		if !strings.HasPrefix(relative, "static/") && bytes.Contains(src, []byte("odoo.define(")) && facts.HasQuoted(src, module) {
			return true
		}
	}
	return false
}

// relativeNames lists the addon's modules as they are written from the folder that a wrong relative path starts in.
func relativeNames(p *check.Pass, wrong string) (names []string) {
	dots := wrong[:len(wrong)-len(strings.TrimLeft(wrong, "./"))]
	folder := p.File.Asset.Imported(dots + ".")
	for _, declared := range assets.Declared(p.Addon, assets.ModuleNames, p.Series()).All {
		if rest, isBelow := strings.CutPrefix(declared.Text, folder+"/"); isBelow {
			names = append(names, dots+rest)
		}
	}
	return names
}

// offerMoved names the one module of the same addon with the same last name, if no name is spelt alike.
func offerMoved(p *check.Pass, report *check.Report, ref *refs.Reference) {
	addon, _, _ := strings.Cut(ref.Name, "/")
	last := ref.Name[max(0, strings.LastIndexByte(ref.Name, '/')):]
	moved := namesIn(facts.OwnTables(p, assets.ModuleNames), func(declared assets.Declaration) bool {
		return strings.HasPrefix(declared.Text, addon+"/") && strings.HasSuffix(declared.Text, last)
	})
	if len(moved) == 1 && !report.HasFix() {
		report.Remedy("Did you mean `"+moved[0]+"`?").UnsafeFix("Write "+moved[0], fix.Replace(ref.Span, moved[0]))
	}
}
