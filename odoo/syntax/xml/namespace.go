package xml

import "strings"

// xmlNamespace is what the prefix xml stands for, without a declaration.
const xmlNamespace = "http://www.w3.org/XML/1998/namespace"

// Is reports whether an element has this tag and is in no namespace.
func (n *Node) Is(tag string) bool { return n.Tag == tag && n.Namespace == "" }

// LocalName is the tag without its prefix.
func (n *Node) LocalName() string {
	_, local := splitName(n.Tag, n.Namespace)
	return local
}

// LocalName is the name without its prefix.
func (a Attr) LocalName() string {
	_, local := splitName(a.Name, a.Namespace)
	return local
}

// SameName reports whether two attributes have one name, by whichever prefix they write its namespace.
func (a Attr) SameName(other Attr) bool {
	return a.Namespace == other.Namespace && a.LocalName() == other.LocalName()
}

// DeclaresNamespace reports whether this is xmlns or xmlns:prefix, which XPath does not take for an attribute.
func (a Attr) DeclaresNamespace() bool {
	_, declares := a.declaredPrefix()
	return declares
}

func (a Attr) declaredPrefix() (prefix string, declares bool) {
	if a.Name == "xmlns" {
		return "", true
	}
	return strings.CutPrefix(a.Name, "xmlns:")
}

// splitName leaves a name whole if its prefix was never declared.
func splitName(name, namespace string) (prefix, local string) {
	if namespace != "" {
		if prefix, local, found := strings.Cut(name, ":"); found {
			return prefix, local
		}
	}
	return "", name
}

// resolveNamespaces sets the Namespace of an element and of all in it. The map holds the namespaces by prefix,
// and is the same again afterwards.
func (n *Node) resolveNamespaces(inScope map[string]string) {
	for _, attr := range n.Attrs {
		if prefix, declares := attr.declaredPrefix(); declares {
			outer := inScope[prefix]
			inScope[prefix] = attr.Value
			defer func() { inScope[prefix] = outer }()
		}
	}
	n.Namespace = inScope[""]
	if prefix, _, found := strings.Cut(n.Tag, ":"); found {
		n.Namespace = inScope[prefix]
	}
	for i, attr := range n.Attrs {
		if prefix, _, found := strings.Cut(attr.Name, ":"); found {
			n.Attrs[i].Namespace = inScope[prefix]
		}
	}
	for _, child := range n.Children {
		child.resolveNamespaces(inScope)
	}
}

// prefixOf is the prefix that XPath's name() shows for a name on an element. When lxml puts an element into
// another tree, it gives it the prefix that this tree already has for the namespace. The Origin tells where
// one tree ends and another starts.
func prefixOf(name, namespace string, element *Node, isAttribute bool) string {
	prefix, _ := splitName(name, namespace)
	if namespace == "" {
		return prefix
	}
	namedBy := element.Origin
	for above := element.Parent; above != nil; above = above.Parent {
		if above.Origin == namedBy {
			continue
		}
		// An attribute cannot be in the default namespace.
		if known, found := above.prefixFor(namespace); found && (known != "" || !isAttribute) {
			prefix, namedBy = known, above.Origin
		}
	}
	return prefix
}

// prefixFor is the prefix that an element declares for a namespace, or uses for it.
func (n *Node) prefixFor(namespace string) (prefix string, found bool) {
	for _, attr := range n.Attrs {
		if prefix, declares := attr.declaredPrefix(); declares && attr.Value == namespace {
			return prefix, true
		}
	}
	prefix, _ = splitName(n.Tag, n.Namespace)
	return prefix, n.Namespace == namespace
}
