package drift

import (
	"cmp"
	"slices"

	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

func (c *comparison) field(f *orm.Field) {
	if len(f.Definitions) == 0 {
		return
	}
	subject := f.Model.Name + ":" + f.Name
	row, known := c.stored.fields[f.Model.Name][f.Name]
	// What a model has only by _inherits follows the other model's update.
	if f.Delegate != nil {
		c.threatenUnstored(f, row)
		return
	} else if !known {
		c.note(c.bringer(f, f.Definitions[len(f.Definitions)-1]), "field", ahead, subject, "%s is not in the database", subject)
		return
	} else if f.Kind() == "" || !c.readable(row.Modules) {
		return
	}
	c.threatenMovedField(f, row)
	if c.storage(f, row) {
		c.attributes(f, row)
	}
	c.selection(f, row)
}

// definitionOf finds the definition that gives an attribute, or else the last to load.
func definitionOf(f *orm.Field, attribute string) orm.Definition {
	gives := func(definition orm.Definition) bool { return definition.Attribute(attribute).Kind != python.Absent }
	return f.Definitions[max(0, slices.IndexFunc(f.Definitions, gives))]
}

func (c *comparison) noteChange(f *orm.Field, attribute string, source, stored any) {
	subject := f.Model.Name + ":" + f.Name
	c.note(c.bringer(f, definitionOf(f, attribute)), "field", differs, subject,
		"%s has %s %#v in the source, and %#v in the database", subject, attribute, source, stored)
}

// storage compares how the field is kept. It reports whether that is the same.
func (c *comparison) storage(f *orm.Field, row field) (same bool) {
	table := f.Model.Table()
	held := c.stored.columns[table][f.Name]
	stored, sure := f.Stored()
	sure = sure && f.Attribute("company_dependent").Kind == python.Absent && f.Attribute("sparse").Kind == python.Absent
	wanted := f.ColumnType(c.Series())
	retyped := row.Stored && stored && held.Name != "" && wanted != "" && wanted != held.Base
	byCompany, knowsCompany := f.Flag("company_dependent")
	usesProperties := !series.CompanyValuesInColumns.In(c.Series())
	switch {
	case sure && !stored, f.Kind() != row.Kind && (!hasColumn(f) || held.Name == ""), knowsCompany && byCompany && usesProperties:
		c.threatenUnstored(f, row)
	// The content of a binary field moves between its column and attachments.
	case f.Kind() == "binary" && hasColumn(f) != (held.Name != "") && c.newer(f.Definitions[0].Class.Addon, f.Definitions[0].Path):
		c.threatenUnstored(f, row)
	case sure && stored && !row.Stored && usesProperties:
		c.threatenOldProperties(f)
	case retyped || f.Comodel() != "" && f.Comodel() != row.Comodel:
		c.threatenRetype(f, row, cmp.Or(wanted, held.Base))
	case row.Kind == "many2many" && f.Attribute("relation_table").AsString() != "" && f.Attribute("relation_table").Text != row.Table:
		c.threatenUnstored(f, row)
	case row.Translated && !series.TranslationsInColumns.In(c.Series()) && isSurelyOff(f, "translate"):
		c.threatenOldTranslations(f)
	}
	switch {
	case f.Kind() != row.Kind:
		c.noteChange(f, "type", f.Kind(), row.Kind)
	case f.Comodel() != "" && f.Comodel() != row.Comodel:
		c.noteChange(f, "relation", f.Comodel(), row.Comodel)
	case sure && stored != row.Stored:
		c.noteChange(f, "store", stored, row.Stored)
	case row.Stored && table != "" && hasColumn(f) && held.Name == "":
		c.note(c.bringer(f, f.Definitions[0]), "column", ahead, f.Model.Name+":"+f.Name, "the column %s.%s is missing", table, f.Name)
	// Where it is a matter of translate, that attribute is the plainer reason.
	case retyped && f.Attribute("translate").Truthy() == row.Translated:
		c.note(c.bringer(f, definitionOf(f, "digits")), "column", differs, f.Model.Name+":"+f.Name,
			"the column %s.%s is of type %s, and the source asks for %s", table, f.Name, held.Base, wanted)
	default:
		return true
	}
	return false
}

func hasColumn(f *orm.Field) bool {
	return f.Kind() != "one2many" && f.Kind() != "many2many" && (f.Kind() != "binary" || f.Attribute("attachment").Kind == python.False)
}

func isSurelyOff(f *orm.Field, attribute string) bool {
	on, known := f.Flag(attribute)
	return known && !on
}

// attributes compares what the source says, and Odoo's defaults for what it does not.
func (c *comparison) attributes(f *orm.Field, row field) {
	compare := func(attribute string, source any, known bool, stored any) {
		if !known || source == stored {
			return
		}
		// Code can set what no definition says, as Odoo's own does in places.
		isDefault := f.Attribute(attribute).Kind == python.Absent
		edited := func(definition orm.Definition) bool {
			return c.mayBeEdited(blame{module: definition.Class.Addon, path: definition.Path})
		}
		if !isDefault || slices.ContainsFunc(f.Definitions, edited) {
			c.noteChange(f, attribute, source, stored)
		}
	}
	label, known := f.Label()
	compare("string", label, known && row.Label != "", string(row.Label))
	help, known := f.Text("help")
	compare("help", help, known, string(row.Help))
	for _, text := range [][2]string{{"ondelete", row.OnDelete}, {"relation_table", row.Table}, {"related", row.Related}} {
		written := f.Attribute(text[0]).AsString()
		compare(text[0], written, written != "" && text[1] != "", text[1])
	}
	for _, flag := range []struct {
		name   string
		stored bool
	}{{"required", row.Required}, {"index", row.Indexed}, {"translate", row.Translated}, {"readonly", row.ReadOnly}} {
		on, known := f.Flag(flag.name)
		compare(flag.name, on, known, flag.stored)
	}
	size, known := f.Size()
	compare("size", size, known, row.Size)
}

func (c *comparison) selection(f *orm.Field, row field) {
	if len(row.Selection) == 0 {
		return
	}
	subject := f.Model.Name + ":" + f.Name
	choices, complete := f.Choices()
	for _, written := range choices {
		on := c.bringer(f, written.Definition)
		switch at := slices.IndexFunc(row.Selection, func(held choice) bool { return held.Value == written.Value }); {
		case at < 0:
			c.note(on, "field", ahead, subject, "the value %q of %s is not in the database", written.Value, subject)
		case written.Label != "" && written.Label != string(row.Selection[at].Label) && c.mayBeEdited(on):
			c.note(on, "field", differs, subject, "the value %q of %s has the label %q in the source, and %q in the database",
				written.Value, subject, written.Label, row.Selection[at].Label)
		}
	}
	for _, held := range row.Selection {
		if slices.ContainsFunc(choices, func(written orm.Choice) bool { return written.Value == held.Value }) || !c.readable(held.Modules) {
			continue
		}
		if complete {
			on := blame{module: held.Modules[0]}
			if definition := f.Definitions[0]; definition.Class.Addon == on.module {
				on = c.bringer(f, definition)
			}
			c.note(on, "field", behind, subject, "the value %q of %s is no longer in the source", held.Value, subject)
		}
		if complete || f.Kind() == "selection" && f.Attribute("related").Kind == python.Absent && c.isUnmentioned(held) {
			c.threatenChoice(f, row, held, choices, complete)
		}
	}
}

// bringer is the addon whose update brings a definition to a model: its own, unless it comes by a
// mixin that the model has only just been given.
func (c *comparison) bringer(f *orm.Field, definition orm.Definition) blame {
	if _, mixinHasIt := c.stored.fields[definition.Class.Model][f.Name]; mixinHasIt && c.stored.fields[f.Model.Name][f.Name].Name == "" {
		for _, part := range c.Schema().Parts(f.Model.Name) {
			if part.Class == definition.Class && len(part.Via) > 0 {
				heir := part.Via[0].Class
				return blame{heir.Addon, heir.Path, heir.Lines.First}
			}
		}
	}
	return blame{definition.Class.Addon, definition.Path, definition.Lines.First}
}
