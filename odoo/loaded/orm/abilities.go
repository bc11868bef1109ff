package orm

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python"
)

// The methods of this file say what can be done with a field. They follow related fields and _inherits as Odoo does.
// Each also says whether the source decides it, and its first result means nothing otherwise.

// maxHops ends a circle of related fields.
const maxHops = 16

// IsGiven reports whether a definition gives an attribute a value other than None, False or an empty one.
func (f *Field) IsGiven(attribute string) bool {
	value := f.Attribute(attribute)
	return value.Truthy() || value.Kind == python.Name || value.Kind == python.Computed || value.Kind == python.Call
}

// IsPlain reports whether all definitions use Odoo's own classes and show all their arguments, so that an attribute
// that none of them gives is surely not given.
func (f *Field) IsPlain() bool {
	return !slices.ContainsFunc(f.Definitions, func(definition Definition) bool { return !definition.IsPlain() })
}

// Origin is the field that holds the value, at the end of all related paths and of _inherits. It is the field itself
// if that is not related, and nil if a path cannot be followed.
func (f *Field) Origin() *Field {
	for hops := 0; f != nil && hops < maxHops; hops++ {
		switch {
		case f.Delegate != nil:
			f = f.Delegate
		case f.IsGiven("related"):
			f = f.Related()
		default:
			return f
		}
	}
	return nil
}

// Keys lists the values that a selection may have, with those of selection_add. Complete is set if no other is
// accepted in this schema. An addon outside the schema may still add one.
func (f *Field) Keys() (keys []string, complete bool) {
	origin := f.Origin()
	if origin == nil || f.Kind() != "selection" {
		return nil, false
	}
	choices, complete := origin.Choices()
	for _, choice := range choices {
		keys = append(keys, choice.Value)
	}
	isValidated := origin.Attribute("validate").Kind == python.Absent
	return keys, complete && isValidated && len(keys) > 0 && origin.IsPlain() && !origin.Model.hasUnknownParents()
}

// Searchable reports whether a domain may name the field: it is stored, has a search method, or is related by way of
// such fields alone. It leaves display_name undecided.
func (f *Field) Searchable() (searchable, known bool) { return f.searchable(maxHops) }

func (f *Field) searchable(hops int) (searchable, known bool) {
	switch {
	case f.Delegate != nil:
		return f.Delegate.searchable(hops)
	case f.Name == "display_name" || hops == 0 || !f.IsPlain():
		return false, false
	case len(f.Definitions) == 0:
		return true, f.Name != "__last_update"
	case f.IsGiven("search") || f.IsGiven("company_dependent"):
		return true, true
	}
	if stored, known := f.Stored(); stored || !known || !f.IsGiven("related") {
		return stored, known && !f.IsGiven("sparse")
	}
	path := f.RelatedPath()
	for i, step := range path {
		// Only the first step may be long in its turn, which keeps the work linear.
		if i > 0 {
			hops = min(hops, 3)
		}
		if searchable, known = step.searchable(hops - 1); !searchable || !known {
			return false, known
		}
	}
	return true, len(path) > 0
}

// RelatedPath lists the fields on the path of a related field. It is nil if one of them is not there.
func (f *Field) RelatedPath() (path []*Field) {
	model := f.Model
	for name := range strings.SplitSeq(f.Attribute("related").AsString(), ".") {
		if model == nil || model.Field(name) == nil || len(path) == maxHops {
			return nil
		}
		path = append(path, model.Field(name))
		model = f.Model.schema.Model(model.Field(name).Comodel())
	}
	return path
}

// InDatabase reports whether SQL can reach the field's value without a path, as it must to sort or group by it: it is
// stored, in this model or in one of _inherits. A related field that is not stored is not, although later series can
// join their way to it; ask Origin for that.
func (f *Field) InDatabase() (inDatabase, known bool) {
	switch {
	case f.Delegate != nil:
		return f.Delegate.InDatabase()
	case len(f.Definitions) == 0:
		return f.Name != "display_name" && f.Name != "__last_update", true
	}
	stored, known := f.Stored()
	isDisplayName := f.Name == "display_name" && f.Attribute("store").Kind == python.Absent
	return stored, known && f.IsPlain() && !isDisplayName && !f.IsGiven("company_dependent") && !f.IsGiven("sparse")
}

// Required reports whether the field has required=True. A related field does not take that from its target, but one
// of _inherits does.
func (f *Field) Required() (required, known bool) {
	if f.Delegate != nil {
		return f.Delegate.Required()
	}
	value := f.Attribute("required")
	_, computed := value.FirstNonLiteral()
	return value.Truthy(), !computed && f.IsPlain()
}

// HasDefault reports whether the field's definitions give it a default. They do not show what default_get adds.
func (f *Field) HasDefault() (has, known bool) {
	if f.Delegate != nil {
		return f.Delegate.HasDefault()
	}
	kind := f.Attribute("default").Kind
	return kind != python.Absent && kind != python.None, f.IsPlain()
}
