package check

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// records reports what is wrong with a data file whatever the other addons hold.
func (c *Checker) records() {
	file := c.addon.Data().Files[c.order]
	seen := map[string]int{}
	for i, record := range file.Records {
		if c.full() {
			return
		}
		id := index.Qualify(c.addon.Name, record.ID)
		if record.Model == "ir.model.access" && record.Kind == datafile.KindRow || record.View != nil && record.View.Says&datafile.SaysArch != 0 {
			if line, twice := seen[id]; twice {
				c.report(record.IDSpan, false, "duplicate-xmlid", "Give it an id of its own.", "this overwrites the record with the same id on line %d", line)
			}
			seen[id] = record.Line
		}
		if element := c.Element(index.Record{Record: &file.Records[i], Path: c.path}); element != nil {
			c.expressions(element)
			if record.View != nil {
				c.viewRecord(element, record, c.Views().View(id))
			}
		}
	}
}

func (c *Checker) expression(attr xml.Attr) {
	if fault := python.ExpressionFault(python.Words([]byte(attr.Value))); fault != "" && !c.full() {
		c.report(attr.Span, true, "syntax", "Correct the expression.", "%s is not valid Python: %s", attr.Name, fault)
	}
}

func (c *Checker) expressions(record *xml.Node) {
	for _, field := range record.Children {
		if eval := field.Attr("eval"); eval != nil && record.Tag == "record" {
			c.expression(*eval)
		}
	}
}

// byLabel are the attributes that get translated, in every series.
var (
	byLabel      = []string{"string", "help", "sum", "avg", "confirm", "placeholder", "alt", "title", "aria-label"}
	labelInXPath = lazyregexp.Compile(`@(` + strings.Join(byLabel, "|") + `)\b`)
)

func (c *Checker) viewRecord(element *xml.Node, record datafile.Record, view *views.View) {
	invalid := func(span text.Span, remedy, message string) {
		c.report(span, true, "invalid-view", remedy, "%s", message)
	}
	if view == nil {
		return
	}
	arch := element
	for _, field := range element.Children {
		switch name := field.Get("name"); {
		case record.Kind != datafile.KindRecord:
		case name == "inherit_id" && len(field.Attrs) == 1 && strings.Contains(field.Text, "."):
			invalid(field.TextSpan, `Write ref="`+strings.TrimSpace(field.Text)+`".`, "inherit_id takes an XML id only as its attribute ref")
			return
		case name == "arch" && len(field.Children) > 0 && field.Attr("type") == nil:
			invalid(field.TagSpan, `Add type="xml".`, "without a type, Odoo takes the arch for text")
		case name == "arch" && len(field.Children) > 0:
			arch = field
		}
	}
	if arch == element && record.Kind == datafile.KindRecord {
		return
	}
	computed := slices.ContainsFunc(element.Children, func(field *xml.Node) bool { return field.Attr("search") != nil || field.Attr("eval") != nil })
	if root := record.View.ArchRoot; arch != element && view.Parent == "" && !computed && strings.HasPrefix(view.ID, c.addon.Name+".") {
		if first := arch.Children[0]; root == "xpath" || first.Attr("position") != nil {
			invalid(first.TagSpan, "Add the field inherit_id.", "the arch changes another view, but the record names none")
		} else if view.Model == "" && (views.Embeds(root) || root == "search") {
			invalid(record.IDSpan, "Add the field model.", "the view has no model")
		}
	}
	for node := range arch.All() {
		if c.full() {
			return
		} else if node != arch && node.Attr("position") != nil && view.Parent != "" {
			c.selector(node)
		} else if node != arch && view.Model != "" && record.View.ArchRoot != "t" {
			c.archElement(node, c.rootTag(view), node.Parent == arch && view.Parent != "")
		}
	}
}

func (c *Checker) rootTag(view *views.View) string {
	lineage, _ := c.Views().Lineage(view)
	if records := c.Records(lineage[len(lineage)-1].ID, nil); records != nil && records[0].View != nil {
		return records[0].View.ArchRoot
	}
	return ""
}

func (c *Checker) selector(spec *xml.Node) {
	label := ""
	if match := labelInXPath.FindStringSubmatch(spec.Get("expr")); match != nil {
		label = match[1]
	} else if at := slices.IndexFunc(byLabel, func(name string) bool { return spec.Get(name) != "" }); at >= 0 && spec.Tag != "xpath" {
		label = byLabel[at]
	}
	if label != "" {
		c.report(cmp.Or(spec.Attr("expr"), spec.Attr(label)).Span, true, "invalid-locator", "Select by name or id; explain-view --field gives anchors.",
			"Odoo refuses %s in a locator, since it gets translated", label)
	}
}

var bareAction = lazyregexp.Compile(`^[a-zA-Z_]\w*$`)

func (c *Checker) archElement(node *xml.Node, viewType string, locates bool) {
	switch {
	case locates:
		return
	case node.Attr("name") == nil && (node.Tag == "field" || node.Tag == "filter" && viewType == "search"):
		c.report(node.TagSpan, true, "invalid-view", "Give it one.", "a <%s> must have a name", node.Tag)
	case node.Tag == "button" && node.Get("type") == "action" && bareAction.MatchString(node.Get("name")):
		c.report(node.Attr("name").Span, true, "invalid-view", `Write name="%(`+node.Get("name")+`)d".`, "an action needs its addon's name, or %%(…)d around it")
	case node.Tag == "group" && viewType == "search" && c.Series() >= 19 && cmp.Or(node.Attr("expand"), node.Attr("string")) != nil:
		c.report(cmp.Or(node.Attr("expand"), node.Attr("string")).Span, true, "dropped-syntax", "Write a bare <group>.", "Odoo 19 has dropped expand and string from the groups of a search view")
	case node.Get("t-name") == "kanban-box" && c.Series() >= 19:
		c.report(node.Attr("t-name").Span, true, "dropped-syntax", `Write t-name="card".`, "Odoo 19 has dropped the template kanban-box")
	}
	for _, attr := range node.Attrs {
		if views.IsCondition(attr.Name) || slices.Contains([]string{"domain", "filter_domain", "context", "attrs"}, attr.Name) {
			c.expression(attr)
		}
	}
}
