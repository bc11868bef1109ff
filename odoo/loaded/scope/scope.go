// Package scope is the source of some addons as if they were installed: their
// models, XML ids and views. A Scope must be used by one goroutine only and one snapshot.
package scope

import (
	"sync"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/odoo/syntax/xml"
)

// Scope reads what it is asked about, and no more.
type Scope struct {
	*index.Snapshot
	Set    graph.Set // nil for every addon
	Schema func() *orm.Schema

	trees    map[string]*xml.Document
	elements map[string]map[int32]*xml.Node
	ids      map[*index.Addon]map[string][]Declaration
	closures map[string]graph.Set
	everyone *Scope
	catalog  *views.Catalog
	shared   *Shared
	own      *index.Addon
}

// Of is the scope of a set of addons, or of all if that is nil.
func Of(snapshot *index.Snapshot, set graph.Set) *Scope {
	s := &Scope{
		Snapshot: snapshot, Set: set, trees: map[string]*xml.Document{}, elements: map[string]map[int32]*xml.Node{},
		ids: map[*index.Addon]map[string][]Declaration{}, closures: map[string]graph.Set{},
	}
	s.Schema = sync.OnceValue(func() *orm.Schema {
		if set == nil {
			return orm.New(snapshot, snapshot.Registry())
		}
		return orm.New(snapshot, snapshot.RegistryOf(set))
	})
	return s
}

// For is what an addon may rely on; for nil, everything.
func For(snapshot *index.Snapshot, addon *index.Addon) *Scope {
	if addon == nil {
		return Of(snapshot, nil)
	}
	return Of(snapshot, snapshot.Graph().Closure(addon.Name))
}

// Everyone is the scope of every addon.
func (s *Scope) Everyone() *Scope {
	if s.Set == nil {
		return s
	} else if s.everyone == nil {
		s.everyone = Of(s.Snapshot, nil).Share(s.shared, s.own)
		s.everyone.trees, s.everyone.elements, s.everyone.ids = s.trees, s.elements, s.ids
	}
	return s.everyone
}

// Has reports whether an addon is in the scope.
func (s *Scope) Has(addon string) bool { return s.Set == nil || s.Set[addon] }

// Members lists the addons, in load order.
func (s *Scope) Members() []*index.Addon { return s.InLoadOrder(s.Set) }

// Closure is an addon with its dependencies.
func (s *Scope) Closure(addon string) graph.Set {
	if s.closures[addon] == nil {
		s.closures[addon] = s.Graph().Closure(addon)
	}
	return s.closures[addon]
}

// Tree is the top of a file's Document.
func (s *Scope) Tree(path string) *xml.Node { return s.Document(path).Top }

// Document reads an XML file. It is empty if that cannot be done, and must not be changed.
func (s *Scope) Document(path string) *xml.Document {
	if s.trees[path] == nil {
		s.trees[path] = OfFile(s, path, func() *xml.Document {
			src, _ := s.Snapshot.Text(path) // the index reports a file that cannot be read
			return datafile.ParseXML(src)
		})
	}
	return s.trees[path]
}

// Element is the one that declares a record; nil for a row of CSV.
func (s *Scope) Element(record index.Record) *xml.Node {
	if record.Kind == datafile.KindRow {
		return nil
	}
	if s.elements[record.Path] == nil {
		byStart := map[int32]*xml.Node{}
		for node := range s.Tree(record.Path).All() {
			if datafile.Declares(node.Tag) {
				byStart[node.Span.Start] = node
			}
		}
		s.elements[record.Path] = byStart
	}
	return s.elements[record.Path][record.Span.Start]
}
