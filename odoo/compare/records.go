package compare

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/recordvalues"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/xml"
)

// record is what the changed addons of one revision write to an XML id, outside demo data.
type record struct {
	recordvalues.Record
	addon, path string
	// element is nil for a row of CSV.
	element *xml.Node
}

type records map[string]*record

func (r *record) place() place { return place{r.path, r.Line} }

func (r *record) value(fields ...string) (last recordvalues.Value) {
	for i := 0; r != nil && i < len(r.Values); i++ {
		if slices.Contains(fields, r.Values[i].Field) {
			last = r.Values[i]
		}
	}
	return last
}

// flag reads a boolean as the loader does.
func (r *record) flag(field string, byDefault bool) bool {
	switch value := r.value(field).Expression; value.Kind {
	case python.Absent, python.Computed:
		return byDefault
	case python.String:
		return !slices.Contains([]string{"", "0", "false", "off"}, strings.ToLower(strings.TrimSpace(value.Text)))
	default:
		return value.Truthy()
	}
}

// links lists the records that the values of a many2many add. What a command takes away does not count.
func (r *record) links(fields ...string) (ids []string) {
	for i := 0; r != nil && i < len(r.Values); i++ {
		value := r.Values[i]
		if !slices.Contains(fields, value.Field) {
			continue
		}
		commands := value.Expression.Items
		if !value.Expression.IsSequence() {
			commands = []python.Value{value.Expression}
		}
		for _, value.Expression = range commands {
			code := value.Expression
			if code.IsSequence() && len(code.Items) > 0 {
				code = code.Items[0]
			}
			if !slices.Contains([]string{"2", "3", "Command.unlink", "Command.delete"}, code.Text) {
				ids = append(ids, value.References()...)
			}
		}
	}
	return ids
}

// read gives the records of the changed addons, and whether it could read them all.
func (c *comparison) read(side *scope.Scope) (all records, isWhole bool) {
	all, isWhole = records{}, true
	for _, addon := range side.Members() {
		if !slices.Contains(c.Changed, addon.Name) || c.After.Addon(addon.Name) == nil || !c.changesData(addon.Name) {
			continue
		}
		isWhole = isWhole && addon.Manifest().Readable() && len(addon.Data().Problems) == 0
		for _, file := range addon.Data().Files {
			if file.Demo {
				continue
			}
			src, _ := side.Text(file.Path)
			var loaded *recordvalues.File
			if strings.HasSuffix(strings.ToLower(file.Path), ".csv") {
				loaded = recordvalues.ReadCSV(addon.Name, datafile.ModelOfCSV(file.Path), src)
			} else {
				loaded = recordvalues.ReadXML(addon.Name, side.Tree(file.Path), src, false)
			}
			for _, written := range loaded.Records {
				if known := all[written.XMLID]; known != nil {
					known.Values = slices.Concat(known.Values, written.Values)
				} else if declared := side.Declarations(addon)[written.XMLID]; len(declared) > 0 {
					all[written.XMLID] = &record{written, addon.Name, file.Path, side.Element(declared[0].Record)}
				}
			}
		}
	}
	return all, isWhole
}

func (c *comparison) changesData(addon string) bool {
	return slices.ContainsFunc(c.Files[addon], func(file string) bool {
		isData := strings.HasSuffix(file, ".xml") || strings.HasSuffix(file, ".csv")
		return isData && !strings.HasPrefix(file, "static/") || file == "__manifest__.py"
	})
}

func (c *comparison) records() {
	before, _ := c.read(c.before)
	after, isWhole := c.read(c.after)
	if !isWhole {
		return // What a damaged file hides would seem to be gone.
	}
	for _, id := range slices.Sorted(maps.Keys(before)) {
		if old, new := before[id], after[id]; new == nil {
			c.recordGone(old, before, after)
		} else {
			c.recordKept(old, new)
		}
	}
	c.accessLines(before, after)
	c.accessRecords(before, after)
	c.rules(before, after)
	c.groupRecords(before, after)
}

func localOf(id string) string { return id[strings.IndexByte(id, '.')+1:] }

func (c *comparison) recordGone(old *record, before, after records) {
	// Nobody enters anything in a view, a menu or the like. Settings, crons and sequences are the user's.
	isTechnical := strings.HasPrefix(old.Model, "ir.") &&
		!slices.Contains([]string{"ir.cron", "ir.sequence", "ir.config_parameter", "ir.attachment"}, old.Model)
	if isTechnical || !strings.HasPrefix(old.XMLID, old.addon+".") || len(c.after.Records(old.XMLID, nil)) > 0 ||
		c.isScripted(old.XMLID, old.XMLID, localOf(old.XMLID)) {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(after)) {
		new := after[id]
		if before[id] == nil && new.Model == old.Model && new.addon == old.addon && old.element != nil && new.element != nil &&
			slices.EqualFunc(old.element.Children, new.element.Children, sameElement) {
			effect := "deletes the old record"
			if old.NoUpdate {
				effect = "makes a second record beside the old one"
			}
			c.report(probableRename, check.Error, new.place(), renameRemedy(old.XMLID, localOf(id)),
				"%s seems to be %s under a new id, and the update %s", id, old.XMLID, effect)
			return
		}
	}
	if !old.NoUpdate {
		c.report(droppedRecord, check.Error, place{c.After.Addon(old.addon).ManifestPath, 1},
			"If users have linked to it, move those links with a migration.",
			"%s is gone, so the update deletes that record of %s", old.XMLID, old.Model)
	}
}

func (c *comparison) recordKept(old, new *record) {
	if !new.NoUpdate || old.element == nil || new.element == nil || c.scripted["load_data"] {
		return
	}
	var changed []string
	for _, field := range new.element.Children {
		isSame := func(earlier *xml.Node) bool { return sameElement(earlier, field) }
		if !slices.ContainsFunc(old.element.Children, isSame) {
			changed = append(changed, field.Get("name"))
		}
	}
	if len(changed) == 0 || c.isScripted(new.XMLID, new.XMLID, localOf(new.XMLID)) {
		return
	}
	what := "this change"
	if new.element.Tag == "record" {
		what = "the new " + strings.Join(changed, ", ")
	}
	c.report(noUpdateChanged, check.Warning, new.place(), "Write it with a migration, if it is needed there.",
		"%s is under noupdate, so a database that has it does not get %s", new.XMLID, what)
}
