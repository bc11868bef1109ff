package files

import (
	"strings"

	"oduit-ls/odoo/check"
)

var _ = check.Register(&check.Rule{
	Code:     "migration-syntax",
	Severity: check.Warning,
	Summary:  "Python cannot read a migration script.",
	Explanation: "Odoo runs the scripts under `migrations` and `upgrades` only when it updates a database from an " +
		"earlier version of the addon. A syntax error or a wrong encoding stops that update, and not an " +
		"install. Nothing else in the scripts is checked.",
	Example: check.Example{
		File: "migrations/1.1/post-fill.py",
		Bad: `def migrate(cr, version)
    cr.execute("UPDATE library_book SET isbn = trim(isbn)")
`,
		Good: `def migrate(cr, version):
    cr.execute("UPDATE library_book SET isbn = trim(isbn)")
`,
	},
	Fix:      check.SafeAndUnsafeFix,
	Unloaded: checkMigrationScript,
})

func checkMigrationScript(p *check.Pass) {
	folder, _, _ := strings.Cut(p.File.Relative, "/")
	if p.File.Extension == ".py" && (folder == "migrations" || folder == "upgrades") {
		checkCode(p)
	}
}
