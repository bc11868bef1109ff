package facts

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/lazyregexp"
)

// madeByOdoo matches the ids that Odoo makes up by rules that the index does not follow.
var madeByOdoo = lazyregexp.Compile(`^base\.module_|^__|^\w+\.(selection__|constraint_|model_inherit__|\d+_)`)

// IsLookedUpLater reports whether an XML id in a data file is looked up only when it is used, which is after every
// file has loaded.
func IsLookedUpLater(ref *refs.Reference) bool {
	return slices.Contains([]refs.Use{refs.Python, refs.Groups, refs.Template, refs.Context}, ref.Use)
}

func judgeXMLID(p *check.Pass, ref *refs.Reference) Verdict {
	owner := p.Owner(ref.Name)
	if ref.Optional || ref.Use == refs.Declaration && owner == p.Addon || madeByOdoo.MatchString(ref.Name) {
		return Verdict{}
	}
	later := p.File.Role == check.Code || IsLookedUpLater(ref)
	records := p.Records(ref.Name, p.Addon)
	if ref.Use == refs.Declaration {
		records = p.Records(ref.Name, nil)
	}
	if len(records) > 0 && records[0].Model != "" {
		expected := expectedBy(p, ref)
		if !strings.HasPrefix(strings.TrimPrefix(records[0].Model, "theme."), expected) {
			return Verdict{Fault: WrongModel, Tolerated: later, Record: records[0], Expected: expected}
		}
	}
	implied := IsImplied(p, ref.Name)
	switch {
	case owner != nil && !p.Has(owner.Name) && (implied || len(records) > 0):
		if !later || !DependsOnUs(p, owner.Name) && !ref.Guarded {
			return Verdict{Fault: NotADependency, Tolerated: later, Providers: []string{owner.Name}}
		}
	case implied || len(records) > 0 && later:
	case len(records) > 0:
		return judgeOrder(p, ref, records[0])
	case later && (owner == nil || ref.Guarded) || isMadeElsewhere(p, ref.Name):
	default:
		fails := ref.Notation == refs.AsLookup && isEvaluated(ref) || ref.Use == refs.Template && !ref.InBody
		return Verdict{Fault: Unknown, Tolerated: later, Fails: later && fails}
	}
	return Verdict{}
}

// IsImplied reports whether Odoo gives an id to a model, a field or an addon.
func IsImplied(p *check.Pass, id string) bool {
	if owner := p.Owner(id); owner != nil && strings.HasPrefix(id[len(owner.Name):], ".model_") &&
		modelIDs(p, owner)[id] {
		return true // each access line has such an id, and Implied would go through the classes for each
	}
	_, implied := p.Implied(id)
	return implied
}

var modelIDs = check.PerKey(func(p *check.Pass, addon *index.Addon) map[string]bool {
	ids := map[string]bool{}
	for _, class := range p.Code(addon).Classes {
		ids[scope.ModelID(addon.Name, class.Model)] = class.Model != ""
	}
	return ids
})

// expectedBy is how the model of a record must start. Other models' records may stand in for each other.
func expectedBy(p *check.Pass, ref *refs.Reference) string {
	switch model := ref.Owner.In(p.Schema()); {
	case model == nil:
	case model.Name == "ir.actions.actions":
		return "ir.actions."
	case slices.Contains([]string{"ir.ui.view", "ir.ui.menu", "res.groups"}, model.Name):
		return model.Name
	}
	return ""
}

func judgeOrder(p *check.Pass, ref *refs.Reference, first scope.Declaration) Verdict {
	isAbove := first.File == p.File.Order && (first.Span.Start <= ref.Span.Start || first.Kind == datafile.KindRow)
	switch {
	case first.Demo && !p.File.Demo:
		return Verdict{Fault: OnlyInDemo, Record: first}
	case first.Addon != p.Addon.Name || first.File < p.File.Order || isAbove || isMadeElsewhere(p, ref.Name):
		return Verdict{}
	}
	return Verdict{Fault: TooEarly, Record: first}
}

// isMadeElsewhere looks for an id that no record of its owner declares: that of a computed model, of a delegated
// record, or one that code, SQL or another addon may make.
func isMadeElsewhere(p *check.Pass, id string) bool {
	owner := p.Owner(id)
	if owner == nil {
		owner = p.Addon
	}
	_, local, _ := strings.Cut(id, ".")
	if (strings.HasPrefix(local, "model_") || strings.HasPrefix(local, "field_")) && hasComputedModel(p, owner) {
		return true
	}
	declares := func(addon *index.Addon) bool {
		return addon != owner && addon != p.Addon && p.Declarations(addon)[id] != nil
	}
	makes := func(addon *index.Addon) bool { return idsMadeByCode(p, addon)[local] || idsMadeByCode(p, addon)[id] }
	return isOfDelegate(p, owner, id) || slices.ContainsFunc(Members(p), declares) || makes(owner) || makes(p.Addon)
}

// Members lists the addon and its dependencies, in load order.
var Members = check.PerAddon(func(p *check.Pass) []*index.Addon { return p.Members() })

var hasComputedModel = check.PerKey(func(p *check.Pass, addon *index.Addon) bool {
	return slices.ContainsFunc(p.Code(addon).Classes, func(class *index.Class) bool { return class.Model == "" })
})

// isOfDelegate is for an id such as base.user_admin_res_partner, which Odoo gives to the parent of a record.
func isOfDelegate(p *check.Pass, owner *index.Addon, id string) bool {
	for at, character := range id {
		if character != '_' {
			continue
		}
		isNamed := func(part index.Part) bool {
			return part.Delegated() && strings.ReplaceAll(part.Class.Model, ".", "_") == id[at+1:]
		}
		for _, record := range p.Declarations(owner)[id[:at]] {
			if slices.ContainsFunc(p.Schema().Parts(record.Model), isNamed) {
				return true
			}
		}
	}
	return false
}
