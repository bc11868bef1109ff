package edit

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

// folderWith makes a folder with these files.
func folderWith(t testing.TB, files map[string]string) string {
	dir := paths.Real(t.TempDir())
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

// filesIn is the opposite of folderWith. It also lists the folders that are empty.
func filesIn(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if inside, _ := os.ReadDir(filepath.Join(dir, name)); len(inside) == 0 {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(content)
		}
		return err
	}))
	return files
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func at(path string, start, end int, newText string) Edit {
	return Edit{Path: path, Span: text.Span{Start: int32(start), End: int32(end)}, NewText: newText}
}

func fixOf(edits ...Edit) Fix { return Fix{Edits: edits} }

func statuses(outcomes []Outcome) (all []Status) {
	for _, outcome := range outcomes {
		all = append(all, outcome.Status)
	}
	return all
}

func utf16(order unicode.Endianness, content string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(content)
	return encoded
}

func TestMerging(t *testing.T) {
	dir := folderWith(t, map[string]string{"a.txt": "0123456789", "b.txt": "abc"})
	a, b := filepath.Join(dir, "a.txt"), filepath.Join(dir, "b.txt")
	for name, c := range map[string]struct {
		fixes []Fix
		want  []Status
		texts string
	}{
		"a shared edit counts once": {
			[]Fix{fixOf(at(a, 1, 1, "x"), at(a, 3, 4, "")), fixOf(at(a, 1, 1, "x"), at(b, 0, 1, "A"))},
			[]Status{Applied, Applied}, "0x12456789 Abc",
		},
		"an overlap defers the whole fix": {
			[]Fix{fixOf(at(a, 2, 5, "-")), fixOf(at(b, 0, 1, "A"), at(a, 4, 6, "+")), fixOf(at(a, 5, 6, "="))},
			[]Status{Applied, Deferred, Applied}, "01-=6789 abc",
		},
		"an insertion inside a replaced span overlaps": {
			[]Fix{fixOf(at(a, 3, 3, "x")), fixOf(at(a, 2, 5, "-"))},
			[]Status{Applied, Deferred}, "012x3456789 abc",
		},
		"insertions keep their order, on either side of a replacement": {
			[]Fix{fixOf(at(a, 2, 4, "-")), fixOf(at(a, 2, 2, "z")), fixOf(at(a, 4, 4, "b"), at(a, 2, 2, "a"))},
			[]Status{Applied, Applied, Applied}, "01za-b456789 abc",
		},
		"edits that do not fit": {
			[]Fix{
				fixOf(at(a, 5, 11, "")), fixOf(at(a, 3, 2, "")), fixOf(at(a, 1, 3, ""), at(a, 2, 4, "")),
				fixOf(at(a, 0, 1, "0")), fixOf(at(b, 0, 0, "x"), at(b+".gone", 0, 0, "x")),
				fixOf(Edit{Path: a, Create: true}),
			},
			[]Status{Refused, Refused, Refused, Refused, Refused, Refused}, "0123456789 abc",
		},
		"a fix that breaks a file is refused, and frees what it overlapped": {
			[]Fix{fixOf(at(a, 0, 2, "!!"), at(b, 0, 1, "A")), fixOf(at(a, 1, 2, "x"))},
			[]Status{Refused, Applied}, "0x23456789 abc",
		},
		"fixes that break a file only together go one by one": {
			[]Fix{fixOf(at(a, 0, 1, "!")), fixOf(at(a, 1, 2, "!"))},
			[]Status{Applied, Deferred}, "!123456789 abc",
		},
	} {
		draft := NewDraft(Guards{Parse: func(_ string, src []byte) error {
			if bytes.Contains(src, []byte("!!")) {
				return errors.New("too loud")
			}
			return nil
		}})
		got := statuses(draft.Apply(c.fixes))
		textA, _ := draft.Open(a)
		textB, _ := draft.Open(b)
		if texts := string(textA) + " " + string(textB); !slices.Equal(got, c.want) || texts != c.texts {
			t.Errorf("%s: got %v and %q, want %v and %q", name, got, texts, c.want, c.texts)
		}
	}
}

func TestFilesStayAsTheyAreSaved(t *testing.T) {
	const latin = "# coding: latin-1\n"
	for _, c := range []struct {
		name, saved, old, new string
		asUTF8                bool
		want, refusal         string
	}{
		{name: "crlf.py", saved: "a\r\nOLD\r\nb", old: "OLD", new: "x\ny", want: "a\r\nx\r\ny\r\nb"},
		{name: "cr.csv", saved: "a\rOLD", old: "OLD", new: "x\ny", want: "a\rx\ry"},
		{name: "mixed.py", saved: "a\r\nOLD\nb\r\n", old: "OLD", new: "x\r\ny", want: "a\r\nx\ny\nb\r\n"},
		{name: "half.py", saved: "OLD\r\nb", old: "OLD\r", new: "x", want: "x\r\nb"},
		{name: "bom.xml", saved: "\ufeffOLD é", old: "OLD", new: "ü", want: "\ufeffü é"},
		{name: "invalid.py", saved: "\xe9\xff OLD \xc3", old: "OLD", new: "x", want: "\xe9\xff x \xc3"},
		{name: "latin.py", saved: latin + "\xe9\x81 OLD \xe9", old: "OLD", new: "ü", want: latin + "\xe9\x81 \xfc \xe9"},
		{name: "cp.py", saved: "# coding: cp1252\nOLD", old: "OLD", new: "€", want: "# coding: cp1252\n\x80"},
		{name: "euro.py", saved: latin + "OLD", old: "OLD", new: "a€", refusal: `latin-1, cannot hold the character '€'`},
		{name: "ascii.py", saved: "# coding: ascii\nOLD", old: "OLD", new: "é", refusal: "cannot hold"},
		{
			name: "sjis.py", saved: "# coding: shift_jis\n\x93\xfa OLD \x96\x7b", old: "OLD", new: "日",
			want: "# coding: shift_jis\n\x93\xfa \x93\xfa \x96\x7b",
		},
		{
			name: "wide.xml", saved: utf16(unicode.BigEndian, "<a>😀 OLD</a>\r\n"), old: "OLD", new: "é\n",
			want: utf16(unicode.BigEndian, "<a>😀 é\r\n</a>\r\n"),
		},
		{name: "half-character.py", saved: "é", old: "\xa9", new: "x", refusal: "inside a character"},
		{name: "declaration.py", saved: latin + "\xe9", old: "latin-1", new: "utf-8", refusal: "encoding that it declares"},
		{name: "bom.csv", saved: "\ufeffid\r\né", asUTF8: true, want: "id\r\né"},
		{name: "wide.csv", saved: utf16(unicode.LittleEndian, "id\r\né"), asUTF8: true, want: "id\r\né"},
		{name: "recode.py", saved: latin + "\xe9", old: "latin-1", new: "utf-8", asUTF8: true, want: "# coding: utf-8\né"},
		{name: "undeclared.py", saved: latin + "\xe9", asUTF8: true, refusal: "encoding that it declares"},
		{name: "lossy.csv", saved: "\xff\xfea\x00\x00\xd8b\x00", asUTF8: true, refusal: "not valid in its encoding"},
		{name: "lossy-bom.csv", saved: "\ufeff\xe9", asUTF8: true, refusal: "not valid in its encoding"},
	} {
		dir := folderWith(t, map[string]string{c.name: c.saved})
		path, draft := filepath.Join(dir, c.name), NewDraft(Guards{})
		src, err := draft.Open(path)
		must(t, err)
		start := bytes.Index(src, []byte(c.old))
		edit := at(path, start, start+len(c.old), c.new)
		edit.SaveAsUTF8 = c.asUTF8
		outcome := draft.Apply([]Fix{fixOf(edit)})[0]
		must(t, draft.Write())
		if c.refusal != "" {
			c.want = c.saved
			if outcome.Err == nil || !strings.Contains(outcome.Err.Error(), c.refusal) {
				t.Errorf("%s: the refusal is %v, want %q", c.name, outcome.Err, c.refusal)
			}
		}
		if got := filesIn(t, dir); !maps.Equal(got, map[string]string{c.name: c.want}) {
			t.Errorf("%s: got %q (%v), want %q", c.name, got, outcome.Err, c.want)
		}
	}
}

func TestVerbatimEditsChangeLineEnds(t *testing.T) {
	path := filepath.Join(folderWith(t, map[string]string{"a.csv": "a\rb\r"}), "a.csv")
	edit, draft := at(path, 0, 4, "a\nb\n"), NewDraft(Guards{})
	edit.Verbatim = true
	draft.Apply([]Fix{fixOf(edit)})
	if got, _ := draft.Open(path); string(got) != "a\nb\n" {
		t.Errorf("got %q", got)
	}
}

func TestANewFileIsMadeOnceAndEditedInTheNextPass(t *testing.T) {
	dir := folderWith(t, nil)
	path, draft := filepath.Join(dir, "security", "access.csv"), NewDraft(Guards{})
	create := func(content string) Fix { return fixOf(Edit{Path: path, NewText: content, Create: true}) }
	got := statuses(draft.Apply([]Fix{create("id\na\n"), create("id\nb\n"), create("id\na\n")}))
	if !slices.Equal(got, []Status{Applied, Deferred, Applied}) || string(draft.Texts()[path]) != "id\na\n" {
		t.Fatalf("got %v and %q", got, draft.Texts())
	}
	draft.Apply([]Fix{fixOf(at(path, 5, 5, "b\n"))})
	must(t, draft.Write())
	if got := filesIn(t, dir); !maps.Equal(got, map[string]string{"security/access.csv": "id\na\nb\n"}) {
		t.Errorf("got %q", got)
	}
}

func TestWritingKeepsTheModeAndTheLink(t *testing.T) {
	dir := folderWith(t, map[string]string{"shared/a.py": "abc"})
	real, link := filepath.Join(dir, "shared/a.py"), filepath.Join(dir, "link.py")
	must(t, os.Chmod(real, 0o776))
	must(t, os.Symlink("shared/a.py", link))
	draft := NewDraft(Guards{})
	draft.Apply([]Fix{fixOf(at(link, 0, 1, "A")), fixOf(at(real, 2, 3, "C"))})
	must(t, draft.Write())
	info, _ := os.Stat(real)
	target, _ := os.Readlink(link)
	if got := filesIn(t, dir)["shared/a.py"]; got != "AbC" || info.Mode() != 0o776 || target != "shared/a.py" {
		t.Errorf("got %q with the mode %v, and a link to %q", got, info.Mode(), target)
	}
}

func TestGuardedFilesAreRefused(t *testing.T) {
	dir := folderWith(t, map[string]string{"odoo/base.py": "abc", "own/locked.py": "abc", "vendor/a.py": "abc"})
	for link, target := range map[string]string{
		"own/file.py": "../odoo/base.py", "own/folder": "../odoo", "own/dangling.py": "../odoo/new.py", "core": "odoo",
	} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	must(t, os.Chmod(filepath.Join(dir, "own/locked.py"), 0o444))
	draft := NewDraft(Guards{Odoo: []string{filepath.Join(dir, "core")}, Allow: func(path string) error {
		if strings.Contains(path, "vendor") {
			return errors.New("it is not ours")
		}
		return nil
	}})
	for name, want := range map[string]string{
		"odoo/base.py": "Odoo itself", "own/file.py": "Odoo itself", "own/folder/base.py": "Odoo itself",
		"own/folder/deep/new.py": "Odoo itself", "own/dangling.py": "leads nowhere", "own/locked.py": "read-only",
		"vendor/a.py": "not ours",
	} {
		edit := at(filepath.Join(dir, name), 0, 0, "x")
		_, err := os.Stat(edit.Path)
		edit.Create = err != nil
		if err := draft.Apply([]Fix{fixOf(edit)})[0].Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the refusal is %v, want %q", name, err, want)
		}
	}
	if changed := draft.Changed(); changed != nil {
		t.Errorf("these would be written: %v", changed)
	}
}

// threeChanges edits a.py and z.py, and makes a file between the two in a new folder.
func threeChanges(t *testing.T) (string, *Draft) {
	dir := folderWith(t, map[string]string{"a.py": "abc", "z.py": "xyz", "odoo/z.py": "xyz"})
	draft := NewDraft(Guards{Odoo: []string{filepath.Join(dir, "odoo")}})
	draft.Apply([]Fix{fixOf(
		at(filepath.Join(dir, "a.py"), 0, 1, "A"), at(filepath.Join(dir, "z.py"), 0, 1, "X"),
		Edit{Path: filepath.Join(dir, "new/deep/n.py"), NewText: "n", Create: true},
	)})
	return dir, draft
}

func TestAFileThatChangedStopsTheWholeWrite(t *testing.T) {
	for name, meddle := range map[string]func(dir string) error{
		"edited":  func(dir string) error { return os.WriteFile(dir+"/z.py", []byte("xyZ"), 0o644) },
		"deleted": func(dir string) error { return os.Remove(dir + "/z.py") },
		"created": func(dir string) error {
			return errors.Join(os.MkdirAll(dir+"/new/deep", 0o755), os.WriteFile(dir+"/new/deep/n.py", nil, 0o644))
		},
		"linked to Odoo": func(dir string) error {
			return errors.Join(os.Remove(dir+"/z.py"), os.Symlink("odoo/z.py", dir+"/z.py"))
		},
	} {
		dir, draft := threeChanges(t)
		must(t, meddle(dir))
		before := filesIn(t, dir)
		if err := draft.Write(); !errors.Is(err, ErrChanged) || !maps.Equal(filesIn(t, dir), before) {
			t.Errorf("%s: got %v and %q", name, err, filesIn(t, dir))
		}
	}
}

func TestAFailedRenameIsRolledBack(t *testing.T) {
	for failing := 1; failing <= 3; failing++ {
		dir, draft := threeChanges(t)
		before, calls := filesIn(t, dir), 0
		err := draft.write(func(from, to string) error {
			if calls++; calls == failing {
				return errors.New("the disk is gone")
			}
			return os.Rename(from, to)
		})
		if err == nil || !maps.Equal(filesIn(t, dir), before) {
			t.Errorf("rename %d: got %v and %q", failing, err, filesIn(t, dir))
		}
	}
}

func TestAFailedRollbackKeepsTheOldContent(t *testing.T) {
	dir, draft := threeChanges(t)
	calls := 0
	err := draft.write(func(from, to string) error {
		if calls++; calls > 1 {
			return errors.New("the disk is gone")
		}
		return os.Rename(from, to)
	})
	_, kept, _ := strings.Cut(err.Error(), "its old content is in "+dir+"/")
	if got := filesIn(t, dir); got[kept] != "abc" {
		t.Errorf("got %v and %q", err, got)
	}
}
