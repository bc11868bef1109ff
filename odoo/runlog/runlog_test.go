package runlog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project"
)

const parseError = "while parsing %s:3, somewhere inside\n<record/>\nError while validating view near:\n\n<form>\n\nElement '<xpath expr=\"//p\">' cannot be located in parent view\n\nView error context:\n{}"

func exampleReader(t testing.TB) (Reader, string) {
	root, _ := filepath.Abs("../../examples/addons")
	views := filepath.Join(root, "library_loan", "views", "library_loan_views.xml")
	if _, err := os.Stat(views); err != nil {
		t.Fatal(err)
	}
	return Reader{Project: &project.Project{Root: root}, Snapshot: index.New(index.Layout{Roots: []string{root}}).Snapshot()}, views
}

func failure(message string) Event {
	return Event{Kind: "log", Level: errorLevel, Message: message, Errors: []Raised{{Type: "ParseError", Message: message}}}
}

func TestAParseErrorGetsItsRecord(t *testing.T) {
	reader, views := exampleReader(t)
	report := NewReport(reader)
	report.Add(failure(strings.Replace(parseError, "%s", views, 1)))
	if cause := report.Cause(); cause == nil || cause.File != views || cause.XMLID != "library_loan.library_book_view_form" || cause.XPath != "//p" {
		t.Errorf("%+v", cause)
	}
}

func FuzzMessages(f *testing.F) {
	reader, views := exampleReader(f)
	f.Add(strings.Replace(parseError, "%s", views, 1))
	f.Add("Module loading library failed: file library/security/ir.model.access.csv could not be processed:\n 'library.book'")
	f.Add("odoo.addons.library.tests.test_book.TestBook.test_a (b=1)")
	f.Fuzz(func(t *testing.T, message string) {
		report := NewReport(reader)
		report.Add(failure(message))
		report.Add(Event{Kind: "test", Name: message})
		if report.Add(Event{Kind: "failure", Name: message, Errors: []Raised{{Message: message}}}); report.Cause() == nil {
			t.Fatal("a failure has no cause")
		}
	})
}
