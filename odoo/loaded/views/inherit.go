package views

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/xml"
)

// apply follows Odoo's template_inheritance.py. It takes the specs apart.
func (c *Combination) apply(specs *xml.Node) {
	for queue := []*xml.Node{specs}; len(queue) > 0 && c.Refusal == nil; queue = queue[1:] {
		if spec := queue[0]; spec.Is("data") {
			queue = append(queue, spec.Children...)
		} else if node := c.locate(spec); node != nil {
			c.place(spec, node)
		}
	}
}

func (c *Combination) place(spec, node *xml.Node) {
	marker := &xml.Node{}
	switch position, mode := spec.Get("position"), spec.Get("mode"); {
	case position == "attributes":
		c.setAttributes(spec, node)
	case position == "replace" && mode == "inner":
		old := slices.Clone(node.Children)
		c.insert(node, len(node.Children), marker)
		c.fill(marker, spec)
		for _, child := range slices.Backward(old) {
			if child.Parent == node {
				c.setText(&child.Tail, "")
				c.detach(child)
			}
		}
		c.setText(&node.Text, spec.Text)
	case position == "replace" && (mode == "" || mode == "outer"):
		c.replace(spec, node)
	case position == "replace":
		c.fail(spec, "mode must be inner or outer, not %q", mode)
	case position == "inside" || spec.Attr("position") == nil:
		c.insert(node, len(node.Children), marker)
		c.fill(marker, spec)
	case position != "before" && position != "after":
		c.fail(spec, "position must be inside, before, after, replace or attributes, not %q", position)
	case node.Parent == nil:
		c.fail(spec, "nothing can stand %s the root of a view", position)
	case position == "before":
		c.insert(node.Parent, c.placeOf(node), marker)
		c.fill(marker, spec)
	default:
		marker.Tail = node.Tail
		c.setText(&node.Tail, "")
		c.insert(node.Parent, c.placeOf(node)+1, marker)
		c.fill(marker, spec)
	}
}

// fill puts what is in a spec where the marker stands.
func (c *Combination) fill(marker, spec *xml.Node) {
	parent := marker.Parent
	c.appendText(parent.TextBefore(c.placeOf(marker)), spec.Text)
	var batch []*xml.Node
	flush := func() {
		c.insert(parent, c.placeOf(marker), batch...)
		batch = nil
	}
	for _, child := range spec.Children {
		if child.Get("position") == "move" {
			flush()
			if len(child.Children) > 0 {
				c.fail(child, "an element that is moved must be written without content")
				continue
			}
			moved := c.locate(child)
			if moved == nil {
				continue
			} else if holds(moved, marker) {
				c.fail(child, "an element cannot be moved into itself")
				continue
			}
			c.detach(moved)
			c.Changes = append(c.Changes, child)
			c.setText(&moved.Tail, child.Tail)
			child = moved
		}
		if !c.admitChild(spec, parent, child) {
			break
		}
		batch = append(batch, child)
	}
	flush()
	c.detach(marker)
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
		c.setRoot(spec.Children[0])
		if node.Get("t-name") != "" {
			c.setAttribute(c.Arch, *node.Attr("t-name"))
		}
		return
	}
	marker := &xml.Node{}
	c.insert(node.Parent, c.placeOf(node), marker)
	spec.Text = ""
	c.setText(&node.Tail, "")
	c.fill(marker, spec)
	wasMovedBack := slices.ContainsFunc(spec.Children, func(child *xml.Node) bool { return c.Targets[child] == node })
	if node.Parent != nil && !wasMovedBack {
		c.detach(node)
	}
}

func (c *Combination) setAttributes(spec, node *xml.Node) {
	for change := range spec.All() {
		if !change.Is("attribute") {
			continue
		}
		name := change.Attr("name")
		if name == nil || name.Value == "" {
			c.fail(change, "an <attribute> must have a name")
			continue
		}
		attr := xml.Attr{
			Name: name.Value, Value: change.Text, NameSpan: name.Span, Span: change.TextSpan, Origin: change.Origin,
		}
		c.Targets[change], c.Changes = node, append(c.Changes, change)
		if change.Get("add") != "" || change.Get("remove") != "" {
			if change.Text != "" {
				c.fail(change, "an <attribute> with add or remove cannot have text")
			}
			attr.Value = amended(attr.Name, node.Get(attr.Name), change)
		}
		c.setAttribute(node, attr)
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
