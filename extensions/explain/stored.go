package explain

import (
	"oduit-ls/extensions/internal/live"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/syntax/xml"
)

// storedFamily reads the views around one from the database. Where the source
// has the same arch, its elements stand in, since they know their lines.
func storedFamily(db *live.DB, source *views.Catalog, name string) (*views.Catalog, *views.View, error) {
	rows, err := db.Family(name)
	if err != nil || len(rows) == 0 {
		return nil, nil, err
	}
	names := map[int]string{}
	var twins []*views.View
	for _, row := range rows {
		if names[row.ID] = row.Name(); source.View(row.XMLID) != nil {
			twins = append(twins, source.View(row.XMLID))
		}
	}
	archs, err := db.SourceArchs(twins)
	var all []*views.View
	for _, row := range rows {
		view := &views.View{
			Origin: xml.Origin{ID: row.Name(), Addon: row.Module}, Model: row.Model, Parent: names[row.ParentID],
			Priority: row.Priority, Primary: row.Mode == datafile.ModePrimary, Inactive: !row.Active, Order: row.ID,
		}
		twin := source.View(row.XMLID)
		view.Arch = func() *xml.Node {
			stored := row.Tree(&view.Origin)
			if written := archs[twin]; written != nil && stored != nil && written.String() == stored.String() {
				view.Addon, view.Path, view.Line = twin.Addon, twin.Path, twin.Line
				return written.Clone(&view.Origin)
			} else if written != nil {
				db.Warn("the database has another arch for %s than %s:%d has", view.ID, twin.Path, twin.Line)
				db.Remedy("db-drift says what to update. For the view as the source has it, give module.")
			}
			return stored
		}
		all = append(all, view)
	}
	return views.NewCatalog(all), all[0], err
}
