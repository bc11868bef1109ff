package edit

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"oduit-ls/odoo/text"
)

// savedForm is a way to save a file.
type savedForm struct {
	mark, head string
	encoding   encoding.Encoding
	oddPiece   string // something that only this form holds
}

var savedForms = []savedForm{
	{encoding: encoding.Nop, oddPiece: "\xff"},
	{mark: "\ufeff", encoding: encoding.Nop, oddPiece: "😀"},
	{head: `<?xml version="1.0" encoding="ISO-8859-1"?>`, encoding: charmap.ISO8859_1, oddPiece: "ÿ"},
	{head: `<?xml version="1.0" encoding="cp1252"?>`, encoding: charmap.Windows1252, oddPiece: "€"},
	{mark: "\xff\xfe", encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), oddPiece: "😀"},
	{mark: "\xfe\xff", encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), oddPiece: "日"},
}

// sample is a random file, as a list of pieces that edits replace whole. It is the model that a Draft is compared with.
type sample struct {
	savedForm
	lineEnd string
	pieces  []string
}

func newSample(random *rand.Rand) *sample {
	s := &sample{savedForm: savedForms[random.IntN(len(savedForms))], lineEnd: []string{"\n", "\r\n"}[random.IntN(2)]}
	choices := []string{"a", "<b/>", "é", "\t", "  ", "--", "++", s.oddPiece, s.lineEnd, s.lineEnd, s.lineEnd}
	s.head += "x" + s.lineEnd
	for range random.IntN(120) {
		s.pieces = append(s.pieces, choices[random.IntN(len(choices))])
	}
	return s
}

func (s *sample) saved() string {
	encoded, _ := s.encoding.NewEncoder().String(s.head + strings.Join(s.pieces, ""))
	return s.mark + encoded
}

// change replaces random runs of pieces, and returns the same changes as fixes, in a random order.
func (s *sample) change(random *rand.Rand, path string) (fixes []Fix) {
	var result []string
	offset := len(s.head)
	for rest := s.pieces; ; {
		if random.IntN(12) == 0 {
			taken := min(random.IntN(4), len(rest))
			old, fresh := strings.Join(rest[:taken], ""), []string{"", "ü", "new\n", "\n\nnew"}[random.IntN(4)]
			fixes = append(fixes, fixOf(at(path, offset, offset+len(old), fresh)))
			result = append(result, strings.ReplaceAll(fresh, "\n", s.lineEnd))
			offset, rest = offset+len(old), rest[taken:]
		}
		for len(rest) > 0 && rest[0] == "" {
			rest = rest[1:]
		}
		if len(rest) == 0 {
			break
		}
		result, offset, rest = append(result, rest[0]), offset+len(rest[0]), rest[1:]
	}
	s.pieces = result
	random.Shuffle(len(fixes), func(i, j int) { fixes[i], fixes[j] = fixes[j], fixes[i] })
	return fixes
}

// Three passes over 300 files give the bytes that the model gives, by Write and by the diff alike.
func TestRandomEditsGiveWhatAModelGives(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 4))
	samples, before := map[string]*sample{}, map[string]string{}
	for i := range 300 {
		name := fmt.Sprintf([]string{"%d.xml", "with blank/%d é.xml", "tab\t\"%d.xml"}[i%3], i)
		samples[name] = newSample(random)
		before[name] = samples[name].saved()
	}
	dir, draft := folderWith(t, before), NewDraft(Guards{})
	for range 3 {
		var fixes []Fix
		for _, name := range slices.Sorted(maps.Keys(samples)) {
			fixes = append(fixes, samples[name].change(random, filepath.Join(dir, name))...)
		}
		for _, outcome := range draft.Apply(fixes) {
			if outcome.Status != Applied && outcome.Err != ErrNoChange {
				t.Fatalf("a fix that overlaps no other was not applied: %+v", outcome)
			}
		}
	}
	want := map[string]string{"new/made.py": "a\nb", "new/__init__.py": ""}
	for name, content := range want {
		draft.Apply([]Fix{fixOf(Edit{Path: filepath.Join(dir, name), NewText: content, Create: true})})
	}
	for name, sample := range samples {
		want[name] = sample.saved()
	}
	compare := func(t *testing.T, dir string) {
		got := filesIn(t, dir)
		for name := range want {
			if content, found := got[name]; !found || content != want[name] {
				t.Fatalf("%q was %q, and is %q, not %q", name, before[name], content, want[name])
			}
		}
		if len(got) != len(want) {
			t.Errorf("there are %d files, not %d", len(got), len(want))
		}
	}
	diff := draft.Diff(dir)
	must(t, draft.Write())
	compare(t, dir)
	for _, words := range [][]string{{"git", "apply", "--whitespace=nowarn"}, {"patch", "-p1", "--binary", "--fuzz=0"}} {
		t.Run(words[0], func(t *testing.T) {
			if _, err := exec.LookPath(words[0]); err != nil {
				t.Skip(err)
			}
			command := exec.Command(words[0], words[1:]...)
			command.Dir, command.Stdin = folderWith(t, before), bytes.NewReader(diff)
			if output, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			compare(t, command.Dir)
		})
	}
}

// Whatever the file and the edits, a Draft refuses or writes a file that reads back as the text that it showed.
func FuzzApply(f *testing.F) {
	f.Add([]byte("a\r\nb\r\n"), 2, 3, "x\n", 0, 2, false)
	f.Add([]byte("# coding: latin-1\n\xe9\xe9"), 18, 20, "ü", 22, 22, false)
	f.Add([]byte("# coding: iso-2022-jp\n\x1b$BF|K\\\x1b(B"), 25, 25, "a", 0, 0, false)
	f.Add([]byte("\xff\xfea\x00\x00\xd8b"), 1, 4, "😀", 0, 1, true)
	f.Fuzz(func(t *testing.T, raw []byte, start, end int, newText string, otherStart, otherEnd int, asUTF8 bool) {
		dir := folderWith(t, map[string]string{"a.py": string(raw)})
		path, draft := filepath.Join(dir, "a.py"), NewDraft(Guards{})
		first := at(path, start, end, newText)
		first.SaveAsUTF8 = asUTF8
		outcomes := statuses(draft.Apply([]Fix{fixOf(first), fixOf(at(path, otherStart, otherEnd, "\n"))}))
		if (len(draft.Diff(dir)) == 0) != (len(draft.Changed()) == 0) {
			t.Error("the diff and the list of changed files disagree")
		}
		must(t, draft.Write())
		if !slices.Contains(outcomes, Applied) {
			if got := filesIn(t, dir)["a.py"]; got != string(raw) {
				t.Fatalf("nothing was applied, but the file is now %q", got)
			}
			return
		}
		if got, err := text.ReadFile(path); err != nil || !bytes.Equal(got, draft.Texts()[path]) {
			t.Fatalf("the file reads as %q (%v), not as %q", got, err, draft.Texts()[path])
		}
	})
}
