// Package rules links in every rule. Each is one file in a folder below this one, and registers itself.
package rules

import "oduit-ls/odoo/check"

// All lists the rules, sorted by code.
func All() []*check.Rule { return check.Registered() }
