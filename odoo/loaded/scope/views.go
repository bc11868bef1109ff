package scope

import (
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
)

// Views holds the views of the scope's addons.
func (s *Scope) Views() *views.Catalog {
	if s.catalog == nil {
		s.catalog = s.loadViews()
	}
	return s.catalog
}

// loadViews loads the views' records in Odoo's order, so a later one updates an earlier one.
func (s *Scope) loadViews() *views.Catalog {
	var all []*views.View
	byID := map[string]*views.View{}
	for _, addon := range s.Members() {
		for _, file := range addon.Data().Files {
			for i := range file.Records {
				if file.Records[i].View == nil {
					continue
				}
				record := index.Record{Record: &file.Records[i], Addon: addon.Name, Path: file.Path}
				id := record.XMLID()
				if byID[id] == nil {
					byID[id] = &views.View{Priority: datafile.DefaultPriority, Primary: true, Order: len(all), Demo: file.Demo}
					byID[id].Origin, byID[id].Arch = xml.Origin{ID: id, Addon: addon.Name, Path: file.Path}, func() *xml.Node { return nil }
					all = append(all, byID[id])
				} else if file.Demo && !byID[id].Demo {
					continue
				}
				s.update(byID[id], record)
			}
		}
	}
	for _, view := range all {
		if parent := byID[view.Parent]; view.Model == "" && parent != nil && parent.Order < view.Order && !view.Primary {
			view.Model = parent.Model
		}
	}
	return views.NewCatalog(all)
}

func (s *Scope) update(view *views.View, record index.Record) {
	said := record.View
	if said.Says&datafile.SaysParent != 0 {
		if view.Parent == "" || said.InheritID == "" {
			view.Primary = said.InheritID == ""
		}
		if view.Parent = said.InheritID; view.Parent != "" {
			view.Parent = index.Qualify(record.Addon, said.InheritID)
		}
	}
	if said.Says&datafile.SaysMode != 0 {
		view.Primary = said.Mode == datafile.ModePrimary
	}
	if said.Says&datafile.SaysModel != 0 {
		view.Model = said.Model
	}
	if said.Says&datafile.SaysPriority != 0 {
		view.Priority = said.Priority
	}
	if said.Says&datafile.SaysActive != 0 {
		view.Inactive = said.Inactive
	}
	if said.Says&datafile.SaysArch != 0 {
		view.Addon, view.Path, view.Line, view.NoUpdate = record.Addon, record.Path, record.Line, record.NoUpdate
		view.Start = record.Span.Start
		view.Arch = func() *xml.Node { return s.arch(record, &view.Origin) }
	}
}

var substitution = lazyregexp.Compile(`%%|%\(([^()]*)\)[ds]`)

// arch is what Odoo's loader makes of a record, except that %(id)d stays, with the id in full.
func (s *Scope) arch(record index.Record, origin *xml.Origin) *xml.Node {
	element := s.Element(record)
	if element == nil {
		return nil
	}
	var arch *xml.Node
	if record.Kind == datafile.KindTemplate {
		arch = fromTemplate(element.Clone(origin), record)
	}
	for _, field := range element.Children {
		if arch != nil || field.Get("name") != "arch" || len(field.Children) == 0 {
			continue
		} else if arch = field.Children[0].Clone(origin); len(field.Children) > 1 {
			arch = field.Clone(origin)
			arch.Tag, arch.Attrs = "data", nil
		}
	}
	if arch == nil {
		return nil
	}
	arch.Tail = ""
	return Substitute(arch, func(written, id string) string {
		if written == "%%" {
			return "%"
		}
		return "%(" + index.Qualify(record.Addon, id) + ")d"
	})
}

// Substitute rewrites each %(id)d and each %% of an arch.
func Substitute(arch *xml.Node, replace func(written, id string) string) *xml.Node {
	rewrite := func(value *string) {
		if strings.Contains(*value, "%") {
			*value = substitution.ReplaceAllStringFunc(*value, func(match string) string {
				return replace(match, substitution.FindStringSubmatch(match)[1])
			})
		}
	}
	for node := range arch.All() {
		rewrite(&node.Text)
		rewrite(&node.Tail)
		for i := range node.Attrs {
			rewrite(&node.Attrs[i].Value)
		}
	}
	return arch
}

func fromTemplate(arch *xml.Node, record index.Record) *xml.Node {
	name := xml.Attr{Name: "t-name", Value: record.XMLID()}
	if arch.Tag = record.View.ArchRoot; arch.Tag == "t" {
		arch.Set(name)
	}
	if arch.Get("primary") == "True" {
		rename := &xml.Node{Tag: "xpath", Attrs: []xml.Attr{{Name: "expr", Value: "."}, {Name: "position", Value: "attributes"}}, Origin: arch.Origin}
		rename.Append(&xml.Node{Tag: "attribute", Attrs: []xml.Attr{{Name: "name", Value: name.Name}}, Text: name.Value, Origin: arch.Origin})
		arch.Append(rename)
	}
	for _, taken := range []string{"id", "groups", "forcecreate", "context"} {
		arch.Set(xml.Attr{Name: taken})
	}
	return arch
}

// AsLoaded combines a view with those that Odoo surely has when it loads it. It is quick for views that are
// asked for in the order of their files. The result is valid only until the next call of this or of ParentBefore.
func (s *Scope) AsLoaded(view *views.View) *views.Combination {
	return s.Views().At(view, s.momentOf(view))
}

// ParentBefore combines a view's parent as it is just before Odoo loads the view. It is nil if there is no parent.
// The result is valid as long as that of AsLoaded.
func (s *Scope) ParentBefore(view *views.View) *views.Combination {
	parent := s.Views().View(view.Parent)
	if parent == nil {
		return nil
	}
	return s.Views().At(parent, s.momentOf(view))
}

// Before tells the views that Odoo surely has when it loads this one.
func (s *Scope) Before(view *views.View) func(*views.View) bool { return s.momentOf(view).Has }

func (s *Scope) momentOf(view *views.View) views.Moment {
	return views.Moment{View: view, Addons: s.Closure(view.Addon)}
}
