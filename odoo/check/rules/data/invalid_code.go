package data

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-action-code",
	Severity: check.Error,
	Summary:  "The code of a server action or a scheduled action cannot run.",
	Explanation: "Odoo compiles the code when it loads the record. A syntax error stops the install, and so does " +
		"what `safe_eval` forbids: an import, an assignment to an attribute, a class, a `with`, or a name " +
		"with two underscores. Odoo strips only the white space around the whole code, so its later lines " +
		"must not be indented with the XML.\n\n" +
		"A name that `_get_eval_context` does not give, such as `self` or `fields`, stops the action when " +
		"it runs. The rule reads the names and what is forbidden from the project's Odoo.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="lend" model="ir.actions.server">
        <field name="model_id" ref="model_library_book"/>
        <field name="code">self.action_lend()</field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="lend" model="ir.actions.server">
        <field name="model_id" ref="model_library_book"/>
        <field name="code">records.action_lend()</field>
    </record>
</odoo>
`,
	},
	Fix:  check.UnsafeFix,
	File: eachEntry(checkActionCode),
})

const serverAction = "ir.actions.server"

func checkActionCode(p *check.Pass, e *entry) {
	v := e.get("code")
	if v == nil || ownerOf(v.field).Model.Name != serverAction {
		return
	}
	code, isText := codeIn(p, e, v)
	if !isText {
		return
	}
	module, faults := python.Parse(code.Text)
	if len(faults) == 0 {
		faults = python.CompileErrors(module)
	}
	if len(faults) > 0 {
		p.Report(code.Source(faults[0].Span), "the code is not valid Python: %s", faults[0].Message).
			Remedy("Correct it. Its lines after the first start at the margin, however deep the XML is indented.")
		return
	}
	variables := variablesFrom(p, contextMaker{p.Schema().Model(serverAction), "_get_eval_context"})
	s := newSandbox(p, &code, variables, "the code of an action")
	// An addon such as website adds names for every action, once it is installed.
	s.mayHave = func(name string) bool {
		return variablesFrom(p, contextMaker{p.Everyone().Schema().Model(serverAction), "_get_eval_context"})[name]
	}
	s.constructs(module)
	refused := len(s.all)
	s.names(module)
	s.operations(module, "time", "datetime")
	for i, found := range s.all {
		found.report(p).OnUseIf(i >= refused)
	}
}
