package rules_test

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/odoo/series"
)

// withExample puts an example into the addon library of testdata/standin/library.txtar.
func withExample(t *testing.T, file, content string) []txtar.File {
	files := archived(t, "testdata/standin/library.txtar")
	if file != "" {
		return append(files, txtar.File{Name: "library/" + file, Data: []byte(content)})
	}
	for i := range files {
		files[i].Name = strings.Replace(files[i].Name, "library/", content+"/", 1)
	}
	return files
}

func TestExamples(t *testing.T) {
	core := standInAddons(t)
	if s := newSite(t, core, series.Assumed, withExample(t, "", "library")); s.check(rules.All()).problems != nil {
		t.Fatalf("the addon for the examples has problems:\n%s", s.describe(s.check(rules.All()).problems))
	}
	for _, rule := range rules.All() {
		t.Run(rule.Code, func(t *testing.T) {
			t.Parallel()
			example, number := rule.Example, cmp.Or(rule.Series.Last, series.Assumed)
			hasCode := func(problem check.Problem) bool { return problem.Code == rule.Code }
			bad := newSite(t, core, number, withExample(t, example.File, example.Bad))
			if problems := bad.check(rules.All()).problems; !slices.ContainsFunc(problems, hasCode) {
				t.Errorf("the bad example gives only:\n%s", bad.describe(problems))
			}
			good := newSite(t, core, number, withExample(t, example.File, example.Good))
			for _, problem := range good.check(rules.All()).problems {
				if hasCode(problem) || problem.Path == filepath.Join(good.root, "library", example.File) {
					t.Errorf("the good example gives:\n%s", good.describe([]check.Problem{problem}))
				}
			}
		})
	}
}

func TestEachRuleIsDescribed(t *testing.T) {
	code := regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`)
	for _, rule := range rules.All() {
		if !code.MatchString(rule.Code) || !strings.HasSuffix(rule.Summary, ".") ||
			!strings.HasSuffix(rule.Explanation, ".") {
			t.Errorf("%q needs a code in lower case, a summary and an explanation", rule.Code)
		}
	}
}

func TestSelection(t *testing.T) {
	var codes []string
	selection := check.Selection{Select: []string{"broken-*", "syntax"},
		Ignore: []string{"*-compute", "broken-depends"}}
	for _, rule := range selection.Of(rules.All()) {
		codes = append(codes, rule.Code)
	}
	if got := strings.Join(codes, " "); got != "broken-inverse broken-override broken-related syntax" ||
		selection.Validate(rules.All()) != nil {
		t.Errorf("got %s", got)
	}
	for entry, want := range map[string]string{
		"no-acess": "no rule has the code \"no-acess\". Did you mean `no-access`?",
		"zz-*":     `no rule has the code "zz-*".`,
		"[":        `no rule has the code "[".`,
	} {
		if err := (check.Selection{Ignore: []string{entry}}).Validate(rules.All()); err == nil || err.Error() != want {
			t.Errorf("%s: got %v", entry, err)
		}
	}
}
