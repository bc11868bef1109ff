package refs

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

var update = flag.Bool("update", false, "rewrite what the cases expect")

// writeProject lays the files of some archives over the zoo, and gives them other line ends if asked.
func writeProject(t testing.TB, lineEnd string, files ...txtar.File) (root string) {
	zoo, err := txtar.ParseFile("testdata/zoo.txt")
	if err != nil {
		t.Fatal(err)
	}
	root = paths.Real(t.TempDir())
	for _, file := range append(zoo.Files, files...) {
		path, content := filepath.Join(root, file.Name), strings.ReplaceAll(string(file.Data), "\n", lineEnd)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// describe gives the models that a reference may be of. "?" is an unknown one, and "!" follows one that must have it.
func describe(s *scope.Scope, ref Reference) string {
	if ref.Kind != Field && ref.Kind != Method {
		return map[Kind]string{Model: "model", XMLID: "xmlid"}[ref.Kind]
	}
	owner := "?"
	if model := ref.Owner.In(s.Schema()); model != nil {
		owner = strings.TrimPrefix(model.Name, "zoo.")
	}
	if ref.Certainty == Possible {
		owner = "maybe-" + owner
	} else if ref.MustExist() {
		owner += "!"
	}
	if ref.Guarded {
		owner += "-guarded"
	}
	return owner
}

// listing gives each line that holds the word, after what the resolver makes of each place where it stands.
func listing(t *testing.T, root, name, word string) string {
	s := scope.Of(index.New(index.Layout{Roots: []string{root}, Series: 19}).Snapshot(), nil)
	file := Naming(s, filepath.Join(root, name), word)
	lines, verdicts := text.NewMapper(file.Source), map[int][]string{}
	for _, ref := range file.References {
		if ref.Name != word {
			continue
		} else if written := string(file.Source[ref.Span.Start:ref.Span.End]); written != word && !strings.ContainsAny(written, `\&"`) {
			t.Errorf("a reference to %s is at %q", word, written)
		}
		line := lines.Line(int(ref.Span.Start))
		verdicts[line] = append(verdicts[line], describe(s, ref))
	}
	var out strings.Builder
	for i, line := range strings.Split(string(file.Source), "\n") {
		if strings.Contains(line, word) || verdicts[i+1] != nil {
			fmt.Fprintf(&out, "%-28s %s\n", "["+strings.Join(verdicts[i+1], " ")+"]", strings.TrimSpace(line))
		}
	}
	return out.String()
}

// TestCases seeks the field tag, which every model of the zoo has, in the first file of each archive.
func TestCases(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	for _, name := range cases {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			want := &archive.Files[slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == "want" })]
			for _, lineEnd := range []string{"\n", "\r\n"} {
				got := listing(t, writeProject(t, lineEnd, archive.Files...), archive.Files[0].Name, "tag")
				if *update && lineEnd == "\n" {
					want.Data = []byte(got)
					if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
						t.Fatal(err)
					}
				} else if got != string(want.Data) {
					t.Errorf("with %q for line ends, got\n%s\nwant\n%s", lineEnd, got, want.Data)
				}
			}
		})
	}
}

func FuzzReferences(f *testing.F) {
	names := []string{"vet/code.py", "vet/data.xml", "vet/zoo.animal.csv"}
	cases, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range cases {
		archive, _ := txtar.ParseFile(name)
		f.Add(uint8(max(0, slices.Index(names, archive.Files[0].Name))), archive.Files[0].Data)
	}
	root := writeProject(f, "\n")
	saved := index.New(index.Layout{Roots: []string{root}, Series: 19}).Snapshot()
	f.Fuzz(func(t *testing.T, which uint8, src []byte) {
		path := filepath.Join(root, names[int(which)%len(names)])
		s := scope.Of(saved.WithOverlays(map[string][]byte{path: src}), nil)
		for _, ref := range slices.Concat(In(s, path).References, Naming(s, path, "tag").References, At(s, path, len(src)/2)) {
			if ref.Span.Start < 0 || ref.Span.End < ref.Span.Start || int(ref.Span.End) > len(src) {
				t.Fatalf("%+v", ref)
			}
		}
	})
}

func TestALinkedFileIsOfTheAddonThatHoldsTheLink(t *testing.T) {
	const code = "class Animal(models.Model):\n    _inherit = 'zoo.animal'\n    label = fields.Char(related='tag')\n"
	for _, place := range []string{"elsewhere/code.py", "zoo/shared.py"} {
		root := writeProject(t, "\n", txtar.File{Name: place, Data: []byte(code)})
		if err := os.Symlink(filepath.Join(root, place), filepath.Join(root, "vet/code.py")); err != nil {
			t.Fatal(err)
		}
		if got := listing(t, root, "vet/code.py", "tag"); !strings.HasPrefix(got, "[animal!]") {
			t.Errorf("for a link to %s, got %s", place, got)
		}
	}
}
