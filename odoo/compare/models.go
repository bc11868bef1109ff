package compare

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/support/spelling"
)

// touched lists the models that the changed files have classes of, and after them their heirs.
func (c *comparison) touched() (names []string) {
	var queue []string
	for _, side := range []*scope.Scope{c.before, c.after} {
		for _, name := range c.Changed {
			addon := side.Addon(name)
			if addon == nil || c.After.Addon(name) == nil {
				continue
			}
			for _, class := range side.Code(addon).Classes {
				// A change of __init__.py or of a constant may be all that drops a class or changes it.
				if slices.ContainsFunc(c.Files[name], func(file string) bool { return strings.HasSuffix(file, ".py") }) {
					queue = append(queue, class.Model)
				}
			}
		}
	}
	for seen := map[string]bool{"": true}; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name], names = true, append(names, name)
			for _, heir := range c.before.Schema().Users(name) {
				queue = append(queue, heir.Model)
			}
		}
	}
	return names
}

func (c *comparison) models() {
	// A field or a method of a mixin is reported once, and not for each heir.
	reported := map[any]bool{}
	for _, name := range c.touched() {
		switch old, new := c.before.Schema().Model(name), c.after.Schema().Model(name); {
		case old == nil && new != nil:
			c.reload(c.after.Schema().Classes(name)[0].Addon)
		case old != nil && new == nil:
			c.modelGone(old)
		case old != nil:
			m := modelPair{c, old, new, reported}
			m.fields()
			m.constraints()
			m.overrides()
		}
	}
	for _, name := range c.Changed {
		if gone := c.Before.Addon(name); c.After.Addon(name) == nil {
			c.report(removedAddon, check.Warning, place{gone.Root + "/" + name + "/__manifest__.py", 1},
				"Uninstall it first, or move its records to another addon with a migration.",
				"%s is gone, and a database that has it keeps its views and records without their code", name)
		}
	}
}

func (c *comparison) reload(addon string) {
	if slices.Contains(c.Changed, addon) {
		c.Reloaded = append(c.Reloaded, addon)
	}
}

// near is where a model's class in an addon is now, or else the addon's manifest.
func (c *comparison) near(addon, model string) place {
	classes := c.after.Schema().Classes(model)
	if at := slices.IndexFunc(classes, func(class *index.Class) bool { return class.Addon == addon }); at >= 0 {
		return c.at(classes[at].Path, classes[at].NameSpan.Start)
	} else if c.After.Addon(addon) == nil {
		addon = c.Changed[slices.IndexFunc(c.Changed, func(name string) bool { return c.After.Addon(name) != nil })]
	}
	return place{c.After.Addon(addon).ManifestPath, 1}
}

// isRead reports whether the later revision shows all that an addon's Python declares.
func (c *comparison) isRead(addon string) bool {
	now := c.After.Addon(addon)
	return now != nil && now.Manifest().Readable() && len(c.After.Code(now).Problems) == 0
}

func holdsRows(model *orm.Model) bool { return model.Table() != "" && model.Kind == index.Regular }

func (c *comparison) modelGone(old *orm.Model) {
	addon := c.before.Schema().Declarations(old.Name)[0].Addon
	c.reload(addon)
	if !holdsRows(old) || !slices.Contains(c.Changed, addon) || !c.isRead(addon) || c.isScripted(old.Name, old.Name, old.Table()) {
		return
	}
	for _, class := range c.After.Code(c.After.Addon(addon)).Classes {
		new := c.after.Schema().Model(class.Model)
		if new != nil && c.before.Schema().Model(class.Model) == nil && sharesMostFields(old, new) {
			c.report(probableRename, check.Error, c.at(class.Path, class.NameSpan.Start), renameRemedy(old.Name, new.Name),
				"%s seems to be %s under a new name, and no migration moves its rows", new.Name, old.Name)
			return
		}
	}
	c.report(droppedModel, check.Error, c.near(addon, old.Name), "Move the rows with a migration, if they are still needed.",
		"the model %s is gone, so Odoo no longer reads the rows of %s", old.Name, old.Table())
}

func renameRemedy(target, name string) string {
	return "Take the rename back, and make it with `oduit-ls rename " + target + " " + name + "`, which writes the migration."
}

func sharesMostFields(old, new *orm.Model) bool {
	own, shared := 0, 0
	for name, field := range old.Fields() {
		if len(field.Definitions) > 0 && field.Definitions[0].Class.Model == old.Name {
			if own++; new.Field(name) != nil {
				shared++
			}
		}
	}
	return 2*shared > own
}

// modelPair is a model that both revisions have.
type modelPair struct {
	*comparison
	old, new *orm.Model
	reported map[any]bool
}

// first is true only the first time that it is asked about a thing.
func (m modelPair) first(thing any) bool {
	isFirst := !m.reported[thing]
	m.reported[thing] = true
	return isFirst
}

func (m modelPair) constraints() {
	old, isComplete := m.old.Constraints(m.Before.Series())
	new, _ := m.new.Constraints(m.After.Series())
	plain := func(definition string) string { return strings.ToLower(strings.Join(strings.Fields(definition), "")) }
	for _, constraint := range new {
		isKnown := slices.ContainsFunc(old, func(other orm.Constraint) bool { return plain(other.Definition) == plain(constraint.Definition) })
		if isKnown || !isComplete {
			continue
		}
		m.reload(constraint.Addon)
		definition := plain(constraint.Definition)
		refuses := strings.Contains(definition, "unique") || strings.Contains(definition, "check") || strings.Contains(definition, "exclude")
		if refuses && definition != "check(1=1)" && holdsRows(m.old) && m.first(place{constraint.Path, constraint.Line}) {
			m.report(newConstraint, check.Warning, place{constraint.Path, constraint.Line},
				"Mend such rows in a migration before the update.",
				"if rows of %s break the new constraint %s, Odoo only logs that, and goes on without it", m.new.Name, constraint.Key)
		}
	}
}

// overrides finds the methods that have overridden one which is gone.
func (m modelPair) overrides() {
	for _, name := range m.old.MethodNames() {
		before := m.old.Chain(name)
		if len(before) < 2 || !slices.Contains(m.Changed, before[len(before)-1].Addon) {
			continue
		}
		base, after := before[len(before)-1], m.new.Chain(name)
		if len(after) == 0 || !m.isRead(base.Addon) {
			continue
		}
		last := after[len(after)-1]
		isSame := func(other orm.Method) bool { return other.Addon == last.Addon && other.Class.Name == last.Class.Name }
		if last.Addon == base.Addon || !slices.ContainsFunc(before[:len(before)-1], isSame) || !m.first(last.Function) {
			continue
		}
		src, _ := m.After.Text(last.Path)
		severity, effect := check.Warning, "nothing may call it any more"
		if last.CallsSuper(src) {
			severity, effect = check.Error, "its call of super() fails"
		}
		m.report(orphanedOverride, severity, m.at(last.Path, last.Function.NameSpan.Start), "Follow the change, or remove the override.",
			"this overrides %s of %s, which %s no longer has, so %s", name, m.new.Name, base.Addon, effect).
			LastLine = last.Function.Lines.Last
	}
}

func (m modelPair) fields() {
	for _, name := range slices.Sorted(maps.Keys(m.old.Fields())) {
		old := m.old.Field(name)
		if len(old.Definitions) == 0 || old.Delegate != nil {
			continue
		}
		if new := m.new.Field(name); new == nil {
			m.fieldGone(old)
		} else if len(new.Definitions) > 0 {
			m.fieldChanged(old, new)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.new.Fields())) {
		if new := m.new.Field(name); m.old.Field(name) == nil && len(new.Definitions) > 0 && new.Delegate == nil {
			m.reload(new.Definitions[0].Class.Addon)
			m.required(new, "is new and required")
		}
	}
}

// likeliest picks the new name of a thing among the new things of its kind.
func likeliest(old string, candidates []string, looksTheSame func(string) bool) string {
	if alike := slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return !looksTheSame(name) }); len(alike) == 1 {
		return alike[0]
	}
	holds := func(name string) bool { return strings.Contains(name, old) || strings.Contains(old, name) }
	if at := slices.IndexFunc(candidates, holds); at >= 0 {
		return candidates[at]
	} else if near := spelling.Closest(old, candidates); len(near) > 0 {
		return near[0]
	}
	return ""
}
