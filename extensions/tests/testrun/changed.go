package testrun

import (
	"context"
	"maps"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/stage"
	"oduit-ls/extensions/tests/suites"
	"oduit-ls/odoo/runlog"
)

// tagsOfDiff chooses the tests of the changed addons and of their installed dependents, and says what that leaves out.
func (sel Selection) tagsOfDiff(ctx context.Context, s *stage.Stage, summary *Summary) ([]string, error) {
	installed, err := s.DB.Installed()
	// An install can make the database.
	if err != nil && sel.Install == "" {
		return nil, err
	}
	if sel.Install != "" {
		maps.Copy(installed, s.Source.Graph().Closure(sel.Install))
	}
	plan, err := suites.ForDiff(ctx, s.Call, sel.Module, installed)
	if err != nil {
		return nil, err
	}
	summary.LeftOut = plan.LeftOut
	// Odoo would pass over an addon that has lost a dependency, and the other tests would pass.
	for _, name := range slices.Concat(plan.Modules, plan.Dependents) {
		module := stage.Module{Addon: s.Source.Addon(name)}
		module.Module = name
		if !installed[name] {
			continue
		} else if _, failure := s.Loadable(module); failure != nil {
			return nil, failure
		}
	}
	var untested []string
	for _, left := range plan.LeftOut {
		if !slices.ContainsFunc(plan.Tags, func(tag string) bool { return strings.Contains(tag, "/"+left.Module+":") }) {
			untested = append(untested, left.Module)
		}
	}
	if untested != nil {
		s.Warn("the diff may break addons of which no test runs; data.left_out says why: %s",
			s.Shorten(strings.Join(untested, ", "), 100))
	}
	return plan.Tags, nil
}

// leaveOutIdle adds the addons whose tests were chosen, but did not run.
func (m *Summary) leaveOutIdle(s *stage.Stage, unmet []runlog.TestID) {
	explained := map[string]bool{}
	for _, wanted := range unmet {
		if !explained[wanted.Addon] {
			explained[wanted.Addon] = true
			m.LeftOut = append(m.LeftOut, suites.LeftOut{Module: wanted.Addon, Reason: explainIdle(s, wanted)})
		}
	}
}
