package manifest

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/support/spelling"
)

var _ = check.Register(&check.Rule{
	Code:     "manifest-hook",
	Severity: check.Error,
	Summary:  "A hook is named that the addon's `__init__.py` does not have.",
	Explanation: "Odoo looks for `pre_init_hook`, `post_init_hook`, `uninstall_hook` and `post_load` among the names " +
		"of the addon's own `__init__.py`. A function in another file must be imported there. A module " +
		"of that name is no hook.",
	Example: check.Example{
		File: "__init__.py",
		Bad: `# The manifest has "post_init_hook": "fill_shelves".
from . import models
`,
		Good: `from . import models


def fill_shelves(env):
    pass
`,
	},
	Fix:      check.UnsafeFix,
	Manifest: checkHooks,
})

func checkHooks(p *check.Pass) {
	m := p.Addon.Manifest()
	for _, hook := range facts.Hooks(p) {
		var report *check.Report
		switch isModule := hook.Value.Module != nil; {
		case hook.Presence != pymodules.Absent && !isModule, facts.MisspeltInits(p)["."] != "":
			continue
		case isModule:
			report = p.ReportLine(m.Line(hook.Key), "%s is a module, and a hook must be a function", hook.Name).
				Remedy("Import the function itself in __init__.py, and name it here.")
		default:
			report = p.ReportLine(m.Line(hook.Key), "__init__.py neither defines nor imports %s", hook.Name)
			names := pymodules.Value{Module: facts.AddonPackage(p)}.Members()
			near := slices.DeleteFunc(spelling.Closest(hook.Name, names), isNoFunction(p))
			if module := moduleWithFunction(p, hook.Name); module != "" {
				report.Remedy("Add `from ." + module + " import " + hook.Name + "` to __init__.py.")
			} else {
				suggest(p, report, m.Value.Get(hook.Key).Span, near)
			}
		}
		report.OnUseIf(hook.Key == "uninstall_hook")
	}
}

func isNoFunction(p *check.Pass) func(name string) bool {
	return func(name string) bool {
		value, _ := pymodules.Value{Module: facts.AddonPackage(p)}.Member(name)
		return value.Function() == nil
	}
}

// moduleWithFunction gives the dotted name, within the addon, of a module that defines a function. It may be "".
func moduleWithFunction(p *check.Pass, name string) string {
	for _, file := range p.Files() {
		module, isPython := strings.CutSuffix(file, ".py")
		if !isPython || module == "__init__" {
			continue
		}
		src, _ := p.Text(p.Addon.Path(file)) // a file that cannot be read defines nothing
		if strings.Contains("\n"+string(src), "\ndef "+name+"(") {
			return strings.ReplaceAll(strings.TrimSuffix(module, "/__init__"), "/", ".")
		}
	}
	return ""
}
