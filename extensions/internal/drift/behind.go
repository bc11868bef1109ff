package drift

import (
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/project/graph"
)

// WarnIfBehind is for an answer that comes from the database, and that a user will take to be about
// the source. Among the addons given, or all for nil, it compares the project's own that have a file
// newer than their last update. Newer Python alone is no cause: Odoo runs that as it is.
func WarnIfBehind(db *live.DB, addons graph.Set) {
	s, err := lookup.Open(db.Call)
	if err != nil || !s.HasCore() {
		return
	}
	stored, err := readModules(db)
	if err != nil || stored.checkSeries(s) != nil {
		return
	}
	c := stored.compare(s, stored.installed())
	c.only = graph.Set{}
	for name := range c.Set {
		if (addons == nil || addons[name]) && c.isOwn(name) && (c.hasNewerData(c.Addon(name)) || c.hasNewerCode(name)) {
			c.only[name] = true
		}
	}
	if len(c.only) == 0 || stored.readModels(db) != nil || c.run(db) != nil {
		return
	}
	found := c.summarize()
	data := slices.DeleteFunc(found.NotCompared, func(caveat Caveat) bool { return filepath.Ext(caveat.Path) == ".py" })
	switch {
	case len(found.Update) > 0:
		first := found.Reasons[slices.IndexFunc(found.Reasons, func(reason Reason) bool { return reason.Kind != unmendable })]
		db.Warn("the database is behind the source, and this answer is about the database: %s%s", first.Message, andMore(len(found.Reasons)-1))
		db.Remedy("Update %s in the database; db-drift lists the differences.", strings.Join(found.Update, ", "))
	case len(data) > 0:
		db.Warn("the database may be behind the source: %s%s has changed since the last update", data[0].Path, andMore(len(data)-1))
		db.Remedy("Update %s in the database.", data[0].Module)
	}
	if len(found.NotApplied) > 0 {
		db.Warn("an update would not bring the database in line with the source: %s%s", found.NotApplied[0].Message, andMore(len(found.NotApplied)-1))
	}
}
