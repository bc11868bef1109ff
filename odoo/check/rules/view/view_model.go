package view

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "view-model",
	Severity: check.Error,
	Summary:  "A view inherits from a view of another model, and does not fit.",
	Explanation: "A primary view may take its arch from a view of another model, but its own model must then have " +
		"all the fields of that arch, with those that extensions have added to it, and the methods of its buttons. " +
		"A view that is not primary and names another model than its parent is applied only where it is " +
		"opened by its id. That is a warning, unless its model is built on the parent's.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="partner_list" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="inherit_id" ref="base.view_partner_list"/>
        <field name="mode">primary</field>
        <field name="arch" type="xml">
            <field name="name" position="after"><field name="isbn"/></field>
        </field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="partner_list" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="inherit_id" ref="base.view_partner_list"/>
        <field name="mode">primary</field>
        <field name="arch" type="xml">
            <field name="name" position="replace"><field name="isbn"/></field>
        </field>
    </record>
</odoo>
`,
	},
	View: onShare(checkModel),
})

func checkModel(p *check.Pass, s *share) {
	parent, written := p.Views().View(s.Parent), s.Record.Field("model")
	if parent == nil || parent.Model == s.Model || parent.Model == "" || written == nil ||
		p.Schema().Model(s.Model) == nil || p.Schema().Model(parent.Model) == nil {
		return
	}
	at := written.TextSpan
	if at == (text.Span{}) {
		at = written.TagSpan
	}
	// Odoo's own addons have such views for a model that is built on the parent's, and open them by their id.
	isOfParent := func(part *orm.Part) bool { return part.Declared != nil && part.Declared.Model == parent.Model }
	fields, methods := s.inheritedAndLacking(p)
	switch {
	case !s.Primary && len(fields) > 0:
		p.Report(at, "the view extends one of %s, and %s lacks its %s", parent.Model, s.Model,
			listing("field", fields)).
			Remedy("Write the model " + parent.Model + ".")
	case !s.Primary && !slices.ContainsFunc(p.Schema().Model(s.Model).Parts, isOfParent):
		p.Report(at, "the view extends one of another model, %s, so Odoo applies it only if asked for it",
			parent.Model).
			WarningIf(true).Remedy("Write that model, or give the view the mode primary.")
	case len(fields) > 0:
		p.Report(at, "%s lacks the %s of the view that this one inherits", s.Model, listing("field", fields)).
			Remedy(`Take out what the model lacks with position="replace", or define it.`)
	case len(methods) > 0:
		p.Report(at, "%s lacks the %s for the buttons that this view inherits", s.Model, listing("method", methods)).
			WarningIf(!s.validation.Whole).
			Remedy(`Take out the buttons with position="replace", or define the methods.`)
	}
}

// inheritedAndLacking lists the fields and the buttons' methods of the other views that their model lacks here.
func (s *share) inheritedAndLacking(p *check.Pass) (fields, methods []string) {
	for node := range s.combined.Arch.All() {
		e, name := s.place(node), node.Get("name")
		switch model := e.scope.model; {
		case model == nil || name == "" || s.own(e, "name") != nil:
		case node.Tag == "field" && lacksField(p, model, name):
			fields = append(fields, name)
		case node.Tag == "button" && node.Get("type") == "object" && node.Get("special") == "" &&
			judgeMember(p, refs.Method, model, name).Fault != facts.NoFault:
			if !isHidden(node) || s.validation.Whole {
				methods = append(methods, name)
			}
		}
	}
	return fields, methods
}

// listing words some names, such as "fields a, b and others".
func listing(noun string, names []string) string {
	const most = 5
	slices.Sort(names)
	switch names = slices.Compact(names); {
	case len(names) == 1:
		return noun + " " + names[0]
	case len(names) > most:
		return noun + "s " + strings.Join(names[:most], ", ") + " and others"
	}
	return noun + "s " + strings.Join(names, ", ")
}
