package relaxng

import "slices"

type kind uint8

const (
	isNotAllowed kind = iota
	isEmpty
	isText
	isChoice
	isGroup
	isInterleave
	isOneOrMore
	isAfter // the left is the rest of an open element, and the right is what may follow its end tag
	isList
	isData
	isAttribute
	isElement
)

// pattern is what may still come in a document. It does not change once its schema is compiled.
type pattern struct {
	shape
	nullable bool // it matches nothing at all

	names   *nameClass // of an element or an attribute
	content *pattern   // of an element, an attribute or a list
	data    *datatype
}

// shape is what makes two patterns of other patterns the same.
type shape struct {
	kind        kind
	left, right *pattern
}

var (
	notAllowed = &pattern{shape: shape{kind: isNotAllowed}}
	empty      = &pattern{shape: shape{kind: isEmpty}, nullable: true}
	anyText    = &pattern{shape: shape{kind: isText}, nullable: true}
)

// patterns makes each pattern once, in its simplest form.
type patterns map[shape]*pattern

func (ps patterns) intern(s shape, nullable bool) *pattern {
	p := ps[s]
	if p == nil {
		p = &pattern{shape: s, nullable: nullable}
		ps[s] = p
	}
	return p
}

// choice never lists an alternative twice, without which the patterns of an ambiguous grammar grow with the document.
func (ps patterns) choice(a, b *pattern) *pattern {
	switch {
	case a == notAllowed:
		return b
	case b == notAllowed || a.offers(b):
		return a
	case b.kind == isChoice:
		return ps.choice(ps.choice(a, b.left), b.right)
	}
	return ps.intern(shape{isChoice, a, b}, a.nullable || b.nullable)
}

func (p *pattern) offers(alternative *pattern) bool {
	return p == alternative || p.kind == isChoice && (p.right == alternative || p.left.offers(alternative))
}

// pair makes a group or an interleave.
func (ps patterns) pair(kind kind, a, b *pattern) *pattern {
	switch {
	case a == notAllowed || b == notAllowed:
		return notAllowed
	case a == empty:
		return b
	case b == empty:
		return a
	}
	return ps.intern(shape{kind, a, b}, a.nullable && b.nullable)
}

func (ps patterns) oneOrMore(p *pattern) *pattern {
	if p == notAllowed || p == empty {
		return p
	}
	return ps.intern(shape{kind: isOneOrMore, left: p}, p.nullable)
}

func (ps patterns) after(rest, following *pattern) *pattern {
	if rest == notAllowed || following == notAllowed {
		return notAllowed
	}
	return ps.intern(shape{isAfter, rest, following}, false)
}

// join makes a choice, a group or an interleave of one or more parts. The tree is balanced, so that most of it is
// shared with its derivative.
func (ps patterns) join(kind kind, parts []*pattern) *pattern {
	if len(parts) == 1 {
		return parts[0]
	}
	a, b := ps.join(kind, parts[:len(parts)/2]), ps.join(kind, parts[len(parts)/2:])
	if kind == isChoice {
		return ps.choice(a, b)
	}
	return ps.pair(kind, a, b)
}

// name is that of an element or an attribute.
type name struct{ namespace, local string }

// nameClass is a set of names.
type nameClass struct {
	names     []name
	wildcards []wildcard
}

type wildcard struct {
	anyNamespace bool
	namespace    string
	except       *nameClass // may be nil
}

func (c *nameClass) has(n name) bool {
	return c != nil && (slices.Contains(c.names, n) || slices.ContainsFunc(c.wildcards, func(w wildcard) bool {
		return (w.anyNamespace || w.namespace == n.namespace) && !w.except.has(n)
	}))
}
