package port

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/modifiers"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// This file makes the fix that turns attrs and states into conditions.

type condition struct {
	name string
	modifiers.Expression
}

var blanksAroundComma = lazyregexp.Compile(`\s*,\s*`)

// convert gives the conditions in the order of the keys. It is false if one of them has no expression.
func convert(p *check.Pass, attrs text.Embedded, states string) (conditions []condition, isConverted bool) {
	// Line breaks and blanks are of the same width, so the spans stay.
	source := strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(string(attrs.Text))
	indent := len(source) - len(strings.TrimLeft(source, " "))
	dict := new(ast.Dict)
	if source = source[indent:]; source != "" {
		parsed, faults := python.ParseExpression([]byte(facts.WithoutSubstitutions(source)))
		if dict, isConverted = parsed.(*ast.Dict); !isConverted || len(faults) > 0 {
			return nil, false
		}
	}
	converter := modifiers.Converter{Source: source, HoldsMany: func(field *ast.Constant) bool {
		end := field.Span.End + int32(indent-len(`'`))
		ref := membersByEnd(p)[attrs.Source(text.Span{Start: end - 1, End: end}).End]
		if ref == nil || ref.Owner.In(p.Schema()) == nil || ref.Owner.In(p.Schema()).Field(ref.Name) == nil {
			return strings.HasSuffix(field.Value, "_ids")
		}
		return strings.HasSuffix(ref.Owner.In(p.Schema()).Field(ref.Name).Kind(), "2many")
	}}
	names, values := []string{}, map[string]ast.Expr{}
	for i, key := range dict.Keys {
		// Odoo has ignored any other key.
		if name, _ := facts.StringOf(key); views.IsCondition(name) {
			names, values[name] = append(slices.DeleteFunc(names, func(other string) bool { return other == name }), name), dict.Values[i]
		}
	}
	// A state may have a blank in it, as "to approve" has.
	if states = blanksAroundComma.ReplaceAllString(strings.TrimSpace(states), ","); states != "" && values["invisible"] == nil {
		names = append(names, "invisible")
	}
	for _, name := range names {
		expression, isConverted := converter.Convert(values[name], map[string]string{"invisible": states}[name])
		if !isConverted {
			return nil, false
		}
		conditions = append(conditions, condition{name, expression})
	}
	return conditions, true
}

// membersByEnd holds the fields and methods that the file names, by where each name ends.
var membersByEnd = check.PerFile(func(p *check.Pass) map[int32]*refs.Reference {
	byEnd, all := map[int32]*refs.Reference{}, slices.Concat(p.File.References(), keysByShape(p))
	for i := range all {
		if all[i].Kind == refs.Field || all[i].Kind == refs.Method {
			byEnd[all[i].Span.End] = &all[i]
		}
	}
	return byEnd
})

var (
	asText      = strings.NewReplacer("&", "&amp;", "<", "&lt;")
	asAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;")
)

func attribute(name, value string) string {
	if !strings.Contains(value, "'") {
		value = strings.ReplaceAll(value, `"`, "'")
	}
	return name + `="` + asAttribute.Replace(value) + `"`
}

func wholeOf(attr *xml.Attr) text.Span {
	return text.Span{Start: attr.NameSpan.Start, End: attr.Span.End + int32(len(`"`))}
}

// separatorAt is what parts things that are written as the one at an offset is: on a line of its own, or not.
func separatorAt(src []byte, offset int32) string {
	if fix.StartsLine(src, offset) {
		return "\n" + fix.Indentation(src, offset)
	}
	return " "
}

func conditionsFor(p *check.Pass, element check.ViewElement) edit.Fix {
	if element.Tag == "attribute" {
		// The parent's attrs were replaced as a whole, whereas each of its conditions now stays until it is set.
		return edit.Fix{Title: "Set conditions", Ports: true, Edits: conditionsOfLocator(p, element.Parent)}
	}
	return edit.Fix{Title: "Write conditions", Safe: true, Edits: conditionsOfElement(p, element)}
}

func conditionsOfElement(p *check.Pass, element check.ViewElement) (edits []edit.Edit) {
	src, attrs, states := p.File.Source(), element.Attr("attrs"), element.Attr("states")
	var domains text.Embedded
	if attrs != nil {
		domains = xml.AttributeText(src, attrs.Span)
	}
	conditions, isConverted := convert(p, domains, element.Get("states"))
	if !isConverted {
		return nil
	}
	var written []string
	for _, c := range conditions {
		switch static := element.Attr(c.name); {
		case static == nil:
		case c.name == "invisible" && isInList(p, element) && element.Attr("column_invisible") == nil:
			edits = append(edits, fix.Replace(static.NameSpan, "column_invisible"))
			if at := slices.IndexFunc(conditions, func(c condition) bool { return c.name == "column_invisible" }); at >= 0 {
				edits[len(edits)-1] = fix.RemoveAttribute(src, static)
				conditions[at].Expression = withStatic(static.Value, conditions[at].Expression)
			}
		default:
			edits = append(edits, fix.RemoveAttribute(src, static))
		}
	}
	for _, c := range conditions {
		if static := element.Attr(c.name); static != nil && (c.name != "invisible" || !isInList(p, element)) {
			c.Expression = withStatic(static.Value, c.Expression)
		}
		written = append(written, attribute(c.name, c.Text))
	}
	first := cmp.Or(attrs, states)
	if attrs != nil && states != nil {
		edits = append(edits, fix.RemoveAttribute(src, states))
	}
	if len(written) == 0 {
		return append(edits, fix.RemoveAttribute(src, first))
	}
	return append(edits, fix.Replace(wholeOf(first), strings.Join(written, separatorAt(src, first.NameSpan.Start))))
}

// withStatic joins a plain attribute and a domain as Odoo has: the attribute counts only when it is true.
func withStatic(static string, ofDomain modifiers.Expression) modifiers.Expression {
	switch strings.ToLower(strings.TrimSpace(static)) {
	case "", "0", "false":
		return ofDomain
	case "1", "true":
		return modifiers.Always
	}
	return modifiers.Or(modifiers.Written(strings.TrimSpace(static)), ofDomain)
}

func conditionsOfLocator(p *check.Pass, locator *xml.Node) (edits []edit.Edit) {
	src, states := p.File.Source(), ""
	var old []*xml.Node
	var domains text.Embedded
	for _, child := range locator.Children {
		switch child.Get("name") {
		case "attrs":
			old, domains = append(old, child), xml.CharacterData(src, child)
		case "states":
			old, states = append(old, child), strings.TrimSpace(child.Text)
		}
	}
	conditions, isConverted := convert(p, domains, states)
	if !isConverted || len(old) == 0 {
		return nil
	}
	var written []string
	for _, c := range conditions {
		for _, static := range locator.Children {
			if static.Get("name") == c.name {
				c.Expression, old = withStatic(static.Text, c.Expression), append(old, static)
			}
		}
		written = append(written, `<attribute name="`+c.name+`">`+asText.Replace(c.Text)+"</attribute>")
	}
	for _, other := range old[min(1, len(written)):] {
		edits = append(edits, fix.RemoveWithLine(src, other.Span))
	}
	if len(written) > 0 {
		edits = append(edits, fix.Replace(old[0].Span, strings.Join(written, separatorAt(src, old[0].Span.Start))))
	}
	return edits
}

// isInList reports whether an element is a column of a list, or is an <attribute> that is set on one.
func isInList(p *check.Pass, element check.ViewElement) bool {
	node := element.Node
	if node.Tag == "attribute" {
		node = node.Parent
	}
	return isColumn(node) || element.Extends() && columnsOf(p, element.View)[node.Span.Start]
}

func isColumn(node *xml.Node) bool {
	for above := node.Parent; above != nil && above.Tag != "header" && above.Tag != "groupby"; above = above.Parent {
		if views.Embeds(above.Tag) {
			return (above.Tag == "tree" || above.Tag == "list") && (node.Tag == "field" || node.Tag == "button")
		}
	}
	return false
}

// columnsOf holds where the elements of an extension start that become columns, and its locators that find one.
var columnsOf = check.PerKey(func(p *check.Pass, view *views.View) map[int32]bool {
	columns, combined := map[int32]bool{}, p.AsLoaded(view)
	if combined.Arch == nil {
		return nil
	}
	for _, node := range combined.ElementsOf(view) {
		if node.Origin == &view.Origin {
			columns[node.Span.Start] = isColumn(node)
		}
	}
	for _, locator := range combined.LocatorsOf(view) {
		columns[locator.Spec.Span.Start] = isColumn(locator.Target)
	}
	return columns
})
