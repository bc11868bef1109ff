package check

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/text"
)

func (c *Checker) names() {
	for _, m := range c.file.References {
		switch {
		case c.full():
			return
		case m.Guess || m.Name == "":
		case m.Kind == refs.Model:
			c.model(m)
		case m.Kind == refs.XMLID:
			c.xmlID(m)
		case (m.Kind == refs.Field || m.Kind == refs.Method) && m.Use != refs.Declaration:
			c.member(m)
		}
	}
}

func (c *Checker) csvModel() {
	if c.order >= 0 && strings.HasSuffix(strings.ToLower(c.path), ".csv") {
		c.model(refs.Reference{Use: refs.CSV, Name: datafile.ModelOfCSV(c.path), Span: text.Span{}})
	}
}

func (c *Checker) model(m refs.Reference) {
	schema := c.Schema()
	if m.Use == refs.Declaration || schema.Model(m.Name) != nil || len(schema.Unnamed) > 0 || strings.HasPrefix(m.Name, "x_") {
		return
	}
	inCode := m.Use == refs.Python || m.Class == nil && c.order < 0
	var providers []string
	for _, class := range c.Registry().Declarations(m.Name) {
		providers = append(providers, class.Addon)
	}
	switch {
	case inCode && (providers != nil || c.guarded(m)):
		// Code often asks first whether an addon is there, in ways that cannot be followed.
		if !c.guarded(m) && !c.Closure(providers[0])[c.addon.Name] {
			c.notADependency(m.Span, false, "the model "+m.Name, providers)
		}
	case providers != nil:
		c.notADependency(m.Span, !m.Optional, "the model "+m.Name, providers)
	default:
		remedy := suggest(m.Name, schema.Models(), "Declare it, or add the addon that does to the project and to depends.")
		for _, class := range c.Unimported(c.addon) {
			if class.Model == m.Name {
				remedy = "It is in " + c.within(class.Path) + ", which is never imported: see to the __init__.py beside it, and to the addon's."
			}
		}
		c.report(m.Span, !inCode && !m.Optional, "unknown-model", remedy, "there is no model %s", m.Name)
	}
}

// guarded reports whether the file asks somewhere if an optional thing is there.
func (c *Checker) guarded(m refs.Reference) bool {
	for _, asking := range []string{m.Name + "' in ", m.Name + `" in `, m.Name + "' not in ", m.Name + `" not in `, "ir.module.module", "_init_modules", "KeyError", "except ValueError"} {
		if bytes.Contains(c.file.Source, []byte(asking)) {
			return true
		}
	}
	return false
}

var codeOfUse = map[refs.Use]string{
	refs.Related: "broken-related", refs.Depends: "broken-depends", refs.Compute: "broken-compute", refs.Inverse: "broken-inverse",
}

func has(model *orm.Model, m refs.Reference) bool {
	if m.Kind == refs.Field {
		return model.Field(m.Name) != nil
	}
	return model.Chain(m.Name) != nil
}

// providersOf lists the addons outside the dependencies that give a model a field or a method.
func (c *Checker) providersOf(name string, m refs.Reference) (providers []string) {
	model := c.Everyone().Schema().Model(name)
	if model == nil || !has(model, m) {
		return nil
	}
	if m.Kind == refs.Field {
		for _, definition := range model.Field(m.Name).Definitions {
			providers = append(providers, definition.Class.Addon)
		}
	}
	for _, method := range model.Chain(m.Name) {
		providers = append(providers, method.Addon)
	}
	slices.SortFunc(providers, c.Graph().Compare)
	// If a dependency has it, it comes by a mixin that another addon adds to the model.
	if providers = slices.DeleteFunc(providers, c.Has); len(providers) > 0 {
		return providers
	}
	for _, part := range c.Registry().Parts(name) {
		if len(part.Via) > 0 && !c.Has(part.Via[0].Class.Addon) && (part.Class.Field(m.Name) != nil || m.Kind == refs.Method) {
			providers = append(providers, part.Via[0].Class.Addon)
		}
	}
	return providers
}

func (c *Checker) member(m refs.Reference) {
	owner := m.Owner.In(c.Schema())
	if owner == nil {
		c.deadEnd(m)
		return
	} else if has(owner, m) {
		if m.Kind == refs.Method && m.Use == refs.View && m.Name[0] == '_' {
			c.report(m.Span, !m.Optional, "private-method", "Call a method whose name does not start with an underscore.", "a button cannot call the private method %s", m.Name)
		}
		return
	} else if owner.Unsure(m.Name) || c.madeAtRunTime(owner, m.Name) || c.leftToOthers(m) {
		return
	}
	noun, known := "field", slices.Collect(maps.Keys(owner.Fields()))
	if m.Kind == refs.Method {
		noun, known = "method", owner.MethodNames()
	}
	fatal := !m.Optional && m.Use != refs.Python && m.Use != refs.Trigger && (m.Use != refs.Depends || c.computes(m))
	// Odoo gives a related field methods of its own.
	if field := owner.Field(m.Member); m.Use == refs.Compute && field != nil && field.Attribute("related").Truthy() {
		fatal = false
	}
	if providers := c.providersOf(owner.Name, m); len(providers) == 0 {
		code := codeOfUse[m.Use]
		if code == "" {
			code = "unknown-" + noun
		}
		c.report(m.Span, fatal, code, cmp.Or(successor(owner, m.Name), suggest(m.Name, known, "Define it, or correct the name.")), "%s has no %s %s", owner.Name, noun, m.Name)
	} else if fatal || !c.Closure(providers[0])[c.addon.Name] && !c.guarded(m) {
		c.notADependency(m.Span, fatal, "the "+noun+" "+m.Name+" of "+owner.Name, providers)
	}
}

// renamed are the fields that ports to a later series trip over most.
var renamed = map[string]string{"groups_id": "group_ids", "users": "user_ids", "category_id": "privilege_id", "product_uom": "product_uom_id", "tax_id": "tax_ids"}

func successor(model *orm.Model, name string) string {
	if model.Field(renamed[name]) != nil {
		return "In this series it is `" + renamed[name] + "`."
	} else if model.Name == "ir.cron" && (name == "numbercall" || name == "doall") {
		return "This series has dropped it: remove it."
	}
	return ""
}

// deadEnd reports a path that goes on from a field which leads to no records.
func (c *Checker) deadEnd(m refs.Reference) {
	last := len(m.Owner.Via) - 1
	if last < 0 || m.Use != refs.Related && m.Use != refs.Depends || c.leftToOthers(m) {
		return
	}
	if holder := c.Schema().Follow(m.Owner.Model, m.Owner.Via[:last]...); holder != nil {
		if field := holder.Field(m.Owner.Via[last]); field != nil && field.Kind() != "" && !field.Relational() {
			c.report(m.Span, m.Use == refs.Related || c.computes(m), codeOfUse[m.Use], "End the path there.", "%s is of type %s, so nothing can follow it", field.Name, field.Kind())
		}
	}
}

// leftToOthers is for a mixin, which may rely on what its models have.
func (c *Checker) leftToOthers(m refs.Reference) bool {
	model := c.Schema().Model(m.Owner.Model)
	return model != nil && model.Kind == index.Abstract && c.order < 0 && m.Use != refs.Related
}

// computes reports whether Odoo resolves these dependencies when it loads the addon.
func (c *Checker) computes(m refs.Reference) bool {
	model := c.Schema().Model(m.Owner.Model)
	if model.Kind == index.Transient && len(m.Owner.Via) > 0 {
		return false
	}
	for name, field := range model.Fields() {
		if name == m.Member || m.Member == "_compute_display_name" || field.Attribute("compute").AsString() == m.Member &&
			slices.ContainsFunc(field.Dependencies(), func(path string) bool { return slices.Contains(strings.Split(path, "."), m.Name) }) {
			return true
		}
	}
	return false
}

// madeAtRunTime is for fields that data or code adds to a model.
func (c *Checker) madeAtRunTime(model *orm.Model, name string) bool {
	return model.MakesAtRunTime(name) ||
		slices.ContainsFunc(model.Chain("fields_get"), func(method orm.Method) bool {
			src, _ := c.Text(method.Path)
			return bytes.Contains(src, []byte("'"+name+"'")) || bytes.Contains(src, []byte(`"`+name+`"`))
		}) && c.order >= 0
}
