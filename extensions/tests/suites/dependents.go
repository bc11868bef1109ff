package suites

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

// LeftOut is an addon that a change may break, but whose tests are not all chosen.
type LeftOut struct {
	Module string `json:"module"`
	Reason string `json:"reason"`
}

// affected maps each addon that depends on a changed or deleted one to the reason for running its tests. It takes
// their whole suites, since a test can reach what changed through code that it never names.
func (p *picker) affected(changes []change, deleted []string) map[string]string {
	causes := map[string]string{}
	blame := func(dependent, cause string) {
		if causes[dependent] == "" {
			causes[dependent] = cause
		}
	}
	for _, name := range deleted {
		for dependent := range p.Graph().Dependents(name) {
			blame(dependent, "it depends on "+name+", which was deleted")
		}
	}
	inCode, inTests := graph.Set{}, graph.Set{}
	for _, c := range changes {
		if strings.HasPrefix(c.relative, "tests/") && !isInert(c.relative) {
			inTests[c.addon.Name] = true
		} else if !isInert(c.relative) {
			inCode[c.addon.Name] = true
		}
	}
	for _, name := range inCode.Sorted() {
		for dependent := range p.Graph().Dependents(name) {
			blame(dependent, "it depends on "+name+", which changed")
		}
	}
	for _, name := range inTests.Sorted() {
		for dependent := range p.Graph().Dependents(name) {
			if causes[dependent] == "" && p.usesTestsOf(p.Addon(dependent), name) {
				blame(dependent, "its tests build on those of "+name+", which changed")
			}
		}
	}
	return causes
}

// usesTestsOf reports whether an addon's tests import from another's, or derive from them by way of a third's.
func (p *picker) usesTestsOf(addon *index.Addon, other string) bool {
	imports := func(file string) bool {
		return strings.HasSuffix(file, ".py") && importsTestsOf(p.texts.file(addon.Path(file)), other)
	}
	derives := func(testCase *index.TestCase) bool {
		return slices.ContainsFunc(testCase.Bases, func(base index.PlacedClass) bool { return base.Addon == other })
	}
	return slices.ContainsFunc(addon.Files("tests"), imports) || slices.ContainsFunc(p.Suite(addon).Cases, derives)
}

// importsTestsOf reports whether a file imports from an addon's tests, or names a part of them as patch takes it.
func importsTestsOf(src []byte, addon string) (found bool) {
	if !bytes.Contains(src, []byte(addon)) {
		return false // which spares parsing most files
	}
	note := func(dotted string) { found = found || strings.HasPrefix(dotted+".", "odoo.addons."+addon+".tests.") }
	module, _ := python.Parse(src)
	ast.Walk(module, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportFrom:
			for _, alias := range n.Names {
				note(n.Module.Name + "." + alias.Name.Name)
			}
		case *ast.Alias:
			note(n.Name.Name)
		case *ast.Constant:
			note(n.Value)
		case *ast.Attribute:
			owner, isAttribute := n.Value.(*ast.Attribute)
			found = found || isAttribute && owner.Attr.Name == addon && n.Attr.Name == "tests"
		}
		return !found
	})
	return found
}

// addDependents chooses the suites of the affected addons that are installed, and lists the others as left out.
func (plan *Plan) addDependents(p *picker, causes map[string]string, installed graph.Set) {
	for _, name := range slices.Sorted(maps.Keys(causes)) {
		switch {
		case installed != nil && !installed[name]:
			plan.LeftOut = append(plan.LeftOut, LeftOut{name, causes[name] + ", but it is not installed"})
			continue
		case !slices.ContainsFunc(p.Suite(p.Addon(name)).Cases, isStandard):
			plan.LeftOut = append(plan.LeftOut, LeftOut{name, causes[name] + ", but it has no standard tests"})
		case !slices.Contains(plan.Tags, "/"+name):
			plan.add(Recommendation{Tag: "/" + name, Reason: causes[name]})
		}
		plan.Dependents = append(plan.Dependents, name)
	}
	if len(causes) > 0 {
		plan.Rationale = append(plan.Rationale,
			"Run all tests of the addons that depend on what changed; left_out names those that cannot be tested.")
	}
}

func isStandard(testCase *index.TestCase) bool { return testCase.Collected && testCase.Standard }

// installedAddons is nil if there is no database to ask. Every dependent then counts as installed.
func installedAddons(ctx context.Context, p *picker) (installed graph.Set) {
	if p.Config.Database.Name == "" {
		return nil
	}
	failed := live.Consult(ctx, p.Call, live.Flags{}, func(db *live.DB) (err error) {
		installed, err = db.Installed()
		return err
	})
	if failed != nil {
		return nil
	}
	return installed
}
