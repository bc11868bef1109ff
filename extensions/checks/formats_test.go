package checks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"oduit-ls/odoo/check"
)

func TestTheMarkerStandsUnderTheMarkedText(t *testing.T) {
	long := strings.Repeat("a", 500)
	for _, c := range []struct {
		line, marked, want string
		offset, width      int
	}{
		{"\t  x = bad", "bad", "x = bad", 4, 3},
		{"x\t= bad", "bad", "x    = bad", 7, 3},
		{"'日本' + 語bad", "語bad", "'日本' + 語bad", 9, 5},
		{"e\u0301 bad", "bad", "e\u0301 bad", 2, 3},
		{"\x1b[2J\u202e\xff bad", "bad", "\ufffd[2J\ufffd\ufffd bad", 7, 3},
		{"   x", "  ", "   x", 0, 2},
		{long + "bad" + long, "bad", "…" + long[:60] + "bad" + long[:57] + "…", 61, 3},
		{"x" + long, "x" + long, "x" + long[:119] + "…", 0, 120},
	} {
		before, _, _ := strings.Cut(c.line, c.marked)
		start := len([]rune(before))
		got := excerptOf([]byte(c.line), start, start+len([]rune(c.marked)))
		if want := (excerpt{c.want, c.offset, c.width}); got != want {
			t.Errorf("%.40q: got %+v, want %+v", c.line, got, want)
		}
	}
}

// awkwardReport has one problem, with every character that some format treats specially.
func awkwardReport(t *testing.T) (report *Report, dir string) {
	dir = t.TempDir()
	path := filepath.Join(dir, "a,b:c%.py")
	if err := os.WriteFile(path, []byte("\ufeffimport x\r\n    é = nmae\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	report = &Report{Modules: []string{"zoo"}, NotCovered: []Gap{{Code: "always", Message: "100% of the rest"}}}
	report.Add(Problem{
		Problem: check.Problem{
			Code: "unknown-field", Severity: check.Error, Path: path, Line: 2, Column: 9,
			Message: "no {field} [nmae] %0A\n::error::forged", Remedy: "Did you mean `name`?",
		},
		EndLine: 2, EndColumn: 13,
		Fixes: []Fix{
			{Title: "Write name", Edits: []Edit{{Path: path, Line: 2, Column: 9, EndLine: 2, EndColumn: 13, NewText: "name"}}},
			{Title: "Make a file", Edits: []Edit{{Path: path + ".new", Create: true}}},
		},
	})
	return report, dir
}

func TestText(t *testing.T) {
	report, dir := awkwardReport(t)
	var out strings.Builder
	Printer{Out: &out, Dir: dir}.Report(report)
	want := `a,b:c%.py:2:9: error: no {field} [nmae] %0A ::error::forged [unknown-field]
    2 | é = nmae
      |     ^^^^
    Did you mean ` + "`name`" + `?
    Unsafe fix: Write name
1 error, 0 warnings in 1 addon
--fix --unsafe-fixes would mend 1 problem.
Not covered: 100% of the rest.
Next: mend the first error and check again, since others may follow from it.
`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}

func TestGitHub(t *testing.T) {
	report, dir := awkwardReport(t)
	var out strings.Builder
	report.PrintGitHub(&out, dir)
	want := "::error file=a%2Cb%3Ac%25.py,line=2,col=9,endLine=2,endColumn=13,title=unknown-field::" +
		"a,b:c%25.py:2: no {field} [nmae] %250A ::error::forged%0ADid you mean `name`?\n" +
		"::notice title=oduit-ls check::1 error, 0 warnings in 1 addon.%0A" +
		"--fix --unsafe-fixes would mend 1 problem.%0ANot covered: 100%25 of the rest.\n"
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}

func TestSARIF(t *testing.T) {
	report, dir := awkwardReport(t)
	var out strings.Builder
	var log map[string]any
	if err := report.PrintSARIF(&out, dir); err != nil {
		t.Fatal(err)
	} else if err := json.Unmarshal([]byte(out.String()), &log); err != nil {
		t.Fatal(err)
	}
	compact, _ := json.Marshal(log, json.Deterministic(true))
	const region = `{"endColumn":13,"endLine":2,"startColumn":9,"startLine":2}`
	for _, want := range []string{
		`"defaultConfiguration":{"level":"error"}`, `"id":"unknown-field"`, `no {{field}} \\[nmae\\]`, `"region":` + region,
		`"fixes":[{"artifactChanges":[{"artifactLocation":{"uri":"./a,b:c%25.py"},"replacements":[{"deletedRegion":` + region +
			`,"insertedContent":{"text":"name"}}]}],"description":{"text":"Write name"},"properties":{"safe":false}}]`,
		"Not covered: 100% of the rest.",
	} {
		if !strings.Contains(string(compact), want) {
			t.Errorf("want %s in %s", want, compact)
		}
	}
}
