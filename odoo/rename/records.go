package rename

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// mendRecords gives the statements that repeat, in a database, the edits of records which an update does not load.
func (p *planner) mendRecords(plan *Plan) (calls []string) {
	byPath := map[string][]Place{}
	for _, place := range plan.Places {
		byPath[place.Path] = append(byPath[place.Path], place)
	}
	mendsViews := p.Target.Kind == refs.Field && slices.ContainsFunc(plan.Places, p.isInLocator)
	for _, addon := range p.Own {
		for _, file := range addon.Data().Files {
			for i := range file.Records {
				record := index.Record{Record: &file.Records[i], Addon: addon.Name, Path: file.Path}
				places := placesIn(byPath[file.Path], record.Span)
				isNeeded := record.NoUpdate || file.Demo || mendsViews && record.View != nil
				if len(places) == 0 || !isNeeded || record.Kind == datafile.KindRow {
					continue
				}
				if mending := p.mendRecord(record, places); len(mending) > 0 {
					calls, plan.Mended = append(calls, mending...), append(plan.Mended, record.XMLID())
				}
			}
		}
	}
	return calls
}

// isInLocator reports whether a changed place is in a tag with a position. An update writes one view at a time, and
// fails if a view that it has not come to yet seeks the old name, so the views in the database must change first.
func (p *planner) isInLocator(place Place) bool {
	src, _ := p.Text(place.Path)
	tag, _, _ := bytes.Cut(src[max(0, bytes.LastIndexByte(src[:place.Span.Start], '<')):], []byte(">"))
	return place.Fate.IsChanged() && strings.HasSuffix(place.Path, ".xml") && bytes.Contains(tag, []byte("position="))
}

// placesIn takes those in a span from a sorted list.
func placesIn(places []Place, span text.Span) []Place {
	from := func(offset int32) int {
		at, _ := slices.BinarySearchFunc(places, offset, func(place Place, offset int32) int { return int(place.Span.Start - offset) })
		return at
	}
	return places[from(span.Start):from(span.End)]
}

func (p *planner) mendRecord(record index.Record, places []Place) (calls []string) {
	element := p.everyone.Element(record)
	if element == nil {
		return nil
	} else if record.Kind == datafile.KindTemplate {
		return p.mendValue(record, "arch", contentOf(element), places)
	}
	for _, field := range element.Children {
		span := contentOf(field)
		if eval := field.Attr("eval"); eval != nil {
			span = eval.Span
		}
		calls = append(calls, p.mendValue(record, field.Get("name"), span, places)...)
	}
	return calls
}

func contentOf(element *xml.Node) text.Span {
	return text.Span{Start: element.StartTag.End, End: element.Span.End}
}

// mendValue gives nothing unless each word of the old name in a value has been changed.
func (p *planner) mendValue(record index.Record, name string, value text.Span, places []Place) (calls []string) {
	places = placesIn(places, value)
	model := p.everyone.Schema().Model(record.Model)
	if model == nil || len(places) == 0 || slices.ContainsFunc(places, func(place Place) bool { return !place.Fate.IsChanged() }) {
		return nil
	}
	if record.Model == "ir.ui.view" && name == "arch" {
		name = "arch_db"
	}
	id, field := record.XMLID(), model.Field(name)
	if p.Target.Kind == refs.XMLID && id == p.Target.Name {
		id = record.Addon + "." + strings.TrimPrefix(p.NewName, record.Addon+".")
	}
	for ; field != nil && field.Delegate != nil; field = field.Delegate {
		id += "_" + stemOf(field.Delegate.Model.Name)
	}
	if field == nil || !slices.Contains([]string{"char", "text", "html"}, field.Kind()) {
		return nil
	}
	// The statement runs after the rename, which may be of this very table or column.
	table, _ := field.Model.TableName()
	if p.Target.Kind == refs.Model && field.Model.Name == p.Target.Name && table == stemOf(p.Target.Name) {
		table = stemOf(p.NewName)
	}
	src, _ := p.Text(record.Path)
	for _, place := range places {
		start := place.Span.Start
		for start > 0 && (python.IsNameByte(src[start-1]) || src[start-1] == '.' && p.Target.Kind == refs.XMLID) {
			start--
		}
		old, prefix := string(src[start:place.Span.End]), string(src[start:place.Span.Start])
		// An XML id without its addon has become a number by the time that it is stored.
		call := fmt.Sprintf("replace_in_record(cr, %q, %q, %q, %q, %q)", id, table, name, old, prefix+place.newText)
		if (p.Target.Kind != refs.XMLID || prefix != "") && !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	return calls
}
