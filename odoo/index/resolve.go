package index

import (
	"math"
	"slices"
	"sort"
	"strings"

	"oduit-ls/odoo/syntax/python"
)

// symbol is what a name stands for. The zero symbol is unknown.
type symbol struct {
	dotted string        // a module, or anything outside the addons
	class  *python.Class // defined in module
	value  *python.Value // a literal or a call, in module
	module *module
}

// resolver follows names through imports, across addons. It notes which
// addons it looked at, as its results hold only while those are unchanged.
type resolver struct {
	snapshot  *Snapshot
	consulted map[string]*Addon
	ancestry  map[*python.Class]*ancestry
	steps     int
}

func newResolver(s *Snapshot) *resolver {
	return &resolver{snapshot: s, consulted: map[string]*Addon{}, ancestry: map[*python.Class]*ancestry{}}
}

// maxSteps ends a circle of imports.
const maxSteps = 200

// resolve gives the meaning of a dotted name at a line of a module.
func (r *resolver) resolve(m *module, dotted string, line int) symbol {
	r.steps = 0
	return r.follow(m, dotted, line)
}

func (r *resolver) follow(m *module, dotted string, line int) symbol {
	first, rest, _ := strings.Cut(dotted, ".")
	found := r.lookup(m, first, line)
	if found == (symbol{}) && (first == "models" || first == "fields") {
		found.dotted = "odoo." + first // its import is broken, or not typed yet
	}
	for attribute := range strings.SplitSeq(rest, ".") {
		if attribute != "" {
			found = r.member(found, attribute)
		}
	}
	return found
}

func (r *resolver) lookup(m *module, name string, line int) symbol {
	if r.steps++; r.steps > maxSteps {
		return symbol{}
	}
	bindings := m.bindings[name]
	earlier := sort.Search(len(bindings), func(i int) bool { return bindings[i].line >= line })
	if earlier == 0 {
		return r.throughStars(m, name)
	}
	switch b := bindings[earlier-1]; {
	case b.class != nil:
		return symbol{class: b.class, module: m}
	case b.value != nil && b.value.Kind == python.Name:
		return r.follow(m, b.value.Text, b.line)
	case b.value != nil:
		return symbol{value: b.value, module: m}
	case b.imported.Name != "":
		return r.member(symbol{dotted: m.absolute(b.imported)}, b.imported.Name)
	case b.imported.Alias != "":
		return symbol{dotted: m.absolute(b.imported)}
	default:
		top, _, _ := strings.Cut(m.absolute(b.imported), ".")
		return symbol{dotted: top}
	}
}

func (r *resolver) throughStars(m *module, name string) symbol {
	for i := range slices.Backward(m.stars) {
		from := m.absolute(&m.stars[i])
		if source := r.moduleNamed(from); source != nil {
			if found := r.lookup(source, name, math.MaxInt); found != (symbol{}) {
				return found
			}
		} else if dotted := from + "." + name; coreModelKind(dotted) != "" || fieldTypes[coreFieldType(dotted)] {
			return symbol{dotted: dotted}
		}
	}
	return symbol{}
}

func (r *resolver) member(owner symbol, name string) symbol {
	if owner.class != nil {
		return nestedClass(owner, name, math.MaxInt)
	} else if owner.dotted == "" {
		return symbol{}
	}
	inner := symbol{dotted: owner.dotted + "." + name}
	m := r.moduleNamed(owner.dotted)
	if m == nil || m.isPackage && r.moduleNamed(inner.dotted) != nil {
		return inner
	}
	return r.lookup(m, name, math.MaxInt)
}

// nestedClass finds the class that a name stands for at a line of another class's body.
func nestedClass(outer symbol, name string, line int) symbol {
	bindings := outer.module.bindings[nameWithin(outer.class, name)]
	earlier := sort.Search(len(bindings), func(i int) bool { return bindings[i].line >= line })
	if earlier == 0 {
		return symbol{}
	}
	return symbol{class: bindings[earlier-1].class, module: outer.module}
}

// resolveBase gives the meaning of a dotted name among the bases of a class. A nested class sees the classes before
// it in the same body, and then the module as it was before the outermost class.
func (r *resolver) resolveBase(m *module, class *python.Class, dotted string) symbol {
	if class.Outer != nil {
		names := strings.Split(dotted, ".")
		if found := nestedClass(symbol{class: class.Outer, module: m}, names[0], class.Lines.First); found.class != nil {
			for _, name := range names[1:] {
				found = r.member(found, name)
			}
			return found
		}
	}
	for class.Outer != nil {
		class = class.Outer
	}
	return r.resolve(m, dotted, class.Lines.First)
}

func (r *resolver) moduleNamed(absolute string) *module {
	name, within, inAddon := splitAddon(absolute)
	if !inAddon {
		return nil
	}
	addon := r.snapshot.Addon(name)
	if r.consulted[name] = addon; addon == nil {
		return nil
	}
	return addon.module(within)
}

// ancestry is what a class derives from.
type ancestry struct {
	classes []symbol // in the addons, nearest first, without the class itself
	foreign []string // dotted names outside them
}

// maxAncestors keeps an absurd chain of classes from taking quadratic time.
const maxAncestors = 100

func (r *resolver) ancestorsOf(m *module, class *python.Class) *ancestry {
	if known := r.ancestry[class]; known != nil {
		return known
	}
	a := &ancestry{}
	r.ancestry[class] = a
	var classes []symbol
	var foreign []string
	for _, base := range class.Bases {
		if base.Kind != python.Name {
			continue
		}
		if found := r.resolveBase(m, class, base.Text); found.class != nil {
			above := r.ancestorsOf(found.module, found.class)
			classes, foreign = addNew(addNew(classes, found), above.classes...), addNew(foreign, above.foreign...)
		} else if found.dotted != "" {
			foreign = addNew(foreign, found.dotted)
		}
	}
	a.classes, a.foreign = classes, foreign
	return a
}

func addNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if len(list) < maxAncestors && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
