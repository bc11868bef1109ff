// Package checks holds check-addon, which tells what the source predicts of an install, and what builds on it: fixes,
// baselines, the explanation of rules, and the formats in which a report is printed.
package checks

import (
	"context"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/odoo/index"
)

// Operations lists this family's operations.
func Operations() []*op.Operation {
	return []*op.Operation{CheckAddon, FixAddon, WriteBaseline, ExplainRule}
}

// CheckAddon is check-addon.
var CheckAddon = op.Define(op.Spec{
	Name: "check-addon", Type: "addon_check", Safety: op.ReadOnly, Tier: op.Beta, Featured: true,
	Summary: "Predict from the source what would make an addon fail to install or misbehave. Run it before an update.",
	Details: "It judges the manifest, Python, models and fields, data files, views, templates and routes by the " +
		"project's own Odoo. An error says in `stops` whether it stops the install or the first use. " +
		"The call succeeds when the check has run: read data.ok, and data.not_covered for what that " +
		"does not vouch for. fix-addon applies the fixes that problems carry, and explain-rule explains a code.",
	Example: "library_loan",
}, CheckAddons)

// Subject says which addons are checked, and by which rules.
type Subject struct {
	Module string   `json:"module" arg:"optional" jsonschema:"An addon's name or a path in it, or several with commas. By default, all the project's own."`
	Select []string `json:"select" jsonschema:"Run only the rules with these codes, whatever the configuration chooses. A * stands for any text."`
	Ignore []string `json:"ignore" jsonschema:"Also leave out the rules with these codes."`
}

// Input names what to check.
type Input struct {
	Subject
	Baseline string `json:"baseline" jsonschema:"A file from write-baseline. The problems in it are left out."`
	op.Page
}

// CheckAddons answers check-addon.
func CheckAddons(ctx context.Context, call *op.Call, input Input) (*Report, error) {
	task, err := newTask(call, input)
	if err != nil {
		return nil, err
	}
	found, err := task.run(ctx, task.source, task.chosen.addons)
	if err != nil {
		return nil, err
	}
	return found.report(), nil
}

// Files checks what an editor has open, by the rules that the configuration chooses. A file outside the addons has
// no problems.
func Files(evidence op.Evidence, paths []string) map[string][]check.Problem {
	s, err := lookup.Open(op.NewCall(op.Caller{Evidence: evidence}))
	if err != nil {
		return nil
	}
	selection, err := configuredSelection(s.Config)
	if err != nil {
		// An editor has no place for the refusal, and a slip in select must not pass for a clean file.
		selection.Select = nil
	}
	found, checkers := map[string][]check.Problem{}, map[*index.Addon]*check.Checker{}
	for _, path := range paths {
		addon := s.AddonOf(path)
		if addon == nil {
			continue
		}
		if checkers[addon] == nil {
			checkers[addon] = check.New(s.ForChecks(), addon, selection.Of(rules.All()))
		}
		found[path] = checkers[addon].File(path)
	}
	return found
}
