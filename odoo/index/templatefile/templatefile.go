// Package templatefile reads which client templates an XML file under static declares and extends. It opens no file,
// and keeps no reference to the text.
package templatefile

import (
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// File is the outline of a file of templates.
type File struct {
	Templates []Template
	// IsDamaged is set if the file is not well-formed, so that it may have more templates than those.
	IsDamaged bool
}

// Template is an element that Odoo takes for a template.
type Template struct {
	// Name is t-name, and Parent is t-inherit. Either may be empty.
	Name, Parent text.Named
	Mode         string // t-inherit-mode
	Start        int32  // of the element
	// IsNested is set for an element with a name inside another template.
	IsNested bool
	// IsLegacyExtension is set if it has t-extend.
	IsLegacyExtension bool
}

// Extends reports whether the template changes its parent, and is no template of its own.
func (t *Template) Extends() bool { return t.Parent.Text != "" && t.Mode == "extension" }

// Scan reads a file. The templates are the children of a root that only holds them, or else the root itself.
func Scan(src []byte) *File {
	flat := xml.Scan(src)
	defer flat.Release()
	file := &File{IsDamaged: len(flat.Problems(text.NewMapper(src))) > 0}
	named := func(element *xml.Element, attribute string) text.Named {
		return text.Named{Text: flat.Value(element, attribute), Span: flat.Attribute(element, attribute)}
	}
	holder := int32(xml.NoParent)
	for i := range flat.Elements {
		element := &flat.Elements[i]
		name := named(element, "t-name")
		if i == 0 && (flat.Is(element.Tag, "templates") || flat.Is(element.Tag, "template") || flat.Is(element.Tag, "odoo")) {
			holder = 0
		} else if element.Parent == holder || name.Text != "" {
			file.Templates = append(file.Templates, Template{
				Name: name, Parent: named(element, "t-inherit"), Mode: flat.Value(element, "t-inherit-mode"),
				Start: element.Span.Start, IsNested: element.Parent != holder,
				IsLegacyExtension: flat.Value(element, "t-extend") != "",
			})
		}
	}
	return file
}
