package refs

import (
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python/ast"
)

// ofEnvironment are the attributes of env that are records.
var ofEnvironment = map[string]string{"user": "res.users", "company": "res.company", "companies": "res.company"}

// attribute notes holder.name as a Field or a Method, and returns its value.
func (w *walker) attribute(e *ast.Attribute, holder value, kind Kind) value {
	name := e.Attr.Name
	w.questions.noteAttribute(name)
	switch {
	case name == "env":
		return value{form: environment}
	case holder.form == environment && ofEnvironment[name] != "":
		return recordsOf(ofEnvironment[name])
	case holder.form == environment:
		return value{}
	case holder.form == instance:
		v, _ := w.frame.lookup(instancePrefix + name)
		w.rememberLiterals(e, v)
		return v
	case holder.form == fieldTable:
		return unknown
	case ast.LastName(e.Value) == "request" && holder.isEmpty():
		return unknown // Addons put records on it.
	case len(holder.owners) == 0 && !holder.open:
		return value{}
	}
	ref := w.guess(kind)
	if ref.Notation = AsAttribute; w.target == e {
		ref.Notation = AsTarget
	}
	if call, ok := e.Value.(*ast.Call); ok {
		ref.Super = ast.LastName(call.Func) == "super"
	} else if _, direct := e.Value.(*ast.Name); direct && kind == Method && w.isSandboxed {
		ref.Guess = false
	}
	w.noteMember(ref, holder, w.ident(e.Attr))
	return w.member(holder, name)
}

// member is the value of a field, or of another attribute of recordsets.
func (w *walker) member(holder value, name string) value {
	switch name {
	case "_origin":
		return holder.records()
	case "_fields":
		return value{form: fieldTable, owners: holder.owners, open: holder.open}
	case "ids", "_context", "_cr":
		return value{}
	}
	result := value{open: holder.open}
	for _, owner := range holder.owners {
		result = join(result, w.valueOfField(owner, name))
	}
	return result
}

func (w *walker) valueOfField(owner Owner, name string) value {
	model := owner.In(w.Schema())
	if model == nil {
		return unknown
	} else if name == "_name" {
		return value{text: model.Name}
	}
	switch field := model.Field(name); {
	case field == nil:
		return unknown
	case field.LeadsToNoRecords():
		return scalar
	default:
		return recordsOf(field.Comodel())
	}
}

// follow is the value at the end of a dotted path of fields.
func (w *walker) follow(from value, path string) value {
	for name := range strings.SplitSeq(path, ".") {
		from = w.member(from, name)
	}
	return from
}

// subscript reads env["model"], record["field"], values["key"] and records[0].
func (w *walker) subscript(e *ast.Subscript, holder value) value {
	key := w.expr(e.Slice)
	name, isText := w.text(e.Slice)
	_, isSlice := e.Slice.(*ast.Slice)
	_, isNegative := e.Slice.(*ast.UnaryOp)
	constant, _ := e.Slice.(*ast.Constant)
	isPosition := isNegative || constant != nil && constant.Kind == ast.Number
	switch {
	case holder.form == environment:
		if isText {
			model := w.reference(Model, w.place.Use)
			_, isVariable := e.Value.(*ast.Name)
			// Another dict may be called env.
			model.Guess = isVariable && name.text != "" && !strings.Contains(name.text, ".")
			w.note(model, name)
		}
		return modelNamed(key)
	case isSlice && holder.text != "":
		return join(holder.records(), scalar)
	case isSlice:
		holder.contents = unordered(holder.contents)
		return holder
	case isText && len(holder.owners) > 0:
		ref := w.reference(Field, w.place.Use)
		ref.Guess = holder.form == fieldTable
		w.noteMember(ref, holder, name)
		if holder.form == fieldTable {
			return value{}
		}
		return w.member(holder, name.text)
	case isText:
		w.noteKey(holder, e.Slice, nil)
		w.accountFor(e.Value)
	case isPosition && holder.isRecords():
		return holder.records()
	case isPosition && holder.contents == nil:
		return holder.item()
	}
	if holder.contents != nil && !holder.open && len(holder.owners) == 0 {
		return entryOf(holder.contents, constant)
	}
	return unknown
}

// modelNamed is the records that env gives for a key.
func modelNamed(key value) value {
	if key.text == someText || key.open {
		return unknown
	}
	return recordsOf(key.text)
}

// unordered is the contents of a slice, whose positions are no longer those of the whole.
func unordered(whole *contents) *contents {
	if whole == nil {
		return nil
	}
	return listOf(whole.item).contents
}

func entryOf(collection *contents, position *ast.Constant) value {
	if position != nil && position.Kind == ast.Number && len(position.Value) == 1 {
		if at := int(position.Value[0] - '0'); at < len(collection.parts) {
			return collection.parts[at]
		}
	}
	return collection.entry
}

// store reads an assignment to holder[key].
func (w *walker) store(target *ast.Subscript, source ast.Expr, assigned value) {
	holder := w.expr(target.Value)
	if _, isText := w.text(target.Slice); isText && len(holder.owners) == 0 {
		w.expr(target.Slice)
		w.noteKey(holder, target.Slice, source)
		w.accountFor(target.Value)
	} else {
		w.subscript(target, holder)
	}
	w.mayHold(target.Value, holder, assigned)
}

// mayHold lets a variable that is a collection hold one more thing.
func (w *walker) mayHold(variable ast.Expr, collection, added value) {
	if name := w.variableName(variable); name != "" && collection.contents != nil {
		w.frame.bind(name, join(collection, listOf(added)))
	}
}

// recordOf is the value of env.ref(id).
func (w *walker) recordOf(id string) value {
	if w.addon != nil {
		id = index.Qualify(w.addon.Name, id)
	}
	if records := w.Records(id, w.addon); len(records) > 0 {
		return recordsOf(records[0].Model)
	}
	return unknown
}
