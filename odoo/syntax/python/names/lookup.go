package names

import (
	"sort"

	"oduit-ls/odoo/syntax/python/ast"
)

// State is what a use finds.
type State uint8

// The states of a name where it is read.
const (
	Bound   State = iota // some statement may have bound it
	Builtin              // it is Python's own, unless an import with a star hides it
	Unbound              // no statement of the file binds it; an import with a star may
	Early                // it is bound only later, or has been deleted
)

// Meaning is the result of looking a name up.
type Meaning struct {
	State State
	// Scope is where the name was found. For Builtin and Unbound, it is the module.
	Scope *Scope
	// Binding is set for Bound if it is surely the one that holds. For Early it is the one that comes too late, or
	// that deletes the name.
	Binding *Binding
}

// Lookup finds what a name means where it is read.
func (u *Use) Lookup() Meaning {
	name, inOrder, onlyModule := u.Name.ID, true, false
	var early Meaning
	scope := u.Scope
	for ; ; scope, inOrder = scope.Parent, inOrder && !scope.lazy {
		_, isClass := scope.Node.(*ast.ClassDef)
		isModule := scope.Parent == nil
		if declaration := scope.declared[name]; declaration != nil && !isModule {
			onlyModule = !declaration.Nonlocal
			continue
		}
		// The names of a class are hidden from the scopes within it.
		if !isModule && (onlyModule || isClass && scope != u.Scope) {
			continue
		}
		found := scope.find(name, &u.Place, inOrder)
		switch {
		case found.State == Bound, found.State == Early && !isClass && !isModule:
			return found
		case scope.Open:
			return Meaning{State: Bound, Scope: scope}
		case found.State == Early && early.Scope == nil:
			early, onlyModule = found, true
		}
		if isModule {
			break
		}
	}
	switch {
	case builtins[name]:
		return Meaning{State: Builtin, Scope: scope}
	case early.Scope != nil:
		return early
	}
	return Meaning{State: Unbound, Scope: scope}
}

// find looks in one scope. Unless the use runs in order with that scope's code, any of its bindings may have run.
func (s *Scope) find(name string, use *Place, inOrder bool) Meaning {
	all, bound := s.bindings[name], Meaning{State: Bound, Scope: s}
	switch {
	case s.shared[name]:
		return bound
	case len(all) == 0:
		return Meaning{State: Unbound}
	case !inOrder:
		if len(all) == 1 || s.Parent == nil && all[len(all)-1].block == nil && !all[len(all)-1].Deletes {
			bound.Binding = all[len(all)-1]
		}
		return bound
	}
	earlier := sort.Search(len(all), func(i int) bool { return all[i].time > use.time })
	if earlier < len(all) && comesRound(all[earlier:], use, s) {
		return bound
	}
	if earlier == 0 {
		return Meaning{State: Early, Scope: s, Binding: all[0]}
	}
	last := all[earlier-1]
	hasRun := last.block == nil || last.block.holds(use.time)
	isGone := last.only != nil && !last.only.holds(use.time) && len(all) == 1
	switch {
	case last.Deletes && hasRun, isGone:
		return Meaning{State: Early, Scope: s, Binding: last}
	case hasRun && (earlier == len(all) || use.loop == nil) || len(all) == 1:
		bound.Binding = last
	}
	return bound
}

// comesRound reports whether one of the bindings after a use may run before it, in an earlier turn of a loop.
// One in the use's own block cannot, since the use is on the way to it.
func comesRound(later []*Binding, use *Place, scope *Scope) bool {
	if use.Scope != scope {
		return later[0].loop.holds(use.time)
	}
	outside := sort.Search(len(later), func(i int) bool { return !use.block.holds(later[i].time) })
	return outside < len(later) && use.loop.holds(later[outside].time)
}

// Visible lists the names that a use could have meant, with Python's own.
func (u *Use) Visible() []string {
	visible := append([]string(nil), builtinNames...)
	for scope := u.Scope; scope != nil; scope = scope.Parent {
		if _, isClass := scope.Node.(*ast.ClassDef); !isClass || scope == u.Scope {
			visible = append(visible, scope.Names()...)
		}
	}
	return visible
}
