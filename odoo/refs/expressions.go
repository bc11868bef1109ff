package refs

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
)

// expr notes the references in an expression, and returns its value. The expression may be nil.
func (w *walker) expr(expression ast.Expr) value {
	switch e := expression.(type) {
	case nil:
		return value{}
	case *ast.Name:
		return w.variable(e)
	case *ast.Constant:
		return w.constant(e)
	case *ast.JoinedStr:
		w.formatted(e)
		return scalar
	case *ast.Attribute:
		return w.attribute(e, w.expr(e.Value), Field)
	case *ast.Subscript:
		return w.subscript(e, w.expr(e.Value))
	case *ast.Call:
		return w.call(e)
	case *ast.BinOp:
		return combine(w.expr(e.Left), e.Op, w.expr(e.Right))
	case *ast.BoolOp:
		return w.boolean(e)
	case *ast.IfExp:
		w.expr(e.Test)
		before := w.place.Guarded
		w.place.Guarded = before || asksWhatItIs(e.Test)
		result := join(w.expr(e.Body), w.expr(e.OrElse))
		w.place.Guarded = before
		return result
	case *ast.Compare:
		w.comparison(e)
		return value{}
	case *ast.UnaryOp:
		w.expr(e.Operand)
		return value{}
	case *ast.NamedExpr:
		return w.named(e)
	case *ast.Lambda:
		w.lambda(e, unknown)
		return value{}
	case *ast.Comprehension:
		return w.comprehension(e)
	case *ast.List:
		return w.sequence(e.Elts)
	case *ast.Tuple:
		return w.sequence(e.Elts)
	case *ast.Set:
		return w.sequence(e.Elts)
	case *ast.Dict:
		return w.dict(e)
	}
	w.children(expression)
	return unknown
}

// children walks the expressions in a node that has no meaning of its own for recordsets.
func (w *walker) children(node ast.Node) {
	ast.Children(node, func(child ast.Node) {
		if e, isExpr := child.(ast.Expr); isExpr {
			w.expr(e)
		} else {
			w.children(child)
		}
	})
}

func (w *walker) variable(name *ast.Name) value {
	v, bound := w.frame.lookup(name.ID)
	switch {
	case bound:
		w.rememberLiterals(name, v)
	case w.free != nil:
		return w.free(w.code.at(name.Span))
	case name.ID == "env":
		return value{form: environment}
	}
	return v
}

func (w *walker) constant(e *ast.Constant) value {
	if e.Kind == ast.Bytes && w.filter != "" {
		w.leaveOver(w.code.at(e.Span), w.place)
	}
	if e.Kind != ast.String {
		return value{}
	} else if w.seeksLinks() && strings.HasPrefix(e.Value, "/") {
		written, _ := w.text(e)
		w.link(w.place.Use, written)
	} else if w.mayBeLeftOver(e.Value) {
		written, _ := w.text(e)
		w.leaveOver(written, w.place)
	}
	w.questions.noteString(e.Value)
	return value{text: e.Value}
}

// formatted reads an f-string. Whether its parts are SQL is decided on all of them together.
func (w *walker) formatted(e *ast.JoinedStr) {
	place := w.place
	if w.filter != "" && isSQL(w.code.at(e.Span).text) {
		place.Use = SQL
	}
	for _, part := range e.Values {
		if written, isText := w.text(part); !isText {
			w.children(part)
		} else if w.filter != "" {
			w.leaveOver(written, place)
		}
	}
}

// combine is the result of an operator. Those that work on recordsets demand the same model on both sides.
func combine(left value, operator string, right value) value {
	switch {
	case operator != "|" && operator != "&" && operator != "+" && operator != "-":
		return scalar
	case left.isRecords() && left.isCertain():
		return left
	case right.isRecords() && right.isCertain() && left.contents == nil:
		return right
	case left.text != "" || right.text != "":
		return scalar
	}
	return join(left, right)
}

func (w *walker) boolean(e *ast.BoolOp) (result value) {
	before := w.place.Guarded
	defer func() { w.place.Guarded = before }()
	for i, operand := range e.Values {
		w.place.Guarded = w.place.Guarded || i > 0 && asksWhatItIs(e.Values[i-1])
		// Before "and", a value is only asked whether it is empty.
		if next := w.expr(operand); e.Op == "and" {
			result = next
		} else {
			result = join(result, next)
		}
	}
	return result
}

// comparison reads tests such as `"name" in values` and `"sale.order" in self.env`.
func (w *walker) comparison(e *ast.Compare) {
	left := e.Left
	w.expr(left)
	for i, right := range e.Comparators {
		holder := w.expr(right)
		name, isText := w.text(left)
		if isText && i < len(e.Ops) && (e.Ops[i] == "in" || e.Ops[i] == "not in") {
			w.questions.ask(name.text)
			if holder.form == environment {
				w.note(w.guess(Model), name)
			} else if len(holder.owners) > 0 {
				w.noteMember(w.guess(Field), holder, name)
			}
			w.noteKey(holder, left, nil)
			w.accountFor(right)
		}
		left = right
	}
}

func (w *walker) named(e *ast.NamedExpr) value {
	assigned := w.keepLiteral(e.Value, w.expr(e.Value))
	owner := w.frame
	for owner.kind == comprehensionFrame {
		owner = owner.outer
	}
	if e.Target != nil {
		// It may stand where it is not always reached, as after "and".
		owner.widen(assignments{e.Target.ID: assigned})
	}
	return assigned
}

// lambda walks one as if it were called at once with this first argument, and returns its result.
func (w *walker) lambda(e *ast.Lambda, first value) value {
	for _, parameter := range e.Args {
		w.expr(parameter.Default)
	}
	outer := w.frame
	defer func() { w.frame = outer }()
	w.frame = newFrame(functionFrame, outer)
	w.parameters(e.Args, first)
	// "lambda line, order=order:" hands on a variable.
	for _, parameter := range e.Args {
		if given, plain := parameter.Default.(*ast.Name); plain && given.ID == parameter.Name.Name {
			v, _ := outer.lookup(given.ID)
			w.frame.bind(given.ID, v)
		}
	}
	return w.expr(e.Body)
}

func (w *walker) comprehension(e *ast.Comprehension) value {
	outer := w.frame
	defer func() { w.frame = outer }()
	w.frame = newFrame(comprehensionFrame, outer)
	for _, generator := range e.Generators {
		w.assign(generator.Target, w.expr(generator.Iter).item())
		for _, condition := range generator.Ifs {
			w.expr(condition)
		}
	}
	if e.Kind == ast.DictComp {
		return mappingOf(w.expr(e.Key), w.expr(e.Elt))
	}
	return listOf(w.expr(e.Elt))
}

func (w *walker) sequence(items []ast.Expr) value {
	parts := make([]value, len(items))
	unpacks := false
	for i, item := range items {
		if starred, ok := item.(*ast.Starred); ok {
			parts[i], unpacks = w.expr(starred.Value).item(), true
		} else {
			parts[i] = w.expr(item)
		}
	}
	if !slices.ContainsFunc(parts, func(part value) bool { return !part.isEmpty() }) {
		return value{} // What a loop over it gives is unknown, since code may add to it.
	} else if unpacks {
		return listOf(tupleOf(parts...).item())
	}
	return tupleOf(parts...)
}

func (w *walker) dict(e *ast.Dict) value {
	var model string
	for i, key := range e.Keys {
		name, entry := w.expr(key), w.expr(e.Values[i])
		if name.text == "res_model" && !entry.open && key != nil {
			model = entry.text
		}
	}
	w.action(e, model)
	w.clientAction(e)
	return value{}
}
