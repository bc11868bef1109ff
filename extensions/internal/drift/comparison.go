package drift

import (
	"fmt"
	"strconv"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/project/graph"
)

// unmendable is the kind of what no update of the addon would put right.
const unmendable = "source"

// comparison is one pass over the source of some addons and a database.
type comparison struct {
	*scope.Scope
	stored *Stored
	source *lookup.Source
	only   graph.Set // the addons to report on; nil for all

	reasons    []Reason
	notApplied []Reason
	caveats    []Caveat
	threats    []Threat

	isNewer map[string]bool // by path
}

// blame is who and where a reason is about.
type blame struct {
	module, path string
	line         int
}

// open fails where source and database cannot be compared at all.
func open(db *live.DB) (*lookup.Source, *Stored, error) {
	s, err := lookup.Open(db.Call)
	if err != nil {
		return nil, nil, err
	}
	stored, err := read(db)
	if err != nil {
		return nil, nil, err
	}
	return s, stored, stored.checkSeries(s)
}

func (stored *Stored) checkSeries(s *lookup.Source) error {
	version := stored.modules["base"].Version
	if s.Series() == 0 || strings.Contains(version, fmt.Sprint(s.Series(), ".")) {
		return nil
	}
	return op.Fail("ConfigError", "the database has base %s, but the source is Odoo %s", version, s.SeriesName()).Coded("runtime.wrong_series")
}

// Series is that of the source. In a project without Odoo's own source, the database tells it.
func (c *comparison) Series() int {
	if known := c.Scope.Series(); known != 0 {
		return known
	}
	major, _, _ := strings.Cut(strings.TrimPrefix(c.stored.modules["base"].Version, "saas~"), ".")
	number, _ := strconv.Atoi(major)
	return number
}

func (stored *Stored) compare(s *lookup.Source, addons graph.Set) *comparison {
	return &comparison{Scope: scope.Of(s.Snapshot, addons), stored: stored, source: s, isNewer: map[string]bool{}}
}

func (c *comparison) run(db *live.DB) error {
	c.addons()
	c.models()
	if err := c.constraints(db); err != nil {
		return err
	}
	return c.data(db)
}

// concerns reports whether the answer is to be about an addon.
func (c *comparison) concerns(module string) bool { return c.only == nil || c.only[module] }

func reasonFor(on blame, kind string, direction Direction, subject, format string, args ...any) Reason {
	return Reason{on.module, kind, direction, subject, fmt.Sprintf(format, args...), on.path, on.line}
}

func (c *comparison) note(on blame, kind string, direction Direction, subject, format string, args ...any) {
	if c.concerns(on.module) {
		c.reasons = append(c.reasons, reasonFor(on, kind, direction, subject, format, args...))
	}
}

func (c *comparison) isOwn(module string) bool {
	addon := c.Addon(module)
	return addon != nil && c.source.TypeOf(addon) == lookup.Custom
}

// sound is false for an addon whose source cannot say what it lacks.
func (c *comparison) sound(name string, problems func(*index.Addon) []index.Problem) bool {
	addon := c.Addon(name)
	return addon != nil && c.Set[name] && addon.Manifest().Readable() && len(problems(addon)) == 0
}
