package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/project/manifest"
)

// build adds to base the addons "name dependency... | more manifest keys".
func build(series int, addons ...string) (*Graph, Set) {
	manifests, all := map[string]*manifest.Manifest{}, Set{}
	for _, addon := range append([]string{"base"}, addons...) {
		head, more, _ := strings.Cut(addon, "|")
		names, depends := strings.Fields(head), ""
		for _, name := range names[1:] {
			depends += fmt.Sprintf("%q,", name)
		}
		manifests[names[0]], all[names[0]] = manifest.Parse(fmt.Appendf(nil, "{'depends': [%s], %s}", depends, more)), true
	}
	return New(manifests, series), all
}

func expect(t *testing.T, what string, got []string, want string) {
	t.Helper()
	if strings.Join(got, " ") != want {
		t.Errorf("%s: got %v, want [%s]", what, got, want)
	}
}

func TestLoadOrder(t *testing.T) {
	const (
		byDepth     = "base auth web mail test_web sale test_both"
		testsFollow = "base auth web test_web mail test_both sale"
	)
	for series, want := range map[int]string{14: byDepth, 18: byDepth, 19: testsFollow, 0: testsFollow} {
		g, all := build(series, "web", "auth base", "mail web", "sale mail base", "test_web web", "test_both test_web mail")
		expect(t, fmt.Sprint(series), g.LoadOrder(all), want)
	}
}

func TestReach(t *testing.T) {
	g, _ := build(19, "web", "mail web web", "sale mail web gone", "other")
	sale := g.Closure("sale")
	expect(t, "closure", sale.Sorted(), "base gone mail sale web")
	expect(t, "closure of two", g.Closure("web", "other").Sorted(), "base other web")
	expect(t, "load order", g.LoadOrder(sale), "base web mail sale")
	expect(t, "missing", g.Missing(sale), "gone")
	expect(t, "unknown", g.Missing(g.Closure("nope")), "nope")
	expect(t, "dependents", g.Dependents("web").Sorted(), "mail sale")
	expect(t, "dependents of a missing addon", g.Dependents("gone").Sorted(), "sale")
	expect(t, "base requires", g.Requires("base"), "")
}

func TestCycles(t *testing.T) {
	g, _ := build(19, "top ok a", "a b", "b c", "c a", "self self", "ok left right", "left", "right left")
	for from, want := range map[string]string{"top": "a b c a", "b": "b c a b", "self": "self self", "ok": "", "nope": ""} {
		expect(t, from, g.Cycle(from), want)
	}
	expect(t, "closure", g.Closure("a").Sorted(), "a b c")
	expect(t, "dependents", g.Dependents("a").Sorted(), "b c top")
}

func TestGlue(t *testing.T) {
	const auto = "|'auto_install': True"
	for name, c := range map[string]struct {
		addons        []string
		install, want string
	}{
		"all dependencies":     {[]string{"g a b" + auto}, "a b", "g"},
		"one is not enough":    {[]string{"g a b" + auto}, "a", ""},
		"asked for":            {[]string{"g a b" + auto}, "g", ""},
		"glue brings glue":     {[]string{"f g" + auto, "g a" + auto}, "a", "f g"},
		"list brings the rest": {[]string{"g a b|'auto_install': ['a']"}, "a", "b g"},
		"list not met":         {[]string{"g a b|'auto_install': ['a']"}, "b", ""},
		"empty list is always": {[]string{"g a|'auto_install': []"}, "base", "a g"},
		"countries":            {[]string{"g a" + auto + ", 'countries': ['gt']"}, "a", ""},
		"not installable":      {[]string{"g a" + auto + ", 'installable': False"}, "a", ""},
		"missing dependency":   {[]string{"g a gone|'auto_install': ['a']"}, "a", ""},
	} {
		g, _ := build(19, append(c.addons, "a", "b")...)
		closure := g.Closure(strings.Fields(c.install)...)
		before := strings.Join(closure.Sorted(), " ")
		expect(t, name, g.Glue(closure).Sorted(), c.want)
		expect(t, name+": the argument", closure.Sorted(), before)
	}
}

func TestRandomGraphsLoadDependenciesFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var names, addons []string
		for _, number := range random.Perm(15) {
			name := fmt.Sprint([]string{"a", "test_", "z"}[random.IntN(3)], number)
			addon := name
			for range random.IntN(min(len(names), 3) + 1) {
				addon += " " + names[random.IntN(len(names))]
			}
			names, addons = append(names, name), append(addons, addon)
		}
		for _, series := range []int{17, 19} {
			g, all := build(series, addons...)
			order := g.LoadOrder(all)
			if len(order) != len(all) || g.Cycle(names...) != nil {
				t.Fatalf("%q: order %v, cycle %v", addons, order, g.Cycle(names...))
			}
			for i, name := range order {
				for _, required := range g.Requires(name) {
					if !slices.Contains(order[:i], required) {
						t.Fatalf("%q in %d: %s loads before %s", addons, series, name, required)
					}
				}
			}
		}
	}
}
