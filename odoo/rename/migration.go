package rename

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/migration"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/syntax/python"
)

// Migration is a script that is written, with the version to which its addon is raised.
type Migration struct{ Addon, Path, From, To string }

// StoredText is a column in which a database may have the old name, in code or markup.
type StoredText struct{ Model, Table, Column string }

// StoredTexts are those that users write to. No migration changes them, since they may mean another thing.
var StoredTexts = []StoredText{
	{"ir.ui.view", "ir_ui_view", "arch_db"},
	{"ir.actions.server", "ir_act_server", "code"},
	{"ir.actions.server", "ir_act_server", "update_path"},
	{"ir.actions.act_window", "ir_act_window", "domain"},
	{"ir.actions.act_window", "ir_act_window", "context"},
	{"ir.rule", "ir_rule", "domain_force"},
	{"ir.model.fields", "ir_model_fields", "compute"},
	{"mail.template", "mail_template", "subject"},
	{"mail.template", "mail_template", "body_html"},
	{"base.automation", "base_automation", "filter_domain"},
	{"base.automation", "base_automation", "filter_pre_domain"},
}

// migrate adds a script to each addon that is the first to define the subject.
func (p *planner) migrate(s subject, plan *Plan) error {
	calls := slices.Concat(s.calls(), p.mendRecords(plan))
	if len(calls) == 0 {
		return nil
	}
	places := "places = [\n"
	for _, place := range StoredTexts {
		places += fmt.Sprintf("        (%q, %q, %q),\n", place.Model, place.Table, place.Column)
	}
	calls = append(calls, places+"    ]", fmt.Sprintf("report_leftovers(cr, %q, places)", plan.Word))
	definers := slices.Compact(slices.Sorted(slices.Values(s.definers())))
	for _, name := range definers {
		comesLater := func(other string) bool { return other != name && p.everyone.Closure(name)[other] }
		if slices.ContainsFunc(definers, comesLater) {
			continue
		}
		if err := p.addScript(plan, p.Addon(name), calls); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) addScript(plan *Plan, addon *index.Addon, calls []string) error {
	if p.Release == "" {
		return refuse("Add Odoo's source to the project, or set its series.",
			"the series of Odoo is not known, and the folder of a migration is named after it")
	}
	from := cmp.Or(addon.Manifest().Version, "1.0")
	last := strings.LastIndexByte(from, '.') + 1
	number, err := strconv.Atoi(from[last:])
	to := from[:last] + strconv.Itoa(number+1)
	update := migration.Update{
		Release: p.Release, Series: p.Series(), From: addon.Manifest().FullVersion(p.Release),
		To: (&manifest.Manifest{Version: to}).FullVersion(p.Release),
	}
	relative := "migrations/" + update.To + "/pre-rename.py"
	if fate, _ := update.Judge(relative); err != nil || fate != migration.Runs {
		return refuse("Give it a version such as "+p.Release+".1.0.0.", "the version %s of %s cannot be raised", from, addon.Name)
	}
	src, _ := p.Text(addon.ManifestPath)
	tree, _ := python.Parse(src)
	written := fix.NewManifest(addon.ManifestPath, src, tree)
	edits := written.AddKey("version", to)
	if _, value := written.Pair("version"); value != nil {
		edits = written.Rewrite(value.Where(), to)
	}
	if len(edits) == 0 || !addon.Manifest().Readable() {
		return refuse("Mend it first: oduit-ls check shows the fault.", "the manifest of %s cannot be changed", addon.Name)
	}
	title := fmt.Sprintf("Renames %s to %s.", strings.TrimPrefix(p.Target.Model+":"+p.Target.Name, ":"), p.NewName)
	plan.Edits = append(append(plan.Edits, edits...), edit.Edit{Path: addon.Path(relative), Create: true, NewText: script(title, calls)})
	plan.Migrations = append(plan.Migrations, Migration{addon.Name, addon.Path(relative), from, to})
	return nil
}

//go:embed helpers.py
var helpers string

// script puts the calls first, and after them the functions of helpers.py that they need.
func script(title string, calls []string) string {
	parts := strings.Split(strings.ReplaceAll(helpers, "\r\n", "\n"), "\n\n\ndef ")
	_, imports, _ := strings.Cut(parts[0], "\n")
	main := "def migrate(cr: Any, version: str) -> None:\n    " + strings.Join(calls, "\n    ")
	needed, isNeeded := main, make([]bool, len(parts))
	for isGrowing := true; isGrowing; {
		isGrowing = false
		for i, function := range parts {
			if name, _, _ := strings.Cut(function, "("); i > 0 && !isNeeded[i] && strings.Contains(needed, name+"(") {
				needed, isNeeded[i], isGrowing = needed+function, true, true
			}
		}
	}
	whole := `"""` + title + `"""` + "\n" + imports + "\n\n\n" + main
	for i, function := range parts {
		if isNeeded[i] {
			whole += "\n\n\ndef " + strings.TrimSpace(function)
		}
	}
	return whole + "\n"
}
