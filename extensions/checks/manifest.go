package checks

import (
	"cmp"
	"strings"

	"oduit-ls/extensions/addons"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
)

// ofManifest gives the findings of manifest-check as problems.
func ofManifest(s *lookup.Source, addon *index.Addon, selection check.Selection) (problems []check.Problem) {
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
		if selection.Has(problem.Code) {
			problems = append(problems, problem)
		}
	}
	return problems
}
