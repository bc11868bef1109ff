package compare

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
)

// holdsEntries reports whether a field keeps values that cannot be computed again.
func holdsEntries(field *orm.Field) bool {
	stored, isKnown := field.Stored()
	isComputed := field.IsGiven("related") || field.IsGiven("compute") && field.Attribute("readonly").Kind != python.False
	return stored && isKnown && !isComputed && field.Kind() != "one2many" && holdsRows(field.Model)
}

func (m modelPair) placeOf(field *orm.Field) place {
	definition := field.Definitions[0]
	for _, other := range field.Definitions {
		if slices.Contains(m.Changed, other.Class.Addon) {
			definition = other
			break
		}
	}
	return m.at(definition.Path, definition.NameSpan.Start)
}

func (m modelPair) fieldGone(old *orm.Field) {
	definition := old.Definitions[len(old.Definitions)-1]
	addon, name := definition.Class.Addon, m.old.Name+":"+old.Name
	m.reload(addon)
	mayBeHidden := m.new.Unsure(old.Name) && !m.old.Unsure(old.Name)
	if !holdsEntries(old) || mayBeHidden || slices.Contains(m.Changed, addon) && !m.isRead(addon) ||
		!m.first(definition.Field) || m.isScripted(name, old.Name) {
		return
	}
	link, isLinked := old.Link()
	var candidates []string
	for _, other := range slices.Sorted(maps.Keys(m.new.Fields())) {
		new := m.new.Field(other)
		if m.old.Field(other) != nil || new.Kind() != old.Kind() || new.Comodel() != old.Comodel() || !holdsEntries(new) {
			continue
		}
		if now, _ := new.Link(); isLinked && now == link {
			return // The new field reads the same table.
		}
		candidates = append(candidates, other)
	}
	label, _ := old.Label()
	successor := likeliest(old.Name, candidates, func(name string) bool {
		other, _ := m.new.Field(name).Label()
		return other == label
	})
	if successor != "" {
		m.report(probableRename, check.Error, m.placeOf(m.new.Field(successor)), renameRemedy(name, successor),
			"%s seems to be %s under a new name, and the update drops the old values", successor, name)
		return
	}
	m.report(droppedColumn, check.Error, m.near(addon, definition.Class.Model),
		"Move the values with a migration, if they are still needed.", "%s is gone, so its values are lost at the update", name)
}

// widenings are the changes of type that keep every value.
var widenings = []string{
	"char text", "text char", "selection char", "selection text", "char selection", "integer float", "integer monetary",
	"float monetary", "monetary float", "date datetime", "text html", "char html", "html text", "integer many2one_reference",
}

func (m modelPair) fieldChanged(old, new *orm.Field) {
	if slices.EqualFunc(old.Definitions, new.Definitions, func(a, b orm.Definition) bool { return a.Field == b.Field }) {
		return
	}
	if !slices.EqualFunc(old.Definitions, new.Definitions, func(a, b orm.Definition) bool { return sameTree(a.Call, b.Call) }) {
		for _, definition := range slices.Concat(old.Definitions, new.Definitions) {
			m.reload(definition.Class.Addon)
		}
	}
	m.groups(old, new)
	if !holdsEntries(old) || !m.first(new.Definitions[0].Field) {
		return
	}
	name, at := m.new.Name+":"+new.Name, m.placeOf(new)
	oldLink, hadLink := old.Link()
	newLink, hasLink := new.Link()
	var change string
	switch stored, isKnown := new.Stored(); {
	case old.Kind() == "" || new.Kind() == "":
	case isKnown && !stored:
		change = "is no longer stored, so Odoo no longer reads its values"
	case old.Kind() != new.Kind() && !slices.Contains(widenings, old.Kind()+" "+new.Kind()):
		change = "changes from " + old.Kind() + " to " + new.Kind() + ", and its values do not come through as they are"
	case old.Relational() && old.Comodel() != new.Comodel() && !m.scripted[old.Comodel()]:
		change = "leads to " + new.Comodel() + ", but its values are ids of " + old.Comodel()
	case hadLink && hasLink && oldLink.Table != newLink.Table && !m.scripted[oldLink.Table]:
		change = "gets the empty table " + newLink.Table + " in place of " + oldLink.Table
	}
	if change != "" && !m.isScripted(name, old.Name) {
		m.report(retypedColumn, check.Error, at, "Convert the values with a migration.", "%s %s", name, change)
	}
	if wasRequired, isKnown := old.Required(); isKnown && !wasRequired {
		m.required(new, "has become required")
	}
	m.choices(old, new, at)
}

func (m modelPair) choices(old, new *orm.Field, at place) {
	before, _ := old.Keys()
	after, isComplete := new.Keys()
	gone := slices.DeleteFunc(before, func(key string) bool {
		return slices.Contains(after, key) || m.isScripted(m.new.Name+":"+new.Name+" "+key, key)
	})
	if isComplete && new.Kind() == "selection" && len(gone) > 0 {
		m.report(removedChoice, check.Error, at, "Give such rows another value with a migration.",
			"rows of %s may have %s in %s, which is no longer a choice", m.new.Name, strings.Join(gone, " or "), new.Name)
	}
}

func (m modelPair) required(field *orm.Field, how string) {
	isRequired, _ := field.Required()
	hasDefault, isKnown := field.HasDefault()
	if !isRequired || hasDefault || !isKnown || field.IsGiven("compute") || !holdsEntries(field) ||
		field.Kind() == "boolean" || field.Kind() == "many2many" {
		return
	}
	if name := m.new.Name + ":" + field.Name; m.first([2]any{how, field.Definitions[0].Field}) && !m.isScripted(name, field.Name) {
		m.report(newRequired, check.Warning, m.placeOf(field), "Give it a default, or fill it with a migration.",
			"%s %s, and has no default for the rows that lack a value", name, how)
	}
}

func (m modelPair) groups(old, new *orm.Field) {
	before, wasKnown := old.Text("groups")
	after, isKnown := new.Text("groups")
	list := func(groups string) []string { return strings.Fields(strings.ReplaceAll(groups, ",", " ")) }
	if how := wider(list(before), list(after)); wasKnown && isKnown && how != "" && m.first([2]any{how, new.Definitions[0].Field}) {
		m.report(widerGroup, check.Warning, m.placeOf(new), confirm, "the field %s:%s %s", m.new.Name, new.Name, how)
	}
}

// confirm is the remedy for access that has become wider.
const confirm = "Make sure that this is meant."

// wider says how a list of groups, of which a user needs one, lets more users in. It is empty if it does not.
func wider(before, after []string) string {
	gained := slices.DeleteFunc(slices.Clone(after), func(group string) bool {
		return slices.Contains(before, group) || strings.HasPrefix(group, "!")
	})
	switch {
	case len(before) > 0 && len(after) == 0:
		return "is no longer kept to " + strings.Join(before, ", ")
	case len(before) > 0 && len(gained) > 0:
		return "is now also open to " + strings.Join(gained, ", ")
	}
	return ""
}
