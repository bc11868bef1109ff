package fix

import (
	"bytes"

	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// RenameElement gives an element another tag, at its start and at its end.
func RenameElement(node *xml.Node, tag string) []edit.Edit {
	edits := []edit.Edit{Replace(node.TagSpan, tag)}
	if node.EndTagSpan != (text.Span{}) {
		edits = append(edits, Replace(node.EndTagSpan, tag))
	}
	return edits
}

// AddAttribute writes an attribute after the last one of an element, in the same quotes. The value must need no
// escape.
func AddAttribute(src []byte, node *xml.Node, name, value string) edit.Edit {
	if len(node.Attrs) == 0 {
		return Insert(node.TagSpan.End, " "+name+`="`+value+`"`)
	}
	last, separator := node.Attrs[len(node.Attrs)-1], " "
	if StartsLine(src, last.NameSpan.Start) {
		separator = "\n" + Indentation(src, last.NameSpan.Start)
	}
	quote := string(src[last.Span.End])
	return Insert(last.Span.End+1, separator+name+"="+quote+value+quote)
}

// RemoveAttribute takes out an attribute with the white space before it.
func RemoveAttribute(src []byte, attr *xml.Attr) edit.Edit {
	return Remove(int32(len(bytes.TrimRight(src[:attr.NameSpan.Start], " \t\r\n"))), attr.Span.End+1)
}
