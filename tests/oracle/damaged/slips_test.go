package damaged_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// files holds the texts of an addon by their paths in it.
type files map[string]string

// slip is one random change to an addon. Nothing in this file knows of Odoo or of the rules.
type slip struct {
	action, unit string
	file         string
	line         int
	written      files
	removed      string
}

var (
	actions = []string{"drop", "double", "swap", "misspell"}
	// Most slips in a mark leave a file that does not parse, which is easy to find. So marks and files are drawn least.
	units = []string{
		"word", "word", "word", "word", "word", "word", "word", "mark", "attribute", "attribute", "attribute",
		"attribute", "line", "line", "line", "line", "line", "file",
	}
	patterns = map[string]*regexp.Regexp{
		"word":      regexp.MustCompile(`\w+`),
		"mark":      regexp.MustCompile(`[^\w\s]`),
		"attribute": regexp.MustCompile(`\s?[\w-]+=(?:"[^"]*"|'[^']*'|[\w.]+),?`),
		"line":      regexp.MustCompile(`(?m)^.*\S.*\n`),
	}
	comment = regexp.MustCompile(`(?m)^\s*#.*|(?s:<!--.*?-->)`)
)

func pick[T any](random *rand.Rand, among []T) T { return among[random.IntN(len(among))] }

// drawSlip gives a slip that changes something. The addon must have some text.
func drawSlip(random *rand.Rand, addon files) slip {
	// A long file is drawn more often than a short one, though not in proportion.
	var names []string
	for _, name := range slices.Sorted(maps.Keys(addon)) {
		for size := 1; size <= 1+strings.Count(addon[name], "\n"); size *= 3 {
			names = append(names, name)
		}
	}
	for {
		s := slip{action: pick(random, actions), unit: pick(random, units), file: pick(random, names), line: 1}
		if s.unit == "file" {
			s.changeFile(random, addon, pick(random, names))
		} else {
			s.changeText(random, addon[s.file])
		}
		if text, written := s.written[s.file]; s.removed != "" || written && text != addon[s.file] {
			return s
		}
	}
}

func (s *slip) changeFile(random *rand.Rand, addon files, other string) {
	switch s.action {
	case "drop":
		s.removed = s.file
	case "double":
		s.written = files{s.file: addon[s.file] + addon[s.file]}
	case "swap":
		if path.Ext(other) == path.Ext(s.file) {
			s.written = files{s.file: addon[other], other: addon[s.file]}
		}
	case "misspell":
		renamed := path.Join(path.Dir(s.file), misspell(random, path.Base(s.file)))
		if _, taken := addon[renamed]; !taken {
			s.removed, s.written = s.file, files{renamed: addon[s.file]}
		}
	}
}

func (s *slip) changeText(random *rand.Rand, text string) {
	withoutComments := comment.ReplaceAllStringFunc(text, func(found string) string {
		return strings.Repeat("\n", len(found))
	})
	places := patterns[s.unit].FindAllStringIndex(withoutComments, -1)
	if len(places) == 0 {
		return
	}
	at := random.IntN(len(places))
	start, end := places[at][0], places[at][1]
	part, changed := text[start:end], ""
	switch s.action {
	case "double":
		changed = part + part
	case "swap":
		next := places[min(at+1, len(places)-1)]
		if next[0] < end {
			return
		}
		changed, end = text[next[0]:next[1]]+text[end:next[0]]+part, next[1]
	case "misspell":
		changed = misspell(random, part)
	}
	s.line, s.written = 1+strings.Count(text[:start], "\n"), files{s.file: text[:start] + changed + text[end:]}
}

// misspell drops, doubles or replaces one letter, changes its case, or swaps it with the next.
func misspell(random *rand.Rand, text string) string {
	letters := regexp.MustCompile(`\w`).FindAllStringIndex(text, -1)
	if len(letters) == 0 {
		return text
	}
	at := pick(random, letters)[0]
	before, letter, after := text[:at], text[at:at+1], text[at+1:]
	spellings := []string{
		before + after, before + letter + letter + after, before + string(rune('a'+random.IntN(26))) + after,
		before + strings.ToUpper(letter) + after,
	}
	if slices.ContainsFunc(letters, func(other []int) bool { return other[0] == at+1 }) {
		spellings = append(spellings, before+after[:1]+letter+after[1:])
	}
	return pick(random, spellings)
}

// describe shows the slip with the lines that it has changed.
func (s slip) describe(addon files) string {
	title := fmt.Sprintf("%s %s in %s:%d", s.action, s.unit, s.file, s.line)
	if s.unit == "file" {
		return fmt.Sprint(title, " ", slices.Sorted(maps.Keys(s.written)))
	}
	before, after := strings.Split(addon[s.file], "\n"), strings.Split(s.written[s.file], "\n")
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for _, line := range before[:min(len(before), 3)] {
		title += fmt.Sprintf("\n  - %.200s", strings.TrimSpace(line))
	}
	for _, line := range after[:min(len(after), 3)] {
		title += fmt.Sprintf("\n  + %.200s", strings.TrimSpace(line))
	}
	return title
}

func TestSlipsAreOfEveryKindAndFollowTheSeed(t *testing.T) {
	addon := files{
		"a.py": "# A comment.\nname = Char(size=3, help='x')\nother = 1\n", "b.py": "import a\n",
		"c.xml": "<a b=\"1\" c=\"2\">\n<d/>\n</a>\n",
	}
	random, again := rand.New(rand.NewPCG(1, 2)), rand.New(rand.NewPCG(1, 2))
	kinds := map[string]bool{}
	for range 2000 {
		s := drawSlip(random, addon)
		if kinds[s.action+" "+s.unit] = true; s.describe(addon) != drawSlip(again, addon).describe(addon) {
			t.Fatalf("one seed gave two slips, of which one is: %s", s.describe(addon))
		}
		if s.unit != "file" && s.file == "a.py" && !strings.HasPrefix(s.written["a.py"], "# A comment.\n") {
			t.Errorf("a comment was changed: %s", s.describe(addon))
		}
	}
	// A mark has no letter to misspell.
	if want := len(actions)*(len(patterns)+1) - 1; len(kinds) != want {
		t.Errorf("want %d kinds of slip, got %v", want, kinds)
	}
}
