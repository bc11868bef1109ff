// Package successors finds what has taken the place of a thing that an earlier Odoo had. It compares the source of the
// two Odoos, and without the earlier one knows only a short list.
package successors

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/migration"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/text"
)

// Finder looks from the dependencies of one addon. It is for one goroutine.
type Finder struct {
	// Earlier is nil without the earlier Odoo.
	Earlier, Now *scope.Scope
	// CoreRoots are the folders of the addons that come with the project's Odoo.
	CoreRoots []string
}

// Successor is what is known of a thing that is gone. The zero value knows nothing.
type Successor struct {
	// Name is empty if nothing has taken its place.
	Name     string
	Evidence string
	// IsCertain is set if the name may be written without a look.
	IsCertain bool
	// Was and Is are a file and a line, or empty.
	Was, Is string
}

// String words it as the remedy of a problem.
func (s Successor) String() (sentences string) {
	if s.Was != "" {
		sentences = "The earlier Odoo has it at " + s.Was + ". "
	}
	if s.Name == "" {
		return sentences + "Nothing has plainly taken its place."
	}
	verb := "may be"
	if s.IsCertain {
		verb = "is"
	}
	if sentences += fmt.Sprintf("Its successor %s `%s`", verb, s.Name); s.Is != "" {
		sentences += ", at " + s.Is
	}
	return sentences + ": " + s.Evidence + "."
}

func placeOf(s *scope.Scope, path string, span text.Span) string {
	return lineOf(s, path, textOf(s, path).lines().Line(int(span.Start)))
}

// source is a file that has been read.
type source struct {
	bytes []byte
	lines func() *text.Mapper
}

var sources = index.PerSnapshot(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

func textOf(s *scope.Scope, path string) *source {
	read, isKnown := sources(s.Snapshot).Load(path)
	if !isKnown {
		src, _ := s.Text(path)
		read, _ = sources(s.Snapshot).LoadOrStore(path, &source{src, sync.OnceValue(func() *text.Mapper { return text.NewMapper(src) })})
	}
	return read.(*source)
}

// lineOf names a file from its addon on, or from the folder odoo.
func lineOf(s *scope.Scope, path string, line int) string {
	if addon := s.AddonOf(path); addon != nil {
		relative, _ := addon.Relative(path)
		return fmt.Sprintf("%s/%s:%d", addon.Name, relative, line)
	}
	path = filepath.ToSlash(path)
	return fmt.Sprintf("%s:%d", path[strings.LastIndex(path, "/odoo/")+1:], line)
}

// fromList follows the list over several series, until it comes to a name that exists.
func (s *Successor) fromList(prefix, old string, exists func(string) bool) bool {
	for name := known[prefix+old]; name != ""; name = known[prefix+name] {
		if exists(name) {
			s.Name, s.Evidence, s.IsCertain = name, "Odoo has renamed it", !slices.Contains(guesses, prefix+old)
			return true
		}
	}
	return false
}

func (f Finder) earlierModel(name string) *orm.Model {
	if f.Earlier == nil {
		return nil
	}
	for old, new := range known {
		if new == name && f.Earlier.Schema().Model(name) == nil && f.Earlier.Schema().Model(old) != nil {
			name = old
		}
	}
	return f.Earlier.Schema().Model(name)
}

func placeOfField(s *scope.Scope, field *orm.Field) string {
	if field == nil || len(field.Definitions) == 0 {
		return ""
	}
	first := field.Definitions[len(field.Definitions)-1]
	return placeOf(s, first.Path, first.NameSpan)
}

// stemOf is a field's name without what says how many records it holds.
func stemOf(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "_ids"), "_id"), "s")
}

// Field is for a field that a model no longer has.
func (f Finder) Field(model *orm.Model, name string) (s Successor) {
	var old *orm.Field
	earlier := f.earlierModel(model.Name)
	if earlier != nil {
		old = earlier.Field(name)
		s.Was = placeOfField(f.Earlier, old)
	}
	if !s.fromList(model.Name+":", name, func(name string) bool { return model.Field(name) != nil }) && old != nil {
		label, _ := old.Label()
		for _, other := range slices.Sorted(maps.Keys(model.Fields())) {
			new := model.Field(other)
			newLabel, _ := new.Label()
			hasLabel, hasStem := label != "" && newLabel == label, stemOf(other) == stemOf(name)
			if earlier.Field(other) != nil || !hasLabel && !hasStem {
				continue
			}
			hasType := new.Kind() == old.Kind() && new.Comodel() == old.Comodel()
			switch {
			case s.Name != "" && (s.IsCertain || !hasType):
				s.IsCertain = s.IsCertain && !hasType // Of two that are as good, neither is certain.
			case hasType && hasLabel:
				s.Name, s.Evidence, s.IsCertain = other, "it is new, and has the same type and label", true
			case hasType:
				s.Name, s.Evidence, s.IsCertain = other, "it is new, and has the same type and nearly the same name", true
			default:
				s.Name, s.Evidence = other, "it is new, and has the same label or nearly the same name, but another type"
			}
		}
	}
	s.Is = placeOfField(f.Now, model.Field(s.Name))
	return s
}

// bodies holds the words of methods for as long as the earlier Odoo is kept, which is for one port.
var bodies = index.PerSnapshot(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

func (f Finder) wordsOf(in *scope.Scope, method orm.Method) map[string]bool {
	known := bodies(f.Earlier.Snapshot)
	if words, isKnown := known.Load(method.Function); isKnown {
		return words.(map[string]bool)
	}
	words := migration.Words(bodyOf(in, method))
	known.Store(method.Function, words)
	return words
}

func bodyOf(in *scope.Scope, method orm.Method) string {
	src, span := textOf(in, method.Path).bytes, method.Function.Span
	return string(src[min(int(span.Start), len(src)):min(int(span.End), len(src))])
}

// likeness is the share of all members that two sets have in common, in hundredths.
func likeness(one, other map[string]bool) int {
	shared := 0
	for word := range one {
		if other[word] {
			shared++
		}
	}
	return 100 * shared / max(1, len(one)+len(other)-shared)
}

// Method is for a method that Odoo's classes of a model no longer have. It is never certain, since callers change too.
func (f Finder) Method(model *orm.Model, name string) (s Successor) {
	earlier := f.earlierModel(model.Name)
	if earlier == nil || earlier.Chain(name) == nil {
		return s
	}
	base := func(model *orm.Model, name string) orm.Method { return model.Chain(name)[len(model.Chain(name))-1] }
	old := base(earlier, name)
	s.Was = placeOf(f.Earlier, old.Path, old.Function.NameSpan)
	best, words := 40, f.wordsOf(f.Earlier, old)
	for _, other := range model.MethodNames() {
		if earlier.Chain(other) != nil || other == name {
			continue
		}
		new := base(model, other)
		if addon := f.Now.Addon(new.Addon); addon != nil && !f.isOfOdoo(addon) {
			continue
		}
		if share := likeness(words, f.wordsOf(f.Now, new)); share > best {
			best, s.Name, s.Is = share, other, placeOf(f.Now, new.Path, new.Function.NameSpan)
			s.Evidence = fmt.Sprintf("it is new, and the two bodies share %d%% of their words", share)
		}
	}
	return s
}

func declaredFields(classes []*index.Class) map[string]bool {
	names := map[string]bool{}
	for _, class := range classes {
		for _, field := range class.Fields {
			names[field.Name] = true
		}
	}
	return names
}

// Model is for a model that is gone.
func (f Finder) Model(name string) (s Successor) {
	now := f.Now.Schema()
	isListed := s.fromList("", name, func(name string) bool { return now.Model(name) != nil })
	if f.Earlier != nil && len(f.Earlier.Schema().Declarations(name)) > 0 {
		old := f.Earlier.Schema().Declarations(name)
		s.Was = placeOf(f.Earlier, old[0].Path, old[0].NameSpan)
		best, fields := 50, declaredFields(old)
		for _, other := range now.Models() {
			share := likeness(fields, declaredFields(now.Declarations(other)))
			if !isListed && share > best && len(f.Earlier.Registry().Declarations(other)) == 0 {
				best, s.Name, s.Evidence = share, other, fmt.Sprintf("it is new, and the two share %d%% of their fields", share)
			}
		}
	}
	if new := now.Declarations(s.Name); s.Name != "" && len(new) > 0 {
		s.Is = placeOf(f.Now, new[0].Path, new[0].NameSpan)
	}
	return s
}

// XMLID is for a record that is gone.
func (f Finder) XMLID(id string) (s Successor) {
	addon, local, _ := strings.Cut(id, ".")
	if stem, isOfModel := strings.CutPrefix(local, "model_"); isOfModel {
		if new := f.Model(strings.ReplaceAll(stem, "_", ".")); new.IsCertain {
			new.Name = scope.ModelID(f.Now.Schema().Declarations(new.Name)[0].Addon, new.Name)
			return new
		}
	}
	if f.Earlier == nil || len(f.Earlier.Records(id, nil)) == 0 {
		return s
	}
	old := f.Earlier.Records(id, nil)[0]
	s.Was = lineOf(f.Earlier, old.Path, old.Line)
	oldName, count := nameOfRecord(f.Earlier, old), 0
	for _, member := range f.Now.Members() {
		declarations := f.Now.Declarations(member)
		candidates := []string{member.Name + "." + local}
		if member.Name == addon {
			candidates = slices.Sorted(maps.Keys(declarations))
		}
		for _, other := range candidates {
			if len(declarations[other]) == 0 || !strings.HasPrefix(other, member.Name+".") || !f.isOfOdoo(member) {
				continue
			}
			new := declarations[other][0]
			if new.Model != old.Model || len(f.Earlier.Records(other, nil)) > 0 {
				continue
			}
			evidence := "it is new, and has the same id in another addon"
			if other != member.Name+"."+local {
				if evidence = "it is new, and has the same name"; oldName == "" || nameOfRecord(f.Now, new) != oldName {
					continue
				}
			}
			count++
			s.Name, s.Evidence, s.Is, s.IsCertain = other, evidence, lineOf(f.Now, new.Path, new.Line), count == 1
		}
	}
	if count > 0 {
		return s
	}
	// It may have gone to an addon that has been split off, and is not among the dependencies.
	for dependent := range f.Now.Graph().Dependents(addon) {
		other := f.Now.Snapshot.Addon(dependent)
		if !f.isOfOdoo(other) || f.Earlier.Snapshot.Addon(dependent) != nil {
			continue
		}
		if new := f.Now.Declarations(other)[dependent+"."+local]; len(new) > 0 && new[0].Model == old.Model {
			s.Name, s.Evidence, s.IsCertain = dependent+"."+local, "it has the same id in a new addon", true
			s.Is = lineOf(f.Now, new[0].Path, new[0].Line)
		}
	}
	return s
}

func (f Finder) isOfOdoo(addon *index.Addon) bool { return slices.Contains(f.CoreRoots, addon.Root) }

// nameOfRecord is a record's name with the model that it is about, as a view is.
func nameOfRecord(s *scope.Scope, record scope.Declaration) (name string) {
	element := s.Element(record.Record)
	if element == nil {
		return ""
	}
	name = element.Get("name")
	for _, field := range element.Children {
		if key := field.Get("name"); field.Tag == "field" && (key == "name" || key == "model" || key == "res_model") {
			name += strings.ReplaceAll(strings.TrimSpace(field.Text), "tree", "list") + " "
		}
	}
	return name
}

// Addon is for a dependency that is gone. Its successor is the addon that now declares most of its fields.
func (f Finder) Addon(name string) (s Successor) {
	isListed := s.fromList("addon/", name, func(name string) bool { return f.Now.Snapshot.Addon(name) != nil })
	if f.Earlier == nil || f.Earlier.Snapshot.Addon(name) == nil {
		return s
	}
	old := f.Earlier.Snapshot.Addon(name)
	s.Was = lineOf(f.Earlier, old.ManifestPath, 1)
	total, holders := 0, map[string]int{}
	for _, class := range f.Earlier.Code(old).Classes {
		for _, field := range class.Fields {
			total++
			for _, new := range f.Now.Registry().Classes(class.Model) {
				if new.Field(field.Name) != nil {
					holders[new.Addon]++
				}
			}
		}
	}
	for _, holder := range slices.Sorted(maps.Keys(holders)) {
		if count := holders[holder]; !isListed && 2*count > total && count > holders[s.Name] {
			s.Name, s.IsCertain, s.Evidence = holder, count == total, fmt.Sprintf("it has %d of the %d fields", count, total)
		}
	}
	return s
}
