package datafile

import (
	"cmp"
	"strconv"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/scratch"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var recordLists scratch.Pool[Record]

const viewModel = "ir.ui.view"

var refCall = lazyregexp.Compile(`\bref\(\s*(?:['"]|&quot;|&apos;)([\w.-]+)`)

// forms maps a tag to its kind and to the model that it is a shortcut for.
var forms = map[string]struct {
	kind  Kind
	model string
}{
	"record":     {KindRecord, ""},
	"template":   {KindTemplate, viewModel},
	"menuitem":   {KindMenuItem, "ir.ui.menu"},
	"asset":      {KindAsset, "ir.asset"},
	"act_window": {KindActWindow, "ir.actions.act_window"},
	"report":     {KindReport, "ir.actions.report"},
}

// ScanXML reads an XML data file. XML of another kind, such as the templates
// of the web client, has no records.
func ScanXML(src []byte) *File {
	d := readDocument(src)
	defer d.release()
	lines := text.NewMapper(src)
	file := &File{Records: recordLists.Borrow(), Problems: d.Problems(lines)}
	// What elements hand down to their children, by index.
	noUpdate := map[int32]bool{}
	views := map[int32]*View{}
	for i := range d.Elements {
		e, index := &d.Elements[i], int32(i)
		if d.roles[i] == roleMarkup {
			continue
		}
		frozen := noUpdate[e.Parent]
		switch d.roles[i] {
		case roleContainer:
			frozen = truth(d.Value(e, "noupdate"), frozen)
		case roleField:
			if view := views[e.Parent]; view != nil {
				d.readViewField(view, index)
			}
		case roleDeclaration:
			if record := d.record(e); record.ID != "" {
				record.Line, record.NoUpdate = lines.Line(int(e.Span.Start)), frozen
				file.Records = append(file.Records, record)
				if record.View != nil {
					views[index] = record.View
				}
			}
		}
		if frozen {
			noUpdate[index] = true
		}
	}
	for _, view := range views {
		if view.Mode == "" && view.InheritID != "" {
			view.Mode = ModeExtension
		}
		view.Mode = cmp.Or(view.Mode, ModePrimary)
	}
	file.Records = recordLists.Keep(file.Records)
	return file
}

// truth reads a boolean attribute as Odoo does.
func truth(value string, inherited bool) bool {
	switch strings.ToLower(value) {
	case "":
		return inherited
	case "0", "false", "off":
		return false
	}
	return true
}

func (d *document) record(e *xml.Element) Record {
	form := forms[string(d.Bytes(e.Tag))]
	id := "id"
	if form.kind == KindTemplate && d.Attribute(e, id) == (text.Span{}) {
		id = "t-name"
	}
	record := Record{ID: d.Value(e, id), IDSpan: d.Attribute(e, id), Kind: form.kind, Model: form.model, Span: e.Span}
	switch form.kind {
	case KindTemplate:
		record.View = d.template(e, record.ID)
	case KindRecord:
		record.Model = d.Value(e, "model")
		if strings.TrimPrefix(record.Model, "theme.") == viewModel {
			record.View = &View{Priority: DefaultPriority}
		}
	}
	return record
}

func (d *document) template(e *xml.Element, id string) *View {
	view := &View{
		Name:      cmp.Or(d.Value(e, "name"), id),
		InheritID: d.Value(e, "inherit_id"),
		Priority:  priority(d.Value(e, "priority")),
		ArchRoot:  "t",
		Inactive:  d.Value(e, "active") == "False",
		Says:      SaysArch,
	}
	for _, a := range d.Attributes(e) {
		view.Says |= saidByField[string(d.Bytes(a.Name))]
	}
	if view.InheritID != "" {
		view.ArchRoot = "data"
	}
	if d.Value(e, "primary") == "True" {
		view.Mode, view.Says = ModePrimary, view.Says|SaysMode
	}
	return view
}

func (d *document) readViewField(view *View, index int32) {
	field := &d.Elements[index]
	name := d.Bytes(d.Attribute(field, "name"))
	view.Says |= saidByField[string(name)]
	switch string(name) {
	case "active":
		view.Inactive = !truth(cmp.Or(d.Value(field, "eval"), d.Text(field)), false)
	case "model":
		view.Model = d.literal(field)
	case "name":
		view.Name = d.literal(field)
	case "type":
		view.Type = d.literal(field)
	case "mode":
		view.Mode = d.literal(field)
	case "priority":
		view.Priority = priority(cmp.Or(d.Value(field, "eval"), d.Text(field)))
	case "inherit_id":
		view.InheritID = d.Value(field, "ref")
		if call := refCall.FindSubmatch(d.Bytes(d.Attribute(field, "eval"))); call != nil && view.InheritID == "" {
			view.InheritID = string(call[1])
		}
	case "arch":
		if next := int(index) + 1; next < len(d.Elements) && d.Elements[next].Parent == index {
			view.ArchRoot = string(d.Bytes(d.Elements[next].Tag))
		}
	}
}

// literal returns a field's text, or the plain string that its eval holds.
func (d *document) literal(field *xml.Element) string {
	eval := d.Value(field, "eval")
	if eval == "" {
		return d.Text(field)
	}
	if quote := eval[:1]; quote == `'` || quote == `"` {
		if inside, rest, closed := strings.Cut(eval[1:], quote); closed && rest == "" {
			return inside
		}
	}
	return ""
}

func priority(value string) int {
	if number, err := strconv.Atoi(value); err == nil {
		return number
	}
	return DefaultPriority
}
