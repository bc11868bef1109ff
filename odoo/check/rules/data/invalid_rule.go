package data

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-record-rule",
	Severity: check.Error,
	Summary:  "The domain of a record rule cannot be evaluated, or is no valid domain.",
	Explanation: "It sees only the names that `_eval_context` of `ir.rule` gives it in the project's Odoo, such as " +
		"`user`, `company_id` and `company_ids`. It has no `uid`, no `ref` and no `context`, and since 19 " +
		"no `time`. What it reads of `user` must exist. Its shape, operators and values are judged as " +
		"those of any domain.\n\n" +
		"Where `ir.rule` has the constraint `_check_domain`, the fault stops the install. Otherwise, and " +
		"for a rule that is not active, it stops each user to whom the rule applies.",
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
	if blank := e.textOf("domain_force"); blank != nil && blank.text != "" && strings.TrimSpace(blank.text) == "" {
		p.Report(blank.span, "the domain is only white space, which is not valid Python").OnUseIf(installs).
			Remedy("Write [(1, '=', 1)] for all records.")
	}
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
		result := evaluate(code, code.Expr)
		if result.form != unknown && !result.isContainer() && result.text != "True" && !result.isFalsy() {
			s.refuse(result.span, "a domain is a list, and this is %s", formNames[result.form]).
				mend("Write [(1, '=', 1)] for all records.")
		}
		for _, found := range s.all {
			found.report(p).OnUseIf(installs)
		}
		checkMembersOfUser(p, code.Locate(code.Expr), installs)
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

// checkMembersOfUser judges the attributes in a domain, such as user.partner_id, as those in a method are judged.
func checkMembersOfUser(p *check.Pass, domain text.Span, installs bool) {
	all := p.File.References()
	first, _ := slices.BinarySearchFunc(all, domain.Start, func(ref refs.Reference, start int32) int {
		return cmp.Compare(ref.Span.Start, start)
	})
	for _, ref := range all[first:] {
		if ref.Span.Start >= domain.End {
			break
		} else if !ref.IsAttribute() {
			continue
		}
		ref.Use, ref.InBody = refs.Python, true
		switch verdict := facts.Judge(p, new(ref)); verdict.Fault {
		case facts.Unknown:
			fields := func() []string { return slices.Collect(maps.Keys(verdict.Model.Fields())) }
			p.Report(ref.Span, "%s has no field %s", verdict.Model.Name, ref.Name).OnUseIf(installs).
				Remedy("Define it, or correct the name.").Nearest(ref.Name, ref.Span, fields)
		case facts.NotADependency:
			provider := verdict.Providers[0]
			p.Report(ref.Span, "%s has the field %s only with the addon %s", verdict.Model.Name, ref.Name, provider).
				WarningIf(facts.LoadedFirst(p)[provider]).OnUseIf(installs).
				Remedy(`Add "` + provider + `" to depends in the manifest.`)
		}
	}
}
