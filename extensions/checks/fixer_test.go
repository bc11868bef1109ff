package checks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project"
	"oduit-ls/odoo/text"
)

// oneAddon is the evidence of a project that has only its source.
type oneAddon struct {
	op.Evidence
	root string
}

func (e oneAddon) Project() (*project.Project, error) { return &project.Project{Root: e.root}, nil }

func (e oneAddon) Snapshot() (*index.Snapshot, error) {
	return index.New(index.Layout{Roots: []string{e.root}}).Snapshot(), nil
}

// misbehave gives, for the text of a file, the new text that the rule below offers for its start.
var misbehave func(path string, src []byte) (newText string)

var _ = check.Register(&check.Rule{Code: "misbehaving", Severity: check.Warning, File: func(p *check.Pass) {
	if newText := misbehave(p.File.Path, p.File.Source()); newText != "" {
		p.ReportLine(1, "wrong").Remedy("Mend it.").SafeFix("Insert", edit.Edit{NewText: newText})
	}
}})

func TestNoFileIsHarmedByARuleThatMisbehavesOrASaveInBetween(t *testing.T) {
	const original, saved = "x = 1\n", "y = 2\n"
	checks := 0
	for name, c := range map[string]struct {
		rule            func(path string, src []byte) string
		answerHas, want string
	}{
		"a fix that never cures": {
			func(string, []byte) string { return "# more\n" }, "--ignore misbehaving", original,
		},
		"a fix that breaks the syntax": {
			func(string, []byte) string { return "(" }, "would no longer parse", original,
		},
		"a save after the first check has read the file": {
			func(path string, src []byte) string {
				_ = os.WriteFile(path, []byte(saved), 0o644)
				if strings.HasPrefix(string(src), "#") {
					return ""
				}
				return "# was " + string(src)
			}, `"success":true`, "# was " + saved + saved,
		},
		"a save after the draft has read it": {
			func(path string, src []byte) string {
				if checks++; checks < 3 {
					return "# fixed\n"
				}
				_ = os.WriteFile(path, []byte(saved), 0o644)
				return ""
			}, "source.changed", saved,
		},
	} {
		root := t.TempDir()
		path := filepath.Join(root, "zoo", "__init__.py")
		if err := os.Mkdir(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		_ = os.WriteFile(filepath.Join(root, "zoo", "__manifest__.py"), []byte("{'name': 'Zoo'}"), 0o644)
		_ = os.WriteFile(path, []byte(original), 0o644)
		misbehave = c.rule
		caller := op.Caller{Evidence: oneAddon{root: root}, Dir: root}
		arguments := []byte(`{"select": "misbehaving", "allow_mutation": true}`)
		answer := string(FixAddon.Run(t.Context(), caller, arguments).JSON())
		if got, _ := text.ReadFile(path); string(got) != c.want || !strings.Contains(answer, c.answerHas) {
			t.Errorf("%s: the file has %q, and the answer is %s", name, got, answer)
		}
	}
}
