package model

import (
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-option",
	Severity: check.Warning,
	Summary:  "A field has a keyword argument that its type does not know.",
	Explanation: "Odoo logs such an argument, and it has no effect. The known ones are read from the classes of " +
		"fields in your Odoo, and from the methods `_valid_field_parameter` of the model. That is how " +
		"`tracking` comes to be known on a model that inherits `mail.thread`, and on no other.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("fields, models", `    pages = fields.Integer(requird=True)`),
		Good: bookWith("fields, models", `    pages = fields.Integer(required=True)`),
	},
	Fix:   check.UnsafeFix,
	Field: checkKeywords,
})

// successors are the arguments that have taken the place of older ones, and those that they are mistaken for.
var successors = map[string]string{
	"track_visibility": "tracking", "auto_join": "bypass_search_access", "aggregator": "group_operator",
	"bypass_search_access": "auto_join", "select": "index", "digits_compute": "digits", "label": "string",
	"name": "string",
}

func checkKeywords(p *check.Pass, field *check.Field) {
	class, known := odoosFields(p).classes[field.Type]
	if !known || field.Custom || field.Node == nil {
		return
	}
	for _, keyword := range field.Node.Keywords {
		name, model := keyword.Arg.Name, field.Class.Joined
		// Odoo overwrites name with that of the field.
		if _, isKnown := class.keywords[name]; isKnown && name != "name" || name == "" || mayAllow(p, model, name) {
			continue
		}
		report := p.Report(keyword.Arg.Span, "%s has no option %s, so Odoo ignores it", withArticle(field.Type), name).
			Remedy("Remove it.")
		candidates := func() []string {
			names := slices.Clone(allowedBy(p, model).names)
			for option, isAttribute := range class.keywords {
				if isAttribute && !strings.HasPrefix(option, "_") {
					names = append(names, option)
				}
			}
			return slices.DeleteFunc(names, func(option string) bool { return gives(field, option) })
		}
		switch successor := successors[name]; {
		case name == "tracking":
			report.Remedy("Remove it, or let " + model.Name + " inherit mail.thread.")
		case slices.Contains(candidates(), successor):
			report.Remedy("Odoo calls it `"+successor+"`.").
				UnsafeFix("Write "+successor, fix.Replace(keyword.Arg.Span, successor))
		default:
			report.Nearest(name, keyword.Arg.Span, candidates)
		}
		if isReadable(field) {
			report.UnsafeFix("Remove "+name, removeArgument(p, field, name)...)
		}
	}
}

// mayAllow reports whether the model may take an option that the field's class does not have.
func mayAllow(p *check.Pass, model *orm.Model, option string) bool {
	if allowedBy(p, model).has(option) || facts.IsObscure(p, model) {
		return true
	}
	// An addon may write for the case that another one is installed, which makes the model know the option.
	if facts.Declaration(p, model.Name).Addon == p.Addon.Name {
		return false
	}
	whole := p.Everyone().Schema().Model(model.Name)
	return whole != nil && allowedBy(p, whole).has(option)
}

// allowance is what _valid_field_parameter may say yes to.
type allowance struct {
	names []string
	// open is set if it does more than compare names.
	open bool
	// onlyAbstract is set if it asks whether the model is abstract.
	onlyAbstract bool
}

func (a allowance) has(option string) bool { return a.open || slices.Contains(a.names, option) }

const validator = "_valid_field_parameter"

var allowedBy = check.PerKey(func(p *check.Pass, model *orm.Model) (all allowance) {
	for _, method := range model.Chain(validator) {
		read, found := allowances(p).Load(method.Function)
		if !found {
			src, _ := p.Text(method.Path) // the index reports a file that cannot be read
			read, _ = allowances(p).LoadOrStore(method.Function, readAllowance(method.Body(src)))
		}
		if one := read.(allowance); !one.onlyAbstract || model.Kind == index.Abstract {
			all.names, all.open = append(all.names, one.names...), all.open || one.open
		}
	}
	return all
})

// allowances holds the allowance of each method, since all addons ask about the same few.
var allowances = check.PerProject(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

func readAllowance(body []ast.Stmt) (found allowance) {
	if ast.Docstring(body) != nil {
		body = body[1:]
	}
	for _, statement := range body {
		found.names = append(found.names, ast.Strings(statement)...)
		ast.Walk(statement, func(node ast.Node) bool {
			if member, ok := node.(*ast.Attribute); ok {
				found.onlyAbstract = found.onlyAbstract || member.Attr.Name == "_abstract"
				found.open = found.open || !slices.Contains([]string{validator, "_abstract", "type"}, member.Attr.Name)
			}
			return true
		})
	}
	found.open = found.open || len(found.names) == 0
	return found
}
