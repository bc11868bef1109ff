package models

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/project/manifest"
)

// Declared asks what an addon and its dependencies give a model.
type Declared struct {
	Module, Model string
	Attributes    []string
	ViewTypes     []string
}

// DeclaredFields stands in for the registry's account of a model's fields.
type DeclaredFields struct {
	Success     bool                                 `json:"success"`
	Operation   string                               `json:"operation"`
	Source      op.Source                            `json:"answered_from"`
	Model       string                               `json:"model"`
	Attributes  []string                             `json:"attributes"`
	Names       []string                             `json:"field_names" page:"true"`
	Definitions map[string]map[string]jsontext.Value `json:"field_definitions" page:"true"`
	op.Paging
}

// FieldsInSource gives only the attributes that are written as literals.
func FieldsInSource(_ context.Context, call *op.Call, query Declared) (*DeclaredFields, error) {
	s, err := openScope(call, query.Module)
	if err != nil {
		return nil, err
	}
	registry := s.RegistryOf(s.closure)
	fields := &DeclaredFields{
		Success: true, Operation: "get_model_fields", Source: op.FromIndex, Model: query.Model, Attributes: query.Attributes,
		Names: registry.FieldNames(query.Model), Definitions: map[string]map[string]jsontext.Value{},
	}
	for _, name := range fields.Names {
		fields.Definitions[name] = map[string]jsontext.Value{}
	}
	// Farthest first, so that what overrides comes later.
	parts := registry.Parts(query.Model)
	slices.SortStableFunc(parts, func(a, b index.Part) int { return len(b.Via) - len(a.Via) })
	for _, part := range parts {
		for _, field := range slices.Concat(part.Class.Borrowed, part.Class.Fields) {
			for _, attribute := range query.Attributes {
				if value, known := manifest.LiteralJSON(field.Attribute(attribute)); known {
					fields.Definitions[field.Name][attribute] = value
				}
			}
		}
	}
	return fields, nil
}

// DeclaredViews stands in for the database's account of a model's views.
type DeclaredViews struct {
	Source     op.Source      `json:"answered_from"`
	Model      string         `json:"model"`
	Types      []string       `json:"requested_types"`
	Primary    []DeclaredView `json:"primary_views" page:"true"`
	Extensions []DeclaredView `json:"extension_views" page:"true"`
	Counts     map[string]int `json:"view_counts"`
	Summary    bool           `json:"summary"`
	op.Paging
}

// DeclaredView is a view's record.
type DeclaredView struct {
	XMLID      string `json:"xmlid"`
	Name       string `json:"name,omitzero"`
	Type       string `json:"view_type,omitzero"`
	Mode       string `json:"mode"`
	Priority   int    `json:"priority"`
	InheritRef string `json:"inherit_ref,omitzero"`
	Path       string `json:"path"`
	Line       int    `json:"line_hint"`
}

// ViewsInSource takes an inheriting view's type from its parent.
func ViewsInSource(_ context.Context, call *op.Call, query Declared) (*DeclaredViews, error) {
	s, err := openScope(call, query.Module)
	if err != nil {
		return nil, err
	}
	declared := s.ViewsOf(s.closure)
	s.Report(declared.Problems)
	views := &DeclaredViews{Source: op.FromIndex, Model: query.Model, Types: query.ViewTypes, Counts: map[string]int{"total": 0, datafile.ModePrimary: 0, datafile.ModeExtension: 0}, Summary: true}
	typeOf := map[string]string{}
	for _, record := range declared.Of(query.Model) {
		view := DeclaredView{record.XMLID(), record.View.Name, record.View.ArchRoot, record.View.Mode, record.View.Priority, "", record.Path, record.Line}
		if record.View.InheritID != "" {
			view.InheritRef = index.Qualify(record.Addon, record.View.InheritID)
			view.Type = typeOf[view.InheritRef]
		}
		typeOf[view.XMLID] = view.Type
		if len(query.ViewTypes) > 0 && !slices.ContainsFunc(query.ViewTypes, func(wanted string) bool { return datafile.SameViewType(wanted, view.Type) }) {
			continue
		}
		if views.Counts["total"]++; view.Type != "" {
			views.Counts[view.Type]++
		}
		if views.Counts[view.Mode]++; view.Mode == datafile.ModePrimary {
			views.Primary = append(views.Primary, view)
		} else {
			views.Extensions = append(views.Extensions, view)
		}
	}
	return views, nil
}
