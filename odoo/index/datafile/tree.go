package datafile

import (
	"html"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// Tree reads XML as a tree of elements, under one that has no tag.
func Tree(src []byte) *xml.Node {
	d := readDocument(src)
	defer d.release()
	whole := string(src) // the tree's texts are slices of this
	top := &xml.Node{Span: span(0, len(src))}
	nodes, attributes := make([]xml.Node, len(d.elements)), make([]xml.Attr, len(d.attributes))
	for i, a := range d.attributes {
		attributes[i] = xml.Attr{Name: whole[a.name.Start:a.name.End], Value: attributeValue(whole[a.value.Start:a.value.End]), Span: a.value}
	}
	for i := range d.elements {
		e, parent := &d.elements[i], top
		if e.parent != noParent {
			parent = &nodes[e.parent]
		}
		nodes[i] = xml.Node{Tag: whole[e.tag.Start:e.tag.End], Attrs: slices.Clip(attributes[e.firstAttribute:e.endAttribute]), Span: e.span, TagSpan: e.tag}
		nodes[i].TextSpan, _ = d.leadingText(e)
		parent.Append(&nodes[i])
	}
	for i := range nodes {
		node, content := &nodes[i], d.elements[i].content
		for j := range len(node.Children) + 1 {
			end := content.End
			if j < len(node.Children) {
				end = node.Children[j].Span.Start
			}
			if content.Start < end {
				*node.TextBefore(j) = characterData(whole[content.Start:end])
			}
			if j < len(node.Children) {
				content.Start = node.Children[j].Span.End
			}
		}
	}
	return top
}

var breaksToBlanks = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ")

func attributeValue(written string) string {
	if strings.ContainsAny(written, "\r\n\t") {
		written = breaksToBlanks.Replace(written)
	}
	return html.UnescapeString(written)
}

// characterData is what stands between two tags, less comments and instructions.
func characterData(written string) string {
	if !strings.Contains(written, "<") {
		return html.UnescapeString(written)
	}
	var data strings.Builder
	for more := true; more; {
		var plain, inside string
		plain, written, more = strings.Cut(written, "<")
		data.WriteString(html.UnescapeString(plain))
		if rest, ok := strings.CutPrefix(written, "![CDATA["); ok {
			inside, written, _ = strings.Cut(rest, "]]>")
			data.WriteString(inside)
		} else if rest, ok := strings.CutPrefix(written, "!--"); ok {
			_, written, _ = strings.Cut(rest, "-->")
		} else {
			_, written, _ = strings.Cut(written, ">")
		}
	}
	return data.String()
}

// Declares reports whether a tag gives an XML id when Odoo's loader meets it.
func Declares(tag string) bool {
	_, ok := forms[tag]
	return ok
}

// Rows yields the cells of each row that is not blank, the header first.
// They are trimmed and without quotes, and valid until the next row.
func Rows(src []byte, each func(cells []text.Span)) {
	for row := range RowsAsWritten(src) {
		if row.blank(src) {
			continue
		}
		for i, cell := range row.Cells {
			row.Cells[i] = trim(src, cell)
		}
		each(row.Cells)
	}
}

// ModelOfCSV is the file's name up to the first "-" or the extension.
func ModelOfCSV(filename string) string {
	base := filepath.Base(filename)
	model, _, _ := strings.Cut(strings.TrimSuffix(base, filepath.Ext(base)), "-")
	return model
}
