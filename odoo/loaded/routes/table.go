package routes

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/parallel"
	"oduit-ls/odoo/syntax/python"
)

// Table is the routing map of a set of addons.
type Table struct {
	// Routes are in Odoo's order. One that Odoo has several times with the same chain is listed once.
	Routes []*Route
	Gaps   []Gap
}

// Route is one pattern, and what serves it.
type Route struct {
	Path string
	// Options are merged down the chain, and always have type and auth. The values are those of an Option.
	Options map[string]any
	// Chain holds the definitions of the method. The one that Odoo calls comes first.
	Chain []*Method
	// IsShadowed is set if an earlier route has the same pattern, and takes all the HTTP methods of this one.
	IsShadowed bool
}

// Text is the value of an option such as auth or type. It is empty if that is no string.
func (r *Route) Text(option string) string {
	value, _ := r.Options[option].(string)
	return value
}

// IsOn reports whether Python takes an option for true. The default holds if it is not stated, or is computed.
func (r *Route) IsOn(option string, byDefault bool) bool {
	value, isStated := r.Options[option]
	if _, isComputed := value.(Computed); isComputed || !isStated {
		return byDefault
	}
	return value != nil && value != false && value != "" && value != Number("0")
}

// Verbs lists the HTTP methods that the route is limited to, in capitals. It is nil if it names none.
func (r *Route) Verbs() (verbs []string) {
	items, _ := r.Options["methods"].([]any)
	for _, item := range items {
		if verb, isString := item.(string); isString {
			verbs = append(verbs, strings.ToUpper(verb))
		}
	}
	return verbs
}

// Map builds the routing map for a set of addons, or for all if that is nil. The server-wide modules count too, and
// are those of the series unless some are given.
func Map(s *index.Snapshot, set graph.Set, serverWide ...string) *Table {
	addons := inImportOrder(s, set, serverWide)
	parallel.Each(addons, func(addon *index.Addon) *declared { return declaredIn(s, addon) })
	h := newHierarchy(s, addons)
	table, byPath := &Table{Gaps: h.gaps(addons)}, map[string][]*Route{}
	for _, top := range h.tops() {
		for _, chain := range chainsOf(h.joined(top), s.Series()) {
			paths, options := mergeChain(chain, s.Series())
			for _, path := range paths {
				route, earlier := &Route{Path: path.Text, Options: options, Chain: chain}, byPath[path.Text]
				if slices.ContainsFunc(earlier, route.repeats) {
					continue
				}
				route.IsShadowed = slices.ContainsFunc(earlier, route.yieldsTo)
				table.Routes, byPath[path.Text] = append(table.Routes, route), append(earlier, route)
			}
		}
	}
	return table
}

func (r *Route) repeats(earlier *Route) bool { return slices.Equal(r.Chain, earlier.Chain) }

func (r *Route) yieldsTo(earlier *Route) bool {
	own, taken := r.Verbs(), earlier.Verbs()
	isLeft := func(verb string) bool { return !slices.Contains(taken, verb) }
	return earlier.Options["methods"] == nil || own != nil && !slices.ContainsFunc(own, isLeft)
}

// inImportOrder puts the server-wide modules first, since Odoo imports them before it opens a database.
func inImportOrder(s *index.Snapshot, set graph.Set, serverWide []string) (addons []*index.Addon) {
	if len(serverWide) == 0 && series.RPCIsServerWide.In(s.Series()) {
		serverWide = []string{"rpc"}
	}
	rest := s.AddonNames()
	if set != nil {
		rest = set.Sorted()
	}
	rest = slices.DeleteFunc(rest, func(name string) bool { return s.Addon(name) == nil })
	slices.SortFunc(rest, s.Graph().Compare)
	seen := graph.Set{}
	for _, name := range slices.Concat([]string{"base", "web"}, serverWide, rest) {
		if addon := s.Addon(name); addon != nil && !seen[name] {
			addons, seen[name] = append(addons, addon), true
		}
	}
	return addons
}

// chainsOf lists the definitions of each method that a joined controller serves, by the method's name.
func chainsOf(order []*node, number int) (chains [][]*Method) {
	if series.LastControllerBaseIgnored.In(number) {
		order = order[:len(order)-1]
	}
	byName, isUnset := map[string][]*Method{}, map[string]bool{}
	for _, owner := range order {
		if owner.class == nil {
			continue
		}
		for _, assignment := range owner.Assignments {
			if assignment.Value.Kind == python.None && byName[assignment.Name] == nil {
				isUnset[assignment.Name] = true
			}
		}
		// Of two methods by one name, the class keeps the later.
		own := map[string]*Method{}
		for _, method := range owner.methods {
			own[method.Name] = method
		}
		for name, method := range own {
			byName[name] = append(byName[name], method)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if chain := byName[name]; !isUnset[name] && (chain[0].IsDecorated || series.RoutesSurviveOverrides.In(number)) {
			chains = append(chains, chain)
		}
	}
	return chains
}

// mergeChain lets each definition replace the paths and the options that it states, starting with the first.
func mergeChain(chain []*Method, number int) (paths []Path, options map[string]any) {
	options = map[string]any{"type": "http", "auth": "user"}
	for i, method := range slices.Backward(chain) {
		if len(method.Paths) > 0 || method.HasComputedPath {
			paths = method.Paths
		}
		isOverride := i < len(chain)-1
		for _, option := range method.Options {
			switch {
			case option.Name == "type" && isOverride && series.RouteKeepsFirstType.In(number):
			case option.Name == "type" && option.Value == "json" && series.JSONRoutesAreJSONRPC.In(number):
				options["type"] = "jsonrpc"
			case option.Name == "method" && series.RouteTakesMethod.In(number):
				options["methods"] = option.Value
			default:
				options[option.Name] = option.Value
			}
		}
	}
	return paths, options
}
