package recordvalues

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

type xmlReader struct {
	File
	addon string
	src   []byte
	lines *text.Mapper
}

// ReadXML reads a data file, given as its tree and the text of that. Odoo loads a demo file
// under noupdate, unless the file says otherwise. The arch of a view is left out.
func ReadXML(addon string, tree *xml.Node, src []byte, demo bool) *File {
	r := &xmlReader{addon: addon, src: src, lines: text.NewMapper(src)}
	r.container(tree, demo)
	return &r.File
}

func (r *xmlReader) line(node *xml.Node) int { return r.lines.Line(int(node.Span.Start)) }

func (r *xmlReader) opaque(node *xml.Node, what string, mayDelete bool) {
	opaque := Opaque{Line: r.line(node), What: what}
	if mayDelete {
		opaque.DeletesFrom = node.Get("model")
	}
	r.Opaque = append(r.Opaque, opaque)
}

func (r *xmlReader) container(parent *xml.Node, noUpdate bool) {
	noUpdate = flag(parent, "noupdate", noUpdate)
	if !noUpdate && flag(parent, "auto_sequence", false) {
		r.opaque(parent, "auto_sequence", false)
	}
	for _, node := range parent.Children {
		switch node.Tag {
		case "odoo", "openerp", "data":
			r.container(node, noUpdate)
		case "record":
			r.record(node, noUpdate)
		case "menuitem":
			r.menu(node, noUpdate, node.Get("parent"))
		case "template":
			r.template(node, noUpdate)
		case "delete":
			r.delete(node)
		case "function":
			if !noUpdate {
				r.opaque(node, "a <function> call", strings.Contains(node.Get("name"), "unlink"))
			}
		case "act_window", "report", "asset":
			if !noUpdate {
				r.opaque(node, "the shortcut <"+node.Tag+">", false)
			}
		}
	}
}

func (r *xmlReader) delete(node *xml.Node) {
	if id := node.Get("id"); id != "" {
		r.Deletes = append(r.Deletes, Delete{index.Qualify(r.addon, id), r.line(node)})
	}
	if node.Get("search") != "" {
		r.opaque(node, "a <delete> by search", true)
	}
}

func (r *xmlReader) begin(node *xml.Node, id, model string, noUpdate bool) Record {
	return Record{
		XMLID: index.Qualify(r.addon, id), Model: model, Line: r.line(node),
		NoUpdate: noUpdate, ForceCreate: flag(node, "forcecreate", true),
	}
}

func (r *xmlReader) set(record *Record, node *xml.Node, field string, expression python.Value) {
	record.Values = append(record.Values, Value{Field: field, Line: r.line(node), Expression: expression, Addon: r.addon})
}

func (r *xmlReader) record(node *xml.Node, noUpdate bool) {
	if node.Get("id") == "" {
		if !noUpdate {
			r.opaque(node, "a record without an id", false)
		}
		return
	}
	record := r.begin(node, node.Get("id"), node.Get("model"), noUpdate)
	var nested []*xml.Node
	for _, field := range node.Children {
		name := field.Get("name")
		isArch := record.Model == "ir.ui.view" && name == "arch" && len(field.Children) > 0
		if field.Tag != "field" || isArch {
			continue
		}
		r.set(&record, field, name, r.value(field))
		if file := field.Get("file"); file != "" && !noUpdate {
			r.Attached = append(r.Attached, file)
		}
		if field.Get("type") == "" {
			nested = append(nested, field.Children...)
		}
	}
	r.Records = append(r.Records, record)
	for _, child := range nested {
		if child.Tag == "record" {
			r.record(child, noUpdate)
		}
	}
}

func (r *xmlReader) value(field *xml.Node) python.Value {
	switch {
	case field.Get("search") != "":
		return unreadable
	case field.Get("ref") != "":
		return reference(field.Get("ref"))
	case field.Get("eval") != "":
		return evaluated(field.Get("eval"))
	case field.Get("file") != "" || !slices.Contains([]string{"", "char", "int", "float"}, field.Get("type")):
		return unreadable
	// Odoo takes only the text before a comment, and our trees join what is around one.
	case len(field.Children) > 0 || bytes.Contains(r.src[field.Span.Start:field.Span.End], []byte("<!--")):
		return unreadable
	}
	return textValue(field.Text)
}

func evaluated(expression string) python.Value {
	value, problem := python.ParseLiteral([]byte(strings.TrimSpace(expression)))
	if problem != nil {
		return unreadable
	}
	return value
}

func (r *xmlReader) menu(node *xml.Node, noUpdate bool, parent string) {
	record := r.begin(node, node.Get("id"), "ir.ui.menu", noUpdate)
	set := func(field string, expression python.Value) { r.set(&record, node, field, expression) }
	set("active", textValue(cmp.Or(strings.TrimSpace(node.Get("active")), "1")))
	if parent != "" {
		set("parent_id", reference(parent))
	} else {
		set("parent_id", python.Value{Kind: python.False})
	}
	if icon := node.Get("web_icon"); icon != "" && parent == "" {
		set("web_icon", textValue(icon))
		r.Attached = append(r.Attached, strings.Replace(icon, ",", "/", 1))
	}
	if sequence := node.Get("sequence"); sequence != "" {
		set("sequence", textValue(sequence))
	}
	action := node.Get("action")
	if action != "" {
		set("action", reference(action))
	}
	if name := node.Get("name"); name != "" || action == "" {
		set("name", textValue(cmp.Or(name, node.Get("id"))))
	} else {
		set("name", unreadable)
		record.Values[len(record.Values)-1].SameAs = index.Qualify(r.addon, action)
	}
	var commands []python.Value
	for group := range strings.SplitSeq(node.Get("groups"), ",") {
		if id, removed := strings.CutPrefix(group, "-"); removed {
			commands = append(commands, call("Command.unlink", reference(id)))
		} else if id != "" {
			commands = append(commands, call("Command.link", reference(id)))
		}
	}
	if commands != nil {
		set(GroupsField, list(commands...))
	}
	r.Records = append(r.Records, record)
	for _, child := range node.Children {
		if child.Tag == "menuitem" {
			r.menu(child, noUpdate, node.Get("id"))
		}
	}
}

func (r *xmlReader) template(node *xml.Node, noUpdate bool) {
	id := cmp.Or(node.Get("id"), node.Get("t-name"))
	record := r.begin(node, id, "ir.ui.view", noUpdate)
	set := func(field string, expression python.Value) { r.set(&record, node, field, expression) }
	set("name", textValue(cmp.Or(node.Get("name"), id)))
	set("key", textValue(cmp.Or(node.Get("key"), record.XMLID)))
	if priority := node.Get("priority"); priority != "" {
		set("priority", textValue(priority))
	}
	for _, field := range []string{"inherit_id", "website_id"} {
		if node.Get(field) != "" {
			set(field, reference(node.Get(field)))
		}
	}
	if node.Get("primary") == "True" {
		set("mode", textValue("primary"))
	}
	if groups := node.Get("groups"); groups != "" {
		set(GroupsField, setOf(strings.Split(groups, ",")))
	}
	for _, field := range []string{"track", "customize_show"} {
		if node.Get(field) != "" {
			set(field, textValue(node.Get(field)))
		}
	}
	if active := node.Get("active"); active == "True" || active == "False" {
		set("active", textValue(active))
		record.Values[len(record.Values)-1].OnlyAtCreation = true
	}
	r.Records = append(r.Records, record)
}

// flag reads a boolean attribute as Odoo does.
func flag(node *xml.Node, name string, otherwise bool) bool {
	if value := strings.TrimSpace(node.Get(name)); value != "" {
		return isTrue(value)
	}
	return otherwise
}

func isTrue(text string) bool {
	return !slices.Contains([]string{"0", "false", "off"}, strings.ToLower(text))
}
