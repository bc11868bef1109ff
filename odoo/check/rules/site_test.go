package rules_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/paths"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func unpack(t testing.TB, files []txtar.File) (root string) {
	root = paths.Real(t.TempDir())
	for _, file := range files {
		path := filepath.Join(root, file.Name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, file.Data, 0o644))
	}
	return root
}

func archived(t testing.TB, path string) []txtar.File {
	archive, err := txtar.ParseFile(path)
	must(t, err)
	return archive.Files
}

// standInAddons unpacks a tiny stand-in for Odoo, and returns the folder of its addons. The stand-in is odoo.txtar and
// one odoo_TOPIC.txtar for each topic. Where several of them have a file, their parts follow each other.
func standInAddons(t testing.TB) string {
	archives, err := filepath.Glob("testdata/standin/odoo*.txtar")
	must(t, err)
	var files []txtar.File
	for _, archive := range archives {
		for _, part := range archived(t, archive) {
			if at := slices.IndexFunc(files, func(file txtar.File) bool { return file.Name == part.Name }); at >= 0 {
				files[at].Data = slices.Concat(files[at].Data, part.Data)
			} else {
				files = append(files, part)
			}
		}
	}
	return filepath.Join(unpack(t, files), "odoo", "addons")
}

// site is some addons on disk beside the stand-in.
type site struct {
	testing.TB
	core, root string
	series     int
}

func newSite(t testing.TB, core string, series int, files []txtar.File) *site {
	return &site{t, core, unpack(t, files), series}
}

func (s *site) project() check.Project {
	snapshot := index.New(index.Layout{Roots: []string{s.core, s.root}, Series: s.series}).Snapshot()
	project := check.Project{Snapshot: snapshot, CoreRoots: []string{s.core}}
	if s.series != 0 {
		project.Release = fmt.Sprintf("%d.0", s.series)
	}
	// A case that has a folder venv is checked with the Python in it.
	if _, err := os.Stat(filepath.Join(s.root, venvFolder)); err == nil {
		project.Python, project.PythonMinor = filepath.Join(s.root, venvFolder, "bin", "python"), 11
	}
	return project
}

const venvFolder = "venv"

// outcome is what some rules make of a site.
type outcome struct {
	problems []check.Problem
	notes    []string // on what was skipped and silenced
}

// check reads the disk anew, and checks each addon but those of the stand-in.
func (s *site) check(chosen []*check.Rule) (found outcome) {
	project := s.project()
	for _, addon := range project.Addons() {
		if addon.Root != s.root {
			continue
		}
		checker := check.New(project, addon, chosen)
		found.problems = append(found.problems, checker.All()...)
		note := func(what string, names []string) {
			for _, name := range names {
				found.notes = append(found.notes, what+": "+s.shorten(name))
			}
		}
		note("unread", checker.Skipped.Unread)
		note("damaged", checker.Skipped.Damaged)
		note("cut", checker.Skipped.Cut)
		note("not combined", checker.Skipped.Views)
		if checker.Silenced > 0 {
			found.notes = append(found.notes, fmt.Sprintf("silenced in %s: %d", addon.Name, checker.Silenced))
		}
	}
	return found
}

func (s *site) shorten(text string) string { return strings.ReplaceAll(text, s.root+"/", "") }

// describe gives the text that a case holds its problems to.
func (s *site) describe(problems []check.Problem) string {
	var lines strings.Builder
	for _, problem := range problems {
		place := fmt.Sprintf("%s:%d", problem.Path, problem.Line)
		if problem.Column > 0 {
			place += fmt.Sprint(":", problem.Column)
		}
		severity := problem.Severity
		if problem.Stops == check.StopsUse {
			severity += " on use"
		}
		fmt.Fprintf(&lines, "%s: %s %s: %s\n\t%s\n", place, severity, problem.Code, problem.Message, problem.Remedy)
		for _, fix := range problem.Fixes {
			fmt.Fprintf(&lines, "\t%s fix: %s\n", kindOf(fix), fix.Title)
		}
	}
	return s.shorten(lines.String())
}

func kindOf(fix edit.Fix) check.FixKind {
	if fix.Safe {
		return check.SafeFix
	}
	return check.UnsafeFix
}

// apply writes the fixes that go together. None may be refused.
func (s *site) apply(fixes ...edit.Fix) {
	s.Helper()
	draft := edit.NewDraft(edit.Guards{Odoo: []string{s.core}})
	for i, outcome := range draft.Apply(fixes) {
		if outcome.Status == edit.Refused {
			s.Fatalf("the fix %q is refused: %v", fixes[i].Title, outcome.Err)
		}
	}
	must(s, draft.Write())
}

// fix applies the first allowed fix of each problem until no problem has one, and returns the problems that are left.
func (s *site) fix(chosen []*check.Rule, unsafe bool) []check.Problem {
	s.Helper()
	const maxPasses = 10
	for range maxPasses {
		problems := s.check(chosen).problems
		var fixes []edit.Fix
		for _, problem := range problems {
			if at := slices.IndexFunc(problem.Fixes, func(fix edit.Fix) bool { return fix.Safe || unsafe }); at >= 0 {
				fixes = append(fixes, problem.Fixes[at])
			}
		}
		if len(fixes) == 0 {
			return problems
		}
		s.apply(fixes...)
	}
	s.Fatalf("the fixes have not come to rest after %d passes", maxPasses)
	return nil
}

// files reads the site's addons, sorted by name.
func (s *site) files() (files []txtar.File) {
	must(s, fs.WalkDir(os.DirFS(s.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(s.root, name))
		files = append(files, txtar.File{Name: name, Data: content})
		return err
	}))
	return files
}
