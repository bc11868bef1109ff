package checks

import (
	"errors"
	"slices"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/odoo/project"
	"oduit-ls/odoo/support/spelling"
)

const listRules = "`oduit-ls rule` and the operation explain-rule list the codes."

// selectionFor joins the caller's choice of rules with the project's. A caller who selects starts afresh, so that
// a rule can be run although the project ignores it.
func selectionFor(config *project.Project, subject Subject) (check.Selection, error) {
	given := check.Selection{Select: subject.Select, Ignore: subject.Ignore}
	if unknown := unknownCodeIn(given); unknown != nil {
		return given, withNearCodes(op.Usage("no rule has the code %q", unknown.Code), unknown.Near)
	}
	if len(given.Select) > 0 {
		return given, nil
	}
	selection, err := configuredSelection(config)
	selection.Ignore = slices.Concat(selection.Ignore, given.Ignore)
	return selection, err
}

// configuredSelection returns the project's choice of rules even if it has a code that is unknown.
func configuredSelection(config *project.Project) (check.Selection, error) {
	selection := check.Selection{Select: config.Settings.Select, Ignore: config.Settings.Ignore}
	unknown := unknownCodeIn(selection)
	if unknown == nil {
		return selection, nil
	}
	origin := config.Origins[project.KeyIgnore]
	if slices.Contains(selection.Select, unknown.Code) {
		origin = config.Origins[project.KeySelect]
	}
	failure := op.Fail("ConfigError", "%s:%d: no rule has the code %q", origin.File, origin.Line, unknown.Code)
	return selection, withNearCodes(failure, unknown.Near)
}

func unknownCodeIn(selection check.Selection) *check.UnknownCodeError {
	unknown, _ := errors.AsType[*check.UnknownCodeError](selection.Validate(rules.All()))
	return unknown
}

func withNearCodes(failure *op.Failure, near []string) *op.Failure {
	if len(near) > 0 {
		failure.Remedy("%s", spelling.DidYouMean(near))
	}
	return failure.Remedy(listRules)
}

// switchedOff lists the codes of the rules that a selection leaves out.
func switchedOff(selection check.Selection) (codes []string) {
	for _, rule := range rules.All() {
		if !selection.Has(rule.Code) {
			codes = append(codes, rule.Code)
		}
	}
	return codes
}
