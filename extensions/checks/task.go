package checks

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/extensions/checks/baseline"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/echoes"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/odoo/project/roots"
	"oduit-ls/odoo/support/parallel"
)

// task is a check that has been asked for. It can be run several times, on changed texts.
type task struct {
	source    *lookup.Source
	chosen    *choice
	selection check.Selection
	// baselinePath is empty, and known is nil, if no baseline was given.
	baselinePath string
	known        baseline.Known
	// portedFrom and earlier are set for a port. They are those of check.Project.
	portedFrom map[string]int
	earlier    *index.Snapshot
	shared     scope.Shared
}

func newTask(call *op.Call, input Input) (*task, error) {
	source, err := lookup.Open(call)
	if err != nil {
		return nil, err
	}
	for _, warning := range source.Config.Settings.MisplacedRuleKeys {
		call.Warn("%s", warning)
	}
	t := &task{source: source}
	if t.selection, err = selectionFor(source.Config, input.Subject); err != nil {
		return nil, err
	}
	if input.Baseline != "" {
		t.baselinePath = call.Absolute(input.Baseline)
		if t.known, err = readBaseline(t.baselinePath); err != nil {
			return nil, err
		}
	}
	t.chosen, err = choose(source, input.Module)
	return t, err
}

type finding = echoes.Finding

// result is one run of a task.
type result struct {
	*task
	view     *lookup.Source
	texts    func(path string) lookup.Text
	modules  []string  // the addons that were checked, in load order
	findings []finding // without those of the baseline
	covered  coverage
	tally    check.Tally
	warnings []string
	// baselined counts the problems that the baseline has, and unmatched is what is left of it.
	baselined int
	unmatched baseline.Known
}

// run checks some of the task's addons, as they are in a view of the source.
func (t *task) run(ctx context.Context, view *lookup.Source, addons []*index.Addon) (*result, error) {
	portions := make([]portion, len(addons))
	for i, addon := range addons {
		portions[i].addon = addon.Name
	}
	checked, err := t.check(ctx, view, portions)
	return t.gather(view, checked), err
}

// portion is some files of an addon, or all of it for none.
type portion struct {
	addon string
	paths []string
}

// checkedPortion is what a checker has found, without the trees that it has read.
type checkedPortion struct {
	portion
	problems         []check.Problem
	needs            graph.Set
	isWhole          bool
	hasComputedModel bool
	references       check.Tally
	silenced         int
	skipped          check.Skipped
}

func (t *task) check(ctx context.Context, view *lookup.Source, portions []portion) ([]checkedPortion, error) {
	chosenRules, project := t.selection.Of(rules.All()), view.ForChecks()
	project.PortedFrom, project.Earlier, project.Shared = t.portedFrom, t.earlier, &t.shared
	checked := parallel.Each(portions, func(asked portion) (c checkedPortion) {
		if ctx.Err() != nil {
			return c
		}
		checker := check.New(project, view.Addon(asked.addon), chosenRules)
		if asked.paths == nil {
			c.problems = checker.All()
		}
		for _, path := range asked.paths {
			c.problems = append(c.problems, checker.File(path)...)
		}
		c.portion, c.needs, c.isWhole = asked, checker.Set, checker.Whole()
		c.hasComputedModel = asked.paths == nil && c.isWhole && len(checker.Schema().Unnamed) > 0
		c.references, c.silenced, c.skipped = checker.References, checker.Silenced, checker.Skipped
		return c
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return checked, nil
}

// gather makes one result of portions that hold in a view of the source.
func (t *task) gather(view *lookup.Source, checked []checkedPortion) *result {
	r := &result{
		task: t, view: view, texts: view.Texts(), covered: coverage{Source: view}, unmatched: maps.Clone(t.known),
	}
	for _, problem := range r.covered.noteLeftOut(t.chosen) {
		if dir := filepath.Dir(problem.Path); t.selection.Has(problem.Code) {
			// The folder is no addon to Odoo, but a baseline needs a name for it.
			location := roots.Location{Name: filepath.Base(dir), Root: filepath.Dir(dir), Dir: dir}
			r.add(&index.Addon{Location: location}, problem)
		}
	}
	// A fix that adds a dependency can change the order in which Odoo loads the addons.
	inLoadOrder := func(a, b checkedPortion) int { return view.Graph().Compare(a.addon, b.addon) }
	for _, c := range slices.SortedFunc(slices.Values(checked), inLoadOrder) {
		r.modules = append(r.modules, c.addon)
		if !c.isWhole {
			missing := strings.Join(view.Graph().Missing(c.needs), ", ")
			r.warnings = append(r.warnings, "the names in "+c.addon+" were not checked, since the project lacks "+missing)
		}
		r.add(view.Addon(c.addon), c.problems...)
		r.tally.Add(c.references)
		r.covered.noteChecked(view.Addon(c.addon), c)
	}
	return r
}

func (r *result) add(addon *index.Addon, problems ...check.Problem) {
	for _, problem := range problems {
		found := finding{Problem: problem, Addon: addon}
		if r.known != nil && r.unmatched.Take(r.entryOf(found)) {
			r.baselined++
		} else {
			r.findings = append(r.findings, found)
		}
	}
}

// causes lists the findings that do not follow from another.
func (r *result) causes() []finding { return echoes.Fold(r.view.Snapshot, r.findings) }

func (r *result) entryOf(found finding) baseline.Entry {
	return baseline.EntryOf(found.Addon, found.Problem, r.texts(found.Path).Mapper)
}
