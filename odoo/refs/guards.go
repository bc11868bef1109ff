package refs

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
)

// questions is what the code of a file asks about before it relies on it.
type questions struct {
	// names are those that it tests for, as in `"sale.order" in self.env` or `hasattr(record, "name")`.
	names map[string]bool
	// installed is set if it asks which addons are installed. What depends on the answer cannot be followed.
	installed bool
	// forms is set if it makes a Form, which has the fields of its records, and methods of its own.
	forms bool
}

func (q *questions) ask(name string) {
	if q.names == nil {
		q.names = map[string]bool{}
	}
	q.names[name] = true
}

func (q *questions) noteString(text string) { q.installed = q.installed || text == "ir.module.module" }

func (q *questions) noteAttribute(name string) { q.installed = q.installed || name == "_init_modules" }

func (r *reader) markGuarded() {
	for i := range r.References {
		ref := &r.References[i]
		mayBeOfForm := r.questions.forms && ref.IsAttribute() && (ref.Kind == Method || ref.Name == "record" ||
			strings.HasPrefix(ref.Name, "_"))
		ref.Guarded = ref.Guarded || mayBeOfForm || r.questions.installed || r.questions.names[ref.Name]
	}
}

// asksWhatItIs reports whether a test asks for the model of some records, or whether an addon or a model is there.
func asksWhatItIs(test ast.Expr) (asks bool) {
	ast.Walk(test, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Attribute:
			asks = asks || slices.Contains(introspections, n.Attr.Name) || tellsOfPresence(n.Attr.Name)
		case *ast.Name:
			asks = asks || n.ID == "hasattr" || tellsOfPresence(n.ID)
		case *ast.Compare:
			asks = asks || len(n.Comparators) > 0 && slices.Contains(registries, ast.LastName(n.Comparators[0]))
		}
		return !asks
	})
	return asks
}

// tellsOfPresence is for a name such as module_stock or is_installed, and for Odoo's table_exists and column_exists.
func tellsOfPresence(name string) bool {
	return strings.HasPrefix(name, "module_") || strings.Contains(name, "installed") ||
		strings.HasSuffix(name, "table_exists") || strings.HasSuffix(name, "column_exists")
}

// registries are the names of what can be asked whether it holds a model.
var registries = []string{"env", "pool", "registry"}

// introspections are the attributes by which records tell their model and their fields.
var introspections = []string{"_name", "_fields", "fields_get"}
