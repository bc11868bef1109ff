package loaded_test

import (
	"fmt"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const (
	bookFile     = "custom/library/models/library_book.py"
	bookViews    = "custom/library/views/library_book_views.xml"
	loanFile     = "custom/library_loan/models/library_loan.py"
	loanManifest = "custom/library_loan/__manifest__.py"
)

func TestBesideADatabase(t *testing.T) {
	t.Parallel()
	odoo := bed.Odoo(t)
	s := newSite(t, odoo, func(c *bed.Cluster) string { return c.OdooDatabase(t, odoo) })
	for _, addon := range []string{"library", "library_loan"} {
		s.Edit("custom/"+addon+"/__manifest__.py", `"19.0.`, `"`+odoo.Series+".")
	}
	s.cluster.RunOdoo(t, odoo, s.database, "--addons-path", s.Path("custom"), "--init", "library_loan")
	s.Agent("db-drift").Want("data.in_sync = true", "data.modules_to_update = []")
	s.driftNamesEachEdit()
	s.hoverHasLiveFacts()
	s.viewsComeFromTheDatabase()
	s.accessHasItsSources()
}

func (s *site) driftNamesEachEdit() {
	for _, change := range []struct{ file, old, replacement, want string }{
		{bookFile, "    isbn =", "    pages = fields.Integer()\n    isbn =", "library field ahead library.book:pages"},
		{bookFile, "    isbn =", "    # isbn =", "library field behind library.book:isbn"},
		{bookFile, "isbn = fields.Char", "isbn = fields.Text", "library field differs library.book:isbn"},
		{bookFile, `"ISBN"`, `"Code"`, "library field differs library.book:isbn"},
		{bookFile, `"ISBN"`, `"ISBN", required=True`, "library field differs library.book:isbn"},
		{bookFile, `.email"`, `.email", store=True`, "library field differs library.book:author_email"},
		{bookViews, `<field name="isbn"/>`, `<field name="isbn" readonly="1"/>`, "library view differs library.library_book_view_form"},
		{bookViews, `<field name="isbn"/>`, "<!-- the same -->\r\n<field   name='isbn'></field>", ""},
		{bookViews, "</odoo>", `<menuitem id="more" name="More"/></odoo>`, "library record ahead library.more"},
		{bookViews, "</odoo>", `<record id="more" model="library.book"/></odoo>`, "library record ahead library.more"},
		{bookViews, "</odoo>", `<template id="more"><p/></template></odoo>`, "library view ahead library.more"},
		{bookViews, "</odoo>", `<data noupdate="1"><template id="more"><p/></template></data></odoo>`, "library view ahead library.more"},
		{bookViews, "</odoo>", `<data noupdate="1"><template id="more" forcecreate="0"><p/></template></data></odoo>`, ""},
		{bookFile, `"ISBN"`, `"ISBN", translate=True`, "library field differs library.book:isbn"},
		{bookViews, `<menuitem id="library_book_menu"`, `<menuitem_ id="library_book_menu"`, "library record behind library.library_book_menu"},
		{loanManifest, `"views/library_loan_views.xml",`, "", "library_loan view behind library_loan.library_book_view_form library_loan record behind library_loan.library_loan_action library_loan record behind library_loan.library_loan_menu"},
		{loanManifest, `1.0.0"`, `1.1.0"`, "library_loan version ahead library_loan"},
		{loanManifest, `["library"]`, `["library", "mail"]`, "library_loan dependency ahead mail"},
		{loanFile, "\n\nclass", "\n\nclass Fine(models.Model):\n    _name = 'library.fine'\n\n\nclass", "library_loan model ahead library.fine"},
	} {
		undo := s.Edit(change.file, change.old, change.replacement)
		drift, got := s.Agent("db-drift").Want("success = true"), ""
		for _, reason := range drift.Get("data.reasons").Items() {
			for _, key := range []string{"module", "kind", "direction", "subject"} {
				got += reason.Get(key).String() + " "
			}
		}
		module, _, _ := strings.Cut(change.want, " ")
		if drift.Want("data.modules_to_update = [" + module + "]"); strings.TrimSpace(got) != change.want {
			s.T.Errorf("after %q: got %q, want %q", change.replacement, got, change.want)
		}
		undo()
	}
	undo := s.Edit(bookViews, "</form>", "</fomr>")
	s.Agent("db-drift").Want("data.in_sync = false", "data.modules_to_update = []", "data.reasons.0.kind = source")
	undo()
	s.Edit(bookFile, "    isbn =", "    pages = fields.Integer(index=True)\n    isbn =")
	s.cluster.Query(s.T, s.database, "ALTER TABLE library_loan DROP COLUMN due_date")
	s.Agent("db-drift").Want("data.drifted_modules = [library library_loan]", "data.modules_to_update = [library]", "data.reasons.*.kind = [field column]")
	s.Agent("db-drift --module library_loan").Want("data.modules_to_update = [library_loan]")
}

func (s *site) hoverHasLiveFacts() {
	editor := s.Editor()
	editor.Open(bookFile)
	hover := func(marked, fact string) {
		drive.Eventually(s.T, "the hover says "+fact, func() bool {
			return strings.Contains(editor.Call("textDocument/hover", editor.At(bookFile, marked)).Get("result.contents.value").String(), fact)
		})
	}
	hover("pa|ges =", "library needs an update")
	hover(`na|me = fields`, "column library_book.name character varying, no index, not null")
	editor.Operate("updateModule", object{"module": "library", "allow_mutation": true}).Want("success = true")
	s.Agent("db-drift").Want("data.in_sync = true")
	hover("pa|ges =", "column library_book.pages integer, indexed")

	// A hover does not wait for a database that is stuck.
	holder := s.Command(s.cluster.BinDir+"/psql", "-d", s.database, "-c", "BEGIN; LOCK ir_model_fields; SELECT pg_sleep(600)")
	holder.Env = s.cluster.Environ()
	drive.Must(s.T, holder.Start())
	locks := func(granted string) bool {
		return s.cluster.Query(s.T, s.database, "SELECT count(*) FROM pg_locks WHERE relation = 'ir_model_fields'::regclass AND "+granted) != "0"
	}
	drive.Eventually(s.T, "the table is locked", func() bool { return locks("mode = 'AccessExclusiveLock' AND granted") })
	drive.Eventually(s.T, "a hover has been answered while its query waits", func() bool {
		hover("pa|ges =", "indexed")
		return locks("NOT granted")
	})
	s.cluster.Query(s.T, s.database, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
	_ = holder.Wait()
}

func (s *site) viewsComeFromTheDatabase() {
	const form = "explain-view library.library_book_view_form "
	s.Agent(form+"--field available").Want("data.basis = database", "data.arch lacks rating", "warnings = []",
		"data.nodes.0.path = custom/library_loan/views/library_loan_views.xml", "data.nodes.0.line = 9")
	s.Agent(form+"--module library_rating").Want("data.arch has rating", "data.arch lacks available", "meta.sources = [index]")
	arch := `<field name="isbn" position="attributes"><attribute name="invisible">1</attribute></field>`
	if s.odoo.Number() >= 16 {
		arch = fmt.Sprintf(`{"en_US": %q}`, arch)
	}
	s.cluster.Query(s.T, s.database, `INSERT INTO ir_ui_view (id, name, model, type, mode, priority, active, inherit_id, arch_db)
		SELECT 9000, 'by hand', 'library.book', 'form', 'extension', 99, true, res_id, '`+arch+`'
		FROM ir_model_data WHERE module = 'library' AND name = 'library_book_view_form'`)
	s.Agent(form+"--field isbn").Want(`data.arch has <field name="isbn" invisible="1"/>`, `data.nodes.0.changes = [{"attribute":"invisible","view":"9000"}]`)
	s.Agent("explain-view 9000").Want("data.views.# = 3")
	undo := s.Edit(bookViews, `<field name="isbn"/>`, `<field name="pages"/><field name="isbn"/>`)
	s.Agent(form).Want("data.arch lacks pages", "warnings has another arch", "data.nodes.0.path = null")
	undo()
	s.Agent("explain-view library_rating.library_book_view_form").Want("error_type = NotFoundError", "remediation has library_rating has it")
	s.Agent(form + "--database nowhere").Want("error_code = runtime.database_not_found")
}

func (s *site) accessHasItsSources() {
	const book = "explain-access library.book --user "
	s.Agent(book+"admin --operation write").Want("data.allowed = true", "data.access_lines.0.path = custom/library/security/ir.model.access.csv",
		"data.access_lines.0.line = 2", "data.groups.0.path has base/security/")
	s.Agent(book+"public").Want("data.allowed = false", "data.decided_by = access_line", "data.reason has base.group_user")
	s.Agent("explain-access res.partner --user public --id 2").Want("data.allowed = false", "data.decided_by = record_rule", "data.rules.*.matches has false", "data.rules.0.path has base/security/")
	s.Agent(book + "__system__ --operation unlink").Want("data.decided_by = superuser")
	s.Agent(book+"admni").Want("error_type = NotFoundError", "remediation has `admin`")
	s.Agent(book + "admin --id 7").Want("error has no record")
	s.Agent(book + "admin --operation delete").Want("error_type = ValidationError")
}
