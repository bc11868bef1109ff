package check

import (
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/syntax/xml"
)

// Record is a declaration in the data file that is checked.
type Record struct {
	*datafile.Record
	// XMLID is the id in full.
	XMLID string
	// Element is nil for a row of CSV.
	Element *xml.Node
	// Loaded is the view as all its records leave it. It is nil for another kind of record.
	Loaded *views.View
}

// Field returns the element that sets a field of the record, or nil.
func (r *Record) Field(name string) *xml.Node {
	if r.Element == nil || r.Kind != datafile.KindRecord {
		return nil
	}
	for _, child := range r.Element.Children {
		if child.Tag == "field" && child.Get("name") == name {
			return child
		}
	}
	return nil
}

// ViewElement is an element in an arch, as it is written.
type ViewElement struct {
	*xml.Node
	// Arch is what holds the arch: the record's <field name="arch">, or the <template>.
	Arch *xml.Node
	// View is nil if the record has no id.
	View *views.View
}

// InQWeb reports whether the arch is a template, and not a view of a model such as a form.
func (e ViewElement) InQWeb() bool { return e.Arch.Tag == "template" || e.Arch.Children[0].Tag == "t" }

// Extends reports whether the arch changes another view.
func (e ViewElement) Extends() bool { return e.View != nil && e.View.Parent != "" }

// IsLocator reports whether the element only finds a place in the view that the arch changes.
func (e ViewElement) IsLocator() bool {
	return e.Extends() && (e.Attr("position") != nil || e.Parent == e.Arch)
}

// ShowsModel reports whether the element becomes a part of a model's view.
func (e ViewElement) ShowsModel() bool {
	return e.View != nil && e.View.Model != "" && !e.IsLocator() &&
		(e.Arch.Tag == "template" && e.Extends() || !e.InQWeb())
}

func (w *walk) newRecord(declared *datafile.Record, element *xml.Node) *Record {
	record := &Record{Record: declared, XMLID: index.Qualify(w.addon.Name, declared.ID), Element: element}
	if declared.View != nil {
		record.Loaded = w.Views().View(record.XMLID)
	}
	return record
}

// elements walks an XML file, and returns its records.
func (w *walk) elements() (records []*Record) {
	visitElement := visitor(w, func(rule *Rule) func(*Pass, *xml.Node) { return rule.Element })
	visitRecord := visitor(w, func(rule *Rule) func(*Pass, *Record) { return rule.Record })
	visitInArch := visitor(w, func(rule *Rule) func(*Pass, ViewElement) { return rule.ViewElement })
	declared := w.addon.Data().Files[w.file.Order].Records
	byStart := make(map[int32]*datafile.Record, len(declared))
	for i := range declared {
		byStart[declared[i].Span.Start] = &declared[i]
	}
	var visit func(node, arch *xml.Node, view *views.View)
	visit = func(node, arch *xml.Node, view *views.View) {
		visitElement(node)
		if arch != nil {
			visitInArch(ViewElement{node, arch, view})
		} else {
			if declaration := byStart[node.Span.Start]; declaration != nil {
				record := w.newRecord(declaration, node)
				records, view = append(records, record), record.Loaded
				visitRecord(record)
			} else if node.Tag == "record" {
				view = nil
			}
			if holdsArch(node, view != nil) {
				arch = node
			}
		}
		for _, child := range node.Children {
			visit(child, arch, view)
		}
	}
	for _, root := range w.file.XML().Top.Children {
		visit(root, nil, nil)
	}
	return records
}

func holdsArch(node *xml.Node, inView bool) bool {
	if node.Tag == "template" {
		return inView
	}
	isArch := node.Tag == "field" && node.Get("name") == "arch" && node.Parent.Tag == "record"
	return isArch && (inView || node.Parent.Get("model") == "ir.ui.view")
}
