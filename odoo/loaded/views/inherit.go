package views

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
)

// Fault is an instruction of a view that could not be carried out.
type Fault struct {
	Spec    *xml.Node
	Message string
	// Unmatched is set if the instruction is sound, but finds nothing.
	Unmatched bool
	// Undecided is set if the fault may be ours, not the view's.
	Undecided bool
}

// Combination is an arch with views applied to it. It goes on past a fault, and stops at a limit.
type Combination struct {
	Arch    *xml.Node // nil if the first view has none
	Applied []*View
	Faults  []Fault
	// Targets holds, for each locator, the element that it found.
	Targets map[*xml.Node]*xml.Node
	// Changes are the locators that moved an element or set an attribute, in order.
	Changes []*xml.Node

	// Refusal is the last of the faults if a limit was passed. Arch is then unfinished, and not to be relied on.
	Refusal *Fault

	copiedElements, copiedBytes int
}

// apply follows Odoo's template_inheritance.py. It takes the specs apart.
func (c *Combination) apply(specs *xml.Node) {
	for queue := []*xml.Node{specs}; len(queue) > 0 && c.Refusal == nil; queue = queue[1:] {
		if spec := queue[0]; spec.Tag == "data" {
			queue = append(queue, spec.Children...)
		} else if node := c.locate(spec); node != nil {
			c.place(spec, node)
		}
	}
}

func (c *Combination) fail(spec *xml.Node, format string, args ...any) *Fault {
	c.Faults = append(c.Faults, Fault{Spec: spec, Message: fmt.Sprintf(format, args...)})
	return &c.Faults[len(c.Faults)-1]
}

func (c *Combination) locate(spec *xml.Node) *xml.Node {
	node, err := Locate(c.Arch, spec)
	switch {
	case err != nil:
		c.fail(spec, "the xpath %q is not valid: %v", spec.Get("expr"), err).Undecided = !errors.Is(err, xml.ErrMalformed)
	case node == nil:
		c.fail(spec, "%s matches nothing in the view as inherited", describe(spec)).Unmatched = true
	default:
		c.Targets[spec] = node
	}
	return node
}

// bareID is an XML id that Odoo turns into a number. In the source it stays text, and so needs quotes in an xpath.
var bareID = lazyregexp.Compile(`=\s*(%\([\w.]+\)d)`)

// Locate returns the element that a spec means, or nil.
func Locate(arch, spec *xml.Node) (*xml.Node, error) {
	if spec.Tag == "xpath" {
		found, err := xml.Select(arch, bareID.ReplaceAllString(spec.Get("expr"), "='$1'"))
		if found == nil {
			return nil, err
		}
		return found[0], nil
	}
	for node := range arch.All() {
		if node.Tag == spec.Tag && !slices.ContainsFunc(spec.Attrs, func(attr xml.Attr) bool {
			counts := attr.Name != "position" && attr.Name != "version" && (spec.Tag != "field" || attr.Name == "name")
			return counts && (node.Attr(attr.Name) == nil || node.Get(attr.Name) != attr.Value)
		}) {
			return node, nil
		}
	}
	return nil, nil
}

func describe(spec *xml.Node) string {
	if spec.Tag == "xpath" {
		return "the xpath " + spec.Get("expr")
	}
	bare := xml.Node{Tag: spec.Tag, Attrs: slices.Clone(spec.Attrs)}
	bare.Set(xml.Attr{Name: "position"})
	return strings.TrimSpace(bare.String())
}

func (c *Combination) place(spec, node *xml.Node) {
	marker := &xml.Node{}
	switch position, mode := spec.Get("position"), spec.Get("mode"); {
	case position == "attributes":
		c.setAttributes(spec, node)
	case position == "replace" && mode == "inner":
		old := slices.Clone(node.Children)
		node.Append(marker)
		c.fill(marker, spec)
		for _, child := range old {
			if child.Parent == node {
				child.Tail = ""
				child.Detach()
			}
		}
		node.Text = spec.Text
	case position == "replace" && (mode == "" || mode == "outer"):
		c.replace(spec, node)
	case position == "replace":
		c.fail(spec, "mode must be inner or outer, not %q", mode)
	case position == "inside" || spec.Attr("position") == nil:
		node.Append(marker)
		c.fill(marker, spec)
	case position != "before" && position != "after":
		c.fail(spec, "position must be inside, before, after, replace or attributes, not %q", position)
	case node.Parent == nil:
		c.fail(spec, "nothing can stand %s the root of a view", position)
	case position == "before":
		node.InsertBefore(marker)
		c.fill(marker, spec)
	default:
		marker.Parent, marker.Tail, node.Tail = node.Parent, node.Tail, ""
		node.Parent.Children = slices.Insert(node.Parent.Children, node.Index()+1, marker)
		c.fill(marker, spec)
	}
}

// fill puts what is in a spec where the marker stands.
func (c *Combination) fill(marker, spec *xml.Node) {
	parent := marker.Parent
	*parent.TextBefore(marker.Index()) += spec.Text
	var batch []*xml.Node
	flush := func() {
		parent.Children, batch = slices.Insert(parent.Children, marker.Index(), batch...), nil
	}
	for _, child := range spec.Children {
		if child.Get("position") == "move" {
			flush()
			moved := c.locate(child)
			if moved == nil {
				continue
			} else if holds(moved, marker) {
				c.fail(child, "an element cannot be moved into itself")
				continue
			}
			moved.Detach()
			c.Changes = append(c.Changes, child)
			child, moved.Tail = moved, child.Tail
		}
		if !c.admitChild(spec, parent, child) {
			break
		}
		child.Parent, batch = parent, append(batch, child)
	}
	flush()
	marker.Detach()
}

func holds(outer, inner *xml.Node) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}

func (c *Combination) replace(spec, node *xml.Node) {
	for _, holder := range slices.Collect(spec.All())[1:] {
		if holder.Text != "$0" {
			continue
		}
		if !c.admitCopy(spec, node) {
			return
		}
		holder.Text = ""
		holder.Append(node.Clone(nil))
	}
	if node.Parent == nil {
		if len(spec.Children) == 0 {
			c.fail(spec, "the root of a view cannot be replaced by nothing")
			return
		}
		if !c.admitChild(spec, nil, spec.Children[0]) {
			return
		}
		c.Arch = spec.Children[0]
		if c.Arch.Parent = nil; node.Get("t-name") != "" {
			c.Arch.Set(*node.Attr("t-name"))
		}
		return
	}
	marker := &xml.Node{}
	node.InsertBefore(marker)
	spec.Text, node.Tail = "", ""
	if c.fill(marker, spec); node.Parent != nil && !slices.ContainsFunc(spec.Children, func(child *xml.Node) bool { return c.Targets[child] == node }) {
		node.Detach()
	}
}

func (c *Combination) setAttributes(spec, node *xml.Node) {
	for change := range spec.All() {
		if change.Tag != "attribute" {
			continue
		}
		attr := xml.Attr{Name: change.Get("name"), Value: change.Text, Span: change.TextSpan, Origin: change.Origin}
		c.Targets[change], c.Changes = node, append(c.Changes, change)
		if change.Get("add") != "" || change.Get("remove") != "" {
			if change.Text != "" {
				c.fail(change, "an <attribute> with add or remove cannot have text")
			}
			attr.Value = amended(attr.Name, node.Get(attr.Name), change)
		}
		node.Set(attr)
	}
}

// IsCondition reports whether an attribute of a view holds a Python condition, as it does from Odoo 17.
func IsCondition(name string) bool {
	return name == "readonly" || name == "required" || name == "invisible" || name == "column_invisible" || strings.HasPrefix(name, "decoration-")
}

func amended(name, value string, change *xml.Node) string {
	add, remove, separator := change.Get("add"), change.Get("remove"), change.Get("separator")
	if word := strings.TrimSpace(separator); (word == "and" || word == "or") && (IsCondition(name) || name == "t-if" || name == "t-elif") {
		return amendedCondition(value, add, remove, " "+word+" ")
	} else if change.Attr("separator") == nil {
		separator = ","
	}
	split := func(list string) (items []string) {
		for item := range strings.SplitSeq(list, separator) {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, item)
			}
		}
		return items
	}
	removed := split(remove)
	kept := slices.DeleteFunc(split(value), func(item string) bool { return slices.Contains(removed, item) })
	return strings.Join(append(kept, split(add)...), separator)
}

func amendedCondition(value, add, remove, operator string) string {
	if remove != "" && strings.Trim(value, "()") == remove {
		value = ""
	} else if remove != "" {
		for _, part := range []string{"(" + remove + ")" + operator, operator + "(" + remove + ")", remove + operator, operator + remove} {
			if before, after, found := strings.Cut(value, part); found {
				value = before + after
				break
			}
		}
	}
	if add == "" || value == "" {
		return value + add
	}
	return "(" + value + ")" + operator + "(" + add + ")"
}
