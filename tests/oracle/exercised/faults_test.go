package exercised_test

import (
	"flag"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

var wantedFaults = flag.Int("faults", 40, "how many faults to put into the OCA's addons")

// kindOfFault puts a text in the place of what a pattern matches, in the files that a second pattern matches.
type kindOfFault struct {
	name, files, pattern, replacement string
}

// The first group of a pattern for a method is its head, with the indentation of its body.
const methodHead = `\(self[^)]*\):\n( +))`

var kindsOfFault = []kindOfFault{
	{"a compute that raises", `\.py$`, `(def (?P<compute>_compute_\w+)` + methodHead, "${1}dict()['fault']\n$3"},
	{"a compute for the administrator alone", `\.py$`, `(def (?P<compute>_compute_\w+)` + methodHead, "${1}self.env['ir.mail_server'].search([])\n$3"},
	{"a compute that assigns nothing", `\.py$`, `(def (?P<compute>_compute_\w+)` + methodHead, "${1}self = self[:0]\n$3"},
	{"an onchange that raises", `\.py$`, `(def _?onchange_\w+` + methodHead, "${1}dict()['fault']\n$2"},
	{"a create that raises", `models/.*\.py$`, `(def create` + methodHead, "${1}dict()['fault']\n$2"},
	{"a report that raises", `report.*\.xml$`, `<span t-field="[^"]*"\s*/>`, `<span t-out="len(None)"/>$0`},
	{"a mail that raises", `\.xml$`, `<field\s+name="subject"\s*>`, "$0{{ len(None) }}"},
	{"a style sheet that does not compile", `static/src/.*\.scss$`, `(?m)^\s+(?:color|width|padding|display): .*;$`, "$0 color: darken(1, 2);"},
	{"a filter that raises", `views/.*\.xml$`, `(<filter\s[^>]*domain="\[)\(`, "${1}('create_date', '=', 'never'), ("},
	{"a record rule that raises", `security/.*\.xml$`, `(name="domain_force"\s*>\s*\[)`, "${1}('create_date', '=', user.login), "},
}

type fault struct{ addon, file, text, at string }

// faultsIn lists each place of an addon for a kind of fault. A compute counts only if its field is not stored, and is in a view.
func (s *site) faultsIn(addon string, kind kindOfFault) (found []fault) {
	folder, texts := os.DirFS(s.shelf[addon]), map[string]string{}
	var names []string
	drive.Must(s.T, fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{".py", ".xml", ".scss"}, path.Ext(name)) && !strings.Contains(name, "test") && !strings.Contains(name, "demo") {
			content, _ := fs.ReadFile(folder, name)
			texts[name], texts[path.Ext(name)], names = string(content), texts[path.Ext(name)]+string(content), append(names, name)
		}
		return err
	}))
	pattern, files := regexp.MustCompile(kind.pattern), regexp.MustCompile(kind.files)
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !files.MatchString(name) }) {
		src := texts[name]
		for _, at := range pattern.FindAllStringSubmatchIndex(src, -1) {
			compute := string(pattern.ExpandString(nil, "$compute", src, at))
			field := regexp.MustCompile(`(\w+) = fields\.\w+\(((?:[^()]|\([^()]*\))*compute="` + compute + `"(?:[^()]|\([^()]*\))*)\)`).FindStringSubmatch(src)
			if compute == "" || field != nil && !strings.Contains(field[2], "store=True") && strings.Contains(texts[".xml"], `name="`+field[1]+`"`) {
				damaged := src[:at[0]] + string(pattern.ExpandString(nil, kind.replacement, src, at)) + src[at[1]:]
				found = append(found, fault{addon, "custom/" + addon + "/" + name, damaged, strings.Join(strings.Fields(src[at[0]:at[1]]), " ")})
			}
		}
	}
	return found
}

func TestFaultsInRealAddons(t *testing.T) {
	s, random := newSite(t), bed.Random(t, "faults")
	places := make([][]fault, len(kindsOfFault))
	for i, kind := range kindsOfFault {
		for _, addon := range s.community {
			if found := s.faultsIn(addon, kind); found != nil {
				places[i] = append(places[i], found[random.IntN(len(found))])
			}
		}
		random.Shuffle(len(places[i]), func(a, b int) { places[i][a], places[i][b] = places[i][b], places[i][a] })
	}
	tried, found := 0, 0
	for round := 0; tried < *wantedFaults && round < len(s.community); round++ {
		for i, kind := range kindsOfFault {
			if round < len(places[i]) && tried < *wantedFaults {
				if counts, isFound := s.try(kind, places[i][round]); counts {
					if tried++; isFound {
						found++
					}
				}
			}
		}
	}
	if t.Logf("%d of %d faults were found in their file", found, tried); 10*found < 9*tried || tried < *wantedFaults {
		t.Error("want 90%")
	}
}

// try counts a fault only if check is silent about it, and the addon installs with it.
func (s *site) try(kind kindOfFault, f fault) (counts, isFound bool) {
	defer s.withCopy(f.addon)()
	before := s.Agent("check-addon " + f.addon).Get("data.problems.*.message").String()
	s.Write(f.file, f.text)
	if s.Agent("check-addon "+f.addon).Get("data.problems.*.message").String() != before {
		return false, false
	}
	answer := s.Agent("exercise-addon " + f.addon)
	if answer.Get("data.users.0").Value == nil {
		return false, false
	}
	isFound = slices.ContainsFunc(answer.Get("data.problems.*.file").Items(), func(file drive.Doc) bool { return file.String() == f.file })
	if s.T.Logf("found %t: %s in %s, at %.80s", isFound, kind.name, f.file, f.at); !isFound {
		s.T.Logf("  %s\n  %.500s\n  %s %.1200s", answer.Get("data.problems.*.file"), answer.Get("error"), answer.Get("data.exercised"), answer.Get("data.not_exercised"))
	}
	return true, isFound
}
