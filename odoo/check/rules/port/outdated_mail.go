package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// This file turns the Jinja of mail templates into QWeb and {{ … }}.

var (
	jinjaValue = lazyregexp.Compile(`\$\{\s*([^{}]*?)\s*(?:\|\s*safe\s*)?\}`)
	jinjaLine  = lazyregexp.Compile(`(?m)^([ \t]*)%[ \t]*(\w+)[ \t]*(.*?):?[ \t]*\r?$`)
	jinjaLoop  = lazyregexp.Compile(`^(\w+) in (.+)$`)
	jinjaSet   = lazyregexp.Compile(`^(\w+)\s*=\s*(.+)$`)
	startTag   = lazyregexp.Compile(`<[a-zA-Z][^<>"']*(?:(?:"[^"]*"|'[^']*')[^<>"']*)*>`)
	filledAttr = lazyregexp.Compile(`(\s)([\w-]+=(?:"[^"]*\$\{[^"]*"|'[^']*\$\{[^']*'))`)
)

// portMailField has no fix for a field with a filter, or with a statement other than if, for and set.
func portMailField(p *check.Pass, field *xml.Node) {
	if p.On(series.JinjaMailTemplates) || field.EndTagSpan == (text.Span{}) {
		return
	}
	at := text.Span{Start: field.StartTag.End, End: field.EndTagSpan.Start - int32(len("</"))}
	written := p.File.Written(at)
	if !jinjaValue.MatchString(written) {
		return
	}
	ported, isWhole := jinjaValue.ReplaceAllString(written, "{{ $1 }}"), !jinjaLine.MatchString(written)
	if field.Get("name") == "body_html" {
		ported, isWhole = asQWeb(written)
	}
	report := changed(p, series.JinjaMailTemplates, field.Attr("name").Span, "Jinja in a mail template", "Write QWeb in the body, and {{ … }} elsewhere")
	hasFilter := func(match []string) bool { return strings.Contains(match[1], "|") }
	if isWhole && !slices.ContainsFunc(jinjaValue.FindAllStringSubmatch(written, -1), hasFilter) {
		report.PortFix("Write it without Jinja", fix.Replace(at, strings.ReplaceAll(ported, "\r", "")))
	}
}

func asQWeb(body string) (ported string, isWhole bool) {
	quoted := strings.NewReplacer(`"`, "'").Replace
	ported = startTag.ReplaceAllStringFunc(body, func(tag string) string {
		return jinjaValue.ReplaceAllString(filledAttr.ReplaceAllString(tag, "${1}t-attf-$2"), "{{ $1 }}")
	})
	ported = jinjaValue.ReplaceAllStringFunc(ported, func(value string) string {
		return `<t t-out="` + quoted(jinjaValue.FindStringSubmatch(value)[1]) + `" />`
	})
	isWhole = true
	ported = jinjaLine.ReplaceAllStringFunc(ported, func(line string) string {
		match := jinjaLine.FindStringSubmatch(line)
		indentation, keyword, rest := match[1], match[2], quoted(match[3])
		loop, set := jinjaLoop.FindStringSubmatch(rest), jinjaSet.FindStringSubmatch(rest)
		isWhole = isWhole && !strings.Contains(rest, "|")
		switch {
		case keyword == "if":
			return indentation + `<t t-if="` + rest + `">`
		case keyword == "elif":
			return indentation + `</t><t t-elif="` + rest + `">`
		case keyword == "else":
			return indentation + `</t><t t-else="">`
		case keyword == "endif" || keyword == "endfor":
			return indentation + "</t>"
		case keyword == "for" && loop != nil:
			return indentation + `<t t-foreach="` + loop[2] + `" t-as="` + loop[1] + `">`
		case keyword == "set" && set != nil:
			return indentation + `<t t-set="` + set[1] + `" t-value="` + set[2] + `" />`
		}
		isWhole = false
		return line
	})
	return ported, isWhole
}
