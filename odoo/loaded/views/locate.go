package views

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
)

// locate returns the element that a spec means. If there is none, it notes a fault and returns nil.
func (c *Combination) locate(spec *xml.Node) *xml.Node {
	if spec.Is("xpath") && spec.Get("expr") == "" {
		c.fail(spec, "an <xpath> must have the attribute expr")
		return nil
	}
	node, err := c.find(spec)
	switch {
	case err != nil:
		c.addFault(Fault{
			Spec: spec, Message: fmt.Sprintf("the xpath %q is not valid: %v", spec.Get("expr"), err),
			Undecided: errors.Is(err, xml.ErrUnsupported),
		})
	case node == nil:
		c.addFault(Fault{Spec: spec, Message: describe(spec) + " matches nothing in the view as inherited", Unmatched: true})
	default:
		c.Targets[spec] = node
		c.located = append(c.located, Locator{Spec: spec, Target: node, FieldPath: FieldPath(node)})
	}
	return node
}

func describe(spec *xml.Node) string {
	if spec.Is("xpath") {
		return "the xpath " + spec.Get("expr")
	}
	bare := xml.Node{Tag: spec.Tag, Attrs: slices.Clone(spec.Attrs)}
	bare.Set(xml.Attr{Name: "position"})
	return strings.TrimSpace(bare.String())
}

// bareID is an XML id that Odoo turns into a number. In the source it stays text, and so needs quotes in an xpath.
var bareID = lazyregexp.Compile(`=\s*(%\([\w.]+\)d)`)

const (
	// fewCandidates is how many elements from the index are tried one by one. Where more have the key, a walk
	// soon meets the first of them.
	fewCandidates = 16
	// costOfXPath is what a search by the general evaluator counts for, in elements visited.
	costOfXPath = 1_000
)

// Locate returns the element of an arch that a spec means, or nil.
func Locate(arch, spec *xml.Node) (*xml.Node, error) {
	once := Combination{Arch: arch, walkBudget: math.MaxInt}
	return once.find(spec)
}

// find gives the first element, in document order, that a spec means.
func (c *Combination) find(spec *xml.Node) (*xml.Node, error) {
	if !spec.Is("xpath") {
		return c.firstMatch(patternOfElement(spec)), nil
	}
	expression, from := spec.Get("expr"), c.Arch
	if strings.Contains(expression, "%(") {
		expression = bareID.ReplaceAllString(expression, "='$1'")
	}
	if !c.plain && len(expression) <= xml.MaxExpression {
		steps, rest := patternOfXPath(expression)
		if rest == "" {
			return c.firstMatch(steps), nil
		}
		// If the plain steps lead to one element, the evaluator can start there.
		if start := c.onlyMatch(steps); start != nil && rest[0] == '/' && !strings.Contains(rest, "|") {
			expression, from = "."+rest, start
		}
	}
	c.walkBudget -= costOfXPath
	found, err := xml.Select(from, expression)
	if found == nil {
		return nil, err
	}
	return found[0], nil
}

// candidates lists the elements that a step may mean, if the index shows that they are few.
func (c *Combination) candidates(of *step) (few []*xml.Node, ok bool) {
	sought, ok := of.key()
	if !ok {
		return nil, false
	}
	elements, ok := c.lookUp(sought)
	if !ok || len(elements) > fewCandidates {
		return nil, false
	}
	return slices.Collect(maps.Keys(elements)), true
}

// onlyMatch is nil unless the index shows that a pattern has exactly one match.
func (c *Combination) onlyMatch(steps pattern) *xml.Node {
	if len(steps) == 0 {
		return nil
	}
	few, _ := c.candidates(&steps[len(steps)-1])
	few = slices.DeleteFunc(few, func(node *xml.Node) bool { return !steps.matches(node) })
	if len(few) != 1 {
		return nil
	}
	return few[0]
}

// firstMatch searches under the candidates of the last step that has few, or else in the whole arch.
func (c *Combination) firstMatch(steps pattern) (first *xml.Node) {
	for i := range slices.Backward(steps) {
		few, ok := c.candidates(&steps[i])
		if !ok {
			continue
		}
		for _, candidate := range few {
			if !steps[:i+1].matches(candidate) {
				continue
			}
			if match := c.firstUnder(candidate, steps); match != nil && (first == nil || c.precedes(match, first)) {
				first = match
			}
		}
		return first
	}
	return c.firstUnder(c.Arch, steps)
}

func (c *Combination) firstUnder(top *xml.Node, steps pattern) *xml.Node {
	for node := range top.All() {
		c.walkBudget--
		if steps.matches(node) {
			return node
		}
	}
	return nil
}

// precedes reports whether one element of the arch comes before another in document order.
func (c *Combination) precedes(one, other *xml.Node) bool {
	ours, theirs := pathTo(one), pathTo(other)
	for level := range min(len(ours), len(theirs)) {
		if ours[level] != theirs[level] {
			return c.placeOf(ours[level]) < c.placeOf(theirs[level])
		}
	}
	return len(ours) < len(theirs)
}

// pathTo lists the elements from the root down to this one.
func pathTo(node *xml.Node) (path []*xml.Node) {
	for ; node != nil; node = node.Parent {
		path = append(path, node)
	}
	slices.Reverse(path)
	return path
}
