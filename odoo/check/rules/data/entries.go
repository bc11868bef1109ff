package data

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/csv"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// origin is the kind of text that gives the values of an entry.
type origin uint8

const (
	inRecord   origin = iota
	inShortcut        // the attributes of an element such as <template>, to which Odoo adds other values
	inDict            // a dict in an eval
	inRow
)

// entry is one set of values that a data file has Odoo create a record with, or write to one.
type entry struct {
	model  *orm.Model
	origin origin
	id     string    // in full; empty if it has none
	at     text.Span // where a fault of the whole is shown
	node   *xml.Node // the element that it is, or is in; nil for a row
	values []given
	// creates is set if no data file has made the record before. Code still may have; see isNew.
	creates bool
	// linked is the many2one that Odoo fills with the record that this one is written in.
	linked string
	// doubtful is set if it may have values that cannot be seen, or the name of one is wrong.
	doubtful bool
}

// given is one value of an entry.
type given struct {
	value
	field    *orm.Field
	nameSpan text.Span
	element  *xml.Node // its <field>, if it has one
}

// get returns the value that counts for a field, which is the last, or nil.
func (e *entry) get(name string) *given {
	for i := len(e.values) - 1; i >= 0; i-- {
		if e.values[i].field.Name == name {
			return &e.values[i]
		}
	}
	return nil
}

func (e *entry) has(name string) bool { return name == e.linked || e.get(name) != nil }

// textOf returns nil unless the entry gives a field a known text.
func (e *entry) textOf(name string) *given {
	if found := e.get(name); found != nil && found.form == aText {
		return found
	}
	return nil
}

// isNew reports whether the entry surely creates a record, with no other values than those that it shows.
func (e *entry) isNew(p *check.Pass) bool {
	return e.creates && !e.doubtful && (e.id == "" || !facts.IsImplied(p, e.id) && !facts.IsMadeElsewhere(p, e.id))
}

func (e *entry) add(name string, nameSpan text.Span, v value, element *xml.Node) {
	if field := e.model.Field(name); field != nil {
		e.values = append(e.values, given{v, field, nameSpan, element})
	} else if !strings.Contains(name, "@") {
		e.doubtful = true
	}
}

// dataFile holds the entries of a file.
type dataFile struct {
	*check.File
	pass    *check.Pass
	entries []*entry
	// deletes holds the models of which the file deletes records, or on which it calls a method.
	deletes map[string]bool
}

// entriesOf lists the entries of the pass's file whose model is known.
func entriesOf(p *check.Pass) []*entry {
	if !p.Whole() || !facts.IsLoadable(p.File) {
		return nil
	}
	return dataFileAt(p, p.File.Path).entries
}

// eachEntry makes the hook of a rule that looks at one entry at a time.
func eachEntry(look func(*check.Pass, *entry)) func(*check.Pass) {
	return func(p *check.Pass) {
		for _, e := range entriesOf(p) {
			look(p, e)
		}
	}
}

var dataFileAt = check.PerKey(func(p *check.Pass, path string) *dataFile {
	f := &dataFile{File: p.File, pass: p, deletes: map[string]bool{}}
	if path != p.File.Path {
		f.File = p.Open(path)
	}
	if f.Extension == ".csv" && facts.IsLoadable(f.File) {
		f.readRows()
	}
	for _, node := range facts.Instructions(p, f.File) {
		switch node.Tag {
		case "record":
			f.readRecord(node)
		case "template", "asset", "act_window", "report":
			f.readShortcut(node)
		case "function":
			f.readFunction(node)
			fallthrough
		case "delete":
			f.deletes[node.Get("model")] = true
		}
	}
	return f
})

// declaresFirst reports whether the text at an offset is the first declaration of one of the addon's own ids.
func (f *dataFile) declaresFirst(id string, start int32) bool {
	declared := f.pass.Declarations(f.pass.Addon)[id]
	return len(declared) > 0 && declared[0].Path == f.Path && declared[0].Span.Start == start &&
		f.pass.Owner(id) == f.pass.Addon
}

func (f *dataFile) readRecord(node *xml.Node) {
	model := f.pass.Schema().Model(node.Get("model"))
	if model == nil {
		return
	}
	e := &entry{model: model, at: node.TagSpan, node: node, creates: true, doubtful: givesDefaults(node)}
	if id := node.Attr("id"); id != nil && id.Value != "" {
		e.id, e.at = index.Qualify(f.pass.Addon.Name, id.Value), id.Span
		e.creates = f.declaresFirst(e.id, node.Span.Start)
	}
	if holder := node.Parent; holder.Tag == "field" {
		if outer := f.pass.Schema().Model(holder.Parent.Get("model")); outer != nil {
			e.linked = inverseOf(outer.Field(holder.Get("name")))
		}
		e.doubtful = e.doubtful || e.linked == ""
	}
	f.entries = append(f.entries, e)
	e.doubtful = e.doubtful || isMisfit(f.pass, f.File, node)
	e.values = make([]given, 0, len(node.Children))
	for _, field := range node.Children {
		if name := field.Attr("name"); field.Tag != "field" || name == nil {
			e.doubtful = true
		} else if isMisfit(f.pass, f.File, field) {
			e.add(name.Value, name.Span, value{span: name.Span}, field)
		} else {
			e.add(name.Value, name.Span, f.valueOfElement(field), field)
		}
	}
	e.creates = e.creates && !e.has("id")
	f.readCommands(e)
}

// givesDefaults reports whether an element, or one around it, has a context that may hold defaults.
func givesDefaults(node *xml.Node) bool {
	for ; node != nil; node = node.Parent {
		if strings.Contains(node.Get("context"), "default_") {
			return true
		}
	}
	return false
}

// inverseOf is the many2one of a one2many, or "".
func inverseOf(field *orm.Field) string {
	if field == nil || field.Origin() == nil {
		return ""
	}
	return field.Origin().Attribute("inverse_name").AsString()
}

// readCommands adds an entry for each dict in the commands that an entry gives to its x2many fields.
func (f *dataFile) readCommands(outer *entry) {
	for _, list := range outer.values {
		if list.form != aList || !isToMany(list.field) {
			continue
		}
		comodel := f.pass.Schema().Model(list.field.Comodel())
		for _, item := range list.items() {
			order, isCommand := commandOf(item)
			if !isCommand || comodel == nil || len(order.slots) < 2 || order.code != create && order.code != update {
				continue
			}
			e := &entry{model: comodel, node: outer.node, creates: order.code == create, linked: inverseOf(list.field)}
			// The code of the outer model may complete the values, and a context may hold defaults.
			e.doubtful = outer.doubtful || list.field.IsGiven("context") || list.field.IsGiven("compute") ||
				list.field.Kind() == "one2many" && e.linked == "" ||
				facts.HandlingOf(f.pass, outer.model).Mentions(list.field.Name)
			f.readDict(e, order.slots[1])
		}
	}
}

func (f *dataFile) readDict(e *entry, values value) {
	if values.form != aDict {
		return
	}
	e.origin, e.at = inDict, text.Span{Start: values.span.Start, End: values.span.Start + 1}
	dict := values.expr.(*ast.Dict)
	for i, key := range dict.Keys {
		if name, isText := ast.StringValue(key); isText {
			e.add(name, values.code.Locate(key), evaluate(values.code, dict.Values[i]), nil)
		} else {
			e.doubtful = true
		}
	}
	f.entries = append(f.entries, e)
	f.readCommands(e)
}

// readFunction reads the values that a <function> passes to write or create.
func (f *dataFile) readFunction(node *xml.Node) {
	model, name := f.pass.Schema().Model(node.Get("model")), node.Get("name")
	if model == nil || name != "write" && name != "create" || isMisfit(f.pass, f.File, node) {
		return
	}
	if call, known := f.argumentsOf(node); known && len(call.positional) > 0 {
		last := call.positional[len(call.positional)-1]
		for _, values := range append(last.items(), last) {
			e := &entry{model: model, node: node, creates: name == "create", doubtful: givesDefaults(node)}
			f.readDict(e, values)
		}
	}
}

// shortcuts gives the model of each element that stands for a record, and its attributes that become fields.
var shortcuts = map[string]struct {
	model      string
	attributes []string
}{
	"template":   {"ir.ui.view", []string{"priority"}},
	"asset":      {"ir.asset", nil},
	"act_window": {"ir.actions.act_window", []string{"res_model", "view_mode", "target", "limit", "domain"}},
	"report":     {"ir.actions.report", []string{"report_type"}},
}

func (f *dataFile) readShortcut(node *xml.Node) {
	shortcut := shortcuts[node.Tag]
	model := f.pass.Schema().Model(shortcut.model)
	if model == nil || facts.IsActionShortcut(node) && !f.pass.On(series.ActionShortcuts) {
		return
	}
	e := &entry{model: model, origin: inShortcut, at: node.TagSpan, node: node, doubtful: true}
	for _, attr := range node.Attrs {
		if slices.Contains(shortcut.attributes, attr.Name) && (attr.Value != "" || node.Tag == "template") {
			e.add(attr.Name, attr.NameSpan, value{form: aText, text: attr.Value, span: attr.Span}, nil)
		}
	}
	for _, child := range node.Children {
		if node.Tag != "asset" {
			break
		} else if directive := child.Attr("directive"); directive != nil {
			e.add("directive", directive.NameSpan, value{form: aText, text: directive.Value, span: directive.Span}, nil)
		} else if name := child.Attr("name"); name != nil && child.Tag == "field" {
			e.add(name.Value, name.Span, f.valueOfElement(child), child)
		}
	}
	f.entries = append(f.entries, e)
}

// readRows makes entries of the rows of CSV. It spares itself the models of which no rule asks for more than cells.
func (f *dataFile) readRows() {
	model := f.pass.Schema().Model(datafile.ModelOfCSV(f.Path))
	if model == nil || model.Name == "ir.model.access" ||
		!strings.HasPrefix(model.Name, "ir.") && len(constraintsOf(f.pass, model)) == 0 {
		return
	}
	var columns []check.Column
	for row := range csv.Rows(f.Source()) {
		switch {
		case row.Empty():
		case columns == nil:
			for _, cell := range row.Cells {
				columns = append(columns, check.Column{Name: f.Cell(cell), Span: cell})
			}
		case len(row.Cells) == len(columns):
			f.readRow(model, columns, row)
		}
	}
}

func (f *dataFile) readRow(model *orm.Model, columns []check.Column, row csv.Row) {
	e := &entry{model: model, origin: inRow, at: row.Cells[0], values: make([]given, 0, len(columns))}
	for i, column := range columns {
		v := value{form: aText, text: f.Cell(row.Cells[i]), span: row.Cells[i]}
		name := column.Name[:strings.IndexAny(column.Name+"/", "/:.")]
		field := model.Field(name)
		switch {
		case column.Name == "id":
			e.id, e.at = index.Qualify(f.pass.Addon.Name, v.text), v.span
			e.creates = f.declaresFirst(e.id, row.Span.Start)
			continue
		case v.text == "":
			v.form, v.text = aBoolean, "False"
		case field == nil || strings.Contains(v.text, `"`):
			v.form = unknown
		case field.Kind() == "many2one" && column.HoldsIDs():
			v.form = aRecord
		case field.Kind() == "boolean" && isBoolean(v.text):
			v.form, v.text = aBoolean, pythonBoolean(isYes(v.text))
		case field.Relational() || field.Kind() == "selection" || field.Kind() == "boolean":
			v.form = unknown // It may be a label.
		}
		e.add(name, column.Span, v, nil)
	}
	f.entries = append(f.entries, e)
}
