package data

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
)

// checkTechnicalRecord knows what the Python of Odoo's own models demands.
func checkTechnicalRecord(p *check.Pass, e *entry) {
	switch name := e.model.Name; {
	case name == "ir.rule":
		if v := e.get("model_id"); v != nil && subjectOf(p, e) == e.model {
			p.Report(v.span, "Odoo allows no record rule on ir.rule itself").Remedy("Use an access line instead.")
		}
	case name == "report.paperformat":
		checkPaperFormat(p, e)
	case name == "ir.sequence":
		checkPlaceholders(p, e, e.textOf("prefix"))
		checkPlaceholders(p, e, e.textOf("suffix"))
	case strings.HasPrefix(name, "ir.actions.") && e.model.Chain("_check_path") != nil:
		checkPath(p, e.textOf("path"))
	}
}

func checkPaperFormat(p *check.Pass, e *entry) {
	format := e.textOf("format")
	if format == nil && (e.has("format") || !e.isNew(p)) || format != nil && format.text == "custom" {
		return
	}
	for _, name := range []string{"page_width", "page_height"} {
		if size := e.get(name); size != nil && columnValue(p, size.field, size.value).Number != 0 {
			p.Report(size.span, "a paper format has a size of its own only if its format is custom").
				Remedy("Set format to custom, or the width and the height to 0.")
			return
		}
	}
}

var validPath = lazyregexp.Compile(`^[a-z][a-z0-9_-]*$`)

func checkPath(p *check.Pass, path *given) {
	switch {
	case path == nil || path.text == "":
	case !validPath.MatchString(path.text):
		p.Report(path.span, "%s is no valid path of an action", path).
			Remedy("Start with a letter, and use only lower-case letters, digits, - and _.")
	case path.text == "new" || strings.HasPrefix(path.text, "m-") || strings.HasPrefix(path.text, "action-"):
		p.Report(path.span, "Odoo reserves the path new, and those that start with m- or action-").
			Remedy("Choose another path.")
	}
}

// placeholder matches each use of % in a text, with the name and the conversion that it may have.
var placeholder = lazyregexp.Compile(`%(?:\(([^)]*)\))?[-#0 +.\d]*(.?)`)

// placeholdersOf holds the names that the prefix of a sequence may use, and perhaps a few more.
var placeholdersOf = check.PerKey(func(p *check.Pass, sequence *orm.Model) nameSet {
	functions := methodsOf(p, sequence, "_get_prefix_suffix")
	if len(functions) != 1 {
		return nil // An addon's override may compute its names.
	}
	keys, names := nameSet{}, nameSet{}
	noteKeys(functions[0], keys)
	for key := range keys {
		names[key] = true
		for _, prefix := range ast.Strings(functions[0]) {
			if strings.HasSuffix(prefix, "_") {
				names[prefix+key] = true
			}
		}
	}
	return names
})

func checkPlaceholders(p *check.Pass, e *entry, v *given) {
	if v == nil || !strings.Contains(v.text, "%") || len(placeholdersOf(p, e.model)) == 0 {
		return
	}
	known := placeholdersOf(p, e.model)
	for _, match := range placeholder.FindAllStringSubmatch(v.text, -1) {
		if name, conversion := match[1], match[2]; name != "" && !known[name] {
			p.Report(v.span, "a sequence has no placeholder %s", name).OnUse().Remedy("Write one such as %(year)s.").
				Nearest(name, spanOf(p, name, v.span), known.sorted)
		} else if conversion == "" || !strings.Contains("sra%", conversion) {
			p.Report(v.span, "Odoo cannot fill in %q", match[0]).OnUse().
				Remedy("Write a placeholder as %(year)s, and a percent sign as %%.")
		}
	}
}
