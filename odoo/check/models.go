package check

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/syntax/python"
)

func (c *Checker) classes() {
	classes := c.Code(c.addon).Classes
	for i, class := range classes {
		model := c.Schema().Model(class.Model)
		if class.Path != c.path || model == nil || c.full() {
			continue
		}
		for _, parent := range class.Inherit {
			if first := c.Schema().Declarations(parent); len(first) > 0 && slices.Contains(classes[i+1:], first[0]) {
				c.report(class.NameSpan, true, "import-order", "Import "+c.within(first[0].Path)+" first.", "%s inherits from %s, which is declared only later", class.Name, parent)
			}
		}
		for _, own := range class.Fields {
			c.field(model, model.Field(own.Name), own)
		}
		if c.assignments(class); c.misnamed(class) {
			continue
		}
		if !class.Extends && class.Kind != index.Abstract && c.Schema().Declarations(class.Model)[0] == class && !c.grantsAccess(class.Model) {
			id := strings.TrimPrefix(scope.ModelID("", class.Model), ".")
			c.report(class.NameSpan, false, "no-access", fmt.Sprintf("Add to security/ir.model.access.csv: access_%s,%s,%s,base.group_user,1,0,0,0", id[len("model_"):], class.Model, id),
				"%s has no access line, so only the superuser can use it", class.Model)
		}
	}
}

func (c *Checker) assignments(class *index.Class) {
	for _, assignment := range class.Assignments {
		if value := assignment.Value; value.Kind == python.Tuple && len(value.Items) == 1 && value.Items[0].Kind == python.Call && strings.HasPrefix(value.Items[0].Text, "fields.") {
			c.report(assignment.NameSpan, false, "invalid-field", "Remove the comma after it.", "%s is a tuple, so Odoo sees no field", assignment.Name)
		} else if assignment.Name == "_sql_constraints" && len(value.Items) > 0 && c.Series() >= 19 {
			c.report(assignment.NameSpan, false, "dropped-syntax", "Write a models.Constraint for each.", "Odoo 19 ignores _sql_constraints")
		}
	}
}

// misnamed reports a class that declares a model where it seems meant to extend one.
func (c *Checker) misnamed(class *index.Class) bool {
	if class.Extends {
		return false
	} else if first := c.Schema().Declarations(class.Model)[0]; first.Addon != class.Addon {
		c.report(class.NameSpan, false, "model-name", fmt.Sprintf("To extend it, write _inherit = %q.", class.Model), "this replaces the model %s of %s, with all its fields", class.Model, first.Addon)
		return true
	}
	named := slices.ContainsFunc(class.Assignments, func(a python.Assignment) bool { return a.Name == "_name" || a.Name == "_description" })
	if named || len(class.Inherit) == 0 || c.Schema().Model(class.Inherit[0]) == nil || c.Schema().Model(class.Inherit[0]).Kind == index.Abstract {
		return false
	}
	c.report(class.NameSpan, false, "model-name", fmt.Sprintf("To extend it, add _name = %q.", class.Inherit[0]), "without _name, this makes a new model %s from %s", class.Model, class.Inherit[0])
	return true
}

// sharesTable finds another many2many of the model that also leaves the name of its table to Odoo.
func sharesTable(field *orm.Field) *orm.Field {
	byDefault := func(f *orm.Field) bool {
		stored, known := f.Stored()
		return f.Kind() == "many2many" && stored && known && f.Attribute("relation_table").Kind == python.Absent && f.Attribute("related").Kind == python.Absent
	}
	for _, name := range slices.Sorted(maps.Keys(field.Model.Fields())) {
		if other := field.Model.Field(name); byDefault(field) && other != field && byDefault(other) && other.Comodel() == field.Comodel() && field.Comodel() != "" {
			return other
		}
	}
	return nil
}

func (c *Checker) field(model *orm.Model, field *orm.Field, own *index.Field) {
	if field == nil || len(field.Definitions) == 0 || field.Definitions[0].Field != own || field.Kind() == "" {
		return
	}
	if target := field.Related(); target != nil && target.Kind() != "" && target.Kind() != field.Kind() {
		c.report(own.NameSpan, true, "broken-related", "Make it a "+target.Type()+".", "%s is of type %s, but the field that it is related to is of type %s", own.Name, field.Kind(), target.Kind())
	}
	unsaid := func(name string) bool { return field.Attribute(name).Kind == python.Absent }
	if model.Kind == index.Abstract || !unsaid("related") || model.Unsure("") || bytes.Contains(c.file.Source[min(int(own.Call.Span.Start), len(c.file.Source)):min(int(own.Call.Span.End), len(c.file.Source))], []byte("**")) {
		return
	}
	if field.Kind() == "many2one" && field.Attribute("required").Truthy() && field.Attribute("ondelete").AsString() == "set null" {
		c.report(own.NameSpan, true, "invalid-field", "Use restrict or cascade.", "the required field %s cannot have ondelete set null", own.Name)
	} else if field.Kind() == "monetary" && unsaid("currency_field") && model.Field("currency_id") == nil && !model.Unsure("currency_id") {
		c.report(own.NameSpan, true, "invalid-field", "Add a field currency_id, or give currency_field.", "the monetary field %s has no currency", own.Name)
	} else if field.Relational() && len(field.Definitions) == 1 && own.Call.Argument("comodel_name", 0).Kind == python.Absent && !delegates(c.Schema().Parts(model.Name)) {
		c.report(own.NameSpan, true, "invalid-field", "Give the model as its first argument.", "the field %s has no comodel", own.Name)
	} else if field.Kind() == "many2many" && len(field.Definitions) == 1 && model.Table() != "" && sharesTable(field) != nil {
		c.report(own.NameSpan, true, "invalid-field", "Give it a relation of its own.", "%s would use the same table as %s", own.Name, sharesTable(field).Name)
	} else if field.Kind() == "selection" && unsaid("selection") && len(field.Definitions) == 1 && !delegates(c.Schema().Parts(model.Name)) {
		c.report(own.NameSpan, true, "invalid-field", "Give it a selection, or depend on the addon that defines the field.", "the field %s has no selection", own.Name)
	}
}

func delegates(parts []index.Part) bool { return slices.ContainsFunc(parts, index.Part.Delegated) }

func (c *Checker) grantsAccess(model string) bool {
	// A line may name the model by its id, by its name or by a search.
	named := regexp.MustCompile(`(?:model_|[,'">])` + strings.ReplaceAll(regexp.QuoteMeta(model), `\.`, `[._]`) + `[,'"<\s]`)
	for _, file := range c.addon.Data().Files {
		if slices.ContainsFunc(file.Records, func(record datafile.Record) bool { return record.Model == "ir.model.access" }) {
			if src, _ := c.Text(file.Path); named.Match(src) {
				return true
			}
		}
	}
	return false
}
