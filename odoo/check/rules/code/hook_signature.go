package code

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "hook-signature",
	Severity: check.Error,
	Summary:  "A hook of the manifest does not take what Odoo passes to it.",
	Explanation: "From Odoo 17, `pre_init_hook`, `post_init_hook` and `uninstall_hook` get one argument, an " +
		"environment. Before, the first got a cursor, and the others a cursor and the registry. `post_load` " +
		"gets nothing. A hook that takes an environment for a cursor, or the other way round, is reported " +
		"where it does so.",
	Example: check.Example{
		File: "__init__.py",
		Bad: `from . import models


def fill_shelves(cr, registry):
    pass
`,
		Good: `from . import models


def fill_shelves(env):
    pass
`,
	},
	File: checkHooks,
})

// argumentsOfHook names what Odoo passes.
func argumentsOfHook(p *check.Pass, key string) []string {
	switch {
	case key == "post_load":
		return nil
	case p.On(series.HooksTakeEnvironment):
		return []string{"env"}
	case key == "pre_init_hook":
		return []string{"cr"}
	}
	return []string{"cr", "registry"}
}

func checkHooks(p *check.Pass) {
	for _, hook := range facts.Hooks(p) {
		signature, known := hook.Value.Signature()
		if !known || !hook.IsIn(p) {
			continue
		}
		function, passed := hook.Value.Function(), argumentsOfHook(p, hook.Key)
		if reason, _ := signature.Refusal(len(passed), nil); reason != "" {
			header := function.Name.Name + "(" + strings.Join(passed, ", ") + ")"
			remedy := "Write `def " + header + "`."
			if slices.Contains(passed, "env") {
				remedy += " The cursor is env.cr."
			}
			p.Report(function.Name.Span, "Odoo calls the %s as %s, but it %s", hook.Key, header, reason).
				OnUseIf(hook.Key == "uninstall_hook").Remedy(remedy)
		} else if file := facts.PythonFile(p); file != nil && len(passed) > 0 {
			checkFirstArgument(p, file, hook, passed[0] == "env")
		}
	}
}

var (
	onlyOfCursors      = []string{"execute", "fetchall", "fetchone", "dictfetchall", "commit", "savepoint", "dbname"}
	onlyOfEnvironments = []string{"cr", "ref", "company", "user"}
)

func checkFirstArgument(p *check.Pass, file *pymodules.File, hook facts.Hook, isEnvironment bool) {
	function := hook.Value.Function()
	parameter := function.Args[0].Name.Name
	foreign, got, remedy := onlyOfEnvironments, "a cursor", "Make one with api.Environment(cr, SUPERUSER_ID, {})."
	if isEnvironment {
		foreign, got, remedy = onlyOfCursors, "an environment", "Call the parameter env. The cursor is env.cr."
	}
	for i := range file.Names.Uses {
		use := &file.Names.Uses[i]
		if use.Name.ID != parameter || use.Scope.Node.Where() != function.Span || use.Doubtful ||
			len(use.Scope.Bindings(parameter)) != 1 {
			continue
		}
		if attribute := firstAttribute(use.Path); slices.Contains(foreign, attribute) && !file.Names.Asked[attribute] {
			report := p.Report(use.Name.Span, "the %s gets %s, which has no %s", hook.Key, got, attribute)
			grade(p, report, &use.Place).Remedy(remedy)
			return
		}
	}
}

// firstAttribute is b in a.b.c, and empty for a name alone.
func firstAttribute(path ast.Expr) (name string) {
	for attribute, ok := path.(*ast.Attribute); ok; attribute, ok = attribute.Value.(*ast.Attribute) {
		name = attribute.Attr.Name
	}
	return name
}
