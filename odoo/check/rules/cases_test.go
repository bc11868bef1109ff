package rules_test

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/odoo/series"
)

var update = flag.Bool("update", false, "write what the rules give into the cases")

// A case is a file testdata/CODE.txtar, or testdata/CODE.TOPIC.txtar for a further one. It holds:
//
//   - a comment that says what it shows, and may have a line such as "series: 17";
//   - the files of one or more addons. An addon without a manifest gets one that lists its XML and CSV files, and
//     puts those under static/src into web.assets_backend. One without an __init__.py gets one that imports the Python
//     files beside it. «EF BB BF» stands for those bytes;
//   - under venv/, if it needs one, the files of a Python 3.11;
//   - under want/, what -update has written: the problems of all rules, the files that the safe fixes change, and
//     those that differ again with the unsafe ones.
type ruleCase struct {
	name, path string
	series     int
	archive    *txtar.Archive // without what is under want/
	files      []txtar.File   // the addons' files in full
}

var seriesLine = regexp.MustCompile(`(?m)^series: (\d+)$`)

func readCases(t testing.TB) (cases []*ruleCase) {
	found, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	for _, file := range found {
		c := &ruleCase{name: strings.TrimSuffix(filepath.Base(file), ".txtar"), path: file, series: series.Assumed}
		c.archive, err = txtar.ParseFile(file)
		must(t, err)
		c.archive.Files = slices.DeleteFunc(c.archive.Files, func(file txtar.File) bool {
			return strings.HasPrefix(file.Name, "want/")
		})
		if match := seriesLine.FindSubmatch(c.archive.Comment); match != nil {
			c.series, _ = strconv.Atoi(string(match[1]))
		}
		c.files = c.savedWith("\n")
		cases = append(cases, c)
	}
	return cases
}

var escaped = regexp.MustCompile(`«[0-9A-F ]+»`)

// savedWith gives the addons' files with a line end.
func (c *ruleCase) savedWith(lineEnd string) (files []txtar.File) {
	for _, file := range withDefaults(c.archive.Files) {
		content := bytes.ReplaceAll(file.Data, []byte("\n"), []byte(lineEnd))
		file.Data = escaped.ReplaceAllFunc(content, func(written []byte) []byte {
			raw, _ := hex.DecodeString(strings.NewReplacer("«", "", "»", "", " ", "").Replace(string(written)))
			return raw
		})
		files = append(files, file)
	}
	return files
}

func escape(content []byte) (shown []byte) {
	for len(content) > 0 {
		character, size := utf8.DecodeRune(content)
		if character != utf8.RuneError && (unicode.IsPrint(character) || character == '\n' || character == '\t') {
			shown = append(shown, content[:size]...)
		} else {
			shown = fmt.Appendf(shown, "«% X»", content[:size])
		}
		content = content[size:]
	}
	return shown
}

func withDefaults(files []txtar.File) []txtar.File {
	var addons []string
	data, imports, has := map[string][]byte{}, map[string][]byte{}, map[string]bool{}
	assets := map[string]string{}
	for _, file := range files {
		addon, relative, _ := strings.Cut(file.Name, "/")
		if addon == venvFolder {
			continue
		}
		addons, has[strings.ToLower(file.Name)] = append(addons, addon), true
		if module, isPython := strings.CutSuffix(relative, ".py"); strings.HasPrefix(relative, "static/src/") {
			assets[addon] = fmt.Sprintf(`    "depends": ["web"],`+"\n"+`    "assets": {"web.assets_backend": ["%s/static/src/**/*"]},`+"\n", addon)
		} else if !isPython {
			data[addon] = fmt.Appendf(data[addon], "        %q,\n", relative)
		} else if path.Dir(relative) == "." && !strings.HasPrefix(module, "__") {
			imports[addon] = fmt.Appendf(imports[addon], "from . import %s\n", module)
		}
	}
	files = slices.Clone(files)
	const manifest = "{\n    \"name\": %q,\n    \"license\": \"LGPL-3\",\n    \"data\": [\n%s    ],\n%s}\n"
	for _, addon := range slices.Compact(slices.Sorted(slices.Values(addons))) {
		if name := addon + "/__manifest__.py"; !has[name] {
			files = append(files, txtar.File{Name: name, Data: fmt.Appendf(nil, manifest, addon, data[addon], assets[addon])})
		}
		if name := addon + "/__init__.py"; !has[name] {
			files = append(files, txtar.File{Name: name, Data: imports[addon]})
		}
	}
	return files
}

// changes lists the files that differ from how they were, under a folder.
func changes(folder string, before, after []txtar.File) (changed []txtar.File) {
	for _, file := range after {
		isSame := func(old txtar.File) bool { return old.Name == file.Name && bytes.Equal(old.Data, file.Data) }
		if !slices.ContainsFunc(before, isSame) {
			changed = append(changed, txtar.File{Name: folder + file.Name, Data: file.Data})
		}
	}
	return changed
}

// results gives what a case holds under want/.
func (c *ruleCase) results(t *testing.T, core string, files []txtar.File) []txtar.File {
	s := newSite(t, core, c.series, files)
	found := s.check(rules.All())
	// The models of the cases have no descriptions, which would only make them longer.
	shown := slices.DeleteFunc(slices.Clone(found.problems), func(problem check.Problem) bool {
		return problem.Code == "no-description" && c.name != problem.Code
	})
	described := s.describe(shown) + strings.Join(append(found.notes, ""), "\n")
	results := []txtar.File{{Name: "want/problems", Data: []byte(described)}}
	for _, kind := range []check.FixKind{check.SafeFix, check.UnsafeFix} {
		for _, left := range s.fix(rules.All(), kind == check.UnsafeFix) {
			if left.Severity == check.Error && !slices.ContainsFunc(found.problems, isLike(left)) {
				t.Errorf("the %s fixes have brought an error:\n%s", kind, s.describe([]check.Problem{left}))
			}
		}
		fixed := s.files()
		if s.fix(rules.All(), kind == check.UnsafeFix); changes("", fixed, s.files()) != nil {
			t.Errorf("a second run of the %s fixes changes files", kind)
		}
		results, files = append(results, changes("want/"+string(kind)+"/", files, fixed)...), fixed
	}
	return results
}

// isLike tells the same problem after its line has moved.
func isLike(one check.Problem) func(check.Problem) bool {
	number := regexp.MustCompile(`line \d+`)
	return func(other check.Problem) bool {
		return one.Code == other.Code && one.Path == other.Path &&
			number.ReplaceAllString(one.Message, "") == number.ReplaceAllString(other.Message, "")
	}
}

func TestCases(t *testing.T) {
	core := standInAddons(t)
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			results := c.results(t, core, c.files)
			c.holdToGolden(t, results)
			c.sameWithCRLF(t, core, results)
			c.eachRuleAndFileAlone(t, core)
			c.eachFixAlone(t, core)
		})
	}
}

func (c *ruleCase) holdToGolden(t *testing.T, results []txtar.File) {
	whole := &txtar.Archive{Comment: c.archive.Comment, Files: slices.Clone(c.archive.Files)}
	for _, file := range results {
		whole.Files = append(whole.Files, txtar.File{Name: file.Name, Data: escape(file.Data)})
	}
	got := txtar.Format(whole)
	want, err := os.ReadFile(c.path)
	must(t, err)
	if *update {
		must(t, os.WriteFile(c.path, got, 0o644))
	} else if !bytes.Equal(got, want) {
		t.Errorf("if this is right, run the test with -update:\n%s", diff.Diff("want", want, "got", got))
	}
}

func hasOnlyCRLF(content []byte) bool {
	rest := bytes.ReplaceAll(content, []byte("\r\n"), nil)
	return len(rest) < len(content) && !bytes.ContainsAny(rest, "\r\n")
}

// sameWithCRLF also holds a fix to the line ends of its file. One that a fix has made, or that was empty, has LF.
func (c *ruleCase) sameWithCRLF(t *testing.T, core string, withLF []txtar.File) {
	saved := c.savedWith("\r\n")
	withCRLF := c.results(t, core, saved)
	for i, file := range withCRLF {
		hadOnlyCRLF := slices.ContainsFunc(saved, func(old txtar.File) bool {
			return strings.HasSuffix(file.Name, "safe/"+old.Name) && hasOnlyCRLF(old.Data)
		})
		if hadOnlyCRLF && !hasOnlyCRLF(file.Data) {
			t.Errorf("%s has lost a CRLF: %q", file.Name, file.Data)
		}
		withCRLF[i].Data = bytes.ReplaceAll(file.Data, []byte("\r\n"), []byte("\n"))
	}
	want, got := txtar.Format(&txtar.Archive{Files: withLF}), txtar.Format(&txtar.Archive{Files: withCRLF})
	if !bytes.Equal(got, want) {
		t.Errorf("with CRLF:\n%s", diff.Diff("LF", want, "CRLF", got))
	}
}

// eachRuleAndFileAlone shows that no rule masks another or relies on one, and that none keeps state between files.
func (c *ruleCase) eachRuleAndFileAlone(t *testing.T, core string) {
	s := newSite(t, core, c.series, c.files)
	project, together := s.project(), s.check(rules.All()).problems
	same := func(what string, alone []check.Problem, belongs func(check.Problem) bool) {
		want := slices.DeleteFunc(slices.Clone(together), func(problem check.Problem) bool { return !belongs(problem) })
		if s.describe(alone) != s.describe(want) {
			t.Errorf("%s alone gives:\n%s\nand with the others:\n%s", what, s.describe(alone), s.describe(want))
		}
	}
	for _, rule := range rules.All() {
		var alone []check.Problem
		for _, addon := range project.Addons() {
			if addon.Root == s.root {
				alone = append(alone, check.New(project, addon, []*check.Rule{rule}).All()...)
			}
		}
		same(rule.Code, alone, func(problem check.Problem) bool { return problem.Code == rule.Code })
	}
	for _, file := range c.files {
		if strings.HasPrefix(file.Name, venvFolder+"/") {
			continue
		}
		path := filepath.Join(s.root, file.Name)
		alone := check.New(project, project.AddonOf(path), rules.All()).File(path)
		same(file.Name, alone, func(problem check.Problem) bool { return problem.Path == path })
	}
}

// eachFixAlone shows that every fix mends its problem, as an editor applies it: by itself, and whether it is the
// first of the problem or not.
func (c *ruleCase) eachFixAlone(t *testing.T, core string) {
	for i, problem := range newSite(t, core, c.series, c.files).check(rules.All()).problems {
		for j := range problem.Fixes {
			s := newSite(t, core, c.series, c.files)
			before := s.check(rules.All()).problems
			s.apply(before[i].Fixes[j])
			count := func(problems []check.Problem) int {
				return len(problems) - len(slices.DeleteFunc(slices.Clone(problems), isLike(before[i])))
			}
			if count(s.check(rules.All()).problems) >= count(before) {
				t.Errorf("the fix %q leaves its problem:\n%s", problem.Fixes[j].Title, s.describe(before[i:i+1]))
			}
		}
	}
}

func TestEachRuleHasCasesThatShowItsSeverityAndFixes(t *testing.T) {
	t.Parallel()
	core, severities, fixes := standInAddons(t), map[string]string{}, map[string]check.FixKind{}
	for _, c := range readCases(t) {
		code, _, _ := strings.Cut(c.name, ".")
		own := check.Selection{Select: []string{code}}.Of(rules.All())
		for _, problem := range newSite(t, core, c.series, c.files).check(own).problems {
			severities[code] = min(cmp.Or(severities[code], check.Warning), problem.Severity)
			for _, fix := range problem.Fixes {
				if fixes[code] = cmp.Or(fixes[code], kindOf(fix)); fixes[code] != kindOf(fix) {
					fixes[code] = check.SafeAndUnsafeFix
				}
			}
		}
	}
	for _, rule := range rules.All() {
		if severities[rule.Code] == "" {
			t.Errorf("%s has no case testdata/%[1]s.txtar that gives it", rule.Code)
		} else if severities[rule.Code] != rule.Severity || fixes[rule.Code] != rule.Fix {
			t.Errorf("%s declares the severity %q and the fixes %q, and its cases show %q and %q",
				rule.Code, rule.Severity, rule.Fix, severities[rule.Code], fixes[rule.Code])
		}
	}
}
