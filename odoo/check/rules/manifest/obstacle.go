package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/text"
)

// correctIt is the remedy of a problem whose message says enough.
const correctIt = "Correct the manifest."

// Unparsable holds the rules that say why Odoo cannot read a manifest.
func Unparsable() []*check.Rule { return []*check.Rule{byteOrderMark, syntax} }

// Unloadable holds the rules that say why Odoo passes over an addon with hardly a word.
func Unloadable() []*check.Rule { return append(Unparsable(), folderName, version) }

// Check runs some rules on an addon's manifest alone. Comments silence nothing here, since Odoo does not read them.
func Check(project check.Project, addon *index.Addon, rules []*check.Rule) []check.Problem {
	checker := check.New(project, addon, rules)
	checker.IgnoreComments = true
	return checker.File(addon.ManifestPath)
}

// Obstacle says why Odoo will not install an addon whatever depends on it, or "".
func Obstacle(project check.Project, addon *index.Addon) string {
	if !addon.Manifest().Installable {
		return addon.Name + " is not installable"
	}
	if slices.Contains(project.CoreRoots, addon.Root) {
		return ""
	}
	for _, problem := range Check(project, addon, Unloadable()) {
		if problem.Severity == check.Error {
			return fmt.Sprintf("%s cannot be installed: %s:%d: %s", addon.Name, problem.Path, problem.Line,
				problem.Message)
		}
	}
	return ""
}

// AsFinding gives a problem's words as manifest-check has them: a suggestion is a part of the message, and a remedy is
// given only where the message does not say enough.
func AsFinding(problem check.Problem) (message, remedy string) {
	switch {
	case strings.HasPrefix(problem.Remedy, "Did you mean "):
		return problem.Message + ". " + problem.Remedy, ""
	case problem.Remedy == correctIt:
		return problem.Message, ""
	}
	return problem.Message, problem.Remedy
}

// suggest makes the near names the remedy, and each of them a fix for the string at a span.
func suggest(p *check.Pass, report *check.Report, at text.Span, near []string) {
	report.Remedy(cmp.Or(spelling.DidYouMean(near), correctIt))
	for _, meant := range near {
		report.UnsafeFix("Write "+meant, facts.Manifest(p).Rewrite(at, meant)...)
	}
}
