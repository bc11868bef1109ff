// Package rules links in every rule. Each rule is one file in a folder below this one, and registers itself; its test
// case is testdata/CODE.txtar. What several rules need to know is in internal/facts.
package rules

import (
	"oduit-ls/odoo/check"
	_ "oduit-ls/odoo/check/rules/code"
	_ "oduit-ls/odoo/check/rules/data"
	_ "oduit-ls/odoo/check/rules/files"
	_ "oduit-ls/odoo/check/rules/frontend"
	_ "oduit-ls/odoo/check/rules/manifest"
	_ "oduit-ls/odoo/check/rules/method"
	_ "oduit-ls/odoo/check/rules/model"
	_ "oduit-ls/odoo/check/rules/names"
	_ "oduit-ls/odoo/check/rules/port"
	_ "oduit-ls/odoo/check/rules/route"
	_ "oduit-ls/odoo/check/rules/template"
	_ "oduit-ls/odoo/check/rules/view"
)

// All lists the rules, sorted by code.
func All() []*check.Rule { return check.Registered() }
