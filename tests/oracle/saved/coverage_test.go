package saved_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oduit-ls/extensions/checks"
	"oduit-ls/odoo/text"
	"oduit-ls/tests/internal/drive"
)

// outline lists the codes of a report's problems, then those of its gaps with the last part of each name.
func outline(report checks.Report) string {
	var words []string
	for _, problem := range report.Problems {
		words = append(words, problem.Severity+":"+problem.Code)
	}
	words = slices.Compact(words)
	for _, gap := range report.NotCovered {
		words = append(words, gap.Code)
		for _, name := range gap.Names {
			words = append(words, filepath.Base(name))
		}
	}
	return strings.Join(words, " ")
}

func TestWhatIsSkippedIsNamed(t *testing.T) {
	t.Parallel()
	type setUp func(t *testing.T, addon string)
	edited := func(file string, change change) setUp {
		return func(t *testing.T, addon string) { writeAddon(t, addon, file, change) }
	}
	withKey := func(pair string) setUp { return edited(manifest, replace(`"name"`, pair+`, "name"`)) }
	renamed := func(file, name string) setUp {
		return func(t *testing.T, addon string) {
			drive.Must(t, os.Rename(filepath.Join(addon, file), filepath.Join(addon, name)))
		}
	}
	for name, c := range map[string]struct {
		setUp setUp
		want  string
	}{
		"nothing":            {edited(code, add("")), "always"},
		"not installable":    {withKey(`"installable": False`), "not-installable shop always"},
		"true":               {withKey(`"installable": true`), "error:manifest-syntax always"},
		"off and broken":     {withKey(`"installable": False, "a": b`), "error:manifest-syntax error:manifest-key always"},
		"missing dependency": {withKey(`"depends": ["gone"]`), "error:manifest-dependency missing-dependency shop always"},
		"broken manifest":    {edited(manifest, become("{")), "error:manifest-syntax broken-manifest shop always"},
		"legacy manifest":    {renamed(manifest, "__openerp__.py"), "not-an-addon __openerp__.py always"},
		"misspelt manifest":  {renamed(manifest, "__Manifest__.py"), "error:manifest-name not-an-addon __Manifest__.py always"},
		"misspelt package":   {renamed(code, "__init__.PY"), "error:not-imported always"},
		"unknown encoding":   {edited(records, replace("utf-8", "ANSI")), "error:syntax unread-file data.xml always"},
		"damaged data":       {edited(records, add("<")), "error:syntax damaged-file data.xml always"},
		"no column id":       {edited(partners, become("name\nBob\n")), "warning:not-loaded always"},
		"surplus cell":       {edited(partners, replace("50.5", "50,5")), "warning:syntax always"},
		"computed model": {
			edited(code, become("from odoo import models\nclass A(models.Model):\n    _name = str(1)\n")),
			"computed-model shop always",
		},
		"too many problems": {
			edited(access, add(strings.Repeat("users,A,base.model_res_partner,,1\n", 300))),
			"warning:syntax problem-limit ir.model.access.csv always",
		},
		"xpath past us": {
			edited(records, replace("</odoo>", `<template id="a"><p/></template>
				<template id="b" inherit_id="a"><xpath expr="//comment()"/></template></odoo>`)),
			"uncombined-view shop.b always",
		},
		"xpath with an id": {
			edited(records, replace("</odoo>", `<template id="a"><p name="%(one)d"/></template>
				<template id="b" inherit_id="a"><xpath expr="//p[@name=%(one)d]"/><xpath expr="//q"/></template></odoo>`)),
			"error:unmatched-locator always",
		},
		"too large": {func(t *testing.T, addon string) {
			drive.Must(t, os.Truncate(filepath.Join(addon, records), text.MaxFileSize+1))
		}, "warning:syntax unread-file data.xml always"},
		"SQL": {func(t *testing.T, addon string) {
			withKey(`"demo": ["a.sql"]`)(t, addon)
			write(t, filepath.Join(addon, "a.sql"), "SELECT 1")
		}, "sql-file a.sql always"},
		"dangling link": {func(t *testing.T, addon string) {
			drive.Must(t, os.Symlink("nowhere", addon+"_link"))
		}, "not-an-addon shop_link always"},
		"second copy": {func(t *testing.T, addon string) {
			writeAddon(t, filepath.Join(addon, "../../more/shop"), "", nil)
		}, "shadowed shop always"},
		"no Odoo": {func(t *testing.T, addon string) {
			drive.Must(t, os.RemoveAll(filepath.Join(addon, "../../odoo")))
		}, "no-odoo unknown-series always"},
	} {
		t.Run(name, func(t *testing.T) {
			root := tinyProject(t, 19)
			writeAddon(t, filepath.Join(root, "custom/other"), "", nil)
			writeAddon(t, filepath.Join(root, "custom/shop"), "", nil)
			c.setUp(t, filepath.Join(root, "custom/shop"))
			for _, argument := range []string{"", "."} {
				if got := outline(checked(t, root, argument)); got != c.want {
					t.Errorf("check %s: got %q, want %q", argument, got, c.want)
				}
			}
		})
	}
}

func TestEveryFormatSaysWhatIsNotCovered(t *testing.T) {
	t.Parallel()
	root := tinyProject(t, 19)
	for i := range 12 {
		writeAddon(t, filepath.Join(root, "custom", fmt.Sprintf("old_%02d", i)), manifest, become(`{"installable": False}`))
	}
	if refusal := run(t, root, checks.CheckAddon, "{}"); refusal.Success || !strings.Contains(fmt.Sprint(refusal.Remediation), "old_00") {
		t.Errorf("with no addon to check: %+v", refusal)
	}
	writeAddon(t, filepath.Join(root, "custom/shop"), "", nil)
	report := checked(t, root, "")
	var forPeople, sarif strings.Builder
	checks.Printer{Out: &forPeople, Dir: root}.Report(&report)
	drive.Must(t, report.PrintSARIF(&sarif, root))
	for _, output := range []string{forPeople.String(), sarif.String()} {
		for _, want := range []string{"Not covered: addons that are not installable: old_00, ", "old_09, and 2 more.", "only running Odoo"} {
			if !strings.Contains(output, want) {
				t.Errorf("want %q in %s", want, output)
			}
		}
	}
}
