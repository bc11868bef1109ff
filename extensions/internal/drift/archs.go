package drift

import (
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/support/lazyregexp"
)

// archs compares the markup of views, less comments and spacing. Their other fields are values like any record's.
func (c *comparison) archs(db *live.DB, r *records) error {
	// Before 19, Odoo rewrites this one whenever a group changes.
	const generated = "base.user_groups_view"
	var sources []*views.View
	var ids []int
	for _, id := range r.order {
		view, row := c.Views().View(id), r.stored[id]
		if view == nil || row.Model != "ir.ui.view" || id == generated || !c.concerns(view.Addon) || !c.intact(view.Addon) {
			continue
		}
		isFrozen := view.NoUpdate || row.NoUpdate
		if !isFrozen || c.isOwn(view.Addon) && c.newer(view.Addon, view.Path) {
			sources, ids = append(sources, view), append(ids, row.ID)
		}
	}
	rows, err := db.ViewsByID(ids)
	if err != nil {
		return err
	}
	archs, err := db.SourceArchs(sources)
	for _, view := range sources {
		id := r.stored[view.ID]
		row, exists := rows[id.ID]
		if stored := row.Tree(nil); !exists || archs[view] == nil || stored != nil && sameMarkup(archs[view].String(), stored.String()) {
			continue
		}
		on := blame{view.Addon, view.Path, view.Line}
		if view.NoUpdate || id.NoUpdate {
			c.notApplied = append(c.notApplied, reasonFor(on, "view", differs, view.ID, "the arch of %s differs from the database's, and is under noupdate", view.ID))
			continue
		}
		c.note(on, "view", differs, view.ID, "the arch of %s differs from the database's", view.ID)
		if row.EditedByUser {
			c.threatenValue(on.module, id, "arch", "ir_ui_view", "arch_db")
		}
	}
	return err
}

var namespaceDeclaration = lazyregexp.Compile(` xmlns(?::[\w.-]+)?="[^"]*"`)

// sameMarkup lets a namespace be declared on any element, since Odoo moves and merges such declarations when it stores a view.
func sameMarkup(source, stored string) bool {
	if source == stored {
		return true
	}
	for _, declaration := range namespaceDeclaration.FindAllString(source, -1) {
		if !strings.Contains(stored, declaration) {
			return false
		}
	}
	return namespaceDeclaration.ReplaceAllString(source, "") == namespaceDeclaration.ReplaceAllString(stored, "")
}
