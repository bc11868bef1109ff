// Package relaxng validates XML trees against a RELAX NG schema in its XML syntax, and says what is at fault and what
// is allowed in its place. It opens no file and knows nothing of addons.
//
// A validation takes the derivative of the schema's pattern by each tag, attribute and text in turn. Equal patterns are
// one value and their derivatives are remembered, so the time is in proportion to the tree.
package relaxng

import (
	"maps"
	"sync"

	"oduit-ls/odoo/syntax/xml"
)

// Schema is a compiled grammar. Several goroutines may use it at once.
type Schema struct {
	start    *pattern
	patterns patterns
	names    map[name]bool // that the grammar spells out

	mutex sync.Mutex
	idle  []*deriver // each keeps what it has worked out for the next tree
}

// maxPatterns bounds the memory that a deriver keeps between trees.
const maxPatterns = 1 << 16

// Validate lists the faults of an element and of all in it, in the order of the text. An element that is not allowed
// is one fault, whatever it holds.
func (s *Schema) Validate(root *xml.Node) []Fault {
	v := validation{deriver: s.borrow()}
	v.element(s.start, s.start, root)
	if len(v.patterns) < maxPatterns {
		s.mutex.Lock()
		s.idle = append(s.idle, v.deriver)
		s.mutex.Unlock()
	}
	return v.faults
}

func (s *Schema) borrow() *deriver {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if last := len(s.idle) - 1; last >= 0 {
		d := s.idle[last]
		s.idle = s.idle[:last]
		return d
	}
	return &deriver{patterns: maps.Clone(s.patterns), names: s.names, known: map[step]*pattern{}}
}
