package checks

import (
	"context"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/parallel"
)

// Since checks some addons by the rules that the project chooses, and reports what an earlier revision lacks. The
// function may leave out further problems.
func Since(
	ctx context.Context, s *lookup.Source, before *index.Snapshot, addons []*index.Addon, isLeftOut func(check.Problem) bool,
) (*Report, error) {
	selection, err := selectionFor(s.Config, Subject{})
	if err != nil {
		return nil, err
	}
	t := &task{source: s, chosen: &choice{}, selection: selection}
	t.chosen.add(s, addons, func(string) bool { return true })
	found, err := t.run(ctx, s, t.chosen.addons)
	if err != nil {
		return nil, err
	}
	byAddon := map[*index.Addon][]finding{}
	for _, one := range found.findings {
		byAddon[one.Addon] = append(byAddon[one.Addon], one)
	}
	earlier := s.ForChecks()
	earlier.Snapshot = before
	found.findings = slices.Concat(parallel.Each(t.chosen.addons, func(addon *index.Addon) []finding {
		return newIn(earlier, selection.Of(rules.All()), addon, byAddon[addon])
	})...)
	found.findings = slices.DeleteFunc(found.findings, func(one finding) bool { return isLeftOut(one.Problem) })
	return found.report(), nil
}

// sameness is what stays of a problem when its code is moved or formatted anew.
type sameness struct{ code, severity, message string }

var lineInMessage = lazyregexp.Compile(`\b(line |row |\.(?:py|xml|csv):)\d+`)

func samenessOf(addon *index.Addon, problem check.Problem) sameness {
	message := lineInMessage.ReplaceAllString(strings.ReplaceAll(problem.Message, addon.Dir, ""), "$1")
	return sameness{problem.Code, problem.Severity, strings.Join(strings.Fields(strings.ReplaceAll(message, `"`, "'")), "")}
}

// newIn drops the findings of an addon that its earlier revision has too. It checks the files that have findings, and
// if some are left, those that are gone, since their code may have moved.
func newIn(earlier check.Project, chosen []*check.Rule, addon *index.Addon, findings []finding) []finding {
	old := earlier.Addon(addon.Name)
	if old == nil || len(findings) == 0 {
		return findings
	}
	checker, checked := check.New(earlier, old, chosen), map[string]bool{}
	takeKnown := func(relative string, inAnyFile bool) {
		if _, err := earlier.Text(old.Path(relative)); checked[relative] || err != nil {
			return
		}
		checked[relative] = true
		for _, problem := range checker.File(old.Path(relative)) {
			known := samenessOf(old, problem)
			at := slices.IndexFunc(findings, func(one finding) bool {
				return (inAnyFile || one.Path == addon.Path(relative)) && one.Code == known.code && samenessOf(addon, one.Problem) == known
			})
			if at >= 0 {
				findings = slices.Delete(findings, at, at+1)
			}
		}
	}
	for _, one := range slices.Clone(findings) {
		relative, _ := addon.Relative(one.Path)
		takeKnown(relative, false)
	}
	if len(findings) > 0 && old != addon {
		clear(checked)
		for _, relative := range old.Files(".") {
			if _, err := earlier.Text(addon.Path(relative)); err != nil {
				takeKnown(relative, true)
			}
		}
	}
	return findings
}
