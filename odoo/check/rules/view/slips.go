package view

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/xml"
)

// suggestTags offers the tags that an element's may be a slip for.
func suggestTags(report *check.Report, node *xml.Node, known []string) {
	near := spelling.Closest(node.Tag, known)
	for _, tag := range near {
		report.UnsafeFix("Write <"+tag+">", fix.RenameElement(node, tag)...)
	}
	if len(near) > 0 {
		report.Remedy(spelling.DidYouMean(near))
	}
}

// misspelt is the attribute of an element that seems to be a slip for one that it lacks, or nil.
func misspelt(node *xml.Node, meant string) *xml.Attr {
	for i, attr := range node.Attrs {
		isAsLong := len(attr.Name) <= len(meant)+2 && len(attr.Name) >= len(meant)-2
		if isAsLong && attr.Origin == nil && spelling.Closest(attr.Name, []string{meant}) != nil {
			return &node.Attrs[i]
		}
	}
	return nil
}

// suggestAttribute offers to correct the slip for an attribute that an element lacks, if there is one.
func suggestAttribute(report *check.Report, node *xml.Node, meant string) {
	if slip := misspelt(node, meant); slip != nil && node.Attr(meant) == nil {
		report.Remedy("Write "+meant+" for "+slip.Name+".").UnsafeFix("Write "+meant, fix.Replace(slip.NameSpan, meant))
	}
}

// absentFrom lists those of some attributes that an element does not have.
func absentFrom(node *xml.Node, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return node.Attr(name) != nil })
}
