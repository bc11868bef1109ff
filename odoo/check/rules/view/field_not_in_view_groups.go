package view

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/xml"
)

// This file tells whether a field is in a view for all who see an element that reads it. Odoo 16 and 17 try a few
// simple proofs, and refuse the view if none succeeds, so this tries the same and no others.

// groupsAround lists the attributes groups from an element up to the root of a scope.
func groupsAround(node *xml.Node, in *scope) (levels []string) {
	for ; node != in.root.Parent && node != nil; node = node.Parent {
		if groups := node.Get("groups"); groups != "" {
			levels = append(levels, groups)
		}
	}
	return levels
}

// audience is the users who are in all of some groups. A group that starts with "!" is one that they are not in.
type audience []string

// maxAudiences bounds the work, since nested attributes multiply.
const maxAudiences = 64

// audiencesOf lists those who see an element. It is nil if they are too many.
func audiencesOf(levels []string) []audience {
	all := []audience{nil}
	for _, level := range levels {
		var excluded, admitted []string
		for group := range strings.SplitSeq(level, ",") {
			if strings.HasPrefix(group, "!") {
				excluded = append(excluded, group)
			} else {
				admitted = append(admitted, group)
			}
		}
		var next []audience
		for _, outer := range all {
			if len(admitted) == 0 {
				next = append(next, slices.Concat(outer, excluded))
			}
			for _, group := range admitted {
				next = append(next, append(slices.Concat(outer, excluded), group))
			}
			if len(next) > maxAudiences {
				return nil
			}
		}
		all = next
	}
	return all
}

// includes reports whether all users of another audience are plainly in this one.
func (a audience) includes(other audience) bool {
	return !slices.ContainsFunc(a, func(group string) bool { return !slices.Contains(other, group) })
}

func (a audience) equals(other audience) bool { return a.includes(other) && other.includes(a) }

func (a audience) opposite() (opposite audience) {
	for _, group := range a {
		if positive, isNegated := strings.CutPrefix(group, "!"); isNegated {
			opposite = append(opposite, positive)
		} else {
			opposite = append(opposite, "!"+group)
		}
	}
	return opposite
}

// variants lists the audiences in which one group with a prefix, "" or "!", gives way to one that it implies.
func (a audience) variants(p *check.Pass, prefix string) (variants []audience) {
	for _, group := range a {
		if strings.HasPrefix(group, "!") != (prefix == "!") {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(a), func(other string) bool { return other == group })
		for _, implied := range impliedGroups(p, strings.TrimPrefix(group, "!")) {
			variants = append(variants, append(slices.Clip(others), prefix+implied))
		}
	}
	return variants
}

// restriction words the groups that a field is shown to, if Odoo finds them too few for a reader. Otherwise it is "".
func restriction(p *check.Pass, shown []*element, readersGroups []string) string {
	if !p.On(series.FieldsMustShowToTheirUsers) {
		return ""
	}
	var have []audience
	var written []string
	for _, e := range shown {
		levels := groupsAround(e.Node, e.scope)
		audiences := audiencesOf(levels)
		if len(levels) == 0 || audiences == nil || len(have) > maxAudiences {
			return ""
		}
		have, written = append(have, audiences...), append(written, levels...)
	}
	need := audiencesOf(readersGroups)
	hasOpposite := func(a audience) bool { return slices.ContainsFunc(have, a.opposite().equals) }
	if need == nil || slices.ContainsFunc(have, hasOpposite) {
		return ""
	}
	isServedBy := func(served []audience) func(audience) bool {
		return func(reader audience) bool {
			return slices.ContainsFunc(served, func(a audience) bool { return a.includes(reader) })
		}
	}
	var haveByImplication []audience
	for _, a := range have {
		haveByImplication = append(haveByImplication, a.variants(p, "!")...)
	}
	isCovered := every(need, isServedBy(have)) || every(need, isServedBy(haveByImplication)) ||
		every(need, func(reader audience) bool { return slices.ContainsFunc(reader.variants(p, ""), isServedBy(have)) })
	if debug := (audience{"base.group_no_one"}); p.On(series.DebugFieldsNeedDebugUsers) &&
		slices.ContainsFunc(have, debug.equals) && !every(need, debug.includes) {
		isCovered = false
	}
	if isCovered {
		return ""
	}
	slices.Sort(written)
	return strings.Join(slices.Compact(written), " and ")
}

func every(all []audience, test func(audience) bool) bool {
	return !slices.ContainsFunc(all, func(a audience) bool { return !test(a) })
}

// impliedGroups lists the groups that the members of one are in too, at any remove.
var impliedGroups = check.PerKey(func(p *check.Pass, group string) []string {
	found := []string{group}
	for i := 0; i < len(found); i++ {
		for _, implied := range directlyImplied(p, found[i]) {
			if !slices.Contains(found, implied) {
				found = append(found, implied)
			}
		}
	}
	return found[1:]
})

var directlyImplied = check.PerKey(func(p *check.Pass, group string) (implied []string) {
	for _, addon := range facts.Members(p) {
		for _, declaration := range p.Declarations(addon)[group] {
			record := p.Element(declaration.Record)
			for i := 0; record != nil && i < len(record.Children); i++ {
				if field := record.Children[i]; field.Get("name") == "implied_ids" {
					for _, id := range facts.StringsIn(field.Get("eval")) {
						implied = append(implied, index.Qualify(addon.Name, id))
					}
				}
			}
		}
	}
	return implied
})
