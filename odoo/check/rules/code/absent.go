package code

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/text"
)

// nameOf is the full name of a module, or the name of a class.
func nameOf(owner pymodules.Value) string {
	if owner.Module != nil {
		return owner.Module.Name
	}
	return owner.Class().Name.Name
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// isGivenLater reports whether other code may give a module or a class an attribute that its own source lacks.
func isGivenLater(p *check.Pass, owner pymodules.Value, name string) bool {
	ancestors, _ := owner.Ancestors()
	for _, class := range ancestors {
		src, _ := p.Text(class.In.Path)
		if strings.Contains(string(src), "cls."+name) || facts.IsPatched(p, nameOf(class)+"."+name) {
			return true
		}
	}
	return facts.IsPatched(p, lastPart(nameOf(owner))+"."+name)
}

// isDroppedSyntax is for the names that the rule dropped-syntax reports, with its fixes.
func isDroppedSyntax(owner pymodules.Value, name string) bool {
	full := nameOf(owner) + "." + name
	return full == "odoo.api.multi" || full == "odoo.api.one" || full == "odoo.exceptions.Warning"
}

// successors tell what to write for names that Odoo once had.
var successors = map[string]string{
	"odoo.registry":                           "Use Registry from odoo.modules.registry.",
	"odoo.api.returns":                        "Remove the decorator.",
	"odoo.api.model_cr":                       "Remove the decorator.",
	"odoo.api.cr":                             "Remove the decorator.",
	"odoo.api.model_create_single":            "Use api.model_create_multi, and take a list of values.",
	"odoo.api.call_kw":                        "Import it from odoo.service.model.",
	"odoo.models.NewId":                       "Use api.NewId.",
	"odoo.exceptions.Warning":                 "Use UserError.",
	"odoo.exceptions.except_orm":              "Use UserError.",
	"odoo.fields.Serialized":                  "Add base_sparse_field to depends.",
	"odoo.modules.get_module_resource":        "Use file_path from odoo.tools.",
	"odoo.modules.get_resource_path":          "Use file_path from odoo.tools.",
	"odoo.modules.module.get_module_resource": "Use file_path from odoo.tools.",
	"odoo.modules.module.get_resource_path":   "Use file_path from odoo.tools.",
	"odoo.tools.ustr":                         "Use str.",
	"odoo.tools.pycompat":                     "Use what Python 3 has in its place.",
	"odoo.tests.common.SavepointCase":         "Use TransactionCase.",
	"Environment.manage":                      "Remove the with statement, and keep its body.",
}

// adviseOnAbsent gives the remedy for a name that a module or a class lacks: its successor, its new place, or else a
// name that is spelt nearly the same.
func adviseOnAbsent(p *check.Pass, report *check.Report, owner pymodules.Value, name string, at text.Span) {
	if report.Hidden() {
		return
	}
	report.WarningIf(mayBeOfAnotherVersion(owner.Module, name, owner.Members))
	if successor := successors[nameOf(owner)+"."+name]; successor != "" {
		report.Remedy(successor)
		return
	}
	if home := homeOf(p, owner.Module, name); home != "" {
		report.Remedy("Import it from " + home + ".")
		// Odoo's packages import their modules, so the name can be reached through the one that has it.
		if inner, isInner := strings.CutPrefix(home, owner.Module.Name+"."); isInner && at.Start > 0 && p.File.Source()[at.Start-1] == '.' {
			report.PortFix("Write "+inner+"."+name, fix.Replace(at, inner+"."+name))
		}
		return
	}
	report.Remedy("Look in the source of "+nameOf(owner)+" for what it has.").Nearest(name, at, owner.Members)
}

// mayBeOfAnotherVersion reports whether a name that a library lacks is no slip for one that it has. The server may
// well have another version of the library than the interpreter at hand.
func mayBeOfAnotherVersion(module *pymodules.Module, name string, known func() []string) bool {
	return module != nil && module.Origin == pymodules.OfLibrary &&
		!slices.ContainsFunc(known(), func(other string) bool {
			return other != "_"+name && (strings.EqualFold(name, other) || spelling.IsOneSlipFrom(name, other))
		})
}

// homeOf finds a module of Odoo's that defines a name which another one lacks. It looks in that one's own package, and
// in the packages to which Odoo has moved things.
func homeOf(p *check.Pass, lacking *pymodules.Module, name string) string {
	if lacking == nil || lacking.Origin != pymodules.OfOdoo {
		return ""
	}
	for _, packageName := range []string{lacking.Name, "odoo.tools", "odoo.orm"} {
		within, presence := facts.Modules(p).Import(packageName)
		if presence != pymodules.Present {
			continue
		}
		for _, inner := range within.Submodules() {
			if module := within.Submodule(inner); module != nil && module.Defines(name) {
				return module.Name
			}
		}
	}
	return ""
}
