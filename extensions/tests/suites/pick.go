package suites

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
)

// pick is one test, or with no name its whole class, and why.
type pick struct {
	testCase *index.TestCase
	test     string
	reason   string
	cause    change
}

// picker gathers the tests for some changes.
type picker struct {
	*lookup.Source
	texts *texts
	cases map[*index.Addon][]*index.TestCase
	picks []pick
	whole map[string]string // why an addon's whole suite should run
	inert []change          // those that no test can notice
}

func newPicker(s *lookup.Source) *picker {
	return &picker{Source: s, texts: newTexts(s), cases: map[*index.Addon][]*index.TestCase{}, whole: map[string]string{}}
}

func (p *picker) casesOf(addon *index.Addon) []*index.TestCase {
	cases, known := p.cases[addon]
	if !known {
		cases = slices.DeleteFunc(suiteOf(p.Source, addon).Cases, func(c *index.TestCase) bool { return !c.Collected })
		p.cases[addon] = cases
	}
	return cases
}

func (p *picker) wholeSuite(c change, format string, args ...any) {
	if p.whole[c.addon.Name] == "" {
		p.whole[c.addon.Name] = fmt.Sprintf(format, args...)
	}
}

func isInert(file string) bool {
	folder, _, _ := strings.Cut(file, "/")
	return slices.Contains([]string{"doc", "docs", "readme", "i18n"}, folder) || strings.HasPrefix(file, "static/description/") ||
		slices.Contains([]string{".md", ".rst"}, path.Ext(file)) || strings.HasPrefix(path.Base(file), ".")
}

func isUnlisted(c change) bool {
	return path.Ext(c.relative) == ".xml" && !strings.HasPrefix(c.relative, "static/") && exists(c.path()) &&
		!slices.ContainsFunc(c.addon.Data().Files, func(file index.DataFile) bool { return file.Path == c.path() })
}

// pickFor takes the changes of one addon.
func (p *picker) pickFor(changes []change) {
	p.Report(slices.Concat(changes[0].addon.ManifestProblems(), p.Code(changes[0].addon).Problems, changes[0].addon.Data().Problems))
	var subjects []causedSubject
	for _, c := range changes {
		switch base := path.Base(c.relative); {
		case isInert(c.relative):
			p.inert = append(p.inert, c)
		case c.path() == c.addon.ManifestPath || base == "__init__.py":
			p.wholeSuite(c, "%s decides what is loaded", c.relative)
		case strings.HasPrefix(c.relative, "tests/"):
			p.pickChangedTests(c)
		default:
			found := p.subjectsOf(c)
			if isUnlisted(c) {
				p.Warn("%s is not in the manifest, so Odoo does not load it", c.path())
			}
			if removed := p.removedNames(c); removed != nil {
				p.wholeSuite(c, "%s no longer has %s, which any code may have used", c.relative, someOf(removed))
			} else if found == nil {
				p.wholeSuite(c, "what %s affects cannot be told from the source", c.relative)
			} else if strings.HasPrefix(c.relative, "security/") {
				p.wholeSuite(c, "%s changes who may do what", c.relative)
			}
			for _, s := range found {
				subjects = append(subjects, causedSubject{s, c})
			}
		}
	}
	for i, found := range p.match(changes[0].addon, subjects) {
		if p.picks = append(p.picks, found...); found == nil {
			p.wholeSuite(subjects[i].cause, "no test mentions %s, which changed in %s", subjects[i].what, subjects[i].cause.relative)
		} else if subjects[i].vague {
			p.wholeSuite(subjects[i].cause, "a name as common as %s does not tell which tests use it", someOf(subjects[i].names.sorted()))
		}
	}
}

func (p *picker) pickChangedTests(c change) {
	before := len(p.picks)
	for _, testCase := range p.casesOf(c.addon) {
		changedBase := slices.IndexFunc(testCase.Bases, func(base index.PlacedClass) bool { return base.Path == c.path() && c.touches(base.Lines) })
		if changedBase >= 0 {
			p.picks = append(p.picks, pick{testCase, "", "it derives from " + testCase.Bases[changedBase].Name + ", which changed", c})
		} else if testCase.Path == c.path() {
			p.pickChangedIn(testCase, c)
		}
	}
	if len(p.picks) == before {
		p.wholeSuite(c, "which tests use %s cannot be told from the source", c.relative)
	}
}

// pickChangedIn takes the class if its set-up, or anything outside all classes, has changed.
func (p *picker) pickChangedIn(testCase *index.TestCase, c change) {
	shared := c.lines == nil
	for _, changed := range c.lines {
		hunk := change{lines: []python.Lines{changed}}
		if hunk.touches(testCase.Lines) {
			shared = shared || slices.ContainsFunc(testCase.Methods, func(m python.Function) bool { return hunk.touches(m.Lines) && !strings.HasPrefix(m.Name, "test") }) ||
				!slices.ContainsFunc(testCase.Tests, func(t index.Test) bool { return hunk.touches(withDecorators(*t.Function)) })
		} else {
			shared = shared || !slices.ContainsFunc(p.casesOf(c.addon), func(other *index.TestCase) bool { return other.Path == c.path() && hunk.touches(other.Lines) })
		}
	}
	if shared {
		p.picks = append(p.picks, pick{testCase, "", "its file changed", c})
		return
	}
	for _, test := range testCase.Tests {
		if test.Path == c.path() && c.touches(withDecorators(*test.Function)) {
			p.picks = append(p.picks, pick{testCase, test.Name, "it changed", c})
		}
	}
}

type causedSubject struct {
	subject
	cause change
}

// mentions is what a class of tests says of all the subjects.
type mentions struct {
	*index.TestCase
	anywhere words   // with its base classes in the addon
	byTest   []words // beside Tests
}

// match returns the picks for each subject, reading each test once.
func (p *picker) match(addon *index.Addon, subjects []causedSubject) [][]pick {
	wanted := words{}
	for _, s := range subjects {
		wanted.add(slices.Concat(s.models.sorted(), s.names.sorted())...)
	}
	var all []mentions
	inClass := map[*python.Class]words{}
	for _, testCase := range p.casesOf(addon) {
		m := mentions{TestCase: testCase, anywhere: words{}}
		for _, class := range append([]index.PlacedClass{testCase.PlacedClass}, testCase.Bases...) {
			if class.Addon == addon.Name && inClass[class.Class] == nil {
				inClass[class.Class] = wanted.in(p.texts.lines(class.Path, class.Lines))
			}
			m.anywhere.add(inClass[class.Class].sorted()...)
		}
		for _, test := range testCase.Tests {
			m.byTest = append(m.byTest, wanted.in(p.texts.test(test)))
		}
		all = append(all, m)
	}
	picks := make([][]pick, len(subjects))
	for i, s := range subjects {
		picks[i] = s.picksAmong(all)
	}
	return picks
}

func (s causedSubject) picksAmong(all []mentions) []pick {
	var byName, byModel, byHTTP []pick
	for _, m := range all {
		models := m.anywhere.among(s.models)
		telling := func(mentioned words) []string {
			return slices.DeleteFunc(mentioned.among(s.names), func(name string) bool { return s.models != nil && !isDistinctive(name) })
		}
		before := len(byName)
		for i, test := range m.Tests {
			if names := telling(m.byTest[i]); len(names) > 0 {
				byName = append(byName, pick{m.TestCase, test.Name, "it mentions " + someOf(names), s.cause})
			}
		}
		if names := telling(m.anywhere); len(byName) == before && len(names) > 0 {
			byName = append(byName, pick{m.TestCase, "", "its set-up mentions " + someOf(names), s.cause})
		}
		if models != nil {
			byModel = append(byModel, pick{m.TestCase, "", "it uses " + someOf(models), s.cause})
		}
		if m.HTTP && s.http {
			byHTTP = append(byHTTP, pick{m.TestCase, "", "it tests over HTTP, where " + s.what + " is used", s.cause})
		}
	}
	switch {
	case s.narrow && byName != nil:
		return byName
	case byName == nil && byModel == nil:
		return byHTTP
	}
	return append(byModel, byName...)
}

func someOf(names []string) string {
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
