// Package checks holds check-addon: what the source predicts of an install.
package checks

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"oduit-ls/extensions/addons"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/lint"
)

// Operations lists this family's operations.
func Operations() []*op.Operation { return []*op.Operation{CheckAddon} }

// CheckAddon is check-addon.
var CheckAddon = op.Define(op.Spec{
	Name: "check-addon", Type: "addon_check", Safety: op.ReadOnly, Tier: op.Beta, Featured: true,
	Summary: "Predict from the source what would make an addon fail to install or misbehave. Run it before an update.",
	Details: "It finds unknown XML ids, models, fields and methods, missing dependencies, wrong load order, locators that match nothing, " +
		"broken field definitions, files that are never loaded and syntax that the series has dropped. " +
		"The call succeeds when the check has run: read data.ok.",
	Example: "library_loan",
}, checkAddons)

// Input names what to check.
type Input struct {
	Module string `json:"module" arg:"optional" jsonschema:"An addon's name or a path in it, or several with commas. By default, all the project's own."`
	op.Page
}

// Report is the answer of check-addon.
type Report struct {
	Modules  []string       `json:"modules"`
	OK       bool           `json:"ok" jsonschema:"Whether there is no error."`
	Errors   int            `json:"error_count"`
	Warnings int            `json:"warning_count"`
	Problems []lint.Problem `json:"problems" page:"true" jsonschema:"Errors first, in the order in which Odoo would meet them."`
	op.Paging
}

func checkAddons(ctx context.Context, call *op.Call, input Input) (*Report, error) {
	s, err := lookup.Open(call)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(s, input.Module)
	if err != nil {
		return nil, err
	}
	report := &Report{}
	for _, addon := range chosen {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		checker := lint.New(s.Snapshot, addon)
		if !checker.Whole() {
			s.Warn("the names in %s were not checked, since the project lacks %s", addon.Name, strings.Join(s.Graph().Missing(checker.Set), ", "))
		}
		report.Modules = append(report.Modules, addon.Name)
		report.Problems = append(append(report.Problems, ofManifest(s, addon)...), checker.All()...)
	}
	slices.SortStableFunc(report.Problems, func(a, b lint.Problem) int { return cmp.Compare(a.Severity, b.Severity) })
	for _, problem := range report.Problems {
		if problem.Severity == lint.Error {
			report.Errors++
		}
	}
	report.OK, report.Warnings = report.Errors == 0, len(report.Problems)-report.Errors
	return report, nil
}

func choose(s *lookup.Source, names string) (chosen []*index.Addon, err error) {
	if strings.Trim(names, ", ") == "" {
		if chosen = slices.DeleteFunc(s.OwnAddons(), switchedOff); len(chosen) == 0 {
			return nil, op.Fail("ModuleNotFoundError", "the project has no addon of its own to check").Remedy("Name an addon.")
		}
	}
	for name := range strings.SplitSeq(names, ",") {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		found := named(s, name)
		if len(found) == 0 {
			return nil, s.NoSuchAddon(name)
		}
		chosen = append(chosen, found...)
	}
	slices.SortFunc(chosen, func(a, b *index.Addon) int { return s.Graph().Compare(a.Name, b.Name) })
	return slices.Compact(chosen), nil
}

// named takes an addon's name, a path in an addon, or a folder that holds addons.
func named(s *lookup.Source, name string) []*index.Addon {
	path := s.Absolute(name)
	if addon := s.Addon(name); addon != nil {
		return []*index.Addon{addon}
	} else if _, err := os.Stat(path); err != nil {
		return nil
	} else if addon := s.AddonOf(path); addon != nil {
		return []*index.Addon{addon}
	}
	return slices.DeleteFunc(s.OwnAddons(), func(addon *index.Addon) bool {
		return !strings.HasPrefix(addon.Dir, path+string(os.PathSeparator)) || switchedOff(addon)
	})
}

// switchedOff is for an addon that is not the project's concern until it is named.
func switchedOff(addon *index.Addon) bool {
	return !addon.Manifest().Installable && addon.Manifest().Readable()
}

func ofManifest(s *lookup.Source, addon *index.Addon) (problems []lint.Problem) {
	for _, finding := range addons.ManifestFindings(s, addon) {
		message, meant, _ := strings.Cut(finding.Message, " Did you mean ")
		problem := lint.Problem{
			Code: "manifest-" + strings.ReplaceAll(finding.Code, "_", "-"), Severity: string(finding.Severity),
			Path: finding.Path, Line: finding.Line, Message: strings.TrimSuffix(message, "."), Remedy: "Correct the manifest.",
		}
		if meant != "" {
			problem.Remedy = "Did you mean " + meant
		}
		problems = append(problems, problem)
	}
	return problems
}

// Files checks what an editor has open. A file outside the addons has no problems.
func Files(evidence op.Evidence, paths []string) map[string][]lint.Problem {
	s, err := lookup.Open(op.NewCall(op.Caller{Evidence: evidence}))
	if err != nil {
		return nil
	}
	found, checkers := map[string][]lint.Problem{}, map[*index.Addon]*lint.Checker{}
	for _, path := range paths {
		addon := s.AddonOf(path)
		if addon == nil {
			continue
		} else if relative, _ := addon.Relative(path); addon.Path(relative) == addon.ManifestPath {
			found[path] = ofManifest(s, addon)
			continue
		} else if checkers[addon] == nil {
			checkers[addon] = lint.New(s.Snapshot, addon)
		}
		found[path] = checkers[addon].File(path)
	}
	return found
}
