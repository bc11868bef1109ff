package facts

import (
	"bytes"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// IsLoadable reports whether a file is data that Odoo can read.
func IsLoadable(file *check.File) bool {
	return file.Role == check.Data && file.Order >= 0 && len(file.Damage()) == 0
}

// Instructions lists, in the order of the text, the elements of a data file that Odoo's loader reads itself. Those are
// all but the markup in an arch, a template or a field. It is empty for a file that is not well-formed XML data.
func Instructions(p *check.Pass, file *check.File) []*xml.Node {
	if file.Extension != ".xml" || !IsLoadable(file) {
		return nil
	}
	return instructionsUnder(p, file.XML().Top)
}

var instructionsUnder = check.PerKey(func(_ *check.Pass, top *xml.Node) (found []*xml.Node) {
	var visit func(parent *xml.Node)
	visit = func(parent *xml.Node) {
		for _, node := range parent.Children {
			if !isInstruction(node.Tag, parent.Tag) {
				continue
			}
			found = append(found, node)
			if kind := node.Get("type"); kind != "xml" && kind != "html" {
				visit(node)
			}
		}
	}
	visit(top)
	return found
})

func isInstruction(tag, parent string) bool {
	switch parent {
	case "", "odoo", "openerp", "data":
		return strings.Contains(" odoo openerp data record menuitem template asset delete function act_window report ",
			" "+tag+" ")
	case "record", "asset":
		return tag == "field"
	case "field":
		return tag == "record" || tag == "value"
	case "function":
		return tag == "function" || tag == "value"
	}
	return tag == "menuitem" && parent == "menuitem"
}

// IsOn reads a text as Odoo's loader reads a boolean, for which all but three words are true.
func IsOn(written string) bool {
	return written != "0" && !strings.EqualFold(written, "false") && !strings.EqualFold(written, "off")
}

// Snippet is a Python expression in a data file.
type Snippet struct {
	text.Embedded
	Expr   ast.Expr
	Errors []python.Error
}

// Locate is where a node of the expression stands in the file.
func (s *Snippet) Locate(node ast.Node) text.Span { return s.Source(node.Where()) }

// ReadSnippet parses a text of a data file.
func ReadSnippet(written text.Embedded) *Snippet {
	snippet := &Snippet{Embedded: written}
	snippet.Expr, snippet.Errors = python.ParseExpression(written.Text)
	return snippet
}

// OnOneLine has blanks for the line breaks of a text, as an XML parser gives them for an attribute.
func OnOneLine(written text.Embedded) text.Embedded {
	if bytes.ContainsAny(written.Text, "\r\n") {
		written.Text = bytes.ReplaceAll(written.Text, []byte("\n"), []byte(" "))
		written.Text = bytes.ReplaceAll(written.Text, []byte("\r"), []byte(" "))
	}
	return written
}

var snippets = check.PerAddon(func(*check.Pass) map[*xml.Attr]*Snippet { return map[*xml.Attr]*Snippet{} })

// SnippetIn parses an attribute of a file, once for all rules.
func SnippetIn(p *check.Pass, file *check.File, attr *xml.Attr) *Snippet {
	known := snippets(p)
	if known[attr] == nil {
		if int(attr.Span.End) > len(file.Source()) { // The file has changed since its tree was read.
			return ReadSnippet(text.Embedded{})
		}
		known[attr] = ReadSnippet(OnOneLine(xml.AttributeText(file.Source(), attr.Span)))
	}
	return known[attr]
}

// IsEvaluated reports whether the loader runs an attribute of one of its instructions as Python.
func IsEvaluated(attr *xml.Attr) bool {
	return attr.Value != "" && (attr.Name == "eval" || attr.Name == "search" || attr.Name == "context")
}
