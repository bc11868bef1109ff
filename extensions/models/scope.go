package models

import (
	"fmt"
	"slices"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/odoo/support/spelling"
)

// Availability says whether an addon may rely on something.
type Availability string

// The availabilities, best first.
const (
	Own            Availability = "own"
	Dependency     Availability = "dependency"
	AutoInstall    Availability = "auto_install"
	NotADependency Availability = "not_a_dependency"
)

var availabilities = []Availability{Own, Dependency, AutoInstall, NotADependency}

// scope is the source as one addon sees it, or all of it if asker is nil.
type scope struct {
	*lookup.Source
	asker   *index.Addon
	closure graph.Set
	glue    graph.Set
}

func openScope(call *op.Call, module string) (*scope, error) {
	source, asker, err := lookup.OpenScope(call, module)
	if err != nil {
		return nil, err
	}
	s := &scope{Source: source, asker: asker}
	if asker != nil {
		s.closure = s.Graph().Closure(module)
	}
	return s, nil
}

// search returns the registry of the asker's dependencies if that has what is
// sought, and only otherwise reads every addon.
func (s *scope) search(has func(*index.Registry) bool) *index.Registry {
	var registry *index.Registry
	if s.asker != nil {
		registry = s.RegistryOf(s.closure)
	}
	if registry == nil || !has(registry) {
		registry = s.Registry()
	}
	s.Report(registry.Problems)
	return registry
}

func (s *scope) availabilityOf(addon string) Availability {
	switch {
	case s.asker == nil:
		return ""
	case addon == s.asker.Name:
		return Own
	case s.closure[addon]:
		return Dependency
	}
	if s.glue == nil {
		s.glue = s.Graph().Glue(s.closure)
	}
	if s.glue[addon] {
		return AutoInstall
	}
	return NotADependency
}

// weakest returns, of the addons that something needs, the least available.
func (s *scope) weakest(addons []string) (string, Availability) {
	rank := func(addon string) int { return slices.Index(availabilities, s.availabilityOf(addon)) }
	addon := slices.MaxFunc(addons, func(a, b string) int { return rank(a) - rank(b) })
	return addon, s.availabilityOf(addon)
}

// adviseOn tells the asker what it takes to use a thing that an addon provides.
func (s *scope) adviseOn(thing, provider string) {
	switch s.availabilityOf(provider) {
	case AutoInstall:
		s.Warn("%s is defined in %s, which %s gets only by auto_install: it may load later, or be uninstalled", thing, provider, s.asker.Name)
	case NotADependency:
		s.Warn("%s is defined in %s, which %s does not depend on", thing, provider, s.asker.Name)
	default:
		return
	}
	if s.Graph().Closure(provider)[s.asker.Name] {
		s.Remedy("%s depends on %s, so the reverse would be a cycle: move the code that needs %s into %[1]s.", provider, s.asker.Name, thing)
		return
	}
	s.Remedy("Add %q to depends in %s:%d.", provider, s.asker.ManifestPath, max(s.asker.Manifest().Line("depends"), 1))
}

// noteDeadCode warns of classes that would match if their file were imported.
// Without an asker, only the project's own addons are looked through.
func (s *scope) noteDeadCode(thing string, matches func(*index.Class) bool) {
	for _, addon := range s.Addons() {
		if addon != s.asker && (s.asker != nil || s.TypeOf(addon) != lookup.Custom) {
			continue
		}
		for _, class := range s.Unimported(addon) {
			if matches(class) {
				s.Warn("%s:%d has %s, but no __init__.py imports that file, so Odoo ignores it", class.Path, class.Lines.First, thing)
				s.Remedy("Import %s from the __init__.py beside it, and that folder from the addon's.", class.Path)
			}
		}
	}
}

// explainNoModel says what may be behind a model that no class has.
func (s *scope) explainNoModel(registry *index.Registry, model string) {
	s.NoteMissingCore()
	s.suggest(model, registry.Models())
	for _, class := range registry.Unnamed {
		if addon := s.Addon(class.Addon); addon == s.asker || s.TypeOf(addon) == lookup.Custom {
			s.Warn("%s", computedName(class))
		}
	}
}

func computedName(class *index.Class) string {
	return fmt.Sprintf("%s:%d: the model name of class %s is computed, so it is unknown", class.Path, class.Lines.First, class.Name)
}

func (s *scope) suggest(name string, known []string) []string {
	closest := spelling.Closest(name, known)
	if closest != nil {
		s.Remedy("%s", spelling.DidYouMean(closest))
	}
	return closest
}

// scanned lists the asker's files.
func (s *scope) scanned() []string {
	if s.asker == nil {
		return nil
	}
	return s.Scanned(s.Code(s.asker).Files)
}

func (s *scope) root() string {
	if s.asker == nil {
		return ""
	}
	return s.asker.Dir
}
