package relaxng

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"oduit-ls/odoo/syntax/xml"
)

// maxFiles stops includes that go round in a circle.
const maxFiles = 64

// Compile makes a schema of the file with this name. The function read gives the text of that file and of those that
// it includes, by their names with slashes. Nested grammars and external references are not supported.
func Compile(file string, read func(file string) ([]byte, error)) (*Schema, error) {
	c := &compiler{read: read, patterns: patterns{}, names: map[name]bool{}, definitions: map[string]*definition{}}
	root := c.open(file)
	var start *pattern
	switch {
	case root == nil:
	case root.LocalName() == "grammar":
		c.collect(file, root, nil)
		start = c.reference(startName)
	default:
		start = c.pattern(root)
	}
	// The content of an element comes last, since it may refer to the definition that the element is in.
	for i := 0; i < len(c.unfilled); i++ {
		c.unfilled[i].element.content = c.sequence(isGroup, c.unfilled[i].content)
	}
	if c.err != nil {
		return nil, fmt.Errorf("the schema %s: %w", file, c.err)
	}
	return &Schema{start: start, patterns: c.patterns, names: c.names}, nil
}

// startName stands for <start> among the definitions.
const startName = "<start>"

type compiler struct {
	patterns
	read        func(string) ([]byte, error)
	files       int
	names       map[name]bool
	definitions map[string]*definition
	unfilled    []unfilled
	err         error // the first
}

type definition struct {
	parts    []*xml.Node
	combine  kind
	compiled *pattern
	begun    bool
}

type unfilled struct {
	element *pattern
	content []*xml.Node
}

func (c *compiler) fail(format string, args ...any) *pattern {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return notAllowed
}

// open gives the root element of a file, or nil.
func (c *compiler) open(file string) *xml.Node {
	if c.files++; c.files > maxFiles {
		c.fail("it includes more than %d files", maxFiles)
		return nil
	}
	src, err := c.read(file)
	if err != nil {
		c.fail("%w", err)
		return nil
	}
	document := xml.Parse(src)
	if len(document.Errors) > 0 || len(document.Top.Children) != 1 {
		c.fail("%s is not well-formed XML", file)
		return nil
	}
	return document.Top.Children[0]
}

// parts lists the children of an element of the schema, without the annotations.
func parts(node *xml.Node) (own []*xml.Node) {
	for _, child := range node.Children {
		if child.Namespace == node.Namespace {
			own = append(own, child)
		}
	}
	return own
}

// collect notes the definitions under an element, but those that an include has replaced. It returns their names.
func (c *compiler) collect(file string, parent *xml.Node, replaced map[string]bool) map[string]bool {
	defined := map[string]bool{}
	note := func(names map[string]bool) {
		for name := range names {
			defined[name] = true
		}
	}
	for _, node := range parts(parent) {
		switch node.LocalName() {
		case "start", "define":
			name := cmp.Or(node.Get("name"), startName)
			defined[name] = true
			if !replaced[name] {
				c.define(name, node)
			}
		case "div":
			note(c.collect(file, node, replaced))
		case "include":
			own := c.collect(file, node, replaced)
			note(own)
			for name := range replaced {
				own[name] = true
			}
			included := path.Join(path.Dir(file), node.Get("href"))
			if root := c.open(included); root != nil {
				note(c.collect(included, root, own))
			}
		}
	}
	return defined
}

func (c *compiler) define(name string, node *xml.Node) {
	d := c.definitions[name]
	if d == nil {
		d = &definition{combine: isChoice}
		c.definitions[name] = d
	}
	d.parts = append(d.parts, node)
	if node.Get("combine") == "interleave" {
		d.combine = isInterleave
	}
}

func (c *compiler) reference(name string) *pattern {
	d := c.definitions[name]
	switch {
	case d == nil:
		return c.fail("%s is not defined", name)
	case d.compiled != nil:
		return d.compiled
	case d.begun:
		return c.fail("%s refers to itself", name)
	}
	d.begun = true
	var compiled []*pattern
	for _, part := range d.parts {
		compiled = append(compiled, c.sequence(isGroup, parts(part)))
	}
	d.compiled = c.join(d.combine, compiled)
	return d.compiled
}

func (c *compiler) sequence(kind kind, nodes []*xml.Node) *pattern {
	if len(nodes) == 0 {
		return c.fail("a pattern has no content")
	}
	compiled := make([]*pattern, len(nodes))
	for i, node := range nodes {
		compiled[i] = c.pattern(node)
	}
	return c.join(kind, compiled)
}

func (c *compiler) pattern(node *xml.Node) *pattern {
	inside := parts(node)
	switch node.LocalName() {
	case "empty":
		return empty
	case "text":
		return anyText
	case "notAllowed":
		return notAllowed
	case "ref":
		return c.reference(node.Get("name"))
	case "group":
		return c.sequence(isGroup, inside)
	case "choice":
		return c.sequence(isChoice, inside)
	case "interleave":
		return c.sequence(isInterleave, inside)
	case "optional":
		return c.choice(c.sequence(isGroup, inside), empty)
	case "oneOrMore":
		return c.oneOrMore(c.sequence(isGroup, inside))
	case "zeroOrMore":
		return c.choice(c.oneOrMore(c.sequence(isGroup, inside)), empty)
	case "mixed":
		return c.pair(isInterleave, c.sequence(isGroup, inside), anyText)
	case "list":
		return &pattern{shape: shape{kind: isList}, content: c.sequence(isGroup, inside)}
	case "value":
		return &pattern{shape: shape{kind: isData}, data: &datatype{name: node.Get("type"), value: &node.Text}}
	case "data":
		return c.data(node)
	case "element":
		element, content := c.named(isElement, node, inheritedNamespace(node))
		c.unfilled = append(c.unfilled, unfilled{element, content})
		return element
	case "attribute":
		attribute, content := c.named(isAttribute, node, node.Get("ns"))
		attribute.content = anyText
		if len(content) > 0 {
			attribute.content = c.sequence(isGroup, content)
		}
		return attribute
	}
	return c.fail("<%s> is not supported", node.LocalName())
}

func (c *compiler) data(node *xml.Node) *pattern {
	data := &datatype{name: node.Get("type")}
	for _, part := range parts(node) {
		if part.LocalName() == "except" {
			data.except = c.sequence(isChoice, parts(part))
		} else if err := data.restrict(part.Get("name"), part.Text); err != nil {
			return c.fail("%w", err)
		}
	}
	return &pattern{shape: shape{kind: isData}, data: data}
}

// named makes an element or an attribute, and returns the nodes of its content.
func (c *compiler) named(kind kind, node *xml.Node, namespace string) (*pattern, []*xml.Node) {
	p, content := &pattern{shape: shape{kind: kind}, names: &nameClass{}}, parts(node)
	if node.Attr("name") != nil {
		c.addName(p.names, node, namespace, node.Get("name"))
	} else if len(content) > 0 {
		c.addNames(p.names, content[0])
		content = content[1:]
	}
	return p, content
}

func (c *compiler) addName(class *nameClass, at *xml.Node, namespace, written string) {
	n := name{namespace, strings.Trim(written, space)}
	if prefix, local, prefixed := strings.Cut(n.local, ":"); prefixed {
		n = name{inherited(at, "xmlns:"+prefix), local}
	}
	class.names, c.names[n] = append(class.names, n), true
}

func (c *compiler) addNames(class *nameClass, node *xml.Node) {
	switch tag := node.LocalName(); tag {
	case "name":
		c.addName(class, node, inheritedNamespace(node), node.Text)
	case "choice", "except":
		for _, part := range parts(node) {
			c.addNames(class, part)
		}
	case "anyName", "nsName":
		w := wildcard{anyNamespace: tag == "anyName", namespace: inheritedNamespace(node), except: &nameClass{}}
		for _, part := range parts(node) {
			c.addNames(w.except, part)
		}
		class.wildcards = append(class.wildcards, w)
	default:
		c.fail("<%s> is no class of names", tag)
	}
}

func inheritedNamespace(node *xml.Node) string { return inherited(node, "ns") }

// inherited is the value of an attribute on the nearest element that has it, from node upwards.
func inherited(node *xml.Node, attribute string) string {
	for ; node != nil; node = node.Parent {
		if found := node.Attr(attribute); found != nil {
			return found.Value
		}
	}
	return ""
}
