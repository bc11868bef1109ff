package live

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/syntax/xml"
)

// StoredView is a row of ir_ui_view, as far as it decides an arch.
type StoredView struct {
	ID       int    `json:"id"`
	XMLID    string `json:"xmlid"`
	Module   string `json:"module"`
	NoUpdate bool   `json:"noupdate"`
	ParentID int    `json:"parent"`
	Model    string `json:"model"`
	Mode     string `json:"mode"`
	Priority int    `json:"priority"`
	Active   bool   `json:"active"`
	Arch     Text   `json:"arch"`

	EditedByUser bool `json:"edited"`
}

// Name is the XML id, or the number for a view that has none.
func (v StoredView) Name() string { return cmp.Or(v.XMLID, strconv.Itoa(v.ID)) }

// Tree is nil for an empty arch.
func (v StoredView) Tree(origin *xml.Origin) *xml.Node {
	if top := xml.Parse([]byte(v.Arch)).Top; len(top.Children) > 0 {
		return top.Children[0].Clone(origin)
	}
	return nil
}

// EditedByUser is SQL that tells whether a row was last written by another than the superuser, who loads data files.
func EditedByUser(alias string) string { return "coalesce(" + alias + ".write_uid != 1, false)" }

var selectViews = `SELECT v.id, d.module || '.' || d.name AS xmlid, d.module, d.noupdate, v.inherit_id AS parent, v.model, v.mode, v.priority, v.active,
		coalesce(to_jsonb(v.arch_db) -> 'en_US', to_jsonb(v.arch_db)) AS arch, ` + EditedByUser("v") + ` AS edited
	FROM ir_ui_view v LEFT JOIN LATERAL (SELECT * FROM ir_model_data WHERE model = 'ir.ui.view' AND res_id = v.id ORDER BY id LIMIT 1) d ON true `

// ViewsByID reads the views that have these numbers.
func (db *DB) ViewsByID(ids []int) (map[int]StoredView, error) {
	rows, err := Rows[StoredView](db, selectViews+"WHERE v.id = ANY ($1::int[])", Numbers(ids))
	views := map[int]StoredView{}
	for _, row := range rows {
		views[row.ID] = row
	}
	return views, err
}

// Numbers is an argument for `= ANY ($1::int[])`.
func Numbers(ids []int) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.Itoa(id)
	}
	return "{" + strings.Join(texts, ",") + "}"
}

// Family lists a view, by XML id or number, then its parents and their extensions. The copies of one website are left out.
func (db *DB) Family(name string) ([]StoredView, error) {
	return Rows[StoredView](db, `WITH RECURSIVE asked AS (
			SELECT res_id AS id FROM ir_model_data WHERE model = 'ir.ui.view' AND module = split_part($1, '.', 1) AND name = split_part($1, '.', 2)
			UNION SELECT id FROM ir_ui_view WHERE id::text = $1
		), up AS (
			SELECT id FROM asked UNION SELECT v.inherit_id FROM ir_ui_view v JOIN up USING (id)
		), down AS (
			SELECT id FROM up UNION SELECT v.id FROM ir_ui_view v JOIN down ON v.inherit_id = down.id
			WHERE v.mode = 'extension' AND (v.type != 'qweb' OR to_jsonb(v) ->> 'website_id' IS NULL)
		) `+selectViews+"WHERE v.id IN (SELECT id FROM down) ORDER BY v.id NOT IN (SELECT id FROM asked), v.id", name)
}

// SourceArchs gives the archs that Odoo would store now for some views: with this database's numbers for %(id)d.
func (db *DB) SourceArchs(sources []*views.View) (map[*views.View]*xml.Node, error) {
	archs := map[*views.View]*xml.Node{}
	var ids []string
	for _, view := range sources {
		if arch := view.Arch(); arch != nil {
			archs[view] = scope.Substitute(arch, func(written, id string) string {
				ids = append(ids, id)
				return written
			})
		}
	}
	rows, err := Rows[struct {
		XMLID string `json:"xmlid"`
		ID    int    `json:"res_id"`
	}](db, `SELECT xmlid, res_id FROM jsonb_array_elements_text($1::jsonb) xmlid
		JOIN ir_model_data ON module = split_part(xmlid, '.', 1) AND name = split_part(xmlid, '.', 2)`, List(ids))
	numbers := map[string]string{}
	for _, row := range rows {
		numbers[row.XMLID] = fmt.Sprint(row.ID)
	}
	for _, arch := range archs {
		scope.Substitute(arch, func(written, id string) string { return cmp.Or(numbers[id], written) })
	}
	return archs, err
}
