package drift

import (
	"slices"
	"strings"
	"sync"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/datafile"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/lazy"
	"oduit-ls/odoo/views"
)

// wiring are the models whose new records are looked for. Odoo's own code deletes records
// of others, so those count only in the project's own addons.
var wiring = []string{"ir.ui.view", "ir.model.access", "ir.rule", "res.groups", "ir.ui.menu", "ir.actions.act_window", "ir.actions.server", "ir.actions.report", "ir.actions.client"}

func (c *comparison) data(db *live.DB) error {
	var own []string
	for _, addon := range c.Members() {
		if c.source.TypeOf(addon) == lookup.Custom {
			own = append(own, addon.Name)
		}
	}
	ids, err := live.Column(db, `SELECT module || '.' || name AS name FROM ir_model_data
		WHERE model IN (SELECT jsonb_array_elements_text($1::jsonb)) OR module IN (SELECT jsonb_array_elements_text($2::jsonb))`, live.List(wiring), live.List(own))
	if err != nil {
		return err
	}
	rows, err := db.ViewsWithIDs()
	if err != nil {
		return err
	}
	removable, err := live.Column(db, `SELECT module || '.' || name AS name FROM ir_model_data
		WHERE noupdate IS NOT TRUE AND model IN ('ir.model.access', 'ir.rule', 'ir.ui.menu', 'ir.actions.act_window') ORDER BY id`)
	if err != nil {
		return err
	}
	c.newRecords(ids, own)
	for _, id := range removable {
		if owner, _, _ := strings.Cut(id, "."); c.intact(owner) && c.Records(id, nil) == nil && !slices.ContainsFunc(c.Members(), func(addon *index.Addon) bool { return c.Declarations(addon)[id] != nil }) {
			c.note(blame{module: owner}, "record", behind, id, "%s is no longer in the source", id)
		}
	}
	return c.views(db, rows)
}

func (c *comparison) newRecords(ids, own []string) {
	known, deleted := map[string]bool{}, sync.OnceValue(c.deletions)
	for _, id := range ids {
		known[id] = true
	}
	for _, addon := range c.Members() {
		isOwn := slices.Contains(own, addon.Name)
		for _, file := range addon.Data().Files {
			for _, record := range file.Records {
				// A theme's records are stored under other models.
				if file.Demo || record.ID == "" || record.NoUpdate || !isOwn && !slices.Contains(wiring, record.Model) || strings.HasPrefix(addon.Name, "theme_") {
					continue
				}
				if id := index.Qualify(addon.Name, record.ID); !known[id] && strings.HasPrefix(id, addon.Name+".") && !deleted()[id] {
					kind := "record"
					if record.View != nil {
						kind = "view"
					}
					known[id] = true
					c.note(blame{addon.Name, file.Path, record.Line}, kind, ahead, id, "%s is not in the database", id)
				}
			}
		}
	}
}

var deletion = lazy.Compile(`<delete\s[^>]*?\bid\s*=\s*["']([^"']+)`)

func (c *comparison) deletions() map[string]bool {
	deleted := map[string]bool{}
	for _, addon := range c.Members() {
		for _, file := range addon.Data().Files {
			src, _ := c.Text(file.Path)
			for _, match := range deletion.FindAllSubmatch(src, -1) {
				deleted[index.Qualify(addon.Name, string(match[1]))] = true
			}
		}
	}
	return deleted
}

func (c *comparison) intact(name string) bool {
	return c.sound(name, func(addon *index.Addon) []index.Problem { return addon.Data().Problems })
}

func (c *comparison) views(db *live.DB, rows []live.StoredView) error {
	var sources []*views.View
	names := map[int]string{}
	for _, row := range rows {
		names[row.ID] = row.XMLID
		if view := c.Views().View(row.XMLID); view != nil && !view.NoUpdate && !row.NoUpdate && c.intact(view.Addon) {
			sources = append(sources, view)
		} else if view == nil && !row.NoUpdate && c.intact(row.Module) {
			c.note(blame{module: row.Module}, "view", behind, row.XMLID, "%s is no longer in the source", row.XMLID)
		}
	}
	for _, addon := range c.Members() {
		for _, problem := range addon.Data().Problems {
			c.note(blame{addon.Name, problem.Path, problem.Line}, unmendable, differs, addon.Name, "the data of %s cannot be compared: %s", addon.Name, problem.Message)
		}
	}
	archs, err := db.SourceArchs(sources)
	for _, row := range rows {
		view := c.Views().View(row.XMLID)
		// Before 19, Odoo rewrites this one whenever a group changes.
		if archs[view] == nil || row.XMLID == "base.user_groups_view" {
			continue
		}
		on := blame{view.Addon, view.Path, view.Line}
		switch stored := row.Tree(nil); {
		case stored == nil || stored.String() != archs[view].String():
			c.note(on, "view", differs, view.ID, "the arch of %s differs from the database's", view.ID)
		case view.Parent != "" && view.Parent != names[row.ParentID]:
			c.note(on, "view", differs, view.ID, "%s inherits from %s in the source, but not in the database", view.ID, view.Parent)
		case view.Priority != row.Priority && view.Priority != datafile.DefaultPriority: // an update leaves what the source does not set
			c.note(on, "view", differs, view.ID, "%s has the priority %d in the source, and %d in the database", view.ID, view.Priority, row.Priority)
		}
	}
	return err
}
