package index

import (
	"math"
	"slices"
	"strings"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

// Suite is the Python tests of one addon.
type Suite struct {
	Cases    []*TestCase // by file, then line
	Imported map[string]bool
	Problems []Problem
}

// PlacedClass is a class statement and its file.
type PlacedClass struct {
	*python.Class
	Addon string
	Path  string
}

// TestCase is a class that has tests.
type TestCase struct {
	PlacedClass
	Bases []PlacedClass // those in addons, nearest first
	Tests []Test
	// Collected is false where Odoo never looks, as in a file that is not imported.
	Collected bool
	// Standard is false if it is tagged to run only on request.
	Standard bool
	HTTP     bool
}

// Test is a test method, which may be a base class's.
type Test struct {
	*python.Function
	Path string
}

// Tag selects the class in --test-tags, or with a name one of its tests.
func (c *TestCase) Tag(test string) string {
	tag := "/" + c.Addon + ":" + join(c.Name, test)
	if !c.Standard {
		return "*" + tag
	}
	return tag
}

const testsPackage = "tests"

// Suite follows Odoo's tests/loader.py.
func (s *Snapshot) Suite(addon *Addon) *Suite {
	suite := &Suite{Imported: map[string]bool{}}
	im := newImporter(addon, func(*module, *python.Class) {})
	im.seen[""] = true // the addon's own code is not a part of it
	top := im.load(testsPackage)
	if top == nil {
		return suite
	}
	for _, path := range im.files {
		suite.Imported[path] = true
	}
	r := newResolver(s)
	for _, relative := range addon.Files(testsPackage) {
		m := addon.module(moduleName(relative))
		if m == nil || m.path != addon.Path(relative) {
			continue
		}
		name := m.name[strings.LastIndexByte(m.name, '.')+1:]
		collected := suite.Imported[m.path] && strings.HasPrefix(name, "test_") &&
			(parentOf(m.name) == testsPackage || r.moduleNamed(r.resolve(top, name, math.MaxInt).dotted) == m)
		for i, class := range m.Classes {
			if class.Outer != nil {
				continue // it is nested so that the loader does not see it
			}
			replaced := slices.ContainsFunc(m.Classes[i+1:], func(later *python.Class) bool {
				return later.Outer == nil && later.Name == class.Name
			})
			if found := r.testCase(m, class); found != nil {
				found.Collected = collected && !replaced
				suite.Cases = append(suite.Cases, found)
			}
		}
	}
	for _, problem := range im.problems {
		if relative, _ := addon.Relative(problem.Path); strings.HasPrefix(relative, testsPackage+"/") {
			suite.Problems = append(suite.Problems, problem)
		}
	}
	return suite
}

func (r *resolver) testCase(m *module, class *python.Class) *TestCase {
	own, above := symbol{class: class, module: m}, r.ancestorsOf(m, class)
	// A base in an addon that is not here is taken to be what it looks like.
	if !slices.ContainsFunc(above.foreign, func(base string) bool {
		return strings.HasPrefix(base, "odoo.tests.") || strings.HasPrefix(base, addonsPackage) && strings.Contains(base, ".tests.")
	}) {
		return nil
	}
	number := r.snapshot.Series()
	lineage := append([]symbol{own}, above.classes...)
	found := &TestCase{PlacedClass: PlacedClass{class, m.addon.Name, m.path}, Standard: isStandard(lineage, number)}
	found.HTTP = slices.ContainsFunc(above.foreign, func(base string) bool { return strings.Contains(base, ".Http") })
	for _, base := range above.classes {
		found.Bases = append(found.Bases, PlacedClass{base.class, base.module.addon.Name, base.module.path})
	}
	inherits := series.InheritedTestMethods.In(number) ||
		attributes{r, own}.inherited("allow_inherited_tests_method", above).Truthy()
	if !inherits {
		lineage = lineage[:1]
	}
	seen := map[string]bool{}
	for _, owner := range lineage {
		for i, method := range owner.class.Methods {
			if strings.HasPrefix(method.Name, "test") && !seen[method.Name] {
				seen[method.Name] = true
				found.Tests = append(found.Tests, Test{&owner.class.Methods[i], owner.module.path})
			}
		}
	}
	if found.Tests == nil {
		return nil
	}
	return found
}

// isStandard reads @tagged.
func isStandard(lineage []symbol, number int) bool {
	if !series.InheritedTestTags.In(number) {
		lineage = lineage[:1]
	}
	for _, owner := range lineage {
		for _, decorator := range owner.class.Decorators {
			for _, tag := range decorator.Items {
				if strings.HasSuffix(decorator.Text, "tagged") && strings.TrimPrefix(tag.AsString(), "-") == "standard" {
					return tag.Text == "standard"
				}
			}
		}
	}
	return true
}
