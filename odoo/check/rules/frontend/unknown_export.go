package frontend

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-export",
	Severity: check.Error,
	Summary:  "A script imports a name that the module does not export.",
	Explanation: "Odoo's loader gives `undefined` for it, and the script fails where it first uses the name. It is a " +
		"warning if the script never uses it, or only puts it into an object.\n\n" +
		"What a module returns from `odoo.define`, or gives under an alias, is not judged.",
	Example: check.Example{
		File: "static/src/shelf.js",
		Bad:  "import { registy } from \"@web/core/registry\";\n\nregisty.category(\"actions\");\n",
		Good: "import { registry } from \"@web/core/registry\";\n\nregistry.category(\"actions\");\n",
	},
	Reference: checkExport,
})

type exported struct {
	names  []string
	areAll bool
}

var exportsOf = check.PerKey(func(p *check.Pass, module *assets.File) (found exported) {
	var exports []assets.Declaration
	exports, found.areAll = assets.Exports(p.Snapshot, module)
	for _, export := range exports {
		found.names = append(found.names, export.Text)
	}
	return found
})

func checkExport(p *check.Pass, ref *refs.Reference) {
	if ref.Kind != refs.Export || ref.Use != refs.Import {
		return
	}
	module := p.Pages()[0].Provider(ref.Within)
	if module == nil || module.ModuleName() != ref.Within && !module.IsOwl() {
		return
	}
	exports := exportsOf(p, module)
	if !exports.areAll || slices.Contains(exports.names, ref.Name) {
		return
	}
	switch written := p.File.Written(ref.Span); {
	case ref.Name != script.Default:
		report := p.Report(ref.Span, "%s does not export %s", ref.Within, ref.Name).WarningIf(ref.Optional).
			Remedy("Export it there, or import it from the module that has it.")
		if others := exporters(p, ref.Name); len(others) == 1 {
			report.Remedy("In this series `" + others[0] + "` exports it.")
		} else {
			report.Nearest(ref.Name, text.Span{}, func() []string { return exports.names })
		}
	case slices.Contains(exports.names, written):
		p.Report(ref.Span, "%s has no default export", ref.Within).WarningIf(ref.Optional).
			Remedy("Write the name between braces.")
	default:
		p.Report(ref.Span, "%s has no default export", ref.Within).WarningIf(ref.Optional).
			Remedy("Import its names between braces, or all with * as.")
	}
}

// exporters lists the modules of the pass's first page that export a name. It parses every script of the page.
func exporters(p *check.Pass, name string) []string { return exportersIn(p, p.Pages()[0])[name] }

var exportersIn = check.PerKey(func(p *check.Pass, page *assets.Page) map[string][]string {
	byName := map[string][]string{}
	for _, entry := range page.Entries {
		if entry.IsOwl() {
			for _, name := range exportsOf(p, entry.File).names {
				byName[name] = append(byName[name], "@odoo/owl")
			}
		} else if entry.IsModule(p.Series()) {
			for _, export := range entry.Script().Exports {
				byName[export.Text] = append(byName[export.Text], entry.ModuleName())
			}
		}
	}
	return byName
})
