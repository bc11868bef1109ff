package usages

import (
	"fmt"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/navigate"
)

// Gap is one kind of place that find-usages did not search.
type Gap struct {
	Code    string   `json:"code" jsonschema:"other-addons, unrelated-addons, no-odoo, unread-file or damaged-file in this answer; front-end, translations, migrations, comments, computed-names, framework and database in every answer."`
	Message string   `json:"message"`
	Names   []string `json:"names,omitzero" jsonschema:"The paths that it concerns."`
}

// neverSearched ends every list of gaps.
var neverSearched = []Gap{
	{Code: "front-end", Message: "libraries under static, the expressions of client templates, and in JavaScript " +
		"all but imports and the literal names given to orm, rpc, registries and templates"},
	{Code: "translations", Message: ".po and .pot files"},
	{Code: "migrations", Message: "migration scripts and .sql files"},
	{Code: "comments", Message: "comments, docstrings, prose, and files other than Python, XML, CSV, JavaScript and SCSS"},
	{Code: "computed-names", Message: "names that code puts together"},
	{Code: "framework", Message: "Odoo's own code outside its addons"},
	{Code: "database", Message: "what is only in a database, such as saved filters and views made in the interface"},
}

func notSearched(s *lookup.Source, modules string, found navigate.Findings, remote int) (gaps []Gap) {
	if len(lookup.Names(modules)) > 0 {
		gaps = append(gaps, Gap{Code: "other-addons", Message: "the addons that were not named"})
	}
	if remote > 0 {
		gaps = append(gaps, Gap{Code: "unrelated-addons", Message: fmt.Sprintf(
			"values of unknown model in those of Odoo's addons that do not depend on the target's. The name stands on %d; "+
				"to list them, name such an addon in module", remote)})
	}
	if !s.HasCore() {
		gaps = append(gaps, Gap{Code: "no-odoo", Message: "Odoo's addons, whose source is not in this project"})
	}
	if len(found.Unread) > 0 {
		gaps = append(gaps, Gap{Code: "unread-file", Message: "files that could not be read", Names: found.Unread})
	}
	if len(found.Damaged) > 0 {
		gaps = append(gaps, Gap{
			Code: "damaged-file", Message: "what a syntax error hides in files that hold the name", Names: found.Damaged,
		})
	}
	return append(gaps, neverSearched...)
}
