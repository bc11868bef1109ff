package rename

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/lazyregexp"
)

// xmlID is the id of a record. Its addon stays.
type xmlID struct {
	*planner
	addon, old, new string
	record          scope.Declaration
}

var localID = lazyregexp.Compile(`^[\w-]+$`)

func (p *planner) xmlID() (subject, error) {
	x := &xmlID{planner: p}
	x.addon, x.old, _ = strings.Cut(p.Target.Name, ".")
	x.new = strings.TrimPrefix(p.NewName, x.addon+".")
	records := p.everyone.Records(p.Target.Name, nil)
	if _, isImplied := p.everyone.Implied(p.Target.Name); isImplied || len(records) == 0 {
		return nil, refuse("Rename that instead.", "Odoo makes %s of the name of a model, a field or an addon", p.Target.Name)
	}
	x.record = records[0]
	if err := p.checkOwn(p.Target.Name, x.definers()); err != nil {
		return nil, err
	}
	_, isImplied := p.everyone.Implied(x.addon + "." + x.new)
	switch {
	case !localID.MatchString(x.new):
		return nil, refuse("Use letters, digits and underscores. The record stays in "+x.addon+".", "%q is no valid XML id here", p.NewName)
	case isImplied || len(p.everyone.Records(x.addon+"."+x.new, nil)) > 0:
		return nil, refuse("Choose another name.", "there is an XML id %s.%s already", x.addon, x.new)
	case p.everyone.Schema().Model("report."+p.Target.Name) != nil:
		return nil, refuse("Keep this name.", "Odoo finds the model report.%s by this template's name", p.Target.Name)
	}
	return x, nil
}

func (x *xmlID) definers() []string { return []string{x.addon} }

func (x *xmlID) targets() []navigate.Target { return []navigate.Target{x.Target} }

// suffixes are those of the ids that Odoo gives to the parents of a record with _inherits.
func (x *xmlID) suffixes() []string {
	suffixes := []string{""}
	for _, class := range x.everyone.Schema().Classes(x.record.Model) {
		for _, parent := range class.Delegates {
			suffixes = append(suffixes, "_"+stemOf(parent))
		}
	}
	return slices.Compact(suffixes)
}

func (x *xmlID) spellings() []spelling {
	ofParents := spelling{old: x.old, new: x.new, before: []string{x.addon + "."}, after: x.suffixes()[1:], isDerived: true}
	return []spelling{word(x.old, x.new), ofParents}
}

func (x *xmlID) judge(o *occurrence) Fate {
	isFull := addonBefore(o.head()) == x.addon
	// The key of a parameter, the code of a sequence and a model are often named like an XML id.
	isAmbiguous := slices.Contains([]string{"ir.config_parameter", "ir.sequence"}, x.record.Model) ||
		x.everyone.Schema().Model(x.Target.Name) != nil
	switch {
	case o.usage != nil && o.usage.Certainty == refs.Certain && (!o.usage.Guess || o.usage.Use != refs.Python):
		return Certain
	case isFull && o.isTranslationReference():
		return Certain
	case isFull && o.isWholeString(o.start-len(x.addon)-1):
		// A client template may have the name of one on the server.
		if isAmbiguous || isStatic(o.addon, o.path) && x.record.View != nil {
			return InString
		}
		return Inferred
	case o.extension() == ".py" && o.isInReach && (o.isWholeString(o.start) || isFull && !isAmong(firstOf(o.tail()), ". ")):
		return InString
	case !isFull:
		return Unrelated
	}
	return o.fallback()
}

func (x *xmlID) calls() (calls []string) {
	for _, suffix := range x.suffixes() {
		calls = append(calls, fmt.Sprintf("rename_xmlid(cr, %q, %q, %q)", x.addon, x.old+suffix, x.new+suffix))
	}
	return calls
}

func (x *xmlID) finish(plan *Plan) error {
	plan.Word = x.Target.Name
	return nil
}
