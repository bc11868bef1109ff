package rules_test

import (
	"os"
	"path/filepath"
	"testing"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/support/paths"
)

// FuzzTyping is all that an editor asks of a file that is being typed.
func FuzzTyping(f *testing.F) {
	root, _ := filepath.Abs("../../../examples/addons")
	saved := index.New(index.Layout{Roots: []string{standInAddons(f), root}, Series: 19}).Snapshot()
	var files []string
	for i, name := range []string{
		"models/library_book.py", "views/library_loan_views.xml", "security/ir.model.access.csv", "__manifest__.py",
	} {
		files = append(files, paths.Real(filepath.Join(root, "library_loan", name)))
		src, err := os.ReadFile(files[i])
		must(f, err)
		f.Add(uint8(i), src, uint16(len(src)/2))
	}
	f.Add(uint8(1), []byte(`<odoo><template id="a" inherit_id="library.library_book_view_form">`+
		`<xpath expr="//*[hasclass('b')]|//group" position="replace">`+
		`<p>$0</p><field name="isbn" position="move"/></xpath>`+
		`<field name="name" position="attributes">`+
		`<attribute name="domain" add="[('a','any',[('b','=',%(c)d)])]" separator="or"/></field></template></odoo>`),
		uint16(90))
	// The files of the cases have the faults that reach the fixes.
	for _, c := range readCases(f) {
		for _, file := range c.files {
			kind := map[string]uint8{".py": 0, ".xml": 1, ".csv": 2}[filepath.Ext(file.Name)]
			if filepath.Base(file.Name) == "__manifest__.py" {
				kind = 3
			}
			f.Add(kind, file.Data, uint16(0))
		}
	}
	f.Fuzz(func(t *testing.T, file uint8, src []byte, cursor uint16) {
		path, offset := files[int(file)%len(files)], int(cursor)%(len(src)+1)
		snapshot := saved.WithOverlays(map[string][]byte{path: src})
		checker := check.New(check.Project{Snapshot: snapshot, Release: "19.0"}, snapshot.Addon("library_loan"),
			rules.All())
		if path != files[3] && !checker.Whole() {
			t.Fatal("the stand-in for Odoo lacks a dependency of the example")
		}
		for _, problem := range checker.File(path) {
			if problem.Line < 1 || int(problem.Span.End) > len(src) {
				t.Fatalf("%+v", problem)
			}
			for _, fix := range problem.Fixes {
				for _, edit := range fix.Edits {
					if edit.Span.Start > edit.Span.End || edit.Path == path && int(edit.Span.End) > len(src) {
						t.Fatalf("%+v", problem)
					}
				}
			}
		}
		if found := navigate.At(snapshot, path, offset); found != nil {
			found.Describe()
		}
		if completion := navigate.Complete(snapshot, path, offset); completion.Choices != nil &&
			!completion.Span.Touches(offset) {
			t.Fatalf("a completion at %v", completion.Span)
		}
		navigate.Lenses(snapshot, path)
	})
}
