package harm_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// editsVariable says how many edits to draw.
const editsVariable = "ODUIT_LS_TEST_EDITS"

// fillTables gives each table of the addons some rows, and each of their empty columns a value.
// What a constraint refuses is left out.
const fillTables = `DO $$ DECLARE f record; n int; BEGIN
	CREATE TEMPORARY TABLE own AS SELECT relname AS tab, attname AS col, attnotnull AS required, m.model IN (
			SELECT model FROM ir_model WHERE id IN (SELECT res_id FROM ir_model_data WHERE model = 'ir.model' GROUP BY 1 HAVING bool_and(module IN (ADDONS)))) AS whole,
			CASE WHEN m.ttype = 'selection' THEN format('(SELECT value FROM ir_model_fields_selection WHERE field_id = %s ORDER BY md5(value || NUMBER) LIMIT 1)', m.id)
				WHEN m.ttype = 'many2one' THEN format('(SELECT max(id) FROM %I)', coalesce((SELECT confrelid::regclass::text FROM pg_constraint WHERE conrelid = attrelid AND conkey = ARRAY[attnum] AND contype = 'f'), 'res_lang'))
				WHEN m.ttype = 'boolean' THEN 'true' WHEN m.ttype = 'integer' THEN 'NUMBER' WHEN m.ttype IN ('float', 'monetary') THEN 'NUMBER + 0.25'
				WHEN m.ttype IN ('date', 'datetime') THEN $v$timestamp '2020-02-03 04:05:06'$v$
				WHEN m.ttype NOT IN ('char', 'text', 'html') THEN NULL
				WHEN atttypid = 'jsonb'::regtype THEN $v$jsonb_build_object('en_US', 'Entered ' || NUMBER, 'fr_FR', 'Saisi')$v$ ELSE $v$'Entered ' || NUMBER$v$ END AS val
		FROM ir_model_fields m JOIN pg_class ON relname = replace(m.model, '.', '_') AND relkind = 'r' JOIN pg_attribute ON attrelid = pg_class.oid AND attname = m.name
		WHERE m.name NOT IN ('id', 'create_uid', 'write_uid', 'parent_id', 'parent_path') AND m.id IN (
			SELECT res_id FROM ir_model_data WHERE model = 'ir.model.fields' GROUP BY 1 HAVING bool_and(module IN (ADDONS)));
	FOR n IN 1..4 LOOP
		FOR f IN SELECT tab, string_agg(', ' || quote_ident(col), '') FILTER (WHERE required) AS cols, string_agg(', ' || val, '') FILTER (WHERE required) AS vals FROM own WHERE whole GROUP BY 1 LOOP
			BEGIN EXECUTE replace(format('INSERT INTO %I (id %s) VALUES (DEFAULT %s)', f.tab, f.cols, f.vals), 'NUMBER', n::text); EXCEPTION WHEN OTHERS THEN END;
		END LOOP;
	END LOOP;
	FOR f IN SELECT * FROM own WHERE val IS NOT NULL LOOP
		BEGIN EXECUTE replace(format('UPDATE %I t SET %I = %s WHERE %2$I IS NULL', f.tab, f.col, f.val), 'NUMBER', 't.id'); EXCEPTION WHEN OTHERS THEN END;
	END LOOP;
END $$`

// markAsUpdated dates the last update to now. Undoing an edit leaves its file newer than the
// install, and db-drift would then always have a caveat.
const markAsUpdated = `UPDATE ir_module_module SET write_date = now() AT TIME ZONE 'UTC' WHERE name IN (ADDONS);
	UPDATE ir_model_access SET write_date = now() AT TIME ZONE 'UTC' WHERE id IN (SELECT res_id FROM ir_model_data WHERE model = 'ir.model.access' AND module IN (ADDONS))`

// copyRealAddons takes the OCA's where the bed has them, and else some of Odoo's own.
func (s *site) copyRealAddons() []string {
	from, addons := filepath.Join(s.odoo.Root, "addons"), []string{"fleet", "maintenance", "utm"}
	if s.series == 14 || s.series == 19 {
		from, addons = bed.OCA(s.T, s.odoo), []string{"base_territory", "agreement", "auditlog", "base_kanban_stage", "helpdesk_mgmt", "mgmtsystem"}
	}
	for _, name := range addons {
		drive.Must(s.T, os.CopyFS(s.Path("custom/"+name), os.DirFS(filepath.Join(from, name))))
	}
	return addons
}

func numberFrom(variable string, otherwise int) int {
	number, _ := strconv.Atoi(os.Getenv(variable))
	return cmp.Or(number, otherwise)
}

func TestRandomEditsToRealAddons(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	s := newSite(t, bed.Odoo(t), "mail")
	addons := s.copyRealAddons()
	s.mustRunOdoo("--init", strings.Join(addons, ","))
	s.sql(forAddons(fillTables, addons))
	// Odoo then computes what follows from the new values.
	s.mustRunOdoo("--update", strings.Join(addons, ","))
	s.keepAsPristine()
	s.Agent("db-drift").Want("data.in_sync = true", "data.not_compared = []")
	if tally := s.tryRandomEdits(addons, numberFrom(editsVariable, 200)); tally[promisedNoChange] == 0 || tally[lostValues] == 0 {
		t.Error("one of the two promises was never put to the test")
	}
}

// Random edits found this: Odoo deletes the crons of a model that is gone, with their messages.
func TestARenamedModelTakesItsCronAlong(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	s := newSite(t, bed.Odoo(t), "mail")
	drive.Must(t, os.CopyFS(s.Path("custom/auditlog"), os.DirFS(filepath.Join(bed.OCA(t, s.odoo), "auditlog"))))
	s.mustRunOdoo("--init", "auditlog")
	trial := s.newTrial([]string{"auditlog"})
	trial.addon = "auditlog"
	trial.replaceEverywhere("", `(auditlog[._]autovacuum)(["'<])`, "${1}2${2}")
	if trial.judge("a renamed model"); trial.tally[lostValues] == 0 {
		t.Error("the update lost nothing")
	}
}

// randomChapter is the same on an addon that is installed already.
var randomChapter = chapter{"a few random edits", func(s *site) {
	bed.OnlyIfThorough(s.T)
	s.tryRandomEdits([]string{"shop"}, 2)
}}

func forAddons(sql string, addons []string) string {
	return strings.ReplaceAll(sql, "ADDONS", "'"+strings.Join(addons, "', '")+"'")
}

func (s *site) newTrial(addons []string) *trial {
	random := rand.New(rand.NewPCG(bed.Seed(s.T), 0))
	trial := &trial{editor: editor{site: s, random: random}, before: s.contents(), tally: map[string]int{}}
	// What an update changes with no edit at all is no edit's doing.
	s.mustRunOdoo("--update", strings.Join(addons, ","))
	trial.noise = placesOf(trial.before.differences(s.contents()))
	s.T.Logf("every update changes %v", trial.noise)
	return trial
}

// tryRandomEdits returns how often each thing happened.
func (s *site) tryRandomEdits(addons []string, edits int) map[string]int {
	trial := s.newTrial(addons)
	for range edits {
		s.restorePristine()
		s.sql(forAddons(markAsUpdated, addons))
		trial.try(addons)
	}
	for _, name := range slices.Sorted(maps.Keys(trial.tally)) {
		s.T.Logf("%s: %d", name, trial.tally[name])
	}
	return trial.tally
}

const (
	promisedNoChange = "db-drift said in sync, with no caveat"
	lostValues       = "the update lost values"
)

type trial struct {
	editor
	before contents
	noise  []string
	tally  map[string]int
}

func (t *trial) count(name string, applies bool) {
	if applies {
		t.tally[name]++
	}
}

// try makes an edit, asks the product about it, and has Odoo judge.
func (t *trial) try(addons []string) {
	defer t.undo()
	t.judge(t.editAtRandom(addons))
}

// judge is for the edit that was just made.
func (t *trial) judge(description string) {
	drift := t.Agent("db-drift").Want("success = true").Get("data")
	plan := t.Agent("plan-update "+t.addon).Want("success = true", "data.data_loss.assessed = true").Get("data")
	_, accepted := t.odooBin("--update", t.addon)
	after := t.contents()
	changes := slices.DeleteFunc(t.before.differences(after), func(d difference) bool { return slices.Contains(t.noise, d.place()) })
	hasChanged := len(changes) > 0 || after.schema != t.before.schema
	inSync, hasCaveat := drift.Get("in_sync").Value == true, drift.Get("not_compared.#").Int() > 0
	lost := t.losses(changes, after)
	atStake := plan.Get("data_loss.values_at_stake").Int()

	t.count("edits", true)
	t.count("Odoo refused the update", !accepted)
	t.count("the update changed something", hasChanged)
	t.count("the update changed something, and db-drift had a reason", hasChanged && !inSync)
	t.count(promisedNoChange, inSync && !hasCaveat)
	t.count(lostValues, len(lost) > 0)
	for name, isWrong := range map[string]bool{
		"db-drift had a reason, and the update changed nothing":        accepted && !hasChanged && drift.Get("modules_to_update.#").Int() > 0,
		"the plan had values at stake, and none was lost":              accepted && atStake > 0 && len(lost) == 0,
		"the update changed something, and db-drift had only a caveat": hasChanged && inSync && hasCaveat,
	} {
		if t.count(name, isWrong); isWrong {
			t.T.Logf("%s: %s: %.300s %.300s", name, description, drift.Get("reasons.*.message"), plan.Get("data_loss.items.*.message"))
		}
	}

	if inSync && !hasCaveat && hasChanged {
		t.T.Errorf("%s: db-drift said in sync, but the update changed the schema or %.500v", description, fmt.Sprint(changes))
	}
	for _, d := range lost {
		if !isForetold(plan, d) || atStake < len(lost) || plan.Get("risk_level").String() == "low" {
			t.T.Errorf("%s: the update lost %d values, in %v; the plan had %s", description, len(lost), placesOf(lost), plan.Get("data_loss.items"))
			break
		}
	}
}

func placesOf(differences []difference) (places []string) {
	for _, d := range differences {
		places = append(places, d.place())
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// isForetold wants a column to be named. Rows can also go, or lose a reference, with a record or a model that is named.
func isForetold(plan drive.Doc, d difference) bool {
	return slices.ContainsFunc(plan.Get("data_loss.items").Items(), func(item drive.Doc) bool {
		kind := item.Get("kind").String()
		isNamed := item.Get("table").String() == d.table && (item.Get("column").Value == nil || item.Get("column").String() == d.column)
		return item.Get("values").Int() > 0 && (isNamed || d.column == "" || d.isGone && (kind == "record" || kind == "table") && strings.HasSuffix(d.column, "id"))
	})
}

// ofTheSource matches the tables that only mirror code and data files, and the links between such records.
var ofTheSource = regexp.MustCompile(`^ir_(model|module|ui_view|ui_menu|act_|rule|asset|translation)|^rule_group_rel$|^res_groups_report_rel$`)

// losses are the values that are no longer there, or that Odoo no longer reads. The change of a
// record that a data file writes is what the edit asked for.
func (t *trial) losses(changes []difference, after contents) (lost []difference) {
	declared, transient := map[string]bool{}, map[string]bool{}
	for _, id := range t.before.tables["ir_model_data"] {
		declared[strings.ReplaceAll(id["model"], ".", "_")+" "+id["res_id"]] = id["noupdate"] != "t"
	}
	for _, model := range t.before.tables["ir_model"] {
		transient[strings.ReplaceAll(model["model"], ".", "_")] = model["transient"] == "t"
	}
	for _, d := range changes {
		_, columnStays := after.tables[d.table][d.key][d.column]
		switch {
		case d.table == "ir_model" && d.column == "" && d.isGone:
			lost = append(lost, t.rowsWhere(d.before["model"], "id", "")...)
		case d.table == "ir_model_fields_selection" && d.column == "" && d.isGone && after.tables["ir_model_fields"][d.before["field_id"]] != nil:
			field := t.before.tables["ir_model_fields"][d.before["field_id"]]
			lost = append(lost, t.rowsWhere(field["model"], field["name"], d.before["value"])...)
		case d.table == "ir_model_fields" && d.column == "store" && d.before["store"] == "t" && d.before["readonly"] != "t":
			lost = append(lost, t.rowsWhere(d.before["model"], d.before["name"], "")...)
		case ofTheSource.MatchString(d.table) || d.before == nil || d.before[d.column] == null:
		case columnStays && (declared[d.table+" "+d.key] || isSameValue(d.before[d.column], after.tables[d.table][d.key][d.column])):
		default:
			lost = append(lost, d)
		}
	}
	return slices.DeleteFunc(lost, func(d difference) bool { return transient[d.table] || t.isCopy(d) })
}

// rowsWhere finds the cells of a model's column that hold a value, or any value for "".
func (t *trial) rowsWhere(model, column, value string) (found []difference) {
	table := strings.ReplaceAll(model, ".", "_")
	for key, cells := range t.before.tables[table] {
		if cell, has := cells[column]; has && cell != null && (value == "" || cell == value) {
			found = append(found, difference{table, column, key, true, cells})
		}
	}
	return found
}

// isCopy is for a cell of a stored related field, whose original is elsewhere.
func (t *trial) isCopy(d difference) bool {
	for _, field := range t.before.tables["ir_model_fields"] {
		if field["name"] == d.column && strings.ReplaceAll(field["model"], ".", "_") == d.table {
			return field["related"] != null
		}
	}
	return false
}

// isSameValue sees through the forms that a wider type gives a value.
func isSameValue(before, after string) bool {
	quoted := strings.NewReplacer(`\\"`, `"`)
	return slices.Contains([]string{
		before + " 00:00:00", `{"en_US": "` + before + `"}`, map[string]string{"t": "1", "f": "0"}[before], map[string]string{"t": "true", "f": "false"}[before],
	}, quoted.Replace(after)) || `{"en_US": "`+after+`"}` == quoted.Replace(before) || isSameNumber(before, after)
}

func isSameNumber(before, after string) bool {
	one, err := strconv.ParseFloat(before, 64)
	other, otherErr := strconv.ParseFloat(after, 64)
	return err == nil && otherErr == nil && one == other
}
