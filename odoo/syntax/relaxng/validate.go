package relaxng

import (
	"slices"

	"oduit-ls/odoo/syntax/xml"
)

// validation is one walk of a tree. After a fault it goes on as if the faulty piece were absent, or right.
type validation struct {
	*deriver
	faults []Fault
}

// element returns what may follow the node. The pattern first is what its parent allowed before any of its attributes.
func (v *validation) element(at, first *pattern, node *xml.Node) *pattern {
	tag := v.key(node.Namespace, node.LocalName())
	opened := v.derive(step{at, startTag, tag}, "")
	if opened == notAllowed {
		fault := Fault{Kind: UnknownElement, Element: node, Allowed: spelled(upcoming(at, isElement))}
		if slices.Contains(spelled(anywhere(first, isElement)), node.Tag) {
			fault.Kind = MisplacedElement
		}
		v.faults = append(v.faults, fault)
		return at
	}
	at = v.attributes(opened, node)
	before := len(v.faults)
	at = v.content(at, opened, node)
	if following := v.derive(step{from: at, event: endTag}, ""); following != notAllowed {
		return following
	}
	if len(v.faults) == before { // or else a faulty child may be the one that is missing
		elements := upcoming(at, isElement)
		fault := Fault{Kind: MissingElement, Element: node, Missing: spelled(elements)}
		if len(elements) == 0 {
			fault = wrongValue(Fault{Kind: WrongText, Element: node}, upcoming(at, isData))
		}
		v.faults = append(v.faults, fault)
	}
	return v.derive(step{from: at, event: endTagAnyway}, "")
}

func (v *validation) attributes(opened *pattern, node *xml.Node) *pattern {
	at, unknown := opened, -1
	for i := range node.Attrs {
		attr := &node.Attrs[i]
		if attr.DeclaresNamespace() {
			continue
		}
		key := v.key(attr.Namespace, attr.LocalName())
		if next := v.derive(step{at, attribute, key}, attr.Value); next != notAllowed {
			at = next
			continue
		}
		fault := Fault{Kind: UnknownAttribute, Element: node, Attr: attr}
		if next := v.derive(step{at, attributeOfAnyValue, key}, ""); next != notAllowed {
			fault.Kind = WrongValue
			fault, at = wrongValue(fault, valuesOf(at, key)), next
		} else if v.derive(step{opened, attributeOfAnyValue, key}, "") != notAllowed {
			fault.Kind, fault.Rival = ExcludedAttribute, v.rival(opened, node.Attrs[:i], key)
		} else {
			fault.Allowed, unknown = spelled(anywhere(at, isAttribute)), len(v.faults)
		}
		v.faults = append(v.faults, fault)
	}
	if closed := v.derive(step{from: at, event: endOfAttributes}, ""); closed != notAllowed {
		return closed
	}
	if missing := spelled(v.lacking(at)); unknown >= 0 {
		v.faults[unknown].Missing = missing
	} else {
		v.faults = append(v.faults, Fault{Kind: MissingAttribute, Element: node, Missing: missing})
	}
	return v.derive(step{from: at, event: endOfAttributesAnyway}, "")
}

// rival finds the attribute after which one with this name is no longer allowed.
func (v *validation) rival(at *pattern, earlier []xml.Attr, key name) *xml.Attr {
	for i, attr := range earlier {
		next := v.derive(step{at, attribute, v.key(attr.Namespace, attr.LocalName())}, attr.Value)
		if next == notAllowed {
			continue
		}
		if at = next; v.derive(step{at, attributeOfAnyValue, key}, "") == notAllowed {
			return &earlier[i]
		}
	}
	return nil
}

// lacking lists the attributes of which one would meet the first requirement that is still open.
func (v *validation) lacking(p *pattern) []*pattern {
	if p == nil || v.derive(step{from: p, event: endOfAttributes}, "") != notAllowed {
		return nil
	}
	switch p.kind {
	case isAttribute:
		return []*pattern{p}
	case isChoice:
		return append(v.lacking(p.left), v.lacking(p.right)...)
	}
	if first := v.lacking(p.left); len(first) > 0 || p.kind == isAfter {
		return first
	}
	return v.lacking(p.right)
}

func (v *validation) content(at, opened *pattern, node *xml.Node) *pattern {
	if len(node.Children) == 0 && isBlank(node.Text) {
		return v.choice(at, v.derive(step{from: at, event: characters}, node.Text))
	}
	at = v.text(at, node, nil, node.Text)
	for _, child := range node.Children {
		at = v.text(v.element(at, opened, child), node, child, child.Tail)
	}
	return at
}

func (v *validation) text(at *pattern, node, previous *xml.Node, text string) *pattern {
	if isBlank(text) {
		return at
	}
	if next := v.derive(step{from: at, event: characters}, text); next != notAllowed {
		return next
	}
	if next := v.derive(step{from: at, event: charactersAnyway}, ""); next != notAllowed {
		v.faults = append(v.faults, wrongValue(Fault{Kind: WrongText, Element: node}, upcoming(at, isData)))
		return next
	}
	v.faults = append(v.faults, Fault{Kind: StrayText, Element: node, Previous: previous})
	return at
}

// upcoming lists the patterns of a kind that may match next.
func upcoming(p *pattern, kind kind) []*pattern { return leaves(p, kind, true) }

// anywhere lists the patterns of a kind that may match in the rest of the open element.
func anywhere(p *pattern, kind kind) []*pattern { return leaves(p, kind, false) }

func leaves(from *pattern, kind kind, nextOnly bool) (found []*pattern) {
	seen := map[*pattern]bool{}
	var visit func(*pattern)
	visit = func(p *pattern) {
		if p == nil || seen[p] {
			return
		}
		seen[p] = true
		if p.kind == kind {
			found = append(found, p)
		}
		visit(p.left)
		if p.kind != isAfter && (p.kind != isGroup || !nextOnly || p.left.nullable) {
			visit(p.right)
		}
	}
	visit(from)
	return found
}

// valuesOf lists the data that an attribute may hold.
func valuesOf(at *pattern, key name) (data []*pattern) {
	for _, p := range anywhere(at, isAttribute) {
		if p.names.has(key) {
			data = append(data, upcoming(p.content, isData)...)
		}
	}
	return data
}

// spelled lists, once each, the names that elements or attributes spell out.
func spelled(patterns []*pattern) (names []string) {
	for _, p := range patterns {
		for _, n := range p.names.names {
			names = appendNew(names, n.local)
		}
	}
	return names
}

func wrongValue(fault Fault, data []*pattern) Fault {
	for _, p := range data {
		if p.data.value != nil {
			fault.Allowed = appendNew(fault.Allowed, *p.data.value)
		} else {
			fault.Types = appendNew(fault.Types, p.data.description())
		}
	}
	return fault
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
