package scope

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/text"
)

// Declaration is a record, and when its addon loads it.
type Declaration struct {
	index.Record
	File int // among the addon's data files
	Demo bool
}

// Place is a span in a file.
type Place struct {
	Path string
	Span text.Span
}

// Declarations holds an addon's records by full XML id. The result must not be changed.
func (s *Scope) Declarations(addon *index.Addon) map[string][]Declaration {
	if s.ids[addon] == nil && addon != nil {
		s.ids[addon] = declarationsOf(addon)
	}
	return s.ids[addon]
}

var declarationsOf = index.PerAddon(func(addon *index.Addon) map[string][]Declaration {
	byID := map[string][]Declaration{}
	for i, file := range addon.Data().Files {
		for j := range file.Records {
			record := index.Record{Record: &file.Records[j], Addon: addon.Name, Path: file.Path}
			id := record.XMLID()
			byID[id] = append(byID[id], Declaration{record, i, file.Demo})
		}
	}
	return byID
})

// Owner is the addon that a full XML id names, or nil.
func (s *Scope) Owner(id string) *index.Addon {
	name, _, _ := strings.Cut(id, ".")
	return s.Addon(name)
}

// Records lists where a full XML id is declared by its owner, then where another addon updates it.
func (s *Scope) Records(id string, other *index.Addon) []Declaration {
	owner := s.Owner(id)
	found := s.Declarations(owner)[id]
	if other != owner {
		found = slices.Concat(found, s.Declarations(other)[id])
	}
	return found
}

// Implied finds what is behind an id that Odoo gives to a model, a field or an addon.
func (s *Scope) Implied(id string) (place Place, found bool) {
	owner := s.Owner(id)
	if owner == nil {
		return place, false
	}
	kind, rest, _ := strings.Cut(strings.TrimPrefix(id, owner.Name+"."), "_")
	if addon := s.Addon(rest); kind == "module" && owner.Name == "base" && addon != nil {
		return Place{Path: addon.ManifestPath}, true
	} else if kind != "model" && kind != "field" {
		return place, false
	}
	for _, class := range s.Code(owner).Classes {
		table := strings.ReplaceAll(class.Model, ".", "_")
		if kind == "model" && table == rest && rest != "" {
			return Place{class.Path, class.NameSpan}, true
		}
		name, ofModel := strings.CutPrefix(rest, table+"__")
		if kind != "field" || !ofModel {
			continue
		} else if own := class.Field(name); own != nil {
			return Place{own.Path, own.NameSpan}, true
		} else if model := s.Schema().Model(class.Model); model != nil && model.Field(name) != nil {
			place, found = Place{class.Path, class.NameSpan}, true
		}
	}
	return place, found
}

// ModelOfID is the model that an id such as sale.model_sale_order stands for, or "".
func (s *Scope) ModelOfID(id string) string {
	if owner := s.Owner(id); owner != nil {
		for _, class := range s.Code(owner).Classes {
			if id == ModelID(owner.Name, class.Model) {
				return class.Model
			}
		}
	}
	return ""
}

// ModelID is the XML id that an addon gives to a model.
func ModelID(addon, model string) string {
	return addon + ".model_" + strings.ReplaceAll(model, ".", "_")
}
