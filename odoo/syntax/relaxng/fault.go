package relaxng

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// FaultKind says what is wrong.
type FaultKind uint8

// The kinds of fault.
const (
	UnknownElement    FaultKind = iota + 1 // its parent never holds such an element
	MisplacedElement                       // its parent holds such an element, but not here or not with its attributes
	UnknownAttribute                       // the element never has such an attribute
	ExcludedAttribute                      // the element cannot have it beside another
	WrongValue                             // of an attribute
	MissingAttribute
	MissingElement // Element is the parent that lacks it
	StrayText      // the element holds no text here
	WrongText      // the element holds text, but not this one
)

// Fault is a place where a tree differs from its schema.
type Fault struct {
	Kind    FaultKind
	Element *xml.Node
	// Attr is set for UnknownAttribute, ExcludedAttribute and WrongValue.
	Attr *xml.Attr
	// Rival is the attribute that excludes Attr. It may be nil.
	Rival *xml.Attr
	// Previous is the child that a StrayText follows, or nil if the text comes first.
	Previous *xml.Node
	// Allowed lists the tags, attribute names or values that would be right in place of what Written gives.
	Allowed []string
	// Types words the other values that would be right, such as "a whole number".
	Types []string
	// Missing lists the attributes or elements of which one is needed. An UnknownAttribute has it too if its element
	// lacks an attribute, since the one is then most likely a slip for the other.
	Missing []string
}

// Written gives the tag, attribute name, value or text that is at fault, and its place. For something that is missing
// it gives the tag of the element.
func (f Fault) Written() (string, text.Span) {
	switch {
	case f.Kind == WrongValue:
		return f.Attr.Value, f.Attr.Span
	case f.Attr != nil:
		return f.Attr.Name, f.Attr.NameSpan
	case f.Previous != nil:
		end := f.Previous.Span.End
		return strings.Trim(f.Previous.Tail, space), text.Span{Start: end, End: end}
	case f.Kind != StrayText && f.Kind != WrongText:
		return f.Element.Tag, f.Element.TagSpan
	case f.Element.TextSpan.Start < f.Element.TextSpan.End:
		return strings.Trim(f.Element.Text, space), f.Element.TextSpan
	}
	return strings.Trim(f.Element.Text, space), f.Element.TagSpan
}

// Message words the fault. It starts in lower case, and has no full stop.
func (f Fault) Message() string {
	written, _ := f.Written()
	tag := "<" + f.Element.Tag + ">"
	switch f.Kind {
	case UnknownElement, MisplacedElement:
		parent := f.Element.Parent
		if parent == nil || parent.Tag == "" {
			return tag + " is not allowed as the root element"
		}
		if f.Kind == MisplacedElement {
			return fmt.Sprintf("%s is not allowed at this place, or with these attributes, in <%s>", tag, parent.Tag)
		}
		return fmt.Sprintf("%s is not allowed in <%s>", tag, parent.Tag)
	case UnknownAttribute:
		return fmt.Sprintf("%s has no attribute %s", tag, written)
	case ExcludedAttribute:
		if f.Rival == nil {
			return fmt.Sprintf("%s cannot have %s beside its other attributes", tag, written)
		}
		return fmt.Sprintf("%s cannot have %s beside %s=%q", tag, written, f.Rival.Name, shorten(f.Rival.Value))
	case WrongValue:
		return fmt.Sprintf("%s of %s is %q, and must be %s", f.Attr.Name, tag, shorten(written), f.expected())
	case WrongText:
		return fmt.Sprintf("the text of %s is %q, and must be %s", tag, shorten(written), f.expected())
	case MissingAttribute:
		return fmt.Sprintf("%s lacks the attribute %s", tag, strings.Join(f.Missing, " or "))
	case MissingElement:
		if len(f.Missing) == 0 {
			return tag + " lacks an element"
		}
		return fmt.Sprintf("%s lacks an element <%s>", tag, strings.Join(f.Missing, "> or <"))
	}
	return fmt.Sprintf("the text %q is not allowed in %s", shorten(written), tag)
}

func (f Fault) expected() string {
	choices := slices.Concat(f.Types, f.Allowed)
	if len(choices) == 0 {
		return "something else"
	}
	return strings.Join(choices, " or ")
}

func shorten(s string) string {
	const most = 40
	if letters := []rune(strings.Join(words(s), " ")); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return s
}
