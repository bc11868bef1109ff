package model

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-config-field",
	Severity: check.Error,
	Summary:  "A field of `res.config.settings` lacks what its name promises, so the settings do not open.",
	Explanation: "Odoo sorts these fields by their names. One that starts with `default_` needs `default_model`, " +
		"which must have the field that the rest names. One with `group_` needs `implied_group`. Those with " +
		"`group_` and `module_` are a Boolean or a Selection, and `config_parameter` keeps only simple types.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  settingsWith(`group_lending = fields.Boolean()`),
		Good: settingsWith(`group_lending = fields.Boolean(implied_group="base.group_system")`),
	},
	Field: checkConfigField,
})

func settingsWith(field string) string {
	return "from odoo import fields, models\n\n\nclass Settings(models.TransientModel):\n" +
		"    _inherit = \"res.config.settings\"\n\n    " + field + "\n"
}

var kindsOfParameter = []string{"boolean", "integer", "float", "char", "selection", "many2one", "datetime"}

func checkConfigField(p *check.Pass, field *check.Field) {
	if field.Class.Model != "res.config.settings" || !isFinal(p, field) {
		return
	}
	joined := field.Joined
	prefix, rest, _ := strings.Cut(field.Name, "_")
	needed := map[string]string{"default": "default_model", "group": "implied_group"}[prefix]
	isSwitch := joined.Kind() == "boolean" || joined.Kind() == "selection"
	target := p.Schema().Model(joined.Attribute("default_model").AsString())
	switch {
	case rest != "" && (prefix == "group" || prefix == "module") && !isSwitch:
		p.Report(field.NameSpan, "a setting that starts with %s_ must be a Boolean or a Selection", prefix).OnUse().
			Remedy("Change its type, or rename it.")
	case rest != "" && needed != "" && facts.Lacks(joined, needed) && !joined.IsGiven("related"):
		p.Report(field.NameSpan, "a setting that starts with %s_ needs %s", prefix, needed).OnUse().
			Remedy("Give it " + needed + ", or rename it.")
	case prefix == "default" && target != nil && target.Field(rest) == nil && !facts.MayHave(p, target, rest):
		p.Report(field.NameSpan, "%s has no field %s, whose default this would set", target.Name, rest).OnUse().
			Remedy("Name the setting default_ and then the field.")
	case needed == "" && field.Argument("config_parameter").Truthy() &&
		!slices.Contains(kindsOfParameter, joined.Kind()):
		p.Report(placeOf(field, "config_parameter"), "%s cannot be kept in a config_parameter",
			withArticle(field.Type)).OnUse().
			Remedy("These types can: " + strings.Join(kindsOfParameter, ", ") + ".")
	}
}
