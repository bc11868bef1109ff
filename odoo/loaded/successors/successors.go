// Package successors finds what has taken the place of a thing that an earlier Odoo had. It compares the source of the
// two Odoos, and without the earlier one knows only a short list.
package successors

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/text"
)

// Finder looks from the dependencies of one addon. It must be used by one goroutine only.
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
	// IsReadAlike is set for a field that is not certain, and yet gives the same records to code that reads it.
	IsReadAlike bool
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

// earlierHolder is the model in which to seek a member in the earlier Odoo, or nil. For a model that was not there, such
// as an addon's own, it is one that this inherits from.
func (f Finder) earlierHolder(model *orm.Model, member string) *orm.Model {
	if same := f.earlierModel(model.Name); same != nil || f.Earlier == nil {
		return same
	}
	var holder *orm.Model
	for _, part := range model.Parts {
		if part.Declared != nil && holder == nil {
			if holder = f.earlierModel(part.Declared.Model); holder != nil && holder.Field(member) == nil && holder.Chain(member) == nil {
				holder = nil
			}
		}
	}
	return cmp.Or(holder, f.earlierModel("base"))
}

func (f Finder) isOfOdoo(addon *index.Addon) bool { return slices.Contains(f.CoreRoots, addon.Root) }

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
