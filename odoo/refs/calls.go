package refs

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python/ast"
)

func (w *walker) call(e *ast.Call) value {
	w.namedArguments(e)
	w.leaveKeywordsOver(e)
	// The call may make a field of a model that cannot be seen from here.
	if path, isText := w.text(e.Argument("related", -1)); isText {
		w.notePath(w.reference(Field, Related), unknown, path, ".")
	}
	switch callee := e.Func.(type) {
	case *ast.Name:
		if v, _ := w.frame.lookup(callee.ID); v.form == environment {
			w.arguments(e, unknown)
			return v
		}
		return w.functionCall(callee.ID, e)
	case *ast.Attribute:
		holder := w.expr(callee.Value)
		if w.attribute(callee, holder, Method).form == environment { // As in self.env(user=…).
			w.arguments(e, unknown)
			return value{form: environment}
		}
		return w.methodCall(callee, holder, e)
	}
	w.expr(e.Func)
	w.arguments(e, unknown)
	return unknown
}

// arguments walks those of a call, and returns the values of the positional ones. A lambda among them is taken
// to be called with item, and has its result for its value.
func (w *walker) arguments(e *ast.Call, item value) []value {
	walk := func(argument ast.Expr) value {
		if lambda, ok := argument.(*ast.Lambda); ok {
			return w.lambda(lambda, item)
		}
		return w.expr(argument)
	}
	values := make([]value, len(e.Args))
	for i, argument := range e.Args {
		values[i] = walk(argument)
	}
	for _, given := range e.Keywords {
		walk(given.Value)
	}
	return values
}

// firstOf is unknown if there are no values.
func firstOf(values []value) value {
	if len(values) == 0 {
		return unknown
	}
	return values[0]
}

var (
	relationalFields = []string{"Many2one", "One2many", "Many2many"}
	takeXMLID        = strings.Fields(`ref browse_ref has_group _has_group has_groups user_has_groups _for_xml_id
		_xmlid_to_res_id _xmlid_lookup`)
	aGroup = Owner{Model: "res.groups"}
)

// namedArguments notes the models and XML ids that are known by the name of a callee or of a parameter.
func (w *walker) namedArguments(e *ast.Call) {
	callee := ast.LastName(e.Func)
	position := -1
	if slices.Contains(relationalFields, callee) {
		position = 0
	}
	if comodel, isText := w.text(e.Argument("comodel_name", position)); isText {
		ref := w.reference(Model, Comodel)
		ref.Guess = position < 0 && index.KindOfField(callee) != "" // Any other type of field ignores it.
		w.note(ref, comodel)
	}
	groups, isText := w.text(e.Argument("groups", -1))
	if isText {
		w.noteCodeIDs(groups, Reference{Owner: aGroup})
	}
	if ids, isText := w.text(e.Argument("", 0)); isText && slices.Contains(takeXMLID, callee) {
		sought := Reference{Optional: len(e.Args)+len(e.Keywords) > 1}
		if strings.Contains(callee, "group") {
			sought.Owner = aGroup
		} else if callee != "_xmlid_to_res_id" {
			sought.Notation = AsLookup
		}
		w.noteCodeIDs(ids, sought)
	}
}

// noteCodeIDs notes XML ids in code. Only the ref() of data files completes an id that lacks its addon.
func (w *walker) noteCodeIDs(ids phrase, sought Reference) {
	ref := w.reference(XMLID, w.place.Use)
	ref.Owner, ref.Notation, ref.Optional = sought.Owner, sought.Notation, ref.Optional || sought.Optional
	ref.Guess = w.place.Use != Data && ids.text != "" && !strings.Contains(ids.text, ".")
	if w.place.Use == Data {
		w.noteExact(ref, ids)
	} else {
		w.noteIDs(ref, ids)
	}
}

// functionCall knows the built-in functions that hand on recordsets.
func (w *walker) functionCall(name string, e *ast.Call) value {
	switch name {
	case "_", "_lt":
		// The message is prose.
		if _, isText := w.text(e.Argument("", 0)); isText {
			w.arguments(&ast.Call{Args: e.Args[1:], Keywords: e.Keywords}, unknown)
			return scalar
		}
	case "sorted", "min", "max", "groupby":
		return w.keyedCall(name, e, 0)
	case "filter", "map":
		return w.keyedCall(name, e, 1)
	}
	values := w.arguments(e, unknown)
	first := firstOf(values)
	switch name {
	case "super":
		own, _ := w.frame.lookup(superVariable)
		return own
	case "Form":
		w.questions.forms = true
		return first.records()
	case "list", "tuple", "set", "frozenset", "reversed", "iter":
		if len(values) == 0 {
			return value{}
		}
		return join(listOf(first.item()), value{literals: first.literals})
	case "next":
		if len(values) > 1 {
			return join(first.item(), values[1])
		}
		return first.item()
	case "enumerate":
		return listOf(tupleOf(value{}, first.item()))
	case "zip":
		for i := range values {
			values[i] = values[i].item()
		}
		return listOf(tupleOf(values...))
	case "getattr", "setattr", "hasattr":
		return w.byName(name, e, first)
	case "dict":
		return value{literals: first.literals}
	case "str", "repr", "len", "bool", "int", "float", "range", "any", "all", "isinstance":
		return scalar
	}
	return unknown
}

// keyedCall reads a call that takes a collection at a position, and a lambda for its items.
func (w *walker) keyedCall(name string, e *ast.Call, position int) value {
	if position >= len(e.Args) || len(e.Args) > 1 && (name == "min" || name == "max") {
		w.arguments(e, unknown)
		return unknown
	}
	item := w.expr(e.Args[position]).item()
	others := &ast.Call{Args: slices.Delete(slices.Clone(e.Args), position, position+1), Keywords: e.Keywords}
	results := w.arguments(others, item)
	switch name {
	case "min", "max":
		return item
	case "groupby":
		return listOf(tupleOf(unknown, unknown))
	case "map":
		if _, isLambda := e.Args[0].(*ast.Lambda); !isLambda {
			return listOf(unknown)
		}
		return listOf(firstOf(results))
	}
	return listOf(item)
}

// byName reads getattr(records, "name") and its kin.
func (w *walker) byName(function string, e *ast.Call, holder value) value {
	name, isText := w.text(e.Argument("", 1))
	if !isText || holder.form != ordinary {
		return unknown
	}
	if function == "hasattr" || len(e.Args) > 2 && function == "getattr" {
		w.questions.ask(name.text)
	}
	w.noteMember(w.guess(Field), holder, name)
	if function == "getattr" && len(e.Args) == 2 {
		return w.member(holder, name.text)
	}
	return unknown
}

// methodCall reads holder.name(…).
func (w *walker) methodCall(callee *ast.Attribute, holder value, e *ast.Call) value {
	name := callee.Attr.Name
	if holder.isRecords() || holder.open && holder.contents == nil && holder.literals == nil {
		return w.ormCall(name, holder.records(), e)
	} else if name == "_" {
		return w.functionCall(name, e)
	}
	item := unknown
	if name == "sort" {
		item = holder.item()
	}
	values := w.arguments(e, item)
	switch {
	case name == "Environment":
		return value{form: environment}
	case holder.form == environment:
		return w.environmentCall(name, e, firstOf(values))
	case holder.form == fieldTable && name == "get":
		if field, isText := w.text(e.Argument("", 0)); isText {
			w.questions.ask(field.text)
			w.noteMember(w.guess(Field), holder, field)
		}
		return unknown
	case name == "assertRecordValues":
		w.read(e.Argument("expected_values", 1), purpose{someValues, firstOf(values).records(), w.guess(Field)})
		return value{}
	case name == "Form":
		w.questions.forms = true
		return firstOf(values).records()
	}
	return w.collectionCall(callee, holder, e, firstOf(values))
}

func (w *walker) environmentCall(name string, e *ast.Call, first value) value {
	written, isText := w.text(e.Argument("", 0))
	switch {
	case name == "ref" && first.text != "" && first.text != someText && !first.open:
		return w.recordOf(first.text)
	case name == "get" && isText:
		w.questions.ask(written.text)
		w.note(w.guess(Model), written)
		return modelNamed(first)
	}
	return unknown
}

// collectionCall knows the methods of dicts and lists.
func (w *walker) collectionCall(callee *ast.Attribute, holder value, e *ast.Call, first value) value {
	switch callee.Attr.Name {
	case "get", "pop", "setdefault":
		if key := e.Argument("", 0); key != nil {
			w.noteKey(holder, key, nil)
			if _, isText := ast.StringValue(key); isText {
				w.accountFor(callee.Value)
			}
		}
		if holder.contents != nil && len(e.Args) < 2 {
			return join(holder.contents.entry, value{open: holder.open})
		}
	case "append", "add", "insert":
		w.addItem(holder, e.Argument("", len(e.Args)-1))
		w.accountFor(callee.Value)
		w.mayHold(callee.Value, holder, join(first, value{open: len(e.Args) > 1}))
	case "extend":
		w.extend(holder, e.Argument("", 0))
		w.accountFor(callee.Value)
		w.mayHold(callee.Value, holder, first.item())
	case "update":
		w.extend(holder, e)
		w.accountFor(callee.Value)
		w.mayHold(callee.Value, holder, unknown)
	case "copy":
		return holder
	case "items":
		if holder.contents != nil {
			return listOf(tupleOf(holder.contents.item, holder.contents.entry))
		}
	case "values":
		if holder.contents != nil {
			return listOf(holder.contents.entry)
		}
	}
	return unknown
}
