package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/domain"
	"oduit-ls/odoo/syntax/python"
)

var operations = []string{"read", "write", "create", "unlink"}

// outsiders are the groups of those who do not work for the company. An access line without a group is for everyone.
var outsiders = []string{"", "base.group_public", "base.group_portal"}

func (r records) ofModel(model string) (found []*record) {
	for _, id := range slices.Sorted(maps.Keys(r)) {
		if r[id].Model == model {
			found = append(found, r[id])
		}
	}
	return found
}

// subjectOf is the model that an access line or a rule is about, or empty.
func subjectOf(side *scope.Scope, r *record) string {
	if id := cmp.Or(r.value("model_id").References()...); id != "" {
		return side.ModelOfID(id)
	}
	return ""
}

type grant struct{ model, group, operation string }

func grantsOf(side *scope.Scope, line *record) (grants []grant) {
	for _, operation := range operations {
		if line.flag("perm_"+operation, false) && line.flag("active", true) {
			grants = append(grants, grant{subjectOf(side, line), groupOf(line), operation})
		}
	}
	return grants
}

func (c *comparison) accessLines(before, after records) {
	had := map[grant]bool{}
	for _, line := range before.ofModel("ir.model.access") {
		for _, given := range grantsOf(c.before, line) {
			had[given] = true
		}
	}
	for _, line := range after.ofModel("ir.model.access") {
		var gained []string
		var last grant
		for _, last = range grantsOf(c.after, line) {
			// Where everyone, or every employee, has had it, a line for one group adds nothing.
			hadMore := had[grant{last.model, "", last.operation}] ||
				had[grant{last.model, "base.group_user", last.operation}] && !slices.Contains(outsiders, last.group)
			if !had[last] && !hadMore && !c.scripted[localOf(last.group)] {
				gained = append(gained, last.operation)
			}
		}
		isNewModel := c.before.Schema().Model(last.model) == nil && c.Before.Registry().Declarations(last.model) == nil
		if len(gained) > 0 && last.model != "" && (!isNewModel || slices.Contains(outsiders, last.group)) {
			c.report(widerAccess, check.Warning, line.place(), confirm,
				"%s may now %s %s", cmp.Or(last.group, "everyone"), strings.Join(gained, ", "), last.model)
		}
	}
}

// accessRecords compares the records of ir.access. One with a group grants, and one without restricts everybody.
func (c *comparison) accessRecords(before, after records) {
	const model = "ir.access"
	for _, old := range before.ofModel(model) {
		if after[old.XMLID] == nil && groupOf(old) == "" {
			c.report(widerRule, check.Warning, place{c.After.Addon(old.addon).ManifestPath, 1}, confirm, "the restriction %s is gone", old.XMLID)
		}
	}
	for _, new := range after.ofModel(model) {
		old, group := before[new.XMLID], groupOf(new)
		switch {
		case old == nil && group != "" && (slices.Contains(outsiders, group) || c.Before.Addon(new.addon) != nil):
			c.report(widerAccess, check.Warning, new.place(), confirm, "%s gives %s the operations %s", new.XMLID, group, lettersOf(new))
		case old == nil:
		case groupOf(old) != group, lettersOf(old) != lettersOf(new), !sameText(domainOf(old), domainOf(new)), old.flag("active", true) != new.flag("active", true):
			c.report(widerAccess, check.Warning, new.place(), confirm, "the access %s has changed, and may allow more", new.XMLID)
		}
	}
}

func lettersOf(access *record) string { return access.value("operation").Expression.AsString() }

func groupOf(access *record) string { return cmp.Or(access.value("group_id").References()...) }

func (c *comparison) rules(before, after records) {
	for _, old := range before.ofModel("ir.rule") {
		model := subjectOf(c.before, old)
		if new := after[old.XMLID]; new != nil {
			if how := widening(old, new); how != "" {
				c.report(widerRule, check.Warning, new.place(), confirm, "the rule %s %s", new.XMLID, how)
			}
		} else if c.after.Schema().Model(model) != nil && !c.isRuleReplaced(old, before, after) && narrows(old, before, c.before) {
			c.report(widerRule, check.Warning, place{c.After.Addon(old.addon).ManifestPath, 1}, confirm,
				"the rule %s is gone, which has limited the records of %s", old.XMLID, model)
		}
	}
	for _, new := range after.ofModel("ir.rule") {
		model, groups := subjectOf(c.after, new), new.links("groups")
		switch {
		case before[new.XMLID] != nil || c.isRuleReplaced(new, after, before):
		case !new.flag("active", true) && !strings.HasPrefix(new.XMLID, new.addon+"."):
			c.report(widerRule, check.Warning, new.place(), confirm, "the rule %s is switched off", new.XMLID)
		case !strings.HasPrefix(new.XMLID, new.addon+"."):
			c.report(widerRule, check.Warning, new.place(), confirm, "this changes another addon's rule, %s", new.XMLID)
		case len(groups) > 0 && c.Before.Addon(new.addon) != nil && c.before.Schema().Model(model) != nil && c.hadRuleOfGroups(model):
			c.report(widerRule, check.Warning, new.place(), confirm,
				"the rules of groups add up, so this lets %s reach further records of %s", strings.Join(groups, ", "), model)
		}
	}
}

// narrows reports whether a rule takes records away. A rule of a group gives them, unless it is the model's only one.
func narrows(rule *record, all records, side *scope.Scope) bool {
	isRival := func(other *record) bool {
		return other != rule && len(other.links("groups")) > 0 && subjectOf(side, other) == subjectOf(side, rule)
	}
	return rule.flag("active", true) && (len(rule.links("groups")) == 0 || !slices.ContainsFunc(all.ofModel("ir.rule"), isRival))
}

// isRuleReplaced reports whether the other revision has the same rule under another id.
func (c *comparison) isRuleReplaced(rule *record, own, others records) bool {
	return slices.ContainsFunc(others.ofModel("ir.rule"), func(other *record) bool {
		return own[other.XMLID] == nil && sameText(domainOf(rule), domainOf(other)) && slices.Equal(rule.links("groups"), other.links("groups"))
	})
}

func (c *comparison) hadRuleOfGroups(model string) bool {
	for _, addon := range c.before.Members() {
		for _, declarations := range c.before.Declarations(addon) {
			if declarations[0].Model != "ir.rule" {
				continue
			}
			element := c.before.Element(declarations[0].Record)
			if element == nil || c.before.SubjectOf(addon.Name, element) != model {
				continue
			}
			for _, field := range element.Children {
				if field.Get("name") == "groups" {
					return true
				}
			}
		}
	}
	return false
}

func domainOf(rule *record) string {
	for i := 0; rule.element != nil && i < len(rule.element.Children); i++ {
		if field := rule.element.Children[i]; field.Get("name") == "domain_force" || field.Get("name") == "domain" {
			return squeeze(cmp.Or(field.Get("eval"), field.Text))
		}
	}
	return squeeze(rule.value("domain_force", "domain").Expression.AsString())
}

// widening says how a rule lets more through, or may do so. It is empty if it does not.
func widening(old, new *record) string {
	isGlobal := len(old.links("groups")) == 0
	switch {
	case old.flag("active", true) && !new.flag("active", true):
		return "is switched off"
	case isGlobal && len(new.links("groups")) > 0:
		return "is no longer for everyone, but only for " + strings.Join(new.links("groups"), ", ")
	}
	for _, operation := range operations {
		if isGlobal && old.flag("perm_"+operation, true) && !new.flag("perm_"+operation, true) {
			return "no longer limits " + operation
		}
	}
	if sameText(domainOf(old), domainOf(new)) || onlyAddsConditions(domainOf(old), domainOf(new)) {
		return ""
	}
	return "has another domain, which may let more records through: it was " + cmp.Or(domainOf(old), "empty")
}

var orOrNot = lazyregexp.Compile(`['"][|!]['"]`)

// onlyAddsConditions reports whether the later domain is the earlier one with further conditions that must hold too.
func onlyAddsConditions(old, new string) bool {
	before, _ := python.ParseExpression([]byte(old))
	after, _ := python.ParseExpression([]byte(new))
	if old == "" || sameText(old, "[(1, '=', 1)]") {
		return true
	} else if orOrNot.MatchString(old + new) {
		return false
	}
	for earlier := range domain.Read(before).Leaves() {
		isKept := false
		for later := range domain.Read(after).Leaves() {
			isKept = isKept || sameTree(earlier.Expr, later.Expr)
		}
		if !isKept {
			return false
		}
	}
	return true
}

var groupFields = []string{"groups_id", "group_ids"}

// groupRecords looks at what groups imply, and at the groups of menus, actions and views.
func (c *comparison) groupRecords(before, after records) {
	for _, id := range slices.Sorted(maps.Keys(after)) {
		old, new := before[id], after[id]
		existed := old != nil || len(c.before.Records(id, nil)) > 0 && !strings.HasPrefix(id, new.addon+".")
		switch {
		case new.Model == "res.groups" && existed:
			had := old.links("implied_ids")
			gained := slices.DeleteFunc(new.links("implied_ids"), func(group string) bool {
				return slices.Contains(had, group) || c.scripted[localOf(group)]
			})
			if len(gained) > 0 {
				c.report(widerGroup, check.Warning, new.place(), confirm, "the members of %s now also get %s", id, strings.Join(gained, ", "))
			}
		case old != nil && strings.HasPrefix(new.Model, "ir."):
			now := slices.DeleteFunc(new.links(groupFields...), func(group string) bool { return c.scripted[localOf(group)] })
			if how := wider(old.links(groupFields...), now); how != "" && len(now) == len(new.links(groupFields...)) {
				c.report(widerGroup, check.Warning, new.place(), confirm, "%s %s", id, how)
			}
		}
	}
}
