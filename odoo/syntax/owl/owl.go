// Package owl says why the second version of OWL, the framework of Odoo's web client, would refuse to compile a
// template. It is given the template with its inheritance applied, and knows nothing of addons.
package owl

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/xml"
)

// Fault is one reason for a refusal.
type Fault struct {
	Element *xml.Node
	// InValue is set if the fault is in the value of the attribute, and not in its name.
	Attr    *xml.Attr
	InValue bool
	Message string
	// Known lists the names that the attribute may be a slip for.
	Known []string
}

// Dialect says what a later OWL has added.
type Dialect struct{ TranslatedProps bool }

// DialectOf reads the source of OWL.
func DialectOf(library []byte) *Dialect {
	return &Dialect{TranslatedProps: bytes.Contains(library, []byte(`".translate"`))}
}

var (
	// anywhere are the directives that OWL takes off an element before it looks at the kind of element.
	anywhere = strings.Fields(`t-if t-elif t-else t-foreach t-key t-call t-call-block t-esc t-out t-raw t-portal t-slot
		t-debug t-log t-translation t-translation-context t-name`)
	// companions maps the directives that need another on their element to that one.
	companions   = map[string]string{"t-as": "t-foreach", "t-memo": "t-foreach", "t-call-context": "t-call"}
	onElements   = strings.Fields("t-ref t-tag t-model t-att")
	onComponents = strings.Fields("t-component t-props t-slot-scope")
	// takingExpressions are the directives whose value is one expression.
	takingExpressions = strings.Fields(`t-if t-elif t-foreach t-key t-esc t-out t-raw t-value t-att t-props t-component
		t-tag t-portal t-call-context`)
	eventModifiers = strings.Fields("stop capture prevent self synthetic")
)

type linter struct {
	Dialect
	faults []Fault
}

// Faults lists those of a template, in the order of its elements.
func Faults(template *xml.Node, dialect Dialect) []Fault {
	l := &linter{Dialect: dialect}
	l.element(template, nil)
	return l.faults
}

func (l *linter) fail(element *xml.Node, attr *xml.Attr, format string, args ...any) *Fault {
	l.faults = append(l.faults, Fault{Element: element, Attr: attr, Message: fmt.Sprintf(format, args...)})
	return &l.faults[len(l.faults)-1]
}

func isComponent(element *xml.Node) bool {
	return element.Attr("t-component") != nil || element.Tag[:1] == strings.ToUpper(element.Tag[:1])
}

func (l *linter) element(element, previous *xml.Node) {
	l.branch(element, previous)
	if loop := element.Attr("t-foreach"); loop != nil && element.Get("t-key") == "" {
		l.fail(element, loop, "t-foreach needs a t-key beside it")
	}
	if dynamic := element.Attr("t-component"); dynamic != nil && element.Tag != "t" {
		l.fail(element, dynamic, "t-component works only on <t>")
	}
	for i := range element.Attrs {
		l.attribute(element, &element.Attrs[i])
	}
	previous = nil
	for _, child := range element.Children {
		l.element(child, previous)
		previous = child
	}
}

// branch judges t-elif and t-else.
func (l *linter) branch(element, previous *xml.Node) {
	directive := element.Attr("t-elif")
	if directive == nil {
		directive = element.Attr("t-else")
	}
	switch {
	case directive == nil || element.Parent == nil:
	case previous == nil || previous.Get("t-if") == "" && previous.Get("t-elif") == "":
		l.fail(element, directive, "%s must follow an element with t-if or t-elif", directive.Name)
	case previous.Get("t-foreach") != "":
		l.fail(element, directive, "%s cannot follow an element that has t-foreach too", directive.Name)
	case strings.TrimSpace(previous.Tail) != "":
		l.fail(element, directive, "no text may stand between t-if and %s", directive.Name)
	case element.Get("t-if") != "" && directive.Value != "":
		l.fail(element, directive, "an element cannot have both t-if and %s", directive.Name)
	}
}

func (l *linter) attribute(element *xml.Node, attr *xml.Attr) {
	name, modifiers, _ := strings.Cut(attr.Name, ".")
	isPlain := element.Tag == "t" && element.Attr("t-tag") == nil && element.Attr("t-component") == nil
	// OWL ignores what it does not know on a <t>, and passes the attributes of a slot on.
	isLenient := isPlain || element.Attr("t-slot") != nil
	switch {
	case strings.HasPrefix(name, "t-custom-") || strings.HasPrefix(name, "t-translation-context-"):
	case !strings.HasPrefix(name, "t-"):
		if isComponent(element) && element.Attr("t-slot") == nil {
			l.property(element, attr, modifiers)
		}
	case slices.Contains(anywhere, attr.Name) || companions[name] != "" && element.Attr(companions[name]) != nil:
		l.value(element, attr)
	case isLenient:
		if name == "t-value" && element.Attr("t-set") != nil {
			l.value(element, attr)
		}
	case strings.HasPrefix(name, "t-on-") && name != "t-on-":
		l.handler(element, attr, modifiers)
	case isComponent(element) && slices.Contains(onComponents, attr.Name):
		l.value(element, attr)
	case isComponent(element):
		l.fail(element, attr, "a component cannot have %s", attr.Name).Known = slices.Concat(anywhere, onComponents)
	case strings.HasPrefix(name, "t-model"):
		l.model(element, attr)
	case strings.HasPrefix(name, "t-att") || slices.Contains(onElements, attr.Name):
		l.value(element, attr)
	case companions[name] != "":
		l.fail(element, attr, "%s needs %s beside it", name, companions[name])
	case slices.Contains([]string{"t-set", "t-value", "t-set-slot"}, name):
		l.fail(element, attr, "%s works only on <t>", name)
	default:
		l.fail(element, attr, "OWL has no directive %s", attr.Name).Known = knownLike(attr.Name)
	}
}

// knownLike lists the directives of an element, with the suffix of a wrong one where they take a suffix.
func knownLike(wrong string) []string {
	known := slices.Concat(anywhere, onElements, []string{"t-as"})
	if parts := strings.SplitN(wrong, "-", 3); len(parts) == 3 {
		known = append(known, "t-on-"+parts[2], "t-att-"+parts[2], "t-attf-"+parts[2])
	}
	return known
}

// value judges the expressions that a directive takes.
func (l *linter) value(element *xml.Node, attr *xml.Attr) {
	switch name := attr.Name; {
	case strings.HasPrefix(name, "t-attf") || name == "t-call" || name == "t-slot" || name == "t-ref":
		for _, expression := range placeholders(attr.Value) {
			l.expression(element, attr, expression)
		}
	case attr.Value == "" && name != "t-if" && name != "t-elif":
	case strings.HasPrefix(name, "t-att") || slices.Contains(takingExpressions, name):
		l.expression(element, attr, attr.Value)
	}
}

func (l *linter) expression(element *xml.Node, attr *xml.Attr, expression string) {
	if reason := expressionFault(expression); reason != "" {
		l.fail(element, attr, "OWL cannot compile the expression of %s: %s", attr.Name, reason).InValue = true
	}
}

func (l *linter) property(element *xml.Node, attr *xml.Attr, suffixes string) {
	switch suffix, _, _ := strings.Cut(suffixes, "."); {
	case suffix == "translate" && l.TranslatedProps:
	case suffix != "" && suffix != "bind" && suffix != "alike":
		l.fail(element, attr, "a property of a component cannot have the suffix .%s", suffix)
	case attr.Value != "":
		l.expression(element, attr, attr.Value)
	}
}

func (l *linter) handler(element *xml.Node, attr *xml.Attr, modifiers string) {
	for modifier := range strings.SplitSeq(modifiers, ".") {
		if modifier != "" && !slices.Contains(eventModifiers, modifier) {
			l.fail(element, attr, "an event has no modifier %s; there are %s", modifier, strings.Join(eventModifiers, ", "))
		}
	}
	if attr.Value != "" {
		l.expression(element, attr, attr.Value)
	}
}

func (l *linter) model(element *xml.Node, attr *xml.Attr) {
	switch {
	case !slices.Contains([]string{"input", "select", "textarea"}, element.Tag):
		l.fail(element, attr, "t-model works only on <input>, <select> and <textarea>")
	case !strings.ContainsAny(attr.Value, ".["):
		l.fail(element, attr, "t-model needs a property of an object, such as state.%s", attr.Value).InValue = true
	default:
		l.expression(element, attr, attr.Value)
	}
}
