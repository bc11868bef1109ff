// Package drift compares the source with a database, by SQL and the index
// alone. It starts no Odoo.
package drift

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/graph"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/scope"
)

// Operations lists this family's operations.
func Operations() []*op.Operation { return []*op.Operation{DBDrift} }

// DBDrift is db-drift.
var DBDrift = op.Define(op.Spec{
	Name: "db-drift", Type: "database_drift", Safety: op.ReadOnly, Tier: op.Beta,
	Summary: "Say which addons need an update, and why: fields, columns, views, versions and dependencies that differ between source and database.",
	Details: "Of records other than views it sees only those that are new or gone, and only access lines, rules, groups, menus and actions. " +
		"Records under noupdate are left out, since an update would not change them.",
}, live.Reading(Find))

// Query asks for drift.
type Query struct {
	Modules string `json:"module" jsonschema:"Report only on this addon; several with commas."`
	live.Flags
	op.Page
}

// Drift is the answer of db-drift.
type Drift struct {
	Database string   `json:"database"`
	InSync   bool     `json:"in_sync"`
	Update   []string `json:"modules_to_update" jsonschema:"The fewest that mend it: Odoo also updates what depends on them."`
	Drifted  []string `json:"drifted_modules" jsonschema:"All that have a reason."`
	Reasons  []Reason `json:"reasons" page:"true"`
	op.Paging
}

// Reason is one difference.
type Reason struct {
	Module    string    `json:"module"`
	Kind      string    `json:"kind" jsonschema:"state, source, version, dependency, model, field, column, view or record."`
	Direction Direction `json:"direction" jsonschema:"ahead if only the source has it, behind if only the database has, or differs."`
	Subject   string    `json:"subject" jsonschema:"An addon, a model, model:field or an XML id."`
	Message   string    `json:"message"`
	Path      string    `json:"path,omitzero"`
	Line      int       `json:"line,omitzero"`
}

// Direction says where the source stands.
type Direction string

const (
	ahead   Direction = "ahead"
	behind  Direction = "behind"
	differs Direction = "differs"
)

// unmendable is the kind of what no update would put right.
const unmendable = "source"

type comparison struct {
	*scope.Scope // of the installed addons
	stored       *Stored
	source       *lookup.Source
	reasons      []Reason
}

// blame is who and where a reason is about.
type blame struct {
	module, path string
	line         int
}

func (c *comparison) note(on blame, kind string, direction Direction, subject, format string, args ...any) {
	c.reasons = append(c.reasons, Reason{on.module, kind, direction, subject, fmt.Sprintf(format, args...), on.path, on.line})
}

// Find answers db-drift.
func Find(db *live.DB, in Query) (*Drift, error) {
	s, err := lookup.Open(db.Call)
	if err != nil {
		return nil, err
	}
	stored, err := read(db)
	if err != nil {
		return nil, err
	}
	only := lookup.Names(in.Modules)
	for _, name := range only {
		if installed := stored.modules[name].Installed(); !installed && s.Addon(name) == nil {
			return nil, s.NoSuchAddon(name)
		} else if !installed {
			s.Warn("%s is not installed", name)
		}
	}
	if !s.HasCore() {
		return nil, op.Fail("ConfigError", "Odoo's own source is not in this project, so there is nothing to compare the database with").Remedy("`oduit-ls doctor` shows where it was sought.")
	} else if version := stored.modules["base"].Version; s.Series() != 0 && !strings.Contains(version, fmt.Sprint(s.Series(), ".")) {
		return nil, op.Fail("ConfigError", "the database has base %s, but the source is Odoo %s", version, s.SeriesName()).Coded("runtime.wrong_series")
	}
	c := stored.compare(s)
	s.Report(c.Schema().Problems)
	for _, name := range c.Set.Sorted() {
		c.addon(name)
	}
	c.models()
	if err := c.data(db); err != nil {
		return nil, err
	}
	reasons := slices.DeleteFunc(c.reasons, func(reason Reason) bool { return len(only) > 0 && !slices.Contains(only, reason.Module) })
	drift := summarize(s.Graph(), reasons)
	if drift.Database = db.Name; drift.Update != nil {
		s.Remedy("Run update-module %s.", strings.Join(drift.Update, ","))
	} else if drift.InSync {
		s.Remedy("Constraints, and the values in records other than views, were not compared: after changing those, update all the same.")
	}
	return drift, nil
}

func summarize(g *graph.Graph, reasons []Reason) *Drift {
	slices.SortStableFunc(reasons, func(a, b Reason) int { return g.Compare(a.Module, b.Module) })
	drift := &Drift{InSync: len(reasons) == 0, Reasons: reasons}
	covered := graph.Set{}
	for _, reason := range reasons {
		if !slices.Contains(drift.Drifted, reason.Module) {
			drift.Drifted = append(drift.Drifted, reason.Module)
		}
		if reason.Kind != unmendable && g.Has(reason.Module) && !covered[reason.Module] {
			drift.Update, covered[reason.Module] = append(drift.Update, reason.Module), true
			for dependent := range g.Dependents(reason.Module) {
				covered[dependent] = true
			}
		}
	}
	return drift
}

func (c *comparison) addon(name string) {
	row, addon := c.stored.modules[name], c.Addon(name)
	if addon == nil {
		// Studio keeps its records under a module that has no source.
		if name != "studio_customization" {
			c.note(blame{module: name}, unmendable, behind, name, "%s is installed, but its source is not in the project", name)
		}
		return
	}
	m := addon.Manifest()
	at := func(key string) blame { return blame{name, addon.ManifestPath, max(m.Line(key), 1)} }
	if !m.Readable() || !m.Installable {
		c.note(at("installable"), unmendable, differs, name, "%s is installed, but its manifest is broken or not installable", name)
		return
	}
	if row.State == "to upgrade" {
		c.note(blame{module: name}, "state", ahead, name, "an update of %s is pending or has failed", name)
	}
	if version := m.FullVersion(c.source.Config.Version); version != row.Version && c.source.Config.Version != "" {
		c.note(at("version"), "version", compareVersions(version, row.Version), name, "the source has version %s, the database %s", version, row.Version)
	}
	required := m.Requires(name)
	for _, dependency := range required {
		if !c.Set[dependency] {
			c.note(at("depends"), "dependency", ahead, dependency, "%s depends on %s, which is not installed", name, dependency)
		} else if !slices.Contains(row.Depends, dependency) && dependency != "base" {
			c.note(at("depends"), "dependency", ahead, dependency, "the dependency on %s is new", dependency)
		}
	}
	for _, dependency := range row.Depends {
		if !slices.Contains(required, dependency) && dependency != "base" {
			c.note(at("depends"), "dependency", behind, dependency, "the dependency on %s is no longer in the manifest", dependency)
		}
	}
}

func compareVersions(source, stored string) Direction {
	if slices.CompareFunc(strings.Split(source, "."), strings.Split(stored, "."), func(a, b string) int {
		return strings.Compare(fmt.Sprintf("%20s", a), fmt.Sprintf("%20s", b))
	}) < 0 {
		return behind
	}
	return ahead
}

// sound is false for an addon whose source cannot say what it lacks.
func (c *comparison) sound(name string, problems func(*index.Addon) []index.Problem) bool {
	addon := c.Addon(name)
	return addon != nil && c.Set[name] && addon.Manifest().Readable() && len(problems(addon)) == 0
}
