package drift

import (
	"fmt"
	"maps"
	"slices"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/odoo/loaded/recordvalues"
)

// write is a value as one declaration gives it.
type write struct {
	recordvalues.Value
	on      blame
	applied bool // an update writes it again
}

// record is one that both the source and the database have.
type record struct {
	storedID
	storedRow
	targets recordvalues.Targets
}

// values compares what data files write with what the records hold.
func (c *comparison) values(db *live.DB, r *records) error {
	byModel := map[string][]string{}
	for _, id := range r.order {
		row, exists := r.stored[id]
		if exists && slices.ContainsFunc(r.declared[id], func(declared declaration) bool { return c.isWorthComparing(declared, row) }) {
			byModel[row.Model] = append(byModel[row.Model], id)
		}
	}
	for _, model := range slices.Sorted(maps.Keys(byModel)) {
		if c.tableOf(model) == "" {
			continue // the model is a reason of its own
		}
		rows, err := c.readRows(db, r, model, byModel[model])
		if err != nil {
			return err
		}
		for _, id := range byModel[model] {
			last := r.declared[id][len(r.declared[id])-1]
			switch row, exists := rows[r.stored[id].ID]; {
			case last.Model != model && "theme."+last.Model != model:
				c.note(last.on, "record", differs, id, "%s is of the model %s in the source, and of %s in the database", id, last.Model, model)
			case exists:
				c.record(record{r.stored[id], row, r.targets}, r.declared[id])
			case c.mayBeEdited(last.on):
				c.note(last.on, kindOf(model), ahead, id, "%s is not in the database", id)
			}
		}
	}
	return nil
}

func (c *comparison) isWorthComparing(declared declaration, row storedID) bool {
	isFrozen := declared.NoUpdate || row.NoUpdate
	return c.concerns(declared.on.module) && c.intact(declared.on.module) && (!isFrozen || c.isOwn(declared.on.module))
}

func (c *comparison) record(r record, declarations []declaration) {
	var fields []string
	writes := map[string][]write{}
	for _, declared := range declarations {
		for _, value := range declared.Values {
			name := c.fieldName(r.Model, value)
			if writes[name] == nil {
				fields = append(fields, name)
			}
			on := blame{declared.on.module, declared.on.path, value.Line}
			writes[name] = append(writes[name], write{value, on, !declared.NoUpdate && !r.NoUpdate && !value.OnlyAtCreation})
		}
	}
	for _, name := range fields {
		c.value(r, name, writes[name])
	}
	on := declarations[0].on
	if slices.Contains(Wiring, r.Model) {
		c.leftGroups(r, on, writes)
	}
	if active, _ := r.value("active"); r.Model == "ir.ui.view" && active == false && writes["active"] == nil && c.isOwn(on.module) {
		c.note(on, unmendable, differs, r.XMLID, "%s is inactive in the database, and an update leaves it so: "+
			"activate it in Odoo, or give its record the field active", r.XMLID)
	}
}

// groupFields limit a menu, a view, an action or a rule to some groups, in one series or another.
var groupFields = []string{"groups", "groups_id", "group_ids"}

// leftGroups is for groups that were taken off a record. An update writes only what a record says.
func (c *comparison) leftGroups(r record, on blame, writes map[string][]write) {
	for _, name := range groupFields {
		stored, _ := r.value(name)
		if links, _ := stored.([]any); len(links) > 0 && writes[name] == nil && c.isOwn(on.module) && c.concerns(on.module) && !r.EditedByUser {
			c.notApplied = append(c.notApplied, reasonFor(on, kindOf(r.Model), behind, r.XMLID,
				"%s has groups in the database and none in the source, and an update leaves them unless the record empties %s", r.XMLID, name))
		}
	}
}

// judge compares the outcome of some writes with the stored value. Unlinked are the ids that a many2many would lose.
func (c *comparison) judge(r record, name string, writes []write) (verdict recordvalues.Verdict, unlinked []int) {
	stored, readable := r.value(name)
	kind := c.stored.fields[r.Model][name].Kind
	if !readable {
		return recordvalues.Unknown, nil
	} else if kind != "many2many" {
		return r.targets.Compare(writes[len(writes)-1].Value, kind, stored), nil
	}
	var before []int
	list, _ := stored.([]any)
	for _, id := range list {
		number, _ := id.(float64)
		before = append(before, int(number))
	}
	after := before
	for _, w := range writes {
		var known bool
		if after, known = r.targets.Links(w.Value, after); !known {
			return recordvalues.Unknown, nil
		}
	}
	if slices.Equal(before, after) {
		return recordvalues.Same, nil
	}
	return recordvalues.Differs, slices.DeleteFunc(before, func(id int) bool { return slices.Contains(after, id) })
}

func (c *comparison) value(r record, name string, writes []write) {
	applied := slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return !w.applied })
	whole, _ := c.judge(r, name, writes)
	if len(applied) == 0 {
		if whole == recordvalues.Differs {
			c.frozenValue(r, name, writes[len(writes)-1])
		}
		return
	}
	verdict, unlinked := c.judge(r, name, applied)
	// Of several files, the one that was edited is the likely cause.
	on := applied[len(applied)-1].on
	if at := slices.IndexFunc(applied, func(w write) bool { return c.newer(w.on.module, w.on.path) }); at >= 0 && !c.newer(on.module, on.path) {
		on = applied[at].on
	}
	switch {
	case verdict == recordvalues.Same:
	// The stored value may be that of a later file under noupdate, as after a fresh install.
	case verdict == recordvalues.Unknown || whole == recordvalues.Same:
		c.doubt(on, fmt.Sprintf("the value of %s in %s cannot be worked out", name, r.XMLID))
	default:
		if c.mayBeEdited(on) || r.EditedByUser || slices.Contains([]string{"ir.model.access", "ir.rule", "ir.access"}, r.Model) {
			c.note(on, kindOf(r.Model), differs, r.XMLID, "%s has another %s in the source than in the database", r.XMLID, name)
		}
		c.threatenOverwrite(r, name, on.module, unlinked)
	}
}

// frozenValue is for a value that differs and that no update writes.
func (c *comparison) frozenValue(r record, name string, last write) {
	switch isWiring := slices.Contains(Wiring, r.Model); {
	case !c.isOwn(last.on.module) || !c.concerns(last.on.module):
	case last.OnlyAtCreation && !r.NoUpdate:
		if optional, _ := r.value("customize_show"); optional != true {
			c.note(last.on, unmendable, differs, r.XMLID, "%s has another %s in the source than in the database, and Odoo applies "+
				"that attribute of a template only at its creation: change it in Odoo, or with a <record>", r.XMLID, name)
		}
	// Users are meant to change such records, so only what looks like an edit of the source is told.
	case c.newer(last.on.module, last.on.path) || isWiring && !r.EditedByUser:
		c.notApplied = append(c.notApplied, reasonFor(last.on, kindOf(r.Model), differs, r.XMLID,
			"%s has another %s in the source than in the database, and is under noupdate", r.XMLID, name))
	}
}
