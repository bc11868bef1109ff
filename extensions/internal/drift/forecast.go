package drift

import (
	"maps"
	"slices"
	"time"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project/graph"
)

// Work is what a run of Odoo loads anew.
type Work struct {
	Install, Update []string
	// Pending are those that Odoo is to finish on its own, without their dependents.
	Pending []string
}

// Forecast is what some work would remove from a database, as far as the source shows it.
type Forecast struct {
	Updated    []UpdatedAddon // in load order
	Threats    []Threat
	BlindSpots []string
}

// UpdatedAddon is an installed addon that the work loads anew.
type UpdatedAddon struct {
	*index.Addon
	Version    string // in the database
	LastUpdate time.Time
	IsOwn      bool
}

// Foresee reads no values, and knows nothing of migration scripts.
func Foresee(db *live.DB, work Work) (*Forecast, error) {
	s, stored, err := open(db)
	if err != nil {
		return nil, err
	}
	installed, loaded := stored.installed(), graph.Set{}
	for _, name := range work.Update {
		if installed[name] {
			maps.Copy(loaded, s.Graph().Dependents(name))
		}
	}
	maps.DeleteFunc(loaded, func(name string, _ bool) bool { return !installed[name] })
	for _, name := range slices.Concat(work.Update, work.Pending) {
		loaded[name] = true
	}
	for _, name := range work.Install {
		if !installed[name] {
			loaded[name] = true
		}
	}
	afterwards := maps.Clone(installed)
	for name := range s.Graph().Closure(loaded.Sorted()...) {
		if !installed[name] {
			afterwards[name], loaded[name] = true, true
		}
	}
	c := stored.compare(s, afterwards)
	c.only = loaded
	if err := c.run(db); err != nil {
		return nil, err
	}
	forecast := &Forecast{}
	for _, addon := range s.InLoadOrder(loaded) {
		if row := stored.modules[addon.Name]; row.Installed() {
			forecast.Updated = append(forecast.Updated, UpdatedAddon{addon, row.Version, stored.lastUpdate(addon.Name), c.isOwn(addon.Name)})
		}
	}
	if !s.HasCore() {
		forecast.BlindSpots = append(forecast.BlindSpots, "Odoo's own addons, and changes of type or selection in their models, since their source is not in the project")
	}
	for _, reason := range c.reasons {
		if reason.Kind == unmendable && reason.Subject == reason.Module && reason.Direction != ahead {
			forecast.BlindSpots = append(forecast.BlindSpots, reason.Message)
		}
	}
	happening := slices.DeleteFunc(c.threats, func(threat Threat) bool { return !threat.happensIn(loaded) })
	for _, threat := range happening {
		// A table that goes stands for its columns.
		isWithin := func(other Threat) bool {
			return other.Thing == Table && other.Field == "" && !other.SomeRows && other.Model == threat.Model
		}
		if threat.Field == "" || !slices.ContainsFunc(happening, isWithin) {
			forecast.Threats = append(forecast.Threats, threat)
		}
	}
	return forecast, nil
}
