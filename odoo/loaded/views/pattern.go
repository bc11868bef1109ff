package views

import (
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
)

// pattern is a locator of the plain kind that nearly all are: a path of tags, with tests of attributes.
// Unlike an XPath in general, it can be tested on one element, from that element upward.
type pattern []step

// step describes one element of a pattern.
type step struct {
	anyDepth       bool // it may lie at any depth under the step before, and need not be its child
	isRoot         bool
	tag, namespace string // the tag is without a prefix, or "*"
	attrs          []xml.Attr
	classes        []string
	position       int // among the siblings that pass the other tests, from 1; 0 for any, or lastPosition
}

const lastPosition = -1

// patternOfElement is for a locator that repeats the element that it means.
func patternOfElement(spec *xml.Node) pattern {
	only := step{tag: spec.LocalName(), namespace: spec.Namespace}
	for _, attr := range spec.Attrs {
		ignored := attr.Name == "position" || attr.Name == "version" || attr.DeclaresNamespace()
		if !ignored && (!spec.Is("field") || attr.Name == "name") {
			only.attrs = append(only.attrs, attr)
		}
	}
	return pattern{only}
}

var (
	stepHead = lazyregexp.Compile(`^(//?)([A-Za-z_][\w.-]*|\*)`)
	stepTest = lazyregexp.Compile(`^\[(?:@([A-Za-z_][\w.-]*) ?= ?('[^']*'|"[^"]*")` +
		`|hasclass\(['"]([\w-]+)['"]\)|([1-9]\d{0,5}|last\(\)))\]`)
)

// patternOfXPath reads the plain steps that an XPath starts with. The rest is empty if it has no others.
func patternOfXPath(expression string) (steps pattern, rest string) {
	root := step{isRoot: true, tag: "*"}
	switch {
	case expression == "." || strings.HasPrefix(expression, "./"):
		steps, rest = pattern{root}, expression[len("."):]
	case strings.HasPrefix(expression, "/"):
		rest = expression
	default:
		steps, rest = pattern{root}, "/"+expression
	}
	for rest != "" {
		next, after, ok := readStep(rest)
		if !ok {
			break
		}
		next.isRoot = steps == nil && !next.anyDepth
		steps, rest = append(steps, next), after
	}
	return steps, rest
}

func readStep(written string) (read step, rest string, ok bool) {
	head := stepHead.FindStringSubmatch(written)
	if head == nil {
		return read, "", false
	}
	read, rest = step{anyDepth: head[1] == "//", tag: head[2]}, written[len(head[0]):]
	for rest != "" && rest[0] != '/' {
		test := stepTest.FindStringSubmatch(rest)
		if test == nil || read.position != 0 || test[1] == "xmlns" {
			return read, "", false
		}
		switch name, quoted, class, position := test[1], test[2], test[3], test[4]; {
		case name != "":
			read.attrs = append(read.attrs, xml.Attr{Name: name, Value: quoted[1 : len(quoted)-1]})
		case class != "":
			read.classes = append(read.classes, class)
		case position == "last()":
			read.position = lastPosition
		default:
			read.position, _ = strconv.Atoi(position) // the pattern allows only a few digits
		}
		rest = rest[len(test[0]):]
	}
	return read, rest, true
}

// key is what the step's elements are best looked up by, if they have anything.
func (s *step) key() (key, bool) {
	for _, attr := range s.attrs {
		if attr.Namespace == "" {
			return key{by: attr.Name, value: attr.Value}, true
		}
	}
	if len(s.classes) > 0 {
		return key{by: byClass, value: s.classes[0]}, true
	}
	return key{by: byTag, value: s.tag}, s.tag != "*"
}

// matches reports whether the pattern leads to an element of an arch.
func (p pattern) matches(node *xml.Node) bool {
	above, rest, ok := p.matchLastRun(node)
	// For an earlier run the nearest match is the best, since it leaves the most room for the runs before it.
	for ok && len(rest) > 0 {
		ok = false
		for ancestor := above; ancestor != nil; ancestor = ancestor.Parent {
			if higher, shorter, found := rest.matchLastRun(ancestor); found {
				above, rest, ok = higher, shorter, true
				break
			}
		}
	}
	return ok
}

// matchLastRun tests the steps after the last "//" on an element and its parents. It gives the element above
// those, and the steps that are left.
func (p pattern) matchLastRun(node *xml.Node) (above *xml.Node, rest pattern, ok bool) {
	for i := len(p) - 1; node != nil && p[i].passes(node) && p[i].isInPosition(node); i-- {
		if p[i].anyDepth || i == 0 {
			return node.Parent, p[:i], true
		}
		node = node.Parent
	}
	return nil, nil, false
}

// passes applies the step's tests, other than that of the position.
func (s *step) passes(node *xml.Node) bool {
	if s.isRoot && node.Parent != nil || s.tag != "*" && (node.Namespace != s.namespace || node.LocalName() != s.tag) {
		return false
	}
	for _, wanted := range s.attrs {
		if !slices.ContainsFunc(node.Attrs, func(has xml.Attr) bool { return has.Value == wanted.Value && has.SameName(wanted) }) {
			return false
		}
	}
	for _, class := range s.classes {
		if !slices.Contains(strings.Fields(node.Get("class")), class) {
			return false
		}
	}
	return true
}

func (s *step) isInPosition(node *xml.Node) bool {
	if s.position == 0 || node.Parent == nil {
		return s.position <= 1
	}
	siblings, wanted, count := slices.All(node.Parent.Children), s.position, 0
	if s.position == lastPosition {
		siblings, wanted = slices.Backward(node.Parent.Children), 1
	}
	for _, sibling := range siblings {
		if s.passes(sibling) {
			count++
		}
		if sibling == node || count == wanted {
			return sibling == node && count == wanted
		}
	}
	return false
}
