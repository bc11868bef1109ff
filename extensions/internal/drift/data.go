package drift

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/recordvalues"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/syntax/python"
)

// Wiring lists the models whose records make up an addon's interface and security. The source says
// all there is to say of such a record, unless a user has edited it.
var Wiring = []string{
	"ir.ui.view", "ir.ui.menu", "ir.model.access", "ir.rule", "ir.access", "ir.asset", "ir.actions.act_window", "ir.actions.act_window.view",
	"ir.actions.act_url", "ir.actions.server", "ir.actions.report", "ir.actions.client",
}

// reflections are the models in which Odoo describes the code. No data file declares their records.
var reflections = []string{
	"ir.model", "ir.model.fields", "ir.model.fields.selection", "ir.model.constraint", "ir.model.inherit",
	"ir.module.module", "ir.module.category",
}

// declaration is a record in a data file.
type declaration struct {
	recordvalues.Record
	on blame
}

// storedID is a row of ir_model_data.
type storedID struct {
	XMLID    string `json:"xmlid"`
	Module   string `json:"module"`
	Model    string `json:"model"`
	ID       int    `json:"res_id"`
	NoUpdate bool   `json:"noupdate"`
	Shared   bool   `json:"shared"` // the record has another XML id too
}

// records is what the data files and the database each have, by XML id.
type records struct {
	order    []string                 // as Odoo meets them
	declared map[string][]declaration // since the last <delete>
	deleted  map[string]blame
	unstored []string // declared, and not in the database
	stored   map[string]storedID
	targets  recordvalues.Targets
}

func (c *comparison) data(db *live.DB) error {
	languages, err := live.Column(db, "SELECT code AS name FROM res_lang WHERE active")
	if err != nil {
		return err
	}
	r := &records{declared: map[string][]declaration{}, deleted: map[string]blame{}}
	for _, addon := range c.Members() {
		c.readData(r, addon)
		if c.concerns(addon.Name) {
			c.doubtWholeFiles(addon, languages)
		}
	}
	if err := c.readIDs(db, r); err != nil {
		return err
	}
	c.newRecords(r)
	c.goneRecords(r)
	if err := c.archs(db, r); err != nil {
		return err
	}
	return c.values(db, r)
}

// loads reports whether Odoo reads a file of an addon in this database.
func (c *comparison) loads(addon *index.Addon, file index.DataFile) bool {
	return !file.Demo || c.stored.modules[addon.Name].HasDemo
}

func (c *comparison) readData(r *records, addon *index.Addon) {
	for _, problem := range addon.Data().Problems {
		on := blame{addon.Name, problem.Path, problem.Line}
		c.note(on, unmendable, differs, addon.Name, "the data of %s cannot be compared: %s", addon.Name, problem.Message)
	}
	// Another addon's file counts if it writes to a record of one that is asked about, or may delete one.
	matters := func(record datafile.Record) bool {
		owner, _, isQualified := strings.Cut(record.ID, ".")
		return isQualified && owner != addon.Name
	}
	for _, file := range addon.Data().Files {
		if c.concerns(addon.Name) && len(addon.Data().Problems) == 0 && file.IsPassedOver() {
			c.note(blame{addon.Name, file.Path, 1}, unmendable, differs, addon.Name,
				"Odoo finds no column id in the first line of %s, so an update would delete its records", file.Path)
		}
		src, _ := c.Text(file.Path)
		mayDelete := strings.Contains(string(src), "<delete")
		if !c.loads(addon, file) || !c.concerns(addon.Name) && !mayDelete && !slices.ContainsFunc(file.Records, matters) {
			continue
		}
		var read *recordvalues.File
		if strings.EqualFold(filepath.Ext(file.Path), ".csv") {
			read = recordvalues.ReadCSV(addon.Name, datafile.ModelOfCSV(file.Path), src)
		} else {
			read = recordvalues.ReadXML(addon.Name, c.Tree(file.Path), src, file.Demo)
		}
		r.add(read, blame{module: addon.Name, path: file.Path})
		c.doubtOpaque(read, blame{module: addon.Name, path: file.Path})
	}
}

func (r *records) add(file *recordvalues.File, in blame) {
	deletes := file.Deletes
	deleteBefore := func(line int) {
		for ; len(deletes) > 0 && deletes[0].Line < line; deletes = deletes[1:] {
			r.deleted[deletes[0].XMLID] = blame{in.module, in.path, deletes[0].Line}
			delete(r.declared, deletes[0].XMLID)
		}
	}
	for _, record := range file.Records {
		deleteBefore(record.Line)
		for i, value := range record.Values {
			if value.SameAs != "" {
				record.Values[i].Expression = r.lastWritten(value)
			}
		}
		if _, wasDeleted := r.deleted[record.XMLID]; r.declared[record.XMLID] == nil && !wasDeleted {
			r.order = append(r.order, record.XMLID)
		}
		r.declared[record.XMLID] = append(r.declared[record.XMLID], declaration{record, blame{in.module, in.path, record.Line}})
	}
	deleteBefore(math.MaxInt)
}

// lastWritten is the expression that a value takes from another record, as a menu takes its action's name.
func (r *records) lastWritten(value recordvalues.Value) python.Value {
	expression := value.Expression
	for _, declared := range r.declared[value.SameAs] {
		for _, theirs := range declared.Values {
			if theirs.Field == value.Field && !declared.NoUpdate {
				expression = theirs.Expression
			}
		}
	}
	// Odoo does not take the name of a report.
	if first := r.declared[value.SameAs]; first != nil && first[0].Model == "ir.actions.report" {
		return value.Expression
	}
	return expression
}

func (c *comparison) doubtOpaque(file *recordvalues.File, in blame) {
	for _, opaque := range file.Opaque {
		on := blame{in.module, in.path, opaque.Line}
		c.doubt(on, "holds "+opaque.What)
		if opaque.DeletesFrom != "" && c.mayBeEdited(on) {
			c.threatenRows(opaque.DeletesFrom, in.module)
		}
	}
	for _, attached := range file.Attached {
		name, relative, _ := strings.Cut(attached, "/")
		if holder := c.Addon(name); holder != nil && filepath.IsLocal(relative) {
			c.doubt(blame{module: in.module, path: holder.Path(relative)}, "a record stores its content")
		}
	}
}

func (c *comparison) readIDs(db *live.DB, r *records) error {
	named := slices.Concat(r.order, slices.Collect(maps.Keys(r.deleted)))
	for _, declarations := range r.declared {
		for _, declared := range declarations {
			for _, value := range declared.Values {
				named = append(named, value.References()...)
			}
		}
	}
	slices.Sort(named)
	owners := slices.DeleteFunc(c.Set.Sorted(), func(name string) bool { return !c.concerns(name) })
	rows, err := live.Rows[storedID](db, `SELECT module || '.' || name AS xmlid, module, model, res_id, noupdate,
			EXISTS (SELECT FROM ir_model_data other WHERE (other.model, other.res_id) = (d.model, d.res_id) AND other.id != d.id) AS shared
		FROM ir_model_data d WHERE module || '.' || name IN (SELECT jsonb_array_elements_text($1::jsonb))
			OR module IN (SELECT jsonb_array_elements_text($2::jsonb)) AND model NOT IN (SELECT jsonb_array_elements_text($3::jsonb))`,
		live.List(slices.Compact(named)), live.List(owners), live.List(reflections))
	r.stored, r.targets = map[string]storedID{}, recordvalues.Targets{}
	for _, row := range rows {
		r.stored[row.XMLID], r.targets[row.XMLID] = row, recordvalues.Target{Model: row.Model, ID: row.ID}
	}
	return err
}

func kindOf(model string) string {
	if model == "ir.ui.view" {
		return "view"
	}
	return "record"
}

func (c *comparison) newRecords(r *records) {
	for _, id := range r.order {
		if _, exists := r.stored[id]; exists || r.declared[id] == nil {
			continue
		}
		first := r.declared[id][0]
		r.unstored = append(r.unstored, id)
		// Odoo's own code deletes some of its records, and users those under noupdate.
		isWiring := !first.NoUpdate && (slices.Contains(Wiring, first.Model) || first.Model == "res.groups")
		isSought := isWiring || c.newer(first.on.module, first.on.path) || !first.NoUpdate && c.isOwn(first.on.module)
		if isSought && first.ForceCreate && strings.HasPrefix(id, first.on.module+".") {
			c.note(first.on, kindOf(first.Model), ahead, id, "%s is not in the database", id)
		}
	}
}

func (c *comparison) intact(name string) bool {
	return c.sound(name, func(addon *index.Addon) []index.Problem { return addon.Data().Problems })
}

// goneRecords finds those that an update deletes: by <delete>, or because no file declares them any more.
func (c *comparison) goneRecords(r *records) {
	for _, id := range slices.Sorted(maps.Keys(r.stored)) {
		row := r.stored[id]
		if on, isDeleted := r.deleted[id]; isDeleted {
			if r.declared[id] == nil && c.mayBeEdited(on) {
				c.note(on, kindOf(row.Model), behind, id, "%s is in the database, and the source deletes it", id)
			} else {
				c.doubt(on, "deletes "+id+" on each update")
			}
			c.threatenRecord(r, row, on.module)
			continue
		}
		if row.NoUpdate || !c.concerns(row.Module) || !c.intact(row.Module) || slices.Contains(reflections, row.Model) || c.isDeclared(r, row) {
			continue
		}
		// Code may give ids to records too, which Odoo's own does.
		if slices.Contains(Wiring, row.Model) || c.isOwn(row.Module) || c.hasNewerData(c.Addon(row.Module)) {
			c.note(blame{module: row.Module}, kindOf(row.Model), behind, id, "%s is no longer in the source", id)
			if !row.Shared {
				c.threatenRecord(r, row, row.Module)
			}
		}
	}
}

// isDeclared also knows the id that Odoo gives to the parent that it makes for a record, by _inherits.
func (c *comparison) isDeclared(r *records, row storedID) bool {
	child := strings.TrimSuffix(row.XMLID, "_"+strings.ReplaceAll(row.Model, ".", "_"))
	if r.declared[row.XMLID] != nil || r.declared[child] != nil {
		return true
	}
	// The index also knows the shortcuts of older series.
	return slices.ContainsFunc(c.Records(row.XMLID, nil), func(found scope.Declaration) bool {
		return !found.Demo || c.stored.modules[found.Addon].HasDemo
	})
}
