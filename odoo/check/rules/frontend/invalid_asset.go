package frontend

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-asset",
	Severity: check.Error,
	Summary:  "Odoo cannot carry out an entry of a bundle.",
	Explanation: "An entry is a path, a pair such as `(\"remove\", path)`, or `(\"after\", target, path)`. What it " +
		"removes, replaces or places a file by must be in the bundle by then, and its path must be in an addon " +
		"that is installed. It may not put a module before the module loader. Otherwise every page with that " +
		"bundle fails.\n\n" +
		"`explain-bundle` shows what a bundle holds, and which entry has put it there.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad:  manifestWith(`"web.assets_backend": [("after", "web/static/src/gone.js", "library/static/src/**/*")]`),
		Good: manifestWith(`"web.assets_backend": [("after", "web/static/src/core/registry.js", "library/static/src/**/*")]`),
	},
	Manifest: func(p *check.Pass) {
		checkLists(p)
		checkCommands(p)
	},
	File: checkCommands,
})

func checkLists(p *check.Pass) {
	bundles := p.Addon.Manifest().Value.Get("assets")
	if bundles.Kind != python.Dict {
		return
	}
	for pair := range slices.Chunk(bundles.Items, 2) {
		if pair[1].Kind == python.String && pair[1].Text != "" {
			p.Report(pair[1].Span, "the entries of %s must be in a list", pair[0].Text).OnUse().
				Remedy("Put the path between square brackets.")
		}
	}
}

func checkCommands(p *check.Pass) {
	for _, command := range commandsOf(p) {
		if command.IsMalformed {
			reportMalformed(p, command)
		} else if fault := faultOf(p, command); fault != nil {
			reportFault(p, fault)
		} else if directive := command.Directive.Text; directive == assets.Prepend || directive == assets.Before {
			checkAfterLoader(p, command)
		}
	}
}

// checkAfterLoader reports a command that puts a module before the script that defines odoo.define.
func checkAfterLoader(p *check.Pass, command *assets.Command) {
	for _, name := range p.Assets().Around(command.Bundle.Text) {
		if assets.IsTestBundle(name) || !p.Assets().HasLoader(p.Assets().Bundle(name)) {
			continue
		}
		for _, entry := range p.Assets().Bundle(name).Entries {
			if entry.IsLoader() {
				break
			} else if entry.Command == command && entry.IsModule(p.Series()) {
				p.Report(command.Span, "this puts the module %s before the module loader", entry.URL()).OnUse().
					Remedy("Append it. Modules load in the order of their imports.")
				return
			}
		}
	}
}

func reportMalformed(p *check.Pass, command *assets.Command) {
	var report *check.Report
	switch directive := command.Directive; {
	case !slices.Contains(assets.Directives, directive.Text):
		report = p.Report(directive.Span, "%s is no directive of a bundle", directive.Text).
			Remedy("The directives are " + strings.Join(assets.Directives, ", ") + ".")
	case assets.TakesTarget(directive.Text):
		report = p.Report(command.Span, "%s needs a target and a path", directive.Text).
			Remedy("Write (\"" + directive.Text + "\", target, path).")
	default:
		report = p.Report(command.Span, "an entry of a bundle must be a path, or a directive with one path").
			Remedy("Give each path an entry of its own.")
	}
	report.OnUse().WarningIf(isHarmless(command))
}

// faultOf builds each outermost bundle that takes a command, since a part may remove what only the whole has.
func faultOf(p *check.Pass, command *assets.Command) *assets.Fault {
	addon, _ := assets.Split(command.Path.Text)
	if command.Directive.Text == assets.Append && addon == p.Addon.Name || !p.Whole() {
		return nil
	}
	owner, _, _ := strings.Cut(command.Bundle.Text, ".")
	if !p.Assets().Has(owner) {
		return nil
	}
	for _, name := range p.Assets().Around(command.Bundle.Text) {
		if assets.IsTestBundle(name) != assets.IsTestBundle(command.Bundle.Text) {
			continue
		}
		faults := p.Assets().Bundle(name).Faults
		at := slices.IndexFunc(faults, func(fault assets.Fault) bool { return fault.Command == command })
		if at >= 0 && (faults[at].Cause != assets.AbsentTarget || isOutermost(p, name)) {
			return &faults[at]
		}
	}
	return nil
}

// isOutermost reports whether no bundle includes one. A bundle that its own addon lacks may be a part of Enterprise's.
func isOutermost(p *check.Pass, bundle string) bool {
	isOwner := func(addon *index.Addon) bool { return strings.HasPrefix(bundle, addon.Name+".") }
	return len(p.Assets().Includers(bundle)) == 0 && slices.ContainsFunc(declarers(p)[bundle], isOwner)
}

func reportFault(p *check.Pass, fault *assets.Fault) {
	command, at := fault.Command, fault.Command.Path.Span
	if fault.Written == command.Target.Text {
		at = command.Target.Span
	}
	var report *check.Report
	switch addon, _ := assets.Split(fault.Written); {
	case fault.Cause == assets.NotInstalled:
		report = p.Report(at, "%s is a file of %s, which %s does not depend on", fault.Written, addon, p.Addon.Name).
			Remedy("Add it to depends in the manifest.").WarningIf(facts.DependsOnUs(p, addon))
	case fault.Cause == assets.Circle:
		report = p.Report(at, "%s includes itself through %s", command.Bundle.Text, fault.Written).
			Remedy("Move what both need into a third bundle.")
	case fault.Cause == assets.TooMany:
		report = p.Report(at, "the includes of this bundle pass the limit of %d entries", assets.MaxCommands).
			WarningIf(true).Remedy("Include each bundle once.")
	case len(assets.Existing(p.Snapshot, fault.Written)) == 0:
		report = p.Report(at, "there is no file %s for %s", fault.Written, command.Directive.Text).
			Remedy("Name a file that this series has in the bundle.")
	default:
		report = p.Report(at, "%s is not in %s when Odoo gets to this entry", fault.Written, command.Bundle.Text).
			Remedy("Name the bundle that holds it, and depend on the addon that puts it there.")
	}
	report.OnUse().WarningIf(isHarmless(command))
}
