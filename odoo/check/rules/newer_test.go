package rules_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules"
)

func TestNewerSyntaxIsJudgedByTheProjectsPython(t *testing.T) {
	const (
		quote   = `x = f"{d["a"]}"`
		walrus  = "(x := 1)"
		python2 = "try: pass\nexcept KeyError, e: pass"
		two     = "try: pass\nexcept KeyError, OSError: pass"
	)
	core, syntax := standInAddons(t), check.Selection{Select: []string{"syntax"}}
	for _, c := range []struct {
		code                  string
		series, known, oldest int
		want                  string
	}{
		{quote, 18, 11, 10, "error"}, {quote, 18, 12, 10, ""}, {quote, 18, 0, 10, "warning"}, {quote, 19, 0, 12, ""},
		{walrus, 16, 0, 0, "warning"}, {walrus, 17, 0, 0, ""}, {walrus, 14, 7, 0, "error"}, {walrus, 14, 9, 0, ""},
		{python2, 18, 11, 10, "error"}, {python2, 18, 0, 10, "error"}, {python2, 19, 14, 10, "warning"},
		{two, 18, 13, 10, "error"}, {two, 18, 0, 10, "error"}, {two, 19, 14, 10, ""},
	} {
		project := newSite(t, core, c.series, []txtar.File{
			{Name: "shop/__manifest__.py", Data: []byte("{'name': 'Shop'}\n")},
			{Name: "shop/__init__.py", Data: []byte(c.code + "\n")},
		}).project()
		project.PythonMinor, project.OldestPythonMinor = c.known, c.oldest
		var severities []string
		for _, problem := range check.New(project, project.Addon("shop"), syntax.Of(rules.All())).All() {
			severities = append(severities, string(problem.Severity))
		}
		if got := strings.Join(severities, " "); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
