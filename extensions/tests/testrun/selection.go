package testrun

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/stage"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/runlog"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/runtime/atomicfile"
)

// tagForm is Odoo's: sign, tag, file, addon, class, method and parameters.
var tagForm = lazyregexp.Compile(`^([+-]?)(\*|\w*)(/[\w/.-]+\.py)?(?:/(\w+))?(?::(\w*))?(?:\.(\w*))?(\[.*\])?$`)

// oneTag ends at a comma outside brackets.
var oneTag = lazyregexp.Compile(`(?:\[[^\]]*\]|[^,])+`)

func splitTags(tags string) (split []string) {
	for _, tag := range oneTag.FindAllString(tags, -1) {
		if tag = strings.TrimSpace(tag); tag != "" {
			split = append(split, tag)
		}
	}
	return split
}

// CheckTags refuses a tag that Odoo would drop.
func CheckTags(tags string) error {
	for _, tag := range splitTags(tags) {
		if !tagForm.MatchString(tag) {
			return op.Usage("%q is not a test tag", tag).Remedy("Write it as [-][tag][/addon][:Class][.method].")
		}
	}
	return nil
}

func (sel Selection) tags(ctx context.Context, s *stage.Stage, summary *Summary) ([]string, error) {
	tags := splitTags(sel.TestTags)
	if err := CheckTags(sel.TestTags); err != nil {
		return nil, err
	}
	if sel.TestFile != "" {
		more, err := tagsOfFile(s, sel)
		if tags = append(tags, more...); err != nil {
			return nil, err
		}
	}
	if sel.Failed {
		tags = append(tags, slices.DeleteFunc(lastFailures(s), func(tag string) bool {
			return sel.Module != "" && !strings.HasPrefix(tag, "*/"+sel.Module+":")
		})...)
	}
	if sel.Changed {
		more, err := sel.tagsOfDiff(ctx, s, summary)
		if err != nil {
			return nil, err
		}
		tags = append(tags, more...)
	}
	switch onlyExcludes := !slices.ContainsFunc(tags, func(tag string) bool { return tag[0] != '-' }); {
	case onlyExcludes && sel.Failed:
		return nil, op.Fail("TestFailure", "no test ran: none is known to have failed on %s", s.Original)
	case onlyExcludes && sel.Changed:
		return nil, op.Fail("TestFailure", "no test ran: the git diff touches no addon that has tests, or whose installed dependents have")
	case onlyExcludes && sel.main() != "":
		tags = append(tags, "/"+sel.main())
	case tags == nil:
		return nil, op.Usage("say which tests to run: give module, test_tags, test_file, failed or changed").
			Remedy("The tag standard runs those of every installed addon.")
	}
	return tags, nil
}

// tagsOfFile stands in for --test-file, which means something else on each series.
func tagsOfFile(s *stage.Stage, sel Selection) (tags []string, err error) {
	path := s.Absolute(sel.TestFile)
	if addon := s.Source.Addon(sel.main()); addon != nil && filepath.IsLocal(sel.TestFile) && s.Source.AddonOf(path) == nil {
		path = addon.Path(sel.TestFile)
	}
	addon := s.Source.AddonOf(path)
	if _, err := os.Stat(path); err != nil || addon == nil {
		return nil, op.Fail("NotFoundError", "%s is not a file of an addon", path)
	}
	for _, testCase := range s.Source.Suite(addon).Cases {
		if testCase.Collected && paths.Real(testCase.Path) == paths.Real(path) {
			tags = append(tags, testCase.Tag(""))
		}
	}
	if tags == nil {
		return nil, op.Fail("TestFailure", "no test ran: %s has none that Odoo collects", path).
			Remedy("The file must be named tests/test_*.py, and be imported in tests/__init__.py.")
	}
	return tags, nil
}

// idle lists the tags that name an addon or a class, and met no test of it.
func idle(tags []string, ran []runlog.TestID) (unmet []runlog.TestID) {
	for _, tag := range tags {
		parts := tagForm.FindStringSubmatch(tag)
		if parts == nil || parts[1] == "-" {
			continue
		}
		wanted := runlog.TestID{Addon: parts[4], Class: parts[5], Method: parts[6]}
		fits := func(want, got string) bool { return want == "" || want == got }
		if wanted != (runlog.TestID{}) && !slices.ContainsFunc(ran, func(test runlog.TestID) bool {
			return fits(wanted.Addon, test.Addon) && fits(wanted.Class, test.Class) && fits(wanted.Method, test.Method)
		}) {
			unmet = append(unmet, wanted)
		}
	}
	return unmet
}

// explainIdle says why no test fitted.
func explainIdle(s *stage.Stage, wanted runlog.TestID) string {
	tag := strings.TrimSuffix("/"+wanted.Addon+":"+wanted.Name(), ":")
	lead := "No test of " + tag + " ran. "
	addon := s.Source.Addon(wanted.Addon)
	if addon == nil {
		return strings.TrimSpace(lead + s.Source.HintAt(wanted.Addon))
	} else if states, err := s.States(addon.Name); err == nil && !states[0].Installed {
		return lead + addon.Name + " is not installed."
	}
	var known []string
	for _, testCase := range s.Source.Suite(addon).Cases {
		if !testCase.Collected {
			continue
		} else if known = append(known, testCase.Tag("")); wanted.Method != "" {
			for _, test := range testCase.Tests {
				known = append(known, testCase.Tag(test.Name))
			}
		}
	}
	if known == nil {
		return lead + "It has none that Odoo collects: tests/__init__.py must import each tests/test_*.py."
	} else if wanted.Class == "" || slices.Contains(known, tag) {
		return lead + "Another tag may exclude it; and with install or update, Odoo tests only the addons that it loads anew."
	}
	return strings.TrimSpace(lead + spelling.DidYouMean(spelling.Closest(tag, known)))
}

const failuresNote = "failed-tests"

func lastFailures(s *stage.Stage) []string {
	path, _ := s.Note(failuresNote)
	content, _ := os.ReadFile(path) // there may have been no run
	return slices.DeleteFunc(strings.Fields(string(content)), func(tag string) bool { return !tagForm.MatchString(tag) })
}

// remember keeps a failure until its test has passed, or is no more.
func remember(s *stage.Stage, run *stage.Run, asked []string) error {
	settled := map[string]bool{}
	for _, test := range run.Tests {
		settled[test.Tag()], settled[runlog.TestID{Addon: test.Addon, Class: test.Class}.Tag()] = true, true
	}
	failed := slices.DeleteFunc(lastFailures(s), func(tag string) bool {
		return settled[tag] && !run.Cancelled || run.ReturnCode == 0 && slices.Contains(asked, tag)
	})
	for _, failure := range run.Failures {
		failed = append(failed, failure.ID.Tag())
	}
	path, err := s.Note(failuresNote)
	if err != nil {
		return err
	}
	slices.Sort(failed)
	return atomicfile.Write(path, []byte(strings.Join(slices.Compact(failed), "\n")))
}
