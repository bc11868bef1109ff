package data

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-action",
	Severity: check.Error,
	Summary:  "An action or a saved filter has a type, a view mode, a domain or a context that does not work.",
	Explanation: "A mode that `view_mode` has twice stops the install, as does a `type` that is no model of actions " +
		"if a menu opens the action. The action fails when it is opened if a mode is no type of view or has a blank " +
		"beside it, if its domain or its context is no Python expression, or if the domain is malformed.\n\n" +
		"The web client evaluates these two with whatever the caller's context holds. So a name in them is only " +
		"reported, as a warning, if it seems a slip for one that is always there, such as `active_id`.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="action_books" model="ir.actions.act_window">
        <field name="res_model">library.book</field>
        <field name="view_mode">list, form</field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="action_books" model="ir.actions.act_window">
        <field name="res_model">library.book</field>
        <field name="view_mode">list,form</field>
    </record>
</odoo>
`,
	},
	Fix:  check.SafeAndUnsafeFix,
	File: eachEntry(checkAction),
})

const windowAction = "ir.actions.act_window"

func checkAction(p *check.Pass, e *entry) {
	if strings.HasPrefix(e.model.Name, "ir.actions.") {
		checkActionType(p, e)
	}
	if e.model.Name == windowAction {
		checkViewModes(p, e)
		if v := e.textOf("res_model"); v != nil && v.text == "" {
			p.Report(v.span, "the action has no model").Remedy("Name it.")
		}
	} else if e.model.Name != "ir.filters" {
		return
	}
	if code := clientCode(p, e, "domain"); code != nil {
		for _, fault := range facts.JudgeDomain(p, code.Expr, facts.DomainUse{Model: subjectOf(p, e)}) {
			fault.Report(p, code.Source).OnUse()
		}
	}
	if code := clientCode(p, e, "context"); code != nil {
		if result := evaluate(code, code.Expr); result.isContainer() && result.form != aDict && !result.isFalsy() {
			p.Report(result.span, "a context is a dict, and this is %s", formNames[result.form]).OnUse().
				Remedy("Write {'key': value}.")
		}
	}
}

func checkActionType(p *check.Pass, e *entry) {
	v := e.textOf("type")
	// The client knows a few types that are no models, and addons register more.
	if v == nil || v.text == e.model.Name || p.Schema().Model(v.text) != nil || v.field.Kind() != "char" {
		return
	}
	hasMenu := actionsOfMenus(p)[e.id]
	if hasMenu || len(spelling.Closest(v.text, []string{e.model.Name})) > 0 {
		p.Report(v.span, "%s is no type of action", v).OnUseIf(!hasMenu).
			Remedy("Write "+e.model.Name+", or remove the field.").
			Nearest(v.text, spanOf(p, v.text, v.span), func() []string { return []string{e.model.Name} })
	}
}

// actionsOfMenus holds the actions that the addon's menus open. Odoo links a menu to one by its type.
var actionsOfMenus = check.PerAddon(func(p *check.Pass) nameSet {
	actions := nameSet{}
	for _, file := range p.Addon.Data().Files {
		for _, node := range facts.Instructions(p, p.Open(file.Path)) {
			if node.Tag == "menuitem" && !file.Demo {
				actions.add(index.Qualify(p.Addon.Name, node.Get("action")))
			}
		}
	}
	return actions
})

func checkViewModes(p *check.Pass, e *entry) {
	v := e.textOf("view_mode")
	if v == nil || v.text == "" {
		return
	}
	modes, seen := strings.Split(v.text, ","), nameSet{}
	for _, mode := range modes {
		if seen[mode] && e.model.Chain("_check_view_mode") != nil {
			p.Report(v.span, "view_mode has %q twice", mode).Remedy("Name each type of view once.")
			return
		}
		seen[mode] = true
	}
	if tight := strings.Join(strings.Fields(v.text), ""); tight != v.text || seen[""] {
		report := p.Report(v.span, "view_mode has a blank or an empty item, which is no type of view").
			OnUseIf(!seen[" "]).Remedy("Write the types with only a comma between.")
		isMechanical := len(strings.Fields(strings.ReplaceAll(v.text, ",", " "))) == len(modes)
		if at := spanOf(p, v.text, v.span); isMechanical && at.Start < at.End {
			report.SafeFix("Write "+tight, fix.Replace(at, tight))
		}
		return
	}
	for _, mode := range modes {
		checkViewMode(p, e, v, mode)
	}
}

func checkViewMode(p *check.Pass, e *entry, v *given, mode string) {
	types, complete := viewTypes(p.Schema())
	// Up to 17, the client takes list for tree. A tree in a <record> is the subject of dropped-syntax.
	if !complete || slices.Contains(types, mode) || mode == "list" || mode == "tree" && e.origin != inRow {
		return
	}
	at := spanOf(p, mode, v.span)
	if mode == "tree" && p.On(series.ListViews) {
		p.Report(at, "this series calls the type of view list, and not tree").OnUse().Remedy("Write list.").
			SafeFix("Write list", fix.Replace(at, "list"))
		return
	}
	if everyones, _ := viewTypes(p.Everyone().Schema()); slices.Contains(everyones, mode) {
		return
	}
	p.Report(v.span, "there is no type of view %s", mode).OnUse().Remedy(choicesRemedy(types)).
		Nearest(mode, at, func() []string { return types })
}

func viewTypes(schema *orm.Schema) (types []string, complete bool) {
	if view := schema.Model("ir.ui.view"); view != nil && view.Field("type") != nil {
		return view.Field("type").Keys()
	}
	return nil, false
}

// clientVariables are the names that the web client gives to the domain and the context of every action.
var clientVariables = strings.Fields(`uid active_id active_ids active_model context allowed_company_ids
	current_company_id context_today current_date datetime relativedelta time today now
	True False None true false null`)

// clientCode judges the syntax and the names of a field that the web client evaluates. It returns the expression if
// there is one.
func clientCode(p *check.Pass, e *entry, field string) *facts.Snippet {
	written, isText := codeIn(p, e, e.get(field))
	if !isText {
		return evaluatedIn(e.get(field))
	}
	code := parseForClient(written)
	if len(code.Errors) > 0 {
		// The client's parser does without some of the commas that Python needs in a dict.
		reportSyntax(p, code, "the "+field).OnUse().WarningIf(field == "context" && lacksOnlyCommas(code))
		return nil
	}
	ast.Walk(code.Expr, func(node ast.Node) bool {
		name, isName := node.(*ast.Name)
		if isName && !slices.Contains(clientVariables, name.ID) && isSlipForVariable(name.ID) {
			p.Report(code.Locate(name), "%s is not defined, unless the caller's context has it", name.ID).
				WarningIf(true).Nearest(name.ID, code.Locate(name), func() []string { return clientVariables })
		}
		return true
	})
	return code
}

// parseForClient reads an expression as the client does, to which a line break is a blank.
func parseForClient(written text.Embedded) *facts.Snippet {
	if code := facts.ReadSnippet(written); len(code.Errors) == 0 {
		return code
	}
	return facts.ReadSnippet(facts.OnOneLine(written))
}

var keyAfterValue = lazyregexp.Compile(`([\w'")\]}])(\s+['"]\w+['"]\s*:)`)

func lacksOnlyCommas(code *facts.Snippet) bool {
	_, faults := python.ParseExpression([]byte(keyAfterValue.ReplaceAllString(string(code.Text), "$1,$2")))
	return len(faults) == 0
}

func isSlipForVariable(name string) bool {
	return len(name) > 3 && slices.ContainsFunc(spelling.Closest(name, clientVariables), func(meant string) bool {
		return len(meant) <= len(name)+1
	})
}
