package refs

import (
	"slices"

	"oduit-ls/odoo/syntax/python/ast"
)

// literal is a dict or a list that code keeps in a variable and builds up. What its strings mean shows only
// where it is given to the ORM, which may be many lines later.
type literal struct {
	parts    []ast.Expr // its first value, and what is added to it
	keys     []usedKey
	purposes []purpose
}

// usedKey is a key that code reads or sets, with the value that it sets.
type usedKey struct{ key, entry ast.Expr }

// literals is what a walker knows of them.
type literals struct {
	byOrigin map[ast.Node]*literal
	// byUse holds the literals that a variable stood for where it was read.
	byUse   map[ast.Expr][]*literal
	pending []pendingLiteral
}

type pendingLiteral struct {
	*literal
	meant purpose
}

// literalAt gives the same literal each time that a loop comes by.
func (w *walker) literalAt(origin ast.Node) *literal {
	if w.literals.byOrigin == nil {
		w.literals.byOrigin = map[ast.Node]*literal{}
	}
	if w.literals.byOrigin[origin] == nil {
		w.literals.byOrigin[origin] = &literal{}
	}
	return w.literals.byOrigin[origin]
}

// keepLiteral makes a value that is being assigned remember the expression that it is written as.
func (w *walker) keepLiteral(source ast.Expr, assigned value) value {
	switch e := source.(type) {
	case *ast.Dict, *ast.List, *ast.Tuple, *ast.Comprehension, *ast.BinOp, *ast.IfExp:
	case *ast.Call:
		if !slices.Contains([]string{"dict", "Domain", "AND", "OR"}, ast.LastName(e.Func)) {
			return assigned
		}
	default:
		return assigned
	}
	if assigned.isRecords() || assigned.form != ordinary {
		return assigned
	}
	kept := w.literalAt(source)
	if !w.rehearsing {
		kept.parts = append(kept.parts, source)
	}
	return join(value{literals: []*literal{kept}}, assigned)
}

// valuesFor is a dict whose keys are fields of some records, as the parameter of write is.
func (w *walker) valuesFor(origin ast.Node, records value) value {
	values := w.literalAt(origin)
	w.use(values, purpose{someValues, records, w.guess(Field)})
	return value{literals: []*literal{values}}
}

func (w *walker) rememberLiterals(variable ast.Expr, v value) {
	if v.literals == nil || w.rehearsing {
		return
	} else if w.literals.byUse == nil {
		w.literals.byUse = map[ast.Expr][]*literal{}
	}
	w.literals.byUse[variable] = v.literals
}

// extend notes what is added to a dict or a list.
func (w *walker) extend(holder value, added ast.Expr) {
	for i := 0; i < len(holder.literals) && !w.rehearsing && added != nil; i++ {
		holder.literals[i].parts = append(holder.literals[i].parts, added)
	}
}

// noteKey notes a key of a dict, and the value that it is given, if any.
func (w *walker) noteKey(holder value, key, entry ast.Expr) {
	for i := 0; i < len(holder.literals) && !w.rehearsing; i++ {
		holder.literals[i].keys = append(holder.literals[i].keys, usedKey{key, entry})
	}
}

// useLiterals gives a purpose to the literals that a variable stands for.
func (w *walker) useLiterals(variable ast.Expr, meant purpose) {
	// Code may take a key out again before the ORM sees it, so one that is no field is no fault.
	meant.ref.Guess = true
	for _, used := range w.literals.byUse[variable] {
		w.use(used, meant)
	}
}

func (w *walker) use(used *literal, meant purpose) {
	known := slices.ContainsFunc(used.purposes, func(other purpose) bool {
		return other.shape == meant.shape && other.records.open == meant.records.open &&
			slices.EqualFunc(other.records.owners, meant.records.owners, Owner.equals)
	})
	if !known && !w.rehearsing && len(used.purposes) < maxAlternatives {
		used.purposes = append(used.purposes, meant)
		w.literals.pending = append(w.literals.pending, pendingLiteral{used, meant})
	}
}

// readLiterals notes the names in the literals, once all that is added to them is known.
func (w *walker) readLiterals() {
	for i := 0; i < len(w.literals.pending); i++ {
		next := w.literals.pending[i]
		for _, part := range next.parts {
			w.read(part, next.meant)
		}
		for _, used := range next.keys {
			if key, isText := w.text(used.key); isText {
				w.entry(key, used.entry, next.meant)
			}
		}
	}
}
