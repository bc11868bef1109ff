package baseline

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project/roots"
	"oduit-ls/odoo/text"
)

// entryIn describes a problem of an addon under root. It marks a text, or only has the line of that text.
func entryIn(root, src, marked string, marks bool, message string) Entry {
	addon := &index.Addon{Location: roots.Location{Name: "zoo", Root: root, Dir: filepath.Join(root, "zoo")}}
	lines, start := text.NewMapper([]byte(src)), strings.Index(src, marked)
	problem := check.Problem{
		Code: "unknown-field", Severity: check.Error, Path: addon.Path("views/a.xml"),
		Line: lines.Line(start), Message: message,
	}
	if marks {
		problem.Span = text.Span{Start: int32(start), End: int32(start + len(marked))}
	}
	return EntryOf(addon, problem, lines)
}

func TestWhatAnEntrySurvives(t *testing.T) {
	const src = "<a>\n  <b x='bad' y='worse'>\n</a>"
	marked := entryIn("/one", src, "bad", true, "no bad")
	unmarked := entryIn("/one", src, "bad", false, "/one/zoo/b.xml:3, line 7")
	for name, c := range map[string]struct {
		old, fresh Entry
		same       bool
	}{
		"moved and indented": {marked, entryIn("/two", "\r\n\r\n\t<b  x='bad' y='worse'> ", "bad", true, ""), true},
		"worded anew":        {marked, entryIn("/one", src, "bad", true, "bad is unknown"), true},
		"its neighbour":      {marked, entryIn("/one", src, "worse", true, "no bad"), false},
		"on another line":    {marked, entryIn("/one", "<a>\n<c x='bad'/></a>", "bad", true, "no bad"), false},
		"other line numbers": {unmarked, entryIn("/two", "\n"+src, "bad", false, "/two/zoo/b.xml:4, line 8"), true},
		"another message":    {unmarked, entryIn("/one", src, "bad", false, "/one/zoo/c.xml:3, line 7"), false},
		"a whole file with a new first line": {
			entryIn("/one", src, "", false, "never read"), entryIn("/one", "<!-- -->\n"+src, "", false, "never read"), true,
		},
		"an element with new children": {
			entryIn("/one", src, src, true, ""), entryIn("/one", "<a>\r\n<c/></a>", "<a>\r\n<c/></a>", true, ""), true,
		},
	} {
		if (c.old == c.fresh) != c.same {
			t.Errorf("%s: %+v and %+v", name, c.old, c.fresh)
		}
	}
}

func TestAFileReadsBackAsItWasWritten(t *testing.T) {
	oddText := "\"\xff\x00é\\" + strings.Repeat("日", 400)
	odd := entryIn("/one", "\n"+oddText, oddText, true, "")
	for _, known := range []Known{{}, {odd: 2, entryIn("/one", "\nbad", "bad", true, ""): 1}} {
		written := known.Format()
		if read, err := Parse([]byte(written)); err != nil || !maps.Equal(read, known) {
			t.Errorf("got %v and %v from %s", read, err, written)
		}
		if lines := strings.Count(written, "\n"); lines != 5+len(known.Entries()) {
			t.Errorf("an entry is not one line in %s", written)
		}
	}
}

func TestAFileMayBeEditedByHand(t *testing.T) {
	known := Known{entryIn("/one", "\ncafé", "café", true, ""): 1}
	edited := strings.NewReplacer("é", "e\u0301", "\"}", "\"}, // to be mended").Replace(known.Format())
	if read, err := Parse([]byte(edited)); err != nil || !maps.Equal(read, known) {
		t.Errorf("got %v and %v from %s", read, err, edited)
	}
}

func TestABrokenFileIsRefusedWithItsCause(t *testing.T) {
	for src, want := range map[string]string{
		" \n": "empty", `{"name": "package"}`: "not a baseline", `[1]`: "line 1",
		`{"oduit_ls_baseline": 2, "problems": 1}`:          "newer",
		"{\n\"oduit_ls_baseline\": 1,\n\"problems\": [,]}": "not valid JSON at line 3",
		`{"oduit_ls_baseline": 1}`:                         `"problems"`,
		"{\r\n<<<<<<< HEAD\r\n":                            "merge conflict at line 2",
		`{"oduit_ls_baseline": 1, "problems": [{}]}`:       "entry number 1",
	} {
		if _, err := Parse([]byte(src)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", src, err, want)
		}
	}
}
