package drift

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
)

// Database is its name.
func (stored *Stored) Database() string { return stored.database }

// Facts says in a few phrases what the database has of the thing that a name stands for.
func (stored *Stored) Facts(evidence op.Evidence, found *navigate.Found) (facts []string) {
	s, err := lookup.Open(op.NewCall(op.Caller{Evidence: evidence}))
	if err != nil || len(found.Places) == 0 || !slices.Contains([]refs.Kind{refs.Addon, refs.Model, refs.Field, refs.XMLID}, found.Kind) {
		return nil
	}
	declared := navigate.Declared(found.Scope, found.Target)
	if len(declared) == 0 || s.AddonOf(declared[0].Path) == nil {
		return nil
	}
	c, addon := stored.compare(s, stored.installed()), s.AddonOf(declared[0].Path).Name
	if !c.Set[addon] {
		return []string{addon + " is not installed"}
	}
	facts = append(facts, fmt.Sprintf("%s %s is installed", addon, stored.modules[addon].Version))
	switch found.Kind {
	case refs.Model:
		if c.model(found.Name); c.Schema().Model(found.Name) != nil && stored.columns[c.Schema().Model(found.Name).Table()] != nil {
			facts = append(facts, "table "+c.Schema().Model(found.Name).Table())
		}
	case refs.Field:
		facts = append(facts, c.column(found.Model, found.Name))
	case refs.Addon:
		c.addon(addon)
		for _, class := range c.Code(c.Addon(addon)).Classes {
			c.model(class.Model)
		}
		c.reasons = slices.DeleteFunc(c.reasons, func(reason Reason) bool { return reason.Module != addon })
	}
	if len(c.reasons) > 0 {
		facts = append(facts, fmt.Sprintf("%s needs an update: %s", c.reasons[0].Module, c.reasons[0].Message))
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

func (c *comparison) column(name, key string) string {
	model := c.Schema().Model(name)
	if model == nil || model.Field(key) == nil {
		return ""
	}
	f := model.Field(key)
	for f.Delegate != nil {
		f = f.Delegate
	}
	c.field(f)
	held, has := c.stored.columns[f.Model.Table()][key]
	switch row, known := c.stored.fields[f.Model.Name][key]; {
	case !known:
		return ""
	case !row.Stored:
		return "not stored"
	case !has:
		return "stored, with no column of its own"
	}
	traits := []string{fmt.Sprintf("column %s.%s %s", held.Table, key, held.Type), "no index"}
	if held.Indexed {
		traits[1] = "indexed"
	}
	if held.NotNull {
		traits = append(traits, "not null")
	}
	return strings.Join(traits, ", ")
}
