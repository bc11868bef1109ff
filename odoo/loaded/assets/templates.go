package assets

import (
	"math"
	"slices"
	"strings"

	"oduit-ls/odoo/index/templatefile"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/parallel"
	"oduit-ls/odoo/syntax/xml"
)

// Template is a client template at its place in a page.
type Template struct {
	*templatefile.Template
	File *File
	// Inherited is its parent. It is nil if it names none, or the page has no such template where it is needed.
	Inherited *Template
	// Twin is an earlier template of the same name.
	Twin *Template

	place      int
	extensions []*Template
	view       *views.View
}

// TemplateSet is the templates of a page.
type TemplateSet struct {
	All []*Template

	catalog  *Catalog
	byName   map[string]*Template
	byFile   map[*File][]*Template
	combined map[*Template]*views.Combination
}

// Templates reads the outlines of the page's files of templates.
func (p *Page) Templates() *TemplateSet {
	if p.templates == nil {
		var files []*File
		for _, entry := range p.Entries {
			if entry.Language == Templates {
				files = append(files, entry.File)
			}
		}
		p.templates = p.catalog.TemplatesOf(files)
	}
	return p.templates
}

// TemplatesOf joins the templates of some files, in that order.
func (c *Catalog) TemplatesOf(files []*File) *TemplateSet {
	set := &TemplateSet{
		catalog: c, byName: map[string]*Template{}, byFile: map[*File][]*Template{},
		combined: map[*Template]*views.Combination{},
	}
	inBrowser := series.ClientInheritsTemplates.In(c.Series())
	// The server knows a template by its addon and its name, and knows only those that it has passed.
	known, addons := map[string]*Template{}, map[string]bool{}
	for i, outline := range parallel.Each(files, func(file *File) *templatefile.File { return file.Templates() }) {
		for j := range outline.Templates {
			template := &Template{Template: &outline.Templates[j], File: files[i], place: len(set.All)}
			set.All, set.byFile[files[i]] = append(set.All, template), append(set.byFile[files[i]], template)
			addon, key := files[i].Addon.Name, template.Name.Text
			if addons[addon] = true; !inBrowser {
				template.Inherited = known[serverKeyOfParent(addon, template.Parent.Text, addons)]
				key = addon + "." + strings.TrimPrefix(key, addon+".")
			}
			if template.Name.Text == "" || template.Extends() {
				continue
			}
			if !template.IsNested {
				template.Twin, known[key] = known[key], template
			}
			if set.byName[template.Name.Text] == nil {
				set.byName[template.Name.Text] = template
			}
		}
	}
	for _, template := range set.All {
		if inBrowser {
			template.Inherited = set.byName[template.Parent.Text]
		}
		if parent := template.Inherited; parent != nil && template.Extends() {
			parent.extensions = append(parent.extensions, template)
		}
	}
	return set
}

func serverKeyOfParent(addon, parent string, addons map[string]bool) string {
	if prefix, _, isDotted := strings.Cut(parent, "."); isDotted && addons[prefix] {
		return parent
	}
	return addon + "." + parent
}

// Named is nil if the page has no template of that name.
func (s *TemplateSet) Named(name string) *Template { return s.byName[name] }

// In lists the templates of one file.
func (s *TemplateSet) In(file *File) []*Template { return s.byFile[file] }

// Origin is what the elements that a template has written carry in a combination.
func (s *TemplateSet) Origin(template *Template) *xml.Origin { return &s.viewOf(template).Origin }

// Element is the template as it is written. It is nil if the file has changed since its outline was read.
func (s *TemplateSet) Element(template *Template) *xml.Node {
	for nodes := s.catalog.Tree(template.File.Path()).Children; len(nodes) > 0; {
		at, isFound := slices.BinarySearchFunc(nodes, template.Start, func(node *xml.Node, start int32) int {
			return int(node.Span.Start - start)
		})
		if isFound {
			return nodes[at]
		} else if at == 0 {
			break
		}
		nodes = nodes[at-1].Children
	}
	return nil
}

func (s *TemplateSet) viewOf(template *Template) *views.View {
	if template.view != nil {
		return template.view
	}
	view := &views.View{Start: template.Start, Parent: template.Parent.Text, Primary: !template.Extends()}
	view.Origin = xml.Origin{ID: template.Name.Text, Addon: template.File.Addon.Name, Path: template.File.Path()}
	if view.ID == "" {
		view.ID = template.File.URL()
	}
	view.Arch = func() *xml.Node {
		element := s.Element(template)
		if element == nil {
			return nil
		}
		arch := element.Clone(&view.Origin)
		if arch.Tail = ""; view.Parent != "" {
			arch.Tag = "data"
		}
		return arch
	}
	template.view = view
	return view
}

// Combined gives the whole that a template is a part of: its ancestors, itself and its extensions, or those of its
// parent if it is an extension. It is nil if an ancestor is missing, or they form a circle.
func (s *TemplateSet) Combined(template *Template) *views.Combination {
	if template.Extends() {
		template = template.Inherited
	}
	if combined, isKnown := s.combined[template]; isKnown || template == nil {
		return combined
	}
	var combined *views.Combination
	for _, step := range s.steps(template) {
		switch {
		case combined == nil:
			combined = views.Start(s.viewOf(step))
		case combined.Arch == nil || combined.Refusal != nil:
		case step.Extends():
			combined.Add(s.viewOf(step))
		default:
			s.derive(combined, step)
		}
	}
	s.combined[template] = combined
	return combined
}

// Locators lists those of a template that have found their element.
func (s *TemplateSet) Locators(template *Template) []views.Locator {
	if combined := s.Combined(template); combined != nil {
		return combined.LocatorsOf(s.viewOf(template))
	}
	return nil
}

// steps lists what makes up a template, in order. Of an ancestor, it takes the extensions that come before its heir.
func (s *TemplateSet) steps(template *Template) (steps []*Template) {
	seen, limit := map[*Template]bool{}, math.MaxInt
	for ; template != nil && !seen[template]; template = template.Inherited {
		seen[template] = true
		for _, extension := range slices.Backward(template.extensions) {
			if extension.place < limit {
				steps = append(steps, extension)
			}
		}
		if steps = append(steps, template); template.Parent.Text == "" {
			slices.Reverse(steps)
			return steps
		}
		if limit == math.MaxInt || !series.ClientInheritsTemplates.In(s.catalog.Series()) {
			limit = template.place
		}
	}
	return nil
}

// derive applies a primary template, whose tag and attributes become those of the root.
func (s *TemplateSet) derive(combined *views.Combination, template *Template) {
	element := s.Element(template)
	if element == nil {
		return
	}
	if !series.ClientInheritsTemplates.In(s.catalog.Series()) {
		combined.Arch.Tag = element.Tag
	}
	combined.Add(s.viewOf(template))
	combined.Arch.Tag = element.Tag
	for _, attr := range element.Attrs {
		if attr.Origin = s.Origin(template); !strings.HasPrefix(attr.Name, "t-inherit") {
			combined.Arch.Set(attr)
		}
	}
}
