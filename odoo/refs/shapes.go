package refs

import (
	"iter"
	"strings"

	"oduit-ls/odoo/syntax/domain"
	"oduit-ls/odoo/syntax/python/ast"
)

// shape is a way in which Odoo takes names of fields out of strings, lists and dicts.
type shape uint8

const (
	aDomain    shape = iota + 1
	someValues       // a dict for create or write, or a list of them
	commands         // the value of an x2many among those
	aContext
	fieldPaths // "a.b", or a list of such
	anOrder    // "a desc, b"
	aGrouping  // "a:month" or "total:sum(a)", or a list of such
)

// purpose is what an expression is used as, and for which records.
type purpose struct {
	shape   shape
	records value
	// ref is the pattern of the references that result.
	ref Reference
}

func (w *walker) purpose(shape shape, records value) purpose {
	return purpose{shape, records, w.reference(Field, w.place.Use)}
}

// as is the purpose of a part, which has another shape or is for other records.
func (p purpose) as(shape shape, records value) purpose { return purpose{shape, records, p.ref} }

// read notes the names in an expression that has already been walked. The expression may be nil.
func (w *walker) read(expression ast.Expr, meant purpose) {
	if expression == nil || w.rehearsing {
		return
	} else if meant.shape == aDomain {
		w.domain(expression, meant)
		return
	} else if written, isText := w.text(expression); isText {
		w.names(written, meant)
		return
	} else if meant.shape == commands && w.command(expression, meant) {
		return
	}
	parts, _ := ast.Items(expression)
	switch e := expression.(type) {
	case *ast.Dict:
		for i, key := range e.Keys {
			if key == nil {
				parts = append(parts, e.Values[i])
			} else if name, isText := w.text(key); isText {
				w.entry(name, e.Values[i], meant)
			}
		}
	case *ast.Call:
		parts = w.dictCall(e, meant)
	case *ast.IfExp:
		parts = []ast.Expr{e.Body, e.OrElse}
	case *ast.BoolOp:
		parts = e.Values
	case *ast.BinOp:
		// A sum of strings is one text, of which each side is only a piece.
		if _, isText := ast.StringValue(e.Left); !isText && (e.Op == "+" || e.Op == "|") {
			if _, isText = ast.StringValue(e.Right); !isText {
				parts = []ast.Expr{e.Left, e.Right}
			}
		}
	case *ast.Starred:
		parts = []ast.Expr{e.Value}
	case *ast.Comprehension:
		if e.Kind != ast.DictComp {
			parts = []ast.Expr{e.Elt}
		}
	}
	for _, part := range parts {
		w.read(part, meant)
	}
	w.useLiterals(expression, meant)
}

// dictCall reads the keywords of a call that takes them for keys, and returns the arguments that add to them.
func (w *walker) dictCall(e *ast.Call, meant purpose) (parts []ast.Expr) {
	switch ast.LastName(e.Func) {
	case "dict", "update", "with_context", "list", "tuple":
	default:
		return nil
	}
	parts = append(parts, e.Args...)
	for _, given := range e.Keywords {
		if given.Arg.Name == "" {
			parts = append(parts, given.Value)
		} else {
			w.entry(w.ident(given.Arg), given.Value, meant)
		}
	}
	return parts
}

// names reads a string.
func (w *walker) names(written phrase, meant purpose) {
	switch meant.shape {
	case fieldPaths:
		w.notePath(meant.ref, meant.records, written, ".")
	case anOrder:
		w.noteOrder(meant.ref, meant.records, written)
	case aGrouping:
		if open := strings.IndexByte(written.text, '('); open >= 0 {
			written = written.from(open + 1)
		}
		if written.text != "__count" {
			w.notePath(meant.ref, meant.records, written.before(":)"), ".")
		}
	}
}

// noteOrder reads an order such as "date desc, id". After a dot comes a property, or SQL's own name of a column.
func (r *reader) noteOrder(ref Reference, records value, order phrase) {
	for term := range order.split(",") {
		if name := term.trimmed().before(" \t\n.:"); name.text != "" || order.text == "" {
			r.noteMember(ref, records, name)
		}
	}
}

// entry reads one key of a dict, with its value if that is given.
func (w *walker) entry(key phrase, entry ast.Expr, meant purpose) {
	switch meant.shape {
	case someValues:
		ref := meant.ref
		ref.Notation = AsKey
		w.noteMember(ref, meant.records, key)
		w.read(entry, meant.as(commands, meant.records.then(key.text)))
	case aContext:
		w.contextEntry(key, entry, meant)
	}
}

// command reads the values in (0, 0, {…}), (1, id, {…}), Command.create({…}) and Command.update(id, {…}).
// It reports whether the expression is a command.
func (w *walker) command(e ast.Expr, meant purpose) bool {
	meant.shape, meant.ref.Guess = someValues, meant.ref.Guess || !w.isFile && meant.ref.Use != Data
	if call, ok := e.(*ast.Call); ok {
		callee, dotted := call.Func.(*ast.Attribute)
		if dotted && ast.LastName(callee.Value) == "Command" && len(call.Args) > 0 {
			if callee.Attr.Name == "create" || callee.Attr.Name == "update" {
				w.read(call.Args[len(call.Args)-1], meant)
			}
			return true
		}
	} else if items, _ := ast.Items(e); len(items) == 3 {
		if code, ok := items[0].(*ast.Constant); ok && code.Kind == ast.Number {
			if code.Value == "0" || code.Value == "1" {
				w.read(items[2], meant)
			}
			return true
		}
	}
	return false
}

// contextEntry knows the keys of a context that name a field or a view.
func (w *walker) contextEntry(key phrase, entry ast.Expr, meant purpose) {
	ref := meant.ref
	ref.Use, ref.Guess = Context, true
	written, isText := w.text(entry)
	if field, ok := key.after("default_"); ok {
		w.noteMember(ref, meant.records, field)
	} else if field, ok := key.after("search_default_"); ok {
		w.noteMember(ref, meant.records.doubted(), field) // It may name a filter.
	} else if key.text == "group_by" || strings.HasSuffix(key.text, "_groupby") || strings.HasSuffix(key.text, "_groupbys") {
		// Odoo checks the grouping of a filter, whose context comes with that Use.
		ref.Guess = meant.ref.Guess || meant.ref.Use != Context || !isText
		w.read(entry, purpose{aGrouping, meant.records, ref})
	} else if key.text == "pivot_measures" || key.text == "graph_measure" {
		w.read(entry, purpose{aGrouping, meant.records, ref})
	} else if isText && strings.HasSuffix(key.text, "_view_ref") && strings.Contains(written.text, ".") {
		ref.Kind, ref.Guess = XMLID, w.place.Use == Python
		w.note(ref, written)
	}
}

// search is what is known of the use of a domain. The zero value is for one that is not listed among the Searches.
type search struct{ certain, partial, inMemory bool }

// termsOf holds what is added up in an expression, or else that expression.
func termsOf(e ast.Expr) map[ast.Expr]bool {
	terms := map[ast.Expr]bool{}
	for sum, isSum := e.(*ast.BinOp); isSum && sum.Op == "+"; sum, isSum = e.(*ast.BinOp) {
		terms[sum.Right], e = true, sum.Left
	}
	terms[e] = true
	return terms
}

func (w *walker) domain(e ast.Expr, meant purpose) {
	use := w.search
	var terms map[ast.Expr]bool
	if use.certain && w.isFile {
		found := Search{Domain: e, Partial: use.partial, InMemory: use.inMemory}
		if meant.records.isCertain() && !meant.ref.Guarded {
			found.Owner = meant.records.owners[0]
		}
		w.Searches, terms = append(w.Searches, found), termsOf(e)
	}
	for leaf := range domain.Read(e).Leaves() {
		w.search = search{}
		if leaf.Kind == domain.Computed {
			w.search = search{terms[leaf.Expr], use.partial || leaf.Expr != e, use.inMemory}
			w.useLiterals(leaf.Expr, meant)
			w.search = search{}
			continue
		}
		path, isText := w.text(leaf.Field)
		if !isText || strings.HasPrefix(path.text, "parent.") {
			continue
		}
		ref := meant.ref
		if _, isWhole := ast.StringValue(leaf.Operator); !isWhole || leaf.Value == nil {
			ref.Guess = true
		}
		end := w.notePath(ref, meant.records, path, ".")
		if operator, _ := ast.StringValue(leaf.Operator); strings.Contains(operator, "any") {
			w.read(leaf.Value, meant.as(aDomain, end))
		}
	}
	w.search = use
}

// texts lists a string, or the strings of a list.
func (w *walker) texts(e ast.Expr) (found []phrase) {
	items, isSequence := ast.Items(e)
	if !isSequence {
		items = []ast.Expr{e}
	}
	for _, item := range items {
		if written, isText := w.text(item); isText {
			found = append(found, written)
		}
	}
	return found
}

// entries yields those entries of a dict whose keys are strings.
func (w *walker) entries(e ast.Expr) iter.Seq2[phrase, ast.Expr] {
	return func(yield func(phrase, ast.Expr) bool) {
		dict, _ := e.(*ast.Dict)
		for i := 0; dict != nil && i < len(dict.Keys); i++ {
			if key, isText := w.text(dict.Keys[i]); isText && !yield(key, dict.Values[i]) {
				return
			}
		}
	}
}
