package model

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-model",
	Severity: check.Error,
	Summary:  "Odoo refuses a model's name, kind, parents or one of its settings.",
	Explanation: "A name has only small letters, digits, dots and underscores, and makes a table's name of at most " +
		"63 characters. A class cannot turn an abstract model into another kind, or change whether a model " +
		"is transient; an abstract model can inherit only from its like. In `_inherit`, a mixin must come " +
		"before the mixins that it inherits itself.\n\n" +
		"Each field in `_inherits` is a required Many2one to its model. `_rec_name`, `_rec_names_search`, " +
		"`_active_name` and `_parent_name` name fields, and `_parent_store` needs `parent_path`. `_order` lists " +
		"fields that the database has, each with `asc` or `desc` at most. A model with `_auto = False` must " +
		"make its own table or view.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("models", `    _order = "isbn descending"`),
		Good: bookWith("models", `    _order = "isbn desc"`),
	},
	Fix:   check.SafeAndUnsafeFix,
	Class: checkModel,
})

var modelName = lazyregexp.Compile(`^[a-z0-9_.]+$`)

func checkModel(p *check.Pass, class *check.Class) {
	if reportSettingTypes(p, class) || reportNames(p, class) || facts.IsObscure(p, class.Joined) {
		return
	}
	if !reportKind(p, class) {
		checkParentOrder(p, class)
	}
	checkDelegation(p, class)
	checkOrder(p, class)
	checkNamingFields(p, class)
	checkHierarchy(p, class)
	checkOwnStorage(p, class)
}

func reportSettingTypes(p *check.Pass, class *check.Class) (found bool) {
	for _, setting := range []string{"_name", "_description", "_table", "_rec_name", "_order", "_parent_name"} {
		value := class.Setting(setting)
		if !isLiteral(value) || value.Kind == python.String || !value.Truthy() {
			continue
		}
		// The description fails as the comment of a new table.
		makesTable := !class.Extends && class.Joined.Table() != ""
		p.Report(value.Span, "%s must be a string, and this is %s", setting, nouns[value.Kind]).
			OnUseIf(setting == "_order" || setting == "_parent_name").
			WarningIf(setting == "_description" && !makesTable).
			Remedy("Write one string, without a comma after it.").SafeFix("Remove the comma", removeComma(p, value)...)
		found = true
	}
	return found
}

func reportNames(p *check.Pass, class *check.Class) bool {
	name, stated := class.Assignment("_name"), class.Setting("_table")
	table, known := class.Joined.TableName()
	at := stated.Span
	if isNew := name != nil && !class.Extends; isNew && !modelName.MatchString(class.Model) {
		p.Report(name.Value.Span, "%q is no name for a model", class.Model).
			Remedy("Use only small letters, digits, dots and underscores.")
		return true
	} else if isNew && stated.AsString() == "" {
		at = name.Value.Span
	}
	switch {
	case at.End == 0 || !known || stated.Kind != python.Absent && stated.Text != table:
		return false
	case !tableName.MatchString(table):
		p.Report(at, "%q is no name for a table", table).
			Remedy("Use letters, digits and underscores, and start with a letter.")
	case len(table) > maxNameLength:
		p.Report(at, "the name of the table %s is longer than %d characters", table, maxNameLength).
			Remedy("Give the model a shorter _table.")
	default:
		return false
	}
	return true
}

var classOfKind = map[index.ModelKind]string{
	index.Regular: "Model", index.Transient: "TransientModel", index.Abstract: "AbstractModel",
}

func reportKind(p *check.Pass, class *check.Class) bool {
	model := class.Joined
	if model.Setting("_transient").Kind != python.Absent || model.Setting("_abstract").Kind != python.Absent {
		return false
	}
	changesKind := model.Kind == index.Abstract && class.Kind != index.Abstract ||
		(model.Kind == index.Transient) != (class.Kind == index.Transient)
	if class.Extends && changesKind {
		wanted := classOfKind[model.Kind]
		report := p.Report(class.NameSpan, "%s derives from %s, so a class that derives from %s cannot extend it",
			model.Name, wanted, classOfKind[class.Kind])
		if class.Assignment("_name") == nil && model.Kind == index.Abstract {
			report.Remedy("To make a model that inherits it, add a _name. To extend it, derive from " + wanted + ".")
		} else {
			report.Remedy("Derive from "+wanted+".").UnsafeFix("Derive from "+wanted, changeBase(class, wanted)...)
		}
		return true
	}
	for _, name := range class.Inherit {
		parent := p.Schema().Model(name)
		if model.Kind == index.Abstract && parent != nil && parent.Kind != index.Abstract {
			p.Report(class.NameSpan, "the abstract model %s cannot inherit from %s, which is not abstract", model.Name,
				name).
				Remedy("Derive from " + classOfKind[parent.Kind] + ", or inherit only from abstract models.")
			return true
		}
	}
	if logs := class.Setting("_log_access"); logs.Kind == python.False && model.Kind == index.Transient {
		p.Report(logs.Span, "a transient model needs _log_access, by which Odoo finds its old records").
			Remedy("Remove this.")
	}
	return false
}

func changeBase(class *check.Class, wanted string) []edit.Edit {
	if class.Node == nil || len(class.Node.Bases) != 1 {
		return nil
	}
	if base, ok := class.Node.Bases[0].(*ast.Attribute); ok && ast.LastName(base.Value) == "models" {
		return []edit.Edit{fix.Replace(base.Attr.Span, wanted)}
	}
	return nil
}

// checkParentOrder reports a parent that comes before another that inherits from it, if Python then finds no order.
func checkParentOrder(p *check.Pass, class *check.Class) {
	if !class.Joined.Unordered {
		return
	}
	const maxParents = 50
	parents := class.Inherit[:min(len(class.Inherit), maxParents)]
	for i, early := range parents {
		isOfEarly := func(part *orm.Part) bool { return part.Declared != nil && part.Declared.Model == early }
		for _, late := range parents[i+1:] {
			heir := p.Schema().Model(late)
			if late != early && early != class.Model && heir != nil && slices.ContainsFunc(heir.Parts, isOfEarly) &&
				late != class.Model {
				p.Report(cmp.Or(class.Setting("_inherit").Span, class.NameSpan),
					"Python cannot order the parents, since %s inherits from %s and comes after it", late, early).
					Remedy("Put " + late + " first, or leave " + early + " out.")
				return
			}
		}
	}
}

func checkDelegation(p *check.Pass, class *check.Class) {
	inherit := class.Assignment("_inherit")
	if inherit != nil && inherit.Value.Kind == python.Dict && inherit.Value.Truthy() {
		p.Report(inherit.NameSpan, "_inherit takes only the names of models from this dict").WarningIf(true).
			Remedy("To delegate to them, write _inherits.")
	}
	parents := class.Assignment("_inherits")
	if parents == nil || !parents.Value.Truthy() {
		return
	} else if parents.Value.Kind != python.Dict {
		report := p.Report(parents.NameSpan, "_inherits must be a dict, and this is %s", nouns[parents.Value.Kind]).
			Remedy("Give each model with the Many2one that leads to it. To extend a model, write _inherit.")
		if parents.Value.Kind == python.String && class.Assignment("_inherit") == nil {
			report.Hides(check.LostClass).UnsafeFix("Write _inherit", fix.Replace(parents.NameSpan, "_inherit"))
		}
		return
	}
	for pair := range slices.Chunk(parents.Value.Items, 2) {
		if parent := p.Schema().Model(pair[0].AsString()); parent != nil && pair[1].Kind == python.String {
			checkLinkOfParent(p, class.Joined, parent, pair[1])
		}
	}
}

func checkLinkOfParent(p *check.Pass, model, parent *orm.Model, name python.Value) {
	link := model.Field(name.Text)
	if link == nil || link.Delegate != nil {
		if link != nil || !facts.MayHave(p, model, name.Text) {
			p.Report(name.Span, "%s has no field %s to lead to %s", model.Name, name.Text, parent.Name).
				WarningIf(!p.On(series.LinkOfParentDeclared)).
				Remedy(`Define it as a Many2one, with required=True and ondelete="cascade".`).
				Nearest(name.Text, contentOf(p, name), func() []string { return facts.LinksTo(model, parent.Name) })
		}
		return
	}
	required, known := link.Required()
	policy, isPolicyKnown := link.Text("ondelete")
	isKept := slices.Contains(keyPolicies[:2], strings.ToLower(policy)) ||
		policy == "" && !p.On(series.DelegateNeedsOndelete) && !p.On(series.StrictDelegation)
	switch other := p.Schema().Model(link.Comodel()); {
	case link.Kind() != "" && link.Kind() != "many2one":
		p.Report(name.Span, "%s is %s, and only a Many2one can delegate", name.Text, withArticle(link.Type())).
			Remedy("Name a Many2one to " + parent.Name + ".")
	case other != nil && other != parent && model.Kind != index.Abstract && !hasAllFields(other, parent):
		p.Report(name.Span, "%s leads to %s, and not to %s", name.Text, other.Name, parent.Name).
			Remedy("Name a Many2one to " + parent.Name + ".")
	case known && isPolicyKnown && !(required && isKept):
		p.Report(name.Span, "%s delegates, so it must be required and have the ondelete cascade or restrict",
			name.Text).
			WarningIf(!p.On(series.StrictDelegation)).Remedy(`Give the field required=True and ondelete="cascade".`)
	}
}

func hasAllFields(model, of *orm.Model) bool {
	for name := range of.Fields() {
		if model.Field(name) == nil && !model.Unsure(name) {
			return false
		}
	}
	return true
}
