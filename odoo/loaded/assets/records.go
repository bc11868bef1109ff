package assets

import (
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// assetRecord is a <record> of ir.asset or an <asset>, with the fields that it states.
type assetRecord struct {
	id     string
	span   text.Span
	fields map[string]text.Named
}

// IsAssetModel reports whether the records of a model are commands.
func IsAssetModel(model string) bool { return model == "ir.asset" || model == "theme.ir.asset" }

var recordsIn = index.PerFile(func(src []byte) *[]assetRecord {
	var records []assetRecord
	for node := range datafile.ParseXML(src).Top.All() {
		if node.Tag == "asset" || node.Tag == "record" && IsAssetModel(node.Get("model")) {
			records = append(records, assetRecord{node.Get("id"), node.StartTag, FieldsOf(node)})
		}
	}
	return &records
})

// FieldsOf gives the values that an <asset> or a <record> of ir.asset states, as they are written.
func FieldsOf(record *xml.Node) map[string]text.Named {
	fields := map[string]text.Named{}
	take := func(name string, attr *xml.Attr) {
		if attr != nil {
			fields[name] = text.Named{Text: attr.Value, Span: attr.Span}
		}
	}
	take("active", record.Attr("active"))
	for _, child := range record.Children {
		name := child.Tag
		if name == "field" {
			name = child.Get("name")
		}
		fields[name] = text.Named{Text: strings.TrimSpace(child.Text), Span: child.TextSpan}
		take("directive", child.Attr("directive"))
		take(name, child.Attr("eval"))
		take(name, child.Attr("ref"))
	}
	return fields
}

// placedRecord is a record with the file that it is in.
type placedRecord struct {
	assetRecord
	file index.DataFile
}

var recordsOf = index.PerAddon(func(addon *index.Addon) (placed []placedRecord) {
	isAsset := func(record datafile.Record) bool { return IsAssetModel(record.Model) }
	for _, file := range addon.Data().Files {
		if !slices.ContainsFunc(file.Records, isAsset) {
			continue
		}
		relative, _ := addon.Relative(file.Path)
		if records, err := recordsIn(addon, relative); err == nil {
			for _, record := range *records {
				placed = append(placed, placedRecord{record, file})
			}
		}
	}
	return placed
})

// recordCommands lists the records of some addons as Odoo orders them. A later record with an XML id changes the first.
func recordCommands(inLoadOrder []*index.Addon) (commands []*Command) {
	byID := map[string]*Command{}
	for _, addon := range inLoadOrder {
		for _, record := range recordsOf(addon) {
			id := index.Qualify(addon.Name, record.id)
			command := byID[id]
			if command == nil || record.id == "" {
				command = &Command{
					Directive: text.Named{Text: Append}, Addon: addon, File: record.file.Path, Span: record.span,
					XMLID: id, Sequence: manifestSequence,
				}
				byID[id], commands = command, append(commands, command)
			}
			command.update(record.fields)
			if record.file.Demo || strings.HasPrefix(addon.Name, "theme_") {
				command.IsInactive = command.IsInactive || command.Addon == addon
			}
		}
	}
	slices.SortStableFunc(commands, func(a, b *Command) int { return a.Sequence - b.Sequence })
	return slices.DeleteFunc(commands, func(c *Command) bool { return c.Bundle.Text == "" || c.Path.Text == "" })
}

func (c *Command) update(fields map[string]text.Named) {
	for name, value := range fields {
		switch name {
		case "bundle":
			c.Bundle = value
		case "directive":
			c.Directive = value
		case "target":
			c.Target = value
		case "path":
			c.Path = value
		case "sequence":
			c.Sequence, _ = strconv.Atoi(value.Text)
		case "active":
			c.IsInactive = slices.Contains([]string{"0", "false", "off"}, strings.ToLower(value.Text))
		}
	}
	if website := fields["website_id"].Text; website != "" && website != "False" {
		c.IsInactive = true
	}
}
