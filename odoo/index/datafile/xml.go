package datafile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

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
	file := &File{Problems: d.problems(lines)}
	// What elements hand down to their children, by index.
	noUpdate := map[int32]bool{}
	views := map[int32]*View{}
	for i := range d.elements {
		e, index := &d.elements[i], int32(i)
		if e.role == roleMarkup {
			continue
		}
		frozen := noUpdate[e.parent]
		switch e.role {
		case roleContainer:
			frozen = truth(d.value(e, "noupdate"), frozen)
		case roleField:
			if view := views[e.parent]; view != nil {
				d.readViewField(view, index)
			}
		case roleDeclaration:
			if record := d.record(e); record.ID != "" {
				record.Line, record.NoUpdate = lines.Line(int(e.span.Start)), frozen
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
	file.Records = slices.Clip(file.Records)
	return file
}

// problems keeps the first fault found on each line; others there follow from it.
func (d *document) problems(lines *text.Mapper) []text.Problem {
	var problems []text.Problem
	for _, f := range d.faults {
		problems = append(problems, text.Problem{Line: lines.Line(f.offset), Message: f.message, Remedy: f.remedy})
	}
	slices.SortStableFunc(problems, func(a, b text.Problem) int { return a.Line - b.Line })
	problems = slices.CompactFunc(problems, func(a, b text.Problem) bool { return a.Line == b.Line })
	if f := d.gaveUp; f.message != "" {
		problems = append(problems, text.Problem{Line: lines.Line(f.offset), Message: f.message})
	}
	return problems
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

func (d *document) record(e *element) Record {
	form := forms[string(d.bytes(e.tag))]
	id := "id"
	if form.kind == KindTemplate && d.attribute(e, id) == (text.Span{}) {
		id = "t-name"
	}
	record := Record{ID: d.value(e, id), IDSpan: d.attribute(e, id), Kind: form.kind, Model: form.model, Span: e.span}
	switch form.kind {
	case KindTemplate:
		record.View = d.template(e, record.ID)
	case KindRecord:
		record.Model = d.value(e, "model")
		if strings.TrimPrefix(record.Model, "theme.") == viewModel {
			record.View = &View{Priority: DefaultPriority}
		}
	}
	return record
}

func (d *document) template(e *element, id string) *View {
	view := &View{
		Name:      cmp.Or(d.value(e, "name"), id),
		InheritID: d.value(e, "inherit_id"),
		Priority:  priority(d.value(e, "priority")),
		ArchRoot:  "t",
		Inactive:  d.value(e, "active") == "False",
		Says:      SaysArch,
	}
	for _, a := range d.attributesOf(e) {
		view.Says |= saidByField[string(d.bytes(a.name))]
	}
	if view.InheritID != "" {
		view.ArchRoot = "data"
	}
	if d.value(e, "primary") == "True" {
		view.Mode, view.Says = ModePrimary, view.Says|SaysMode
	}
	return view
}

func (d *document) readViewField(view *View, index int32) {
	field := &d.elements[index]
	name := d.bytes(d.attribute(field, "name"))
	view.Says |= saidByField[string(name)]
	switch string(name) {
	case "active":
		view.Inactive = !truth(cmp.Or(d.value(field, "eval"), d.text(field)), false)
	case "model":
		view.Model = d.literal(field)
	case "name":
		view.Name = d.literal(field)
	case "mode":
		view.Mode = d.literal(field)
	case "priority":
		view.Priority = priority(cmp.Or(d.value(field, "eval"), d.text(field)))
	case "inherit_id":
		view.InheritID = d.value(field, "ref")
		if call := refCall.FindSubmatch(d.bytes(d.attribute(field, "eval"))); call != nil && view.InheritID == "" {
			view.InheritID = string(call[1])
		}
	case "arch":
		if next := int(index) + 1; next < len(d.elements) && d.elements[next].parent == index {
			view.ArchRoot = string(d.bytes(d.elements[next].tag))
		}
	}
}

// literal returns a field's text, or the plain string that its eval holds.
func (d *document) literal(field *element) string {
	eval := d.value(field, "eval")
	if eval == "" {
		return d.text(field)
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
