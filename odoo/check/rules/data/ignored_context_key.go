package data

import (
	"bytes"
	"iter"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "ignored-context-key",
	Severity: check.Warning,
	Summary:  "The context of an action has a `search_default_` or a `default_` key that names nothing.",
	Explanation: "A key `search_default_x` switches on the filter or the field `x` of the search view, and " +
		"`default_x` gives a default to the field `x`. Odoo says nothing if there is none.\n\n" +
		"The filters of all the model's search views count, in the addon, its dependencies and the addons that " +
		"depend on it. A key that the code of the addon or of the model names is not reported.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="action_books" model="ir.actions.act_window">
        <field name="res_model">library.book</field>
        <field name="context">{'default_author': 1}</field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="action_books" model="ir.actions.act_window">
        <field name="res_model">library.book</field>
        <field name="context">{'default_author_id': 1}</field>
    </record>
</odoo>
`,
	},
	Fix:  check.UnsafeFix,
	File: eachEntry(checkContextKeys),
})

func checkContextKeys(p *check.Pass, e *entry) {
	if e.model.Name != windowAction {
		return
	}
	v := e.get("context")
	code := evaluatedIn(v)
	if written, isText := codeIn(p, e, v); isText && bytes.Contains(written.Text, []byte("default_")) {
		code = parseForClient(written)
	}
	if code == nil || len(code.Errors) > 0 {
		return
	}
	dict, isDict := code.Expr.(*ast.Dict)
	model := subjectOf(p, e)
	if !isDict || model == nil || facts.IsObscure(p, model) {
		return
	}
	for i, key := range dict.Keys {
		written, _ := ast.StringValue(key)
		name, isDefault := strings.CutPrefix(written, "default_")
		filter, isFilter := strings.CutPrefix(written, "search_default_")
		// A filter that is switched off is as good as none.
		if isFilter && model.Field(filter) == nil && !evaluate(code, dict.Values[i]).isFalsy() {
			checkDefaultFilter(p, model, filter, code.Locate(key))
		} else if isDefault && model.Field(name) == nil && !model.MakesAtRunTime(name) {
			checkDefaultField(p, model, name, code.Locate(key))
		}
	}
}

func checkDefaultField(p *check.Pass, model *orm.Model, name string, key text.Span) {
	// The context also reaches the lines of a form.
	for _, field := range model.Fields() {
		if field.Kind() != "one2many" || field.Definitions[0].Class.Addon != p.Addon.Name {
			continue
		}
		if lines := p.Schema().Model(field.Comodel()); lines != nil && lines.Field(name) != nil {
			return
		}
	}
	if keysInCode(p, model)["default_"+name] || isAddedElsewhere(p, model.Name, name) {
		return
	}
	fields := func() []string { return slices.Collect(maps.Keys(model.Fields())) }
	p.Report(key, "%s has no field %s, so this default has no effect", model.Name, name).
		Remedy("Remove the key, or correct it.").
		Nearest(name, nameAfter(p, "default_", name, key), fields)
}

func checkDefaultFilter(p *check.Pass, model *orm.Model, name string, key text.Span) {
	if filtersOf(p, model.Name)[name] || keysInCode(p, model)["search_default_"+name] ||
		filtersOfDependents(p, model.Name)[name] || isAddedElsewhere(p, model.Name, name) {
		return
	}
	p.Report(key, "no search view of %s has a filter or a field %s, so this has no effect", model.Name, name).
		Remedy("Remove the key, or add the filter.").
		Nearest(name, nameAfter(p, "search_default_", name, key), filtersOf(p, model.Name).sorted)
}

// nameAfter is the place of the name that follows a prefix in a key. It is empty if the key is written with escapes.
func nameAfter(p *check.Pass, prefix, name string, key text.Span) text.Span {
	at := spanOf(p, prefix+name, key)
	at.Start = min(at.Start+int32(len(prefix)), at.End)
	return at
}

var quotedKey = lazyregexp.Compile(`(?:search_)?default_\w+['"]`)

// keysInCode holds the keys that stand in the Python of the addon or of a model, which may read them.
var keysInCode = check.PerKey(func(p *check.Pass, model *orm.Model) nameSet {
	paths, keys := nameSet{}.add(p.Code(p.Addon).Files...), nameSet{}
	for _, part := range model.Parts {
		if part.Addon != "" {
			paths.add(part.Path)
		}
	}
	for path := range paths {
		for line := range bytes.Lines(p.Open(path).Source()) {
			if bytes.Contains(line, []byte("default_")) {
				for _, match := range quotedKey.FindAllStringSubmatch(string(line), -1) {
					keys.add(strings.TrimRight(match[0], `'"`))
				}
			}
		}
	}
	return keys
})

// filtersOfDependents holds the filters for a model in the addons that depend on this one directly.
var filtersOfDependents = check.PerKey(func(p *check.Pass, model string) nameSet {
	var dependents []*index.Addon
	for _, addon := range p.Snapshot.Addons() {
		for _, dependency := range addon.Manifest().Depends {
			if dependency.Text == p.Addon.Name {
				dependents = append(dependents, addon)
			}
		}
	}
	return filtersIn(p, dependents, nameSet{model: true})
})

// isAddedElsewhere reports whether an addon outside the dependencies gives a model a field.
func isAddedElsewhere(p *check.Pass, model, field string) bool {
	whole := p.Everyone().Schema().Model(model)
	return whole != nil && whole.Field(field) != nil
}

// filtersOf holds the names of the filters that the search views of a model may have in the addon's scope.
var filtersOf = check.PerKey(func(p *check.Pass, model string) nameSet {
	// A primary view may inherit from the view of another model.
	models := nameSet{model: true}
	for _, addon := range slices.Backward(facts.Members(p)) {
		for record := range viewsIn(addon) {
			if models[record.View.Model] && record.View.InheritID != "" {
				if parents := p.Records(index.Qualify(addon.Name, record.View.InheritID), nil); len(parents) > 0 &&
					parents[0].View != nil && parents[0].View.Model != "" {
					models[parents[0].View.Model] = true
				}
			}
		}
	}
	return filtersIn(p, facts.Members(p), models)
})

var nameAttribute = lazyregexp.Compile(`<filter\s(?:[^>"']|"[^"]*"|'[^']*')*?\bname\s*=\s*["']([^"']*)|` +
	`<attribute name=["']name["']>\s*([^<\s]*)`)

// filtersIn reads the text of the views, which spares it the trees of their files.
func filtersIn(p *check.Pass, addons []*index.Addon, models nameSet) nameSet {
	names := nameSet{}
	for _, addon := range addons {
		for record := range viewsIn(addon) {
			mayExtend := record.View.InheritID != "" || record.View.Model == ""
			isOfModel := models[record.View.Model] || record.View.Model == "" && record.Kind == datafile.KindRecord
			if !isOfModel || record.View.ArchRoot != "search" && !mayExtend {
				continue
			}
			for _, match := range nameAttribute.FindAllStringSubmatch(p.Open(record.Path).Written(record.Span), -1) {
				names.add(match[1] + match[2])
			}
		}
	}
	return names
}

func viewsIn(addon *index.Addon) iter.Seq[index.Record] {
	return func(yield func(index.Record) bool) {
		for _, file := range addon.Data().Files {
			for i := range file.Records {
				record := index.Record{Record: &file.Records[i], Addon: addon.Name, Path: file.Path}
				if record.View != nil && !yield(record) {
					return
				}
			}
		}
	}
}
