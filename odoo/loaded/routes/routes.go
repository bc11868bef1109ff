// Package routes tells which HTTP routes the addons declare, and which routing map Odoo would build from them. It
// reads source and runs nothing. Nothing is read before it is asked for, and nothing that is returned may be modified.
package routes

import (
	"slices"
	"sync"
	"sync/atomic"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/text"
)

// Path is one URL pattern as written.
type Path struct {
	Text string
	// Span is inside the quotes, or is that of the expression if the text comes from a constant or is put together.
	Span text.Span
}

// Option is a keyword of the decorator, other than the paths.
type Option struct {
	Name string
	// Value is nil for None, or a string, a bool, a Number, a []any or a map[string]any of these, or a Computed.
	Value any
}

// Number is a number as written.
type Number string

// Computed stands for a value that the source does not show, such as a function. It holds the value's name, if any.
type Computed string

// Method is a method of a class that is no model.
type Method struct {
	Addon    string
	File     string // the full path
	Class    string
	Name     string
	NameSpan text.Span
	Line     int // of the keyword def
	// IsDecorated is set if it has Odoo's decorator route. Only an override in a Route's Chain can lack that.
	IsDecorated bool
	Paths       []Path
	// HasComputedPath is set if the decorator may give paths that are not among Paths.
	HasComputedPath bool
	Options         []Option
	// HasComputedOptions is set if the decorator unpacks a dict that the source does not show.
	HasComputedOptions bool

	// wrapper names a decorator that is not Odoo's, and seems to make a route.
	wrapper string
}

// In lists the methods with Odoo's decorator route in the files that an addon imports, in the order in which they
// are defined. Their classes need not be controllers.
func In(s *index.Snapshot, addon *index.Addon) []*Method { return declaredIn(s, addon).decorated }

// declared is what one addon has. It holds no tree, so that it may outlive its snapshot.
type declared struct {
	classes   []*class
	decorated []*Method
}

var (
	loaderOf = index.PerSnapshot(func(s *index.Snapshot) *pymodules.Loader { return pymodules.New(s, nil) })
	// keptWithAddon is for what follows from the addon's own files, and keptWithSnapshot is for the rest.
	keptWithAddon = index.PerAddon(func(*index.Addon) *atomic.Pointer[declared] {
		return new(atomic.Pointer[declared])
	})
	keptWithSnapshot = index.PerSnapshot(func(*index.Snapshot) *sync.Map { return new(sync.Map) })
)

func declaredIn(s *index.Snapshot, addon *index.Addon) *declared {
	if known := keptWithAddon(addon).Load(); known != nil {
		return known
	}
	if known, isKnown := keptWithSnapshot(s).Load(addon); isKnown {
		return known.(*declared)
	}
	found, r := new(declared), &reader{snapshot: s, addon: addon}
	for _, outline := range s.PlainClasses(addon) {
		read := r.class(outline)
		found.classes, found.decorated = append(found.classes, read), append(found.decorated, read.methods...)
	}
	found.decorated = slices.DeleteFunc(found.decorated, func(method *Method) bool { return !method.IsDecorated })
	if r.needsOthers {
		keptWithSnapshot(s).Store(addon, found)
	} else {
		keptWithAddon(addon).Store(found)
	}
	return found
}
