package data

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-record-rule",
	Severity: check.Error,
	Summary:  "The domain of a record rule cannot be evaluated, or is no valid domain.",
	Explanation: "It sees only the names that `_eval_context` of `ir.rule` gives it in the project's Odoo, such as " +
		"`user`, `company_id` and `company_ids`. It has no `uid`, no `ref` and no `context`, and since 19 no `time`. " +
		"Its shape, operators and values are judged as those of any domain.\n\n" +
		"Where `ir.rule` has the constraint `_check_domain`, the fault stops the install. Otherwise, and for a rule " +
		"that is not active, it stops each user to whom the rule applies.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="own_books" model="ir.rule">
        <field name="model_id" ref="model_library_book"/>
        <field name="domain_force">[('create_uid', '=', uid)]</field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="own_books" model="ir.rule">
        <field name="model_id" ref="model_library_book"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
</odoo>
`,
	},
	Fix:  check.UnsafeFix,
	File: eachEntry(checkRecordRule),
})

func checkRecordRule(p *check.Pass, e *entry) {
	if e.model.Name != "ir.rule" {
		return
	}
	v, active := e.get("domain_force"), e.get("active")
	installs := !refs.ValidatesRules(p.Schema()) || active != nil && active.text != "True"
	code := evaluatedIn(v)
	if written, isText := codeIn(p, e, v); isText {
		code = facts.ReadSnippet(written)
		if len(code.Errors) > 0 {
			reportSyntax(p, code, "the domain").OnUseIf(installs)
			return
		}
		s := newSandbox(p, &code.Embedded, variablesFrom(p, contextMaker{e.model, "_eval_context"}), "a record rule")
		s.constructs(code.Expr)
		s.names(code.Expr)
		s.operations(code.Expr, "time")
		if result := evaluate(code, code.Expr); result.form != unknown && !result.isContainer() && result.text != "True" &&
			!result.isFalsy() {
			s.refuse(result.span, "a domain is a list, and this is %s", formNames[result.form]).
				mend("Write [(1, '=', 1)] for all records.")
		}
		for _, found := range s.all {
			found.report(p).OnUseIf(installs)
		}
		if len(s.all) > 0 {
			return
		}
	} else if code == nil {
		return
	}
	for _, fault := range facts.JudgeDomain(p, code.Expr, facts.DomainUse{Model: subjectOf(p, e)}) {
		fault.Report(p, code.Source).OnUseIf(installs)
	}
}
