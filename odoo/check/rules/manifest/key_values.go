package manifest

import (
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

// checkValues reports the values that Odoo can read, and then stumbles over or takes otherwise than they are meant.
func checkValues(p *check.Pass) {
	m := p.Addon.Manifest()
	if _, isComputed := m.Value.FirstNonLiteral(); isComputed {
		return // Odoo gets no further than that
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(m.Value.Items, 2) {
		key, value := pair[0].AsString(), pair[1]
		line := p.File.Line(pair[0].Span.Start)
		if last := m.Value.Get(key); last.Span != value.Span {
			if key != "" && !seen[key] && p.File.Written(last.Span) != p.File.Written(value.Span) {
				p.ReportLine(line, "%s is given again further down, so Odoo ignores this value", key).WarningIf(true).
					Remedy("Join the two.")
			}
			seen[key] = true
		} else if needed := neededFor(p, key, value); needed != "" {
			p.ReportLine(line, "%s must be %s", key, needed).Remedy(correctIt).OnUseIf(key == "uninstall_hook")
		} else {
			checkIgnoredValue(p, line, key, value)
		}
	}
	for _, country := range m.Countries {
		if len(country.Text) != len("be") {
			p.ReportLine(country.Line, "Odoo ignores the country %q, since a code has two letters", country.Text).
				WarningIf(true).Remedy(correctIt)
		}
	}
}

// neededFor says what a key takes, if Odoo fails on its value. Otherwise it is empty.
func neededFor(p *check.Pass, key string, value python.Value) string {
	isText := value.Kind == python.String
	isNothing := value.Kind == python.None || value.Kind == python.False
	switch key {
	case "category":
		return unless(isText, "a string")
	case "description":
		return unless(isText || !value.Truthy() || !p.On(series.DescriptionMustBeText), "a string")
	case "version":
		return unless(isText || p.On(series.VersionMayBeNumber), "a string")
	case "pre_init_hook", "post_init_hook", "uninstall_hook", "post_load":
		return unless(isText || !value.Truthy(), "the name of a function, as a string")
	case "sequence":
		_, err := strconv.Atoi(strings.TrimSpace(value.Text))
		isNumber := value.Kind == python.Number || value.Kind == python.True || err == nil
		return unless(isNumber || !value.Truthy(), "a number")
	case "auto_install":
		return unless(!isText || value.Text == "", "True, False or a list of dependencies")
	case "contributors":
		isNoText := func(item python.Value) bool { return item.Kind != python.String }
		isListOfTexts := value.IsSequence() && !slices.ContainsFunc(value.Items, isNoText)
		return unless(isListOfTexts || isText || value.Kind == python.Dict, "a list of strings")
	case "data":
		return unless(!isNothing, "a list")
	case "external_dependencies":
		return unless(value.Kind == python.Dict || !value.Truthy(), `a dict, such as {"python": ["xlrd"]}`)
	}
	return ""
}

func unless(fits bool, needed string) string {
	if fits {
		return ""
	}
	return needed
}

func checkIgnoredValue(p *check.Pass, line int, key string, value python.Value) {
	switch key {
	case "installable", "application":
		if strings.EqualFold(value.AsString(), "false") {
			p.ReportLine(line, "%s is a string, which Odoo takes for True", key).WarningIf(true).
				Remedy("Write False without quotes.").
				UnsafeFix("Write False", facts.Manifest(p).Own([]edit.Edit{fix.Replace(value.Span, "False")})...)
		}
	case "init_xml", "update_xml", "demo_xml":
		if value.Truthy() && !p.On(series.OldDataKeys) && (key != "init_xml" || !p.On(series.InitXMLKey)) {
			p.ReportLine(line, "Odoo no longer loads the files under %s", key).WarningIf(true).
				Remedy("List them under data or demo.")
		}
	}
}
