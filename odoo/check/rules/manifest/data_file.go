package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "manifest-data-file",
	Severity: check.Error,
	Summary:  "A data file does not exist, is of a kind that Odoo cannot load, or is listed twice.",
	Explanation: "Each entry of `data` and `demo` is the path of an XML, CSV or SQL file, " +
		"from the addon's folder. Python joins two strings that have no comma between them; the fix adds it. A " +
		"fault under `demo` stops only the demo data.\n\n" +
		"A file that is listed twice is a warning. Removing the second entry is safe, unless a file between " +
		"the two changes the same records.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad: `{
    "name": "Library",
    "license": "LGPL-3",
    "data": ["views/view.xml"],
}
`,
		Good: `{
    "name": "Library",
    "license": "LGPL-3",
    "data": ["views/views.xml"],
}
`,
	},
	Fix:      check.SafeAndUnsafeFix,
	Manifest: checkDataFiles,
})

func isLoadable(name string) bool {
	return slices.Contains([]string{".xml", ".csv", ".sql", ".js"}, strings.ToLower(path.Ext(name)))
}

var loadableFiles = check.PerAddon(func(p *check.Pass) []string {
	return slices.DeleteFunc(slices.Clone(p.Files()), func(file string) bool { return !isLoadable(file) })
})

func checkDataFiles(p *check.Pass) {
	checkEntries(p, "data", p.Addon.Manifest().Data)
	checkEntries(p, "demo", p.Addon.Manifest().Demo)
}

func checkEntries(p *check.Pass, key string, entries []manifest.Entry) {
	first := map[string]int{}
	for i, entry := range entries {
		earlier, listed := first[entry.Text]
		// Odoo goes on without demo data that fails.
		isDemo := key == "demo"
		switch {
		case reportMissingComma(p, entry, isDemo):
		case !p.Exists(p.Addon.Path(entry.Text)):
			report := p.ReportLine(entry.Line, "the data file %s does not exist", entry.Text).Hides(check.AbsentData)
			suggest(p, report.OnUseIf(isDemo), entry.Span, spelling.Closest(entry.Text, loadableFiles(p)))
		case !isLoadable(entry.Text):
			p.ReportLine(entry.Line, "Odoo cannot load %s: a data file is XML, CSV or SQL", entry.Text).
				OnUseIf(isDemo).Remedy(correctIt)
		case listed:
			p.ReportLine(entry.Line, "%s is listed twice", entry.Text).WarningIf(true).Remedy(correctIt).Fix(edit.Fix{
				Title: "Remove the second entry", Edits: removeEntry(p, key, entry),
				Safe: earlier == i-1 || !isChangedByOthers(p, entry.Text),
			})
		default:
			first[entry.Text] = i
		}
	}
}

func removeEntry(p *check.Pass, key string, entry manifest.Entry) []edit.Edit {
	list := facts.Manifest(p).List(key)
	if list == nil {
		return nil
	}
	at, found := slices.BinarySearchFunc(list.Items, entry.Span, func(item, sought text.Span) int {
		if item.Touches(int(sought.Start)) {
			return 0
		}
		return cmp.Compare(item.Start, sought.Start)
	})
	if !found {
		return nil
	}
	return facts.Manifest(p).Own(list.Remove(at))
}

// isChangedByOthers reports whether loading a file again may have a purpose: it is SQL, or another file declares one
// of its records too.
var isChangedByOthers = check.PerKey(func(p *check.Pass, relative string) bool {
	file := p.Open(p.Addon.Path(relative))
	if file.Order < 0 {
		return true
	}
	isElsewhere := func(other scope.Declaration) bool { return other.File != file.Order }
	return slices.ContainsFunc(p.Addon.Data().Files[file.Order].Records, func(record datafile.Record) bool {
		return slices.ContainsFunc(p.Declarations(p.Addon)[index.Qualify(p.Addon.Name, record.ID)], isElsewhere)
	})
})
