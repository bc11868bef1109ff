package model

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "ignored-trigger",
	Severity: check.Warning,
	Summary:  "`@api.constrains` or `@api.onchange` names something that never triggers the method.",
	Explanation: "Both take only fields of the model itself. Odoo logs a dotted path and passes over it, and " +
		"does the same with a constraint on a field that is neither stored nor has an inverse. Of two such " +
		"decorators on one method, only the upper counts; that also holds for `@api.depends`.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("api, models", "    @api.constrains(\"author_id.email\")\n    def _check(self):\n        pass"),
		Good: bookWith("api, models", "    @api.constrains(\"author_id\")\n    def _check(self):\n        pass"),
	},
	Fix:   check.UnsafeFix,
	Class: checkTriggers,
})

func checkTriggers(p *check.Pass, class *check.Class) {
	for _, method := range class.Methods {
		var seen []string
		for _, decorator := range method.Decorators {
			if !isTrigger(decorator) && decorator.Text != "api.depends" {
				continue
			} else if slices.Contains(seen, decorator.Text) {
				p.Report(decorator.Span, "the @%s above takes the place of this one", decorator.Text).
					Remedy("Give all the fields to one decorator.")
				continue
			}
			seen = append(seen, decorator.Text)
			for i := 0; isTrigger(decorator) && i < len(decorator.Items); i++ {
				checkTrigger(p, class, decorator.Text, decorator.Items[i])
			}
		}
	}
}

// checkTrigger leaves a field that does not exist to the rule about those.
func checkTrigger(p *check.Pass, class *check.Class, decorator string, path python.Value) {
	name, _, isDotted := strings.Cut(path.AsString(), ".")
	field := class.Joined.Field(name)
	switch {
	case field == nil:
	case isDotted:
		p.Report(path.Span, "@%s takes no dotted path, so Odoo ignores this one", decorator).
			Remedy("Name "+name+" alone, or put the method on the model that has the last field.").
			UnsafeFix("Write "+name, rewrite(p, path, name)...)
	case decorator == "api.constrains" && class.Joined.Kind != index.Abstract && !facts.IsObscure(p, class.Joined):
		stored, known := field.InDatabase()
		if known && !stored && field.Delegate == nil && isComputedOnly(field) && !field.IsGiven("inverse") {
			p.Report(path.Span, "%s is neither stored nor can it be written, so it never triggers the constraint",
				name).
				Remedy("Name the fields that it is computed from.")
		}
	}
}
