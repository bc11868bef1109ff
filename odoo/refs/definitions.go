package refs

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python/ast"
)

// definesField reports whether an assignment in a class body makes a field.
func (w *walker) definesField(name *ast.Name, call *ast.Call) bool {
	if callee, dotted := call.Func.(*ast.Attribute); dotted && ast.LastName(callee.Value) == "fields" {
		return true
	}
	return w.place.Class != nil && w.place.Class.Field(name.ID) != nil
}

// fieldDefinition reads the arguments of a field of self.
func (w *walker) fieldDefinition(name string, call *ast.Call, self value) {
	self, comodel, fieldType := self.records(), self.then(name), ast.LastName(call.Func)
	w.namedArguments(call)
	for position, argument := range call.Args {
		keyword := ""
		if position == 1 && fieldType == "One2many" {
			keyword = "inverse_name"
		} else if position == 0 && (fieldType == "Selection" || fieldType == "Reference") {
			keyword = "selection"
		} else if position == 1 && fieldType == "Monetary" {
			keyword = "currency_field"
		}
		w.fieldArgument(call, keyword, argument, self, comodel)
	}
	for _, given := range call.Keywords {
		w.fieldArgument(call, given.Arg.Name, given.Value, self, comodel)
	}
}

// labelArguments are those of a field that are prose.
var labelArguments = []string{"string", "help", "falsy_value_label"}

func (w *walker) fieldArgument(call *ast.Call, keyword string, argument ast.Expr, self, comodel value) {
	written, isText := w.text(argument)
	// A string without a keyword is mostly the label, and sometimes a column of a many2many.
	if isText && (keyword == "" && !strings.Contains(written.text, "_") || slices.Contains(labelArguments, keyword)) {
		return
	} else if lambda, ok := argument.(*ast.Lambda); ok {
		w.lambda(lambda, self) // Odoo calls it with the model.
		argument = lambda.Body
	} else if !isText || keyword != "domain" {
		w.expr(argument)
	}
	if method, ok := argument.(*ast.Name); ok && w.isMethodOfClass(method.ID) {
		w.noteMember(w.guess(Method), self, w.code.at(method.Span))
	}
	switch {
	case keyword == "domain":
		meant := w.purpose(aDomain, comodel)
		meant.ref.Use, meant.ref.Optional = Domain, !w.isDomainOfDependencies(call)
		if isText {
			// The web client evaluates this, with the fields of the record as its variables.
			w.evaluate(w.inView(written, w.guess(Field), self, unknown), meant)
		} else {
			w.read(argument, meant)
		}
	case keyword == "context":
		w.read(argument, w.purpose(aContext, comodel))
	case keyword == "depends":
		w.read(argument, purpose{fieldPaths, self, w.reference(Field, Depends)})
	case !isText:
	case keyword == "related":
		w.notePath(w.reference(Field, Related), self, written, ".")
	case keyword == "compute" || keyword == "inverse" || keyword == "search":
		w.noteMember(w.reference(Method, Compute), self, written)
	case keyword == "selection" || keyword == "group_expand":
		w.noteMember(w.guess(Method), self, written)
	case keyword == "currency_field" || keyword == "model_field" || keyword == "definition" || keyword == "sparse":
		w.notePath(w.guess(Field), self, written, ".")
	case keyword == "inverse_name":
		inverse := w.reference(Field, Inverse)
		fieldType := ast.LastName(call.Func)
		inverse.Guess = fieldType != "One2many" && index.KindOfField(fieldType) != "" // The others ignore it.
		w.noteMember(inverse, comodel, written)
	}
}

// isDomainOfDependencies reports whether Odoo makes a field depend on those in its domain, which it then looks up as it
// loads the model.
func (w *walker) isDomainOfDependencies(call *ast.Call) bool {
	_, isList := call.Argument("domain", -1).(*ast.List)
	isComputed := call.Argument("compute", -1) != nil || call.Argument("related", -1) != nil
	return isList && !isComputed && strings.HasSuffix(ast.LastName(call.Func), "2many") &&
		w.place.Class != nil && w.place.Class.Kind == index.Regular
}

// isMethodOfClass reports whether a name in a class body is of a function that the body has defined.
func (w *walker) isMethodOfClass(name string) bool {
	v, bound := w.frame.variables[name]
	return bound && w.frame.kind == classFrame && v.isEmpty() && v.text == "" && v.literals == nil
}

// setting reads an assignment such as _inherit or _order. Self is unknown outside a model's class.
func (w *walker) setting(name string, source ast.Expr, self value) {
	if !strings.HasPrefix(name, "_") {
		return
	}
	model := w.reference(Model, Inherit)
	model.Guess = w.place.Class == nil || w.frame.kind != classFrame // Other classes have such attributes too.
	self = self.records()
	switch written, isText := w.text(source); name {
	case "_name":
		if !model.Guess {
			model.Use = Declaration
		}
		if isText {
			w.note(model, written)
		}
	case "_inherit":
		for _, parent := range w.texts(source) {
			w.note(model, parent)
		}
	case "_inherits":
		for parent, link := range w.entries(source) {
			w.note(model, parent)
			w.read(link, purpose{fieldPaths, self, w.guess(Field)})
		}
	case "_rec_name":
		w.read(source, purpose{fieldPaths, self, w.reference(Field, Inherit)})
	case "_order":
		meant := w.purpose(anOrder, self)
		meant.ref.OnUse = true
		w.read(source, meant)
	case "_parent_name", "_rec_names_search", "_active_name", "_fold_name", "_date_name", "_primary_email":
		w.read(source, purpose{fieldPaths, self, w.guess(Field)})
	case "_depends":
		for other, fields := range w.entries(source) {
			w.read(fields, purpose{fieldPaths, recordsOf(other.text), w.guess(Field)})
		}
	}
}

// decorator reads the fields that api.depends, api.constrains and api.onchange name.
func (w *walker) decorator(call *ast.Call, self value) {
	use, known := map[string]Use{"depends": Depends, "constrains": Trigger, "onchange": Trigger}[ast.LastName(call.Func)]
	if !known {
		return
	}
	for _, argument := range call.Args {
		ref := w.reference(Field, use)
		if lambda, computed := argument.(*ast.Lambda); computed {
			argument, ref.Guess = lambda.Body, true
		}
		w.read(argument, purpose{fieldPaths, self, ref})
	}
}
