package runlog

import (
	"path/filepath"
	"testing"
)

func TestAFailureStandsAtTheInnermostOwnFrame(t *testing.T) {
	reader, _ := exampleReader(t)
	in := func(file string, line int, function string) Frame {
		return Frame{File: filepath.Join(reader.Project.Root, "library", file), Line: line, Function: function}
	}
	test, helper := in("tests/test_book.py", 10, "test_a"), in("tests/common.py", 20, "make")
	override, compute := in("models/book.py", 30, "write"), in("models/book.py", 40, "_compute")
	orm := Frame{File: "/odoo/fields.py", Line: 1}
	through := func(frames ...Frame) Raised { return Raised{Frames: frames} }
	for name, c := range map[string]struct {
		chain []Raised
		want  Frame
	}{
		"an assertion":              {[]Raised{through(test, orm)}, test},
		"a helper of the tests":     {[]Raised{through(test, helper, orm)}, helper},
		"a compute in an override":  {[]Raised{through(test, override, orm, compute, orm)}, compute},
		"wrapped by Odoo":           {[]Raised{through(test, orm), through(orm, compute)}, compute},
		"raised from another":       {[]Raised{{Frames: []Frame{test, override}, HasCause: true}, through(override, compute)}, compute},
		"raised from one of Odoo's": {[]Raised{{Frames: []Frame{test, override}, HasCause: true}, through(orm)}, override},
		"while handling another":    {[]Raised{through(test, override), through(override, compute)}, override},
	} {
		got := reader.failure(Event{Name: "odoo.addons.library.tests.test_book.TestBook.test_a", Errors: c.chain})
		if got.Origin != c.want || got.File != c.want.File || got.Line != c.want.Line || got.InTest != test {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
