package check

import "oduit-ls/odoo/refs"

// Name is a model, a field, a method or an XML id that a file names.
type Name struct {
	Kind  refs.Kind
	Model string // of a field or a method
	Text  string
}

// Tally counts the places that name a model, a field, a method or an XML id.
type Tally struct {
	Judged    int `json:"judged" jsonschema:"The places where the source decides what is meant, and that were checked."`
	Undecided int `json:"undecided" jsonschema:"The places that may be wrong without a report, such as a member of a value whose model the source does not show."`
}

// Add counts in another tally.
func (t *Tally) Add(other Tally) {
	t.Judged, t.Undecided = t.Judged+other.Judged, t.Undecided+other.Undecided
}

// lacking gives the name of a reference if neither the addon nor its dependencies have it, and otherwise nothing.
func (c *Checker) lacking(ref *refs.Reference) Name {
	switch ref.Kind {
	case refs.Model:
		if c.Schema().Model(ref.Name) == nil {
			return Name{Kind: ref.Kind, Text: ref.Name}
		}
	case refs.Field, refs.Method:
		if owner := ref.Owner.In(c.Schema()); owner != nil && owner.Field(ref.Name) == nil && owner.Chain(ref.Name) == nil {
			return Name{Kind: ref.Kind, Model: owner.Name, Text: ref.Name}
		}
	case refs.XMLID:
		if _, implied := c.Implied(ref.Name); !implied && len(c.Records(ref.Name, c.addon)) == 0 {
			return Name{Kind: ref.Kind, Text: ref.Name}
		}
	}
	return Name{}
}

// count adds a reference to the tally. One that has led to a report is judged, whatever else is known of it.
func (c *Checker) count(ref *refs.Reference, reported bool) {
	switch {
	case ref.Use == refs.Declaration || ref.Name == "" || ref.Kind > refs.XMLID:
	case reported || ref.Certainty == refs.Certain && c.exists(ref):
		c.References.Judged++
	default:
		c.References.Undecided++
	}
}

func (c *Checker) exists(ref *refs.Reference) bool {
	isMember := ref.Kind == refs.Field || ref.Kind == refs.Method
	return (!isMember || ref.Owner.In(c.Schema()) != nil) && c.lacking(ref) == Name{}
}
