package refs

import (
	"slices"

	"oduit-ls/odoo/syntax/python/ast"
)

// literal is a dict or a list that code keeps in a variable and builds up. What its strings mean shows only
// where it is given to the ORM, which may be many lines later.
type literal struct {
	parts []ast.Expr // its first value, and what is added to it
	keys  []usedKey
	uses  []*literalUse
	// items are those of the parts that are added as one item, and not as a list of them.
	items map[ast.Expr]bool
	// unaccounted counts the places that read it for something that may change it unseen, such as a call.
	unaccounted int
}

// usedKey is a key that code reads or sets, with the value that it sets.
type usedKey struct{ key, entry ast.Expr }

// literals is what a walker knows of them.
type literals struct {
	byOrigin map[ast.Node]*literal
	// byUse holds the literals that a variable stood for where it was read.
	byUse map[ast.Expr][]*literal
	// accounted holds those of the uses whose effect on the literals is known.
	accounted map[ast.Expr]bool
	pending   []*literalUse
}

// literalUse is one purpose for which a literal is given to the ORM.
type literalUse struct {
	*literal
	meant purpose
	// usedAt is where it is given to the ORM, which does not see what is added later.
	usedAt int32
	search search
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
	w.use(values, purpose{someValues, records, w.guess(Field)}, 0)
	return value{literals: []*literal{values}}
}

func (w *walker) rememberLiterals(variable ast.Expr, v value) {
	if v.literals == nil || w.rehearsing {
		return
	} else if w.literals.byUse == nil {
		w.literals.byUse = map[ast.Expr][]*literal{}
	}
	if w.literals.byUse[variable] == nil {
		w.literals.byUse[variable] = v.literals
		for _, read := range v.literals {
			read.unaccounted++
		}
	}
}

// accountFor notes that what is done with a variable at this place is known.
func (w *walker) accountFor(variable ast.Expr) {
	read := w.literals.byUse[variable]
	if read == nil || w.literals.accounted[variable] {
		return
	} else if w.literals.accounted == nil {
		w.literals.accounted = map[ast.Expr]bool{}
	}
	w.literals.accounted[variable] = true
	for _, kept := range read {
		kept.unaccounted--
	}
}

// addItem notes one item that is added to a list.
func (w *walker) addItem(holder value, item ast.Expr) {
	w.extend(holder, item)
	for i := 0; i < len(holder.literals) && !w.rehearsing; i++ {
		if holder.literals[i].items == nil {
			holder.literals[i].items = map[ast.Expr]bool{}
		}
		holder.literals[i].items[item] = true
	}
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
	w.accountFor(variable)
	for _, used := range w.literals.byUse[variable] {
		w.use(used, meant, variable.Where().Start)
	}
}

func (w *walker) use(used *literal, meant purpose, at int32) {
	if w.rehearsing {
		return
	}
	known := slices.IndexFunc(used.uses, func(other *literalUse) bool {
		return other.meant.shape == meant.shape && other.meant.records.open == meant.records.open &&
			slices.EqualFunc(other.meant.records.owners, meant.records.owners, Owner.equals)
	})
	if known < 0 && len(used.uses) < maxAlternatives {
		used.uses = append(used.uses, &literalUse{used, meant, at, w.search})
		w.literals.pending = append(w.literals.pending, used.uses[len(used.uses)-1])
	} else if known >= 0 && !meant.ref.Guess {
		*used.uses[known] = literalUse{used, meant, at, w.search}
	}
}

// readLiterals notes the names in the literals, once all that is added to them is known.
func (w *walker) readLiterals() {
	for i := 0; i < len(w.literals.pending); i++ {
		next := w.literals.pending[i]
		first := len(w.References)
		for _, part := range next.parts {
			meant := next.purposeOf(part)
			w.search = next.search
			w.search.certain = w.search.certain && next.isUnchanged(part)
			w.search.partial = w.search.partial || len(next.parts) > 1
			if next.items[part] && meant.shape == aDomain {
				list := &ast.List{Elts: []ast.Expr{part}}
				list.Span, part = part.Where(), list
			}
			w.read(part, meant)
		}
		w.search = search{}
		// Code that reads a key may take it out again before the ORM sees it.
		readKeys := map[string]bool{}
		for _, used := range next.keys {
			if key, isText := w.text(used.key); isText {
				readKeys[key.text] = readKeys[key.text] || used.entry == nil
				w.entry(key, used.entry, next.purposeOf(used.key))
			}
		}
		for j := first; j < len(w.References); j++ {
			w.References[j].Guess = w.References[j].Guess || readKeys[w.References[j].Name]
		}
	}
}

// purposeOf is that of one part. Its names are guesses unless the ORM surely gets it as it is written.
func (u *literalUse) purposeOf(part ast.Expr) purpose {
	meant := u.meant
	meant.ref.Guess = meant.ref.Guess || !u.isUnchanged(part)
	return meant
}

func (u *literalUse) isUnchanged(part ast.Expr) bool {
	return u.unaccounted == 0 && part.Where().Start <= u.usedAt
}
