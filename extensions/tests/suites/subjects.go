package suites

import (
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

// subject is a thing that a change touched, by the names that a test would use.
type subject struct {
	what   string
	models words // a test of it is in a class that mentions one of these
	names  words // or, more to the point, itself mentions one of these
	// narrow says that tests which mention a name are enough.
	narrow bool
	vague  bool // its names are so common that they say nothing of a test
	http   bool // it is reached only through a browser or a request
}

// subjectsOf is empty if what the change does cannot be told.
func (p *picker) subjectsOf(c change) []subject {
	switch path.Ext(c.relative) {
	case ".py":
		return p.inPython(c)
	case ".xml", ".csv":
		if !strings.HasPrefix(c.relative, "static/") {
			return p.inData(c)
		}
	}
	if !strings.HasPrefix(c.relative, "static/") {
		return nil
	}
	tours := words{}
	for _, match := range tourName.FindAllSubmatch(p.texts.file(c.path()), -1) {
		tours.add(string(match[1]))
	}
	return []subject{{what: c.relative, names: tours, narrow: true, http: true}}
}

var (
	tourName     = lazyregexp.Compile(`(?:tours['"]\)\s*\.add|tour\.register|register\w*Tour)\(\s*['"](\w+)`)
	routeLiteral = lazyregexp.Compile(`^/[\w./]*`)
)

func (p *picker) inPython(c change) (subjects []subject) {
	modelClasses := map[int]*index.Class{}
	for _, class := range p.Code(c.addon).Classes {
		if class.Path == c.path() {
			modelClasses[class.Lines.First] = class
		}
	}
	file, removedMembers := python.Scan(p.texts.file(c.path())), p.removedFromPython(c, membersOf)
	for _, class := range file.Classes {
		if model := modelClasses[class.Lines.First]; model != nil && c.touches(class.Lines) {
			subjects = append(subjects, p.inModel(c, model, removedMembers))
		} else if class.Outer == nil && c.touches(class.Lines) {
			subjects = append(subjects, inPlainClass(c, class))
		}
	}
	for _, function := range file.Functions {
		if c.lines != nil && c.touches(function.Lines) || len(file.Classes) == 0 {
			subjects = append(subjects, subject{what: function.Name, names: wordsOf(function.Name), narrow: true})
		}
	}
	// Imports and constants bear on the whole file.
	if subjects == nil && c.lines != nil {
		return p.inPython(change{addon: c.addon, relative: c.relative})
	}
	return subjects
}

func (p *picker) inModel(c change, class *index.Class, removedMembers []string) subject {
	found := subject{what: class.Model, models: p.withHeirs(c.addon, class.Model), names: words{}, narrow: c.lines != nil}
	members := map[string]python.Lines{}
	for _, field := range class.Fields {
		members[field.Name] = field.Lines
	}
	for _, method := range class.Methods {
		members[method.Name] = withDecorators(method)
	}
	for name, lines := range members {
		if c.touches(lines) {
			found.names.add(name)
		}
	}
	found.names.add(removedMembers...)
	// A test reaches a private method through the field that it computes, or a method that calls it.
	const maxHops = 3
	for hop := 0; hop < maxHops && found.narrow; hop++ {
		reached := words{}
		for name, lines := range members {
			if slices.ContainsFunc(found.names.in(p.texts.lines(class.Path, lines)).sorted(), isDistinctive) {
				reached.add(name)
			}
		}
		found.names.add(reached.sorted()...)
	}
	if found.narrow && len(found.names) > 0 && !slices.ContainsFunc(found.names.sorted(), isDistinctive) {
		found.narrow, found.vague = false, true
	}
	// Odoo calls these by itself, so no test has to name them.
	for _, method := range class.Methods {
		if found.names[method.Name] && (slices.Contains(calledByOdoo, method.Name) || slices.ContainsFunc(method.Decorators, isHook)) {
			found.narrow = false
		}
	}
	return found
}

var calledByOdoo = []string{"create", "write", "unlink", "copy", "default_get", "_search", "init"}

func isHook(decorator python.Value) bool {
	return slices.Contains([]string{"api.constrains", "api.onchange", "api.ondelete"}, decorator.Text)
}

// isDistinctive tells a name that is unlikely to mean something else.
func isDistinctive(name string) bool {
	return strings.ContainsAny(strings.TrimSuffix(strings.TrimSuffix(name, "_id"), "_ids"), "_./")
}

func withDecorators(method python.Function) python.Lines {
	return python.Lines{First: method.Lines.First - len(method.Decorators), Last: method.Lines.Last}
}

// withHeirs adds the addon's models that have this one as a mixin.
func (p *picker) withHeirs(addon *index.Addon, model string) words {
	models := wordsOf(model)
	for _, class := range p.Code(addon).Classes {
		if slices.ContainsFunc(slices.Concat(class.Inherit, class.Delegates), func(parent string) bool { return models[parent] }) {
			models.add(class.Model)
		}
	}
	return models
}

func inPlainClass(c change, class *python.Class) subject {
	found := subject{what: class.Name, names: wordsOf(class.Name), narrow: true}
	for _, method := range class.Methods {
		for _, decorator := range method.Decorators {
			if !strings.HasSuffix(decorator.Text, "route") {
				continue
			}
			found.http = true
			routes := decorator.Argument("route", 0)
			for _, route := range append([]python.Value{routes}, routes.Items...) {
				if literal := routeLiteral.FindString(route.AsString()); len(literal) > 1 && c.touches(withDecorators(method)) {
					found.names.add(literal)
				}
			}
		}
	}
	return found
}

func (p *picker) inData(c change) []subject {
	found := subject{what: "the records", models: words{}, names: words{}}
	lines := text.NewMapper(p.texts.file(c.path()))
	for _, file := range c.addon.Data().Files {
		for _, record := range file.Records {
			if file.Path != c.path() || !c.touches(python.Lines{First: record.Line, Last: lines.Line(int(record.Span.End))}) {
				continue
			}
			found.names.add(index.Qualify(c.addon.Name, record.ID))
			if record.View != nil {
				found.models.add(record.View.Model)
			}
			found.http = found.http || record.Kind == datafile.KindTemplate
		}
	}
	return []subject{found}
}
