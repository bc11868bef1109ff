// Package checks holds check-addon: what the source predicts of an install.
package checks

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"oduit-ls/extensions/addons"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/odoo/index"
)

// Operations lists this family's operations.
func Operations() []*op.Operation { return []*op.Operation{CheckAddon} }

// CheckAddon is check-addon.
var CheckAddon = op.Define(op.Spec{
	Name: "check-addon", Type: "addon_check", Safety: op.ReadOnly, Tier: op.Beta, Featured: true,
	Summary: "Predict from the source what would make an addon fail to install or misbehave. Run it before an update.",
	Details: "It finds unknown XML ids, models, fields and methods, missing dependencies, wrong load order, locators that match nothing, " +
		"broken field definitions, files that are never loaded and syntax that the series has dropped. " +
		"It also finds files that Odoo cannot read as they are saved. " +
		"The call succeeds when the check has run: read data.ok, and data.not_covered for what that does not vouch for.",
	Example: "library_loan",
}, CheckAddons)

// Input names what to check.
type Input struct {
	Module string `json:"module" arg:"optional" jsonschema:"An addon's name or a path in it, or several with commas. By default, all the project's own."`
	op.Page
}

// Report is the answer of check-addon.
type Report struct {
	Modules  []string        `json:"modules"`
	OK       bool            `json:"ok" jsonschema:"Whether there is no error."`
	Errors   int             `json:"error_count"`
	Warnings int             `json:"warning_count"`
	Problems []check.Problem `json:"problems" page:"true" jsonschema:"Errors first, in the order in which Odoo would meet them."`
	// NotCovered is never empty, since some things are never checked.
	NotCovered []Gap `json:"not_covered" jsonschema:"What the check did not cover, in this project and in any."`
	op.Paging
}

// CheckAddons answers check-addon.
func CheckAddons(ctx context.Context, call *op.Call, input Input) (*Report, error) {
	s, err := lookup.Open(call)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(s, input.Module)
	if err != nil {
		return nil, err
	}
	report, covered := &Report{}, coverage{Source: s}
	report.Problems = covered.noteLeftOut(chosen)
	for _, addon := range chosen.addons {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		checker := check.New(s.ForChecks(), addon, rules.All())
		if !checker.Whole() {
			s.Warn("the names in %s were not checked, since the project lacks %s", addon.Name, strings.Join(s.Graph().Missing(checker.Set), ", "))
		}
		report.Modules = append(report.Modules, addon.Name)
		report.Problems = append(append(report.Problems, ofManifest(s, addon)...), checker.All()...)
		covered.noteChecked(addon, checker)
	}
	report.NotCovered = covered.gaps()
	slices.SortStableFunc(report.Problems, func(a, b check.Problem) int { return cmp.Compare(a.Severity, b.Severity) })
	for _, problem := range report.Problems {
		if problem.Severity == check.Error {
			report.Errors++
		}
	}
	report.OK, report.Warnings = report.Errors == 0, len(report.Problems)-report.Errors
	return report, nil
}

func ofManifest(s *lookup.Source, addon *index.Addon) (problems []check.Problem) {
	for _, finding := range addons.ManifestFindings(s, addon) {
		message, meant, _ := strings.Cut(finding.Message, " Did you mean ")
		problem := check.Problem{
			Code: "manifest-" + strings.ReplaceAll(finding.Code, "_", "-"), Severity: string(finding.Severity),
			Path: finding.Path, Line: finding.Line, Message: strings.TrimSuffix(message, "."),
			Remedy: cmp.Or(finding.Remedy, "Correct the manifest."),
		}
		if meant != "" {
			problem.Remedy = "Did you mean " + meant
		}
		problems = append(problems, problem)
	}
	return problems
}

// Files checks what an editor has open. A file outside the addons has no problems.
func Files(evidence op.Evidence, paths []string) map[string][]check.Problem {
	s, err := lookup.Open(op.NewCall(op.Caller{Evidence: evidence}))
	if err != nil {
		return nil
	}
	found, checkers := map[string][]check.Problem{}, map[*index.Addon]*check.Checker{}
	for _, path := range paths {
		addon := s.AddonOf(path)
		if addon == nil {
			continue
		} else if relative, _ := addon.Relative(path); addon.Path(relative) == addon.ManifestPath {
			found[path] = ofManifest(s, addon)
			continue
		} else if checkers[addon] == nil {
			checkers[addon] = check.New(s.ForChecks(), addon, rules.All())
		}
		found[path] = checkers[addon].File(path)
	}
	return found
}
