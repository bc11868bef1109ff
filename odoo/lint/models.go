package lint

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"oduit-ls/odoo/datafile"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/orm"
	"oduit-ls/odoo/python"
	"oduit-ls/odoo/scope"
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
				c.report(class.NameSpan, true, "import-order", "Import "+first[0].Path+" first.", "%s inherits from %s, which is declared only later", class.Name, parent)
			}
		}
		for _, own := range class.Fields {
			c.field(model, model.Field(own.Name), own)
		}
		if !class.Extends && class.Kind != index.Abstract && c.Schema().Declarations(class.Model)[0] == class && !c.grantsAccess(class.Model) {
			id := strings.TrimPrefix(scope.ModelID("", class.Model), ".")
			c.report(class.NameSpan, false, "no-access", fmt.Sprintf("Add to security/ir.model.access.csv: access_%s,%s,%s,base.group_user,1,0,0,0", id[len("model_"):], class.Model, id),
				"%s has no access line, so only the superuser can use it", class.Model)
		}
	}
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
	} else if field.Kind() == "selection" && unsaid("selection") && len(field.Definitions) == 1 && !slices.ContainsFunc(c.Schema().Parts(model.Name), func(part index.Part) bool { return part.Delegated() }) {
		c.report(own.NameSpan, true, "invalid-field", "Give it a selection, or depend on the addon that defines the field.", "the field %s has no selection", own.Name)
	}
}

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
