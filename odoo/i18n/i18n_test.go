package i18n

import (
	"archive/tar"
	"bytes"
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// sample returns the files of an archive in testdata by their names.
func sample(t testing.TB, name string) map[string]string {
	archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func french() *Merger {
	return &Merger{Language: "fr_FR", ISO: "fr", Unseen: func(reference string, exported map[string]bool) bool {
		return strings.HasPrefix(XMLID(reference), "zoo.demo_") && !exported[XMLID(reference)]
	}}
}

// merge also checks that a second merge changes nothing.
func merge(t *testing.T, m *Merger, format, existing, exported string) string {
	t.Helper()
	again := *m
	merged, err := m.Merge(format, []byte(existing), []byte(exported))
	if err != nil {
		t.Fatal(err)
	}
	if twice, err := again.Merge(format, merged, []byte(exported)); err != nil || !bytes.Equal(twice, merged) {
		t.Errorf("a second merge gives %v and\n%s\nafter\n%s", err, twice, merged)
	}
	return string(merged)
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAMergeKeepsTheWorkInTheFile(t *testing.T) {
	for format, want := range map[string]struct {
		Counts
		retired []Retired
	}{
		"po":  {Counts{Added: 2, Filled: 1, Kept: 5}, []Retired{{"Tail", "Queue"}}},
		"csv": {Counts{Added: 1, Filled: 1, Kept: 2}, nil},
	} {
		files, m := sample(t, format), french()
		wantText(t, merge(t, m, format, files["existing"], files["exported"]), files["merged"])
		if m.Counts != want.Counts || !slices.Equal(m.Retired, want.retired) {
			t.Errorf("%s: %+v, retired %v", format, m.Counts, m.Retired)
		}
		if !slices.Equal(m.Disagreements, []Disagreement{{"Keeper", "Soigneur", "Gardien"}}) {
			t.Errorf("%s: disagreements %v", format, m.Disagreements)
		}
		preferring := french()
		preferring.PreferDatabase = true
		wantText(t, merge(t, preferring, format, files["existing"], files["exported"]),
			strings.Replace(files["merged"], "Soigneur", "Gardien", 1))
		wantText(t, merge(t, french(), format, "", files["exported"]), files["exported"])
	}
}

func TestAFileAsItIsReallySaved(t *testing.T) {
	files := sample(t, "po")
	existing, merged := files["existing"], files["merged"]
	declaredLatin := strings.Replace(existing, "UTF-8", "ISO-8859-1", 1)
	latin, _ := charmap.ISO8859_1.NewEncoder().String(declaredLatin)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(existing)
	for name, c := range map[string]struct{ saved, want string }{
		"BOM":                  {saved: "\ufeff" + existing},
		"CRLF":                 {strings.ReplaceAll(existing, "\n", "\r\n"), strings.ReplaceAll(merged, "\n", "\r\n")},
		"CR":                   {saved: strings.ReplaceAll(existing, "\n", "\r")},
		"Latin-1":              {saved: latin},
		"UTF-8 called Latin-1": {saved: declaredLatin},
		"UTF-16":               {saved: utf16},
		"no blank lines":       {saved: strings.ReplaceAll(existing, "\n\n", "\n")},
		"trailing spaces":      {saved: strings.ReplaceAll(existing, "\n", " \t\n")},
		"no space after marks": {saved: strings.NewReplacer("# ", "#", "#: ", "#:", `msgid "`, `msgid"`).Replace(existing)},
	} {
		t.Run(name, func(t *testing.T) {
			wantText(t, merge(t, french(), "po", c.saved, files["exported"]), cmp.Or(c.want, merged))
		})
	}
}

func TestWhatCannotBeMergedIsRefused(t *testing.T) {
	const pair = "msgid \"a\"\nmsgstr \"b\"\n"
	for _, c := range []struct{ format, existing, cause string }{
		{"po", pair + "<<<<<<< HEAD\n", "line 3 is neither a comment nor a string"},
		{"po", "msgid \"a\"\nmsgstr \"say \"b\"\"\n", "line 2 is neither"},
		{"po", "msgid \"a\"\n\n" + pair, "line 3 is out of place"},
		{"po", pair + "msgstr \"c\"\n", "line 3 is out of place"},
		{"po", pair + "msgid \"c\"\n", `the last term, "c", has no msgstr`},
		{"po", "msgid \"a\"\n#~ msgstr \"b\"\n", "only a part is marked"},
		{"po", "msgid \"a\"\nmsgstr \"\xe9\"\n", "line 2 is not in UTF-8"},
		{"po", "msgid \"\"\nmsgstr \"Language: de\\n\"\n", "it is in the language de"},
		{"po", "msgid \"\"\nmsgstr \"Language: fr-CA\\n\"\n", "it is in the language fr-CA"},
		{"csv", "module;type;name;res_id;src;value\nzoo;model;a,b;c;d;e\n", "lacks the column module"},
		{"csv", "module,type,name,res_id,src,value,comments\rzoo,code,a,1,b,c,\r", "LF or CRLF"},
		{"csv", "module,type,name,res_id,src,value\na,b\n", "line 2"},
		{"tgz", "not an archive", "cannot be read as a .tgz"},
	} {
		if _, err := french().Merge(c.format, []byte(c.existing), nil); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q gives %v, not %q", c.existing, err, c.cause)
		}
	}
}

func TestAFileWhoseNameTellsNoLanguageStatesIt(t *testing.T) {
	m := french()
	m.StateLanguage = true
	exported := sample(t, "po")["exported"]
	merged := merge(t, m, "po", "", exported)
	wantText(t, merged, strings.Replace(exported, "msgstr \"\"\n", "msgstr \"\"\n\"Language: fr_FR\\n\"\n", 1))
	if _, err := (&Merger{Language: "de_DE", ISO: "de"}).Merge("po", []byte(merged), []byte(exported)); err == nil {
		t.Error("German was merged into French")
	}
}

func TestAnArchiveKeepsItsOtherMembers(t *testing.T) {
	archive := func(namesAndContents ...string) string {
		var members []member
		for pair := range slices.Chunk(namesAndContents, 2) {
			members = append(members, member{&tar.Header{Name: pair[0], Typeflag: tar.TypeReg}, []byte(pair[1])})
		}
		packed, err := pack(members)
		if err != nil {
			t.Fatal(err)
		}
		return string(packed)
	}
	const name = "zoo/i18n/fr_FR.po"
	files := sample(t, "po")
	merged := merge(t, french(), "tgz", archive("README", "Hello", name, files["existing"]), archive(name, files["exported"]))
	if merged != archive("README", "Hello", name, files["merged"]) {
		t.Error("the archive is not the old one with its .po file merged")
	}
}

// FuzzMerge checks that no translation is ever lost, and that a second merge changes nothing.
func FuzzMerge(f *testing.F) {
	files := sample(f, "po")
	f.Add(files["existing"])
	f.Fuzz(func(t *testing.T, existing string) {
		before, err := parseCatalog([]byte(existing))
		if err != nil {
			return
		}
		m := french()
		m.Language = ""
		after, err := parseCatalog([]byte(merge(t, m, "po", existing, files["exported"])))
		if err != nil {
			t.Fatal(err)
		}
		for _, old := range before.entries {
			translation := old.translation().value()
			if translation != "" && !slices.ContainsFunc(after.entries, func(e *entry) bool {
				return e.term() == old.term() && e.translation().value() == translation
			}) {
				t.Errorf("%q is lost", translation)
			}
		}
	})
}
