package navigate

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/loaded/routes"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/scss"
)

// sought is what is worked out once about a target of the front end. All seekers share it, and none changes it.
type sought struct {
	// modules are the names of the target's module, or of the module of an export.
	modules []string
	// table is the routing map, and pattern is the target's in it.
	table   *routes.Table
	pattern string
}

func newSought(everyone *scope.Scope, target Target) (s sought) {
	switch target.Kind {
	case refs.Route:
		s.table, s.pattern = routes.Map(everyone.Snapshot, nil), target.Name
		if found := routesIn(s.table, target.Name); len(found) > 0 {
			s.pattern = found[0].Path
		}
	case refs.Module, refs.Export:
		s.modules = []string{target.Within}
		if target.Kind == refs.Module {
			s.modules = []string{target.Name}
		}
		// A script with several calls of odoo.define holds several modules, and not one with several names.
		if module, isKnown := assets.Module(everyone, s.modules[0]); isKnown && module.File.IsModule(everyone.Series()) {
			for _, name := range module.File.Provides(everyone.Series()) {
				s.modules = append(s.modules, name.Text)
			}
		}
	}
	return s
}

// frontEndNeedles are the texts of which a file must hold one.
func (s *seeker) frontEndNeedles() (needles []string) {
	switch name := s.target.Name; {
	case s.target.Kind == refs.Route:
		fixed, _, _ := strings.Cut(s.pattern, "<")
		return []string{fixed}
	case s.target.Kind == refs.Module || s.target.Kind == refs.Export && name == script.Default:
		for _, module := range s.modules {
			needles = append(needles, path.Base(module))
		}
		return append(needles, `./"`, `./'`, "/index") // These import a folder without its name.
	case s.target.Kind == refs.StyleName:
		return []string{name[strings.LastIndexAny(name, "-_")+1:]}
	case s.target.Kind == refs.Entry && s.target.Within == script.Fields:
		return []string{name[strings.LastIndexByte(name, '.')+1:]}
	}
	return []string{s.target.Name}
}

func (s *seeker) meansInFrontEnd(ref refs.Reference) bool {
	switch target := s.target; {
	case ref.Kind != target.Kind:
		return false
	case target.Kind == refs.Module:
		return slices.Contains(s.modules, ref.Name)
	case target.Kind == refs.Export:
		return ref.Name == target.Name && slices.Contains(s.modules, ref.Within)
	case target.Kind == refs.StyleName:
		return scss.Key(ref.Name) == scss.Key(target.Name)
	case target.Kind == refs.Route && ref.Use == refs.Declaration:
		return ref.Name == s.pattern
	case target.Kind == refs.Route:
		if !routes.Matches(s.pattern, placeholder.ReplaceAllString(ref.Name, "1")) {
			return false
		}
		serving := routesIn(s.table, ref.Name)
		return len(serving) > 0 && serving[0].Path == s.pattern
	case target.Kind == refs.Entry && target.Within == script.Fields:
		// A view names the entry list.text as text.
		return ref.Within == target.Within &&
			(ref.Name == target.Name || strings.HasSuffix(ref.Name, "."+target.Name) || strings.HasSuffix(target.Name, "."+ref.Name))
	}
	return ref.Name == s.target.Name && ref.Within == s.target.Within
}

// assetsOf lists the files under static that can name the target. Tests count for what only scripts name.
func (s *seeker) assetsOf(addon *index.Addon) []*assets.File {
	languages := s.languages()
	if languages == nil {
		return nil
	}
	files := slices.Clone(assets.Sources(addon, s.Series()))
	if s.isOnlyInStatic() {
		files = append(files, assets.Existing(s.Snapshot, addon.Name+"/static/tests/**")...)
	}
	return slices.DeleteFunc(files, func(file *assets.File) bool {
		return !slices.Contains(languages, file.Language) || file.IsLibrary() && !file.IsSource()
	})
}

// languages are those of the files under static that can name a target.
func (s *seeker) languages() []assets.Language {
	switch s.target.Kind {
	case refs.XMLID, refs.Addon:
		return nil
	case refs.StyleName:
		return []assets.Language{assets.Style}
	case refs.ClientTemplate, refs.Route:
		return []assets.Language{assets.Script, assets.Templates}
	}
	return []assets.Language{assets.Script}
}

// isOnlyInStatic reports whether no Python or data file can name the target.
func (s *seeker) isOnlyInStatic() bool {
	return s.target.Kind == refs.Module || s.target.Kind == refs.Export || s.target.Kind == refs.StyleName
}

// attributeInViews is the word that a view writes before the target's name. It is empty unless only views and scripts
// can name the target.
func (s *seeker) attributeInViews() string {
	switch {
	case s.target.Kind != refs.Entry:
	case s.target.Within == script.Fields || s.target.Within == script.ViewWidgets:
		return "widget"
	case s.target.Within == script.Views:
		return "js_class"
	}
	return ""
}

// lacksWidget is true for an XML file that has a field widget's name only elsewhere, mostly as that of a field.
func (s *seeker) lacksWidget(file string, src []byte, name string) bool {
	if s.target.Within != script.Fields || path.Ext(file) == ".js" {
		return false
	}
	for _, rest := range bytes.Split(src, []byte("widget"))[1:] {
		value := bytes.TrimLeft(rest, "=\"'> \t\r\n")
		// A view may write the name of the entry for one type of view, such as list.text.
		if end := bytes.IndexAny(value, "\"'<"); end >= 0 && bytes.Contains(value[:end], []byte(name)) {
			return false
		}
	}
	return true
}
