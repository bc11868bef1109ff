package routes

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"oduit-ls/odoo/support/lazyregexp"
)

var (
	// placeholder captures the converter and its arguments.
	placeholder = lazyregexp.Compile(`<(?:([A-Za-z_]\w*)(?:\((.*?)\))?:)?[A-Za-z_]\w*>`)
	lengthLimit = lazyregexp.Compile(`\b(length|minlength|maxlength)\s*=\s*(\d+)`)
	isSigned    = lazyregexp.Compile(`\bsigned\s*=\s*True`)
	// compiled holds the expression for each pattern with a placeholder, or nil if it has none that is valid.
	compiled sync.Map
)

// Matches reports whether a route's pattern serves a URL that starts with its path. A query string, a fragment and a
// trailing slash are ignored. A model's converter takes a number or a slug, and one that is unknown takes any segment.
func Matches(pattern, url string) bool {
	path := pathOf(url)
	fixed, _, hasPlaceholder := strings.Cut(pattern, "<")
	if !hasPlaceholder {
		return url != "" && url[0] == '/' && path == strings.TrimSuffix(pattern, "/")
	}
	if !strings.HasPrefix(path, fixed) {
		return false
	}
	known, isKnown := compiled.Load(pattern)
	if !isKnown {
		known, _ = compiled.LoadOrStore(pattern, compile(pattern))
	}
	expression := known.(*regexp.Regexp)
	return expression != nil && expression.MatchString(path)
}

func pathOf(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	if decoded, err := url.PathUnescape(address); err == nil {
		address = decoded
	}
	return strings.TrimSuffix(address, "/")
}

func compile(pattern string) *regexp.Regexp {
	rest, source := strings.TrimSuffix(pattern, "/"), "^"
	for at := placeholder.FindStringSubmatchIndex(rest); at != nil; at = placeholder.FindStringSubmatchIndex(rest) {
		parts := placeholder.FindStringSubmatch(rest)
		source += regexp.QuoteMeta(rest[:at[0]]) + "(?:" + expressionOf(parts[1], parts[2]) + ")"
		rest = rest[at[1]:]
	}
	expression, _ := regexp.Compile(source + regexp.QuoteMeta(rest) + "$") // a pattern that is absurd serves nothing
	return expression
}

// expressionOf gives the regular expression for what a converter takes.
func expressionOf(converter, arguments string) string {
	switch converter {
	case "int":
		return `-?\d+` // Odoo's own converter takes a sign
	case "float":
		if isSigned.MatchString(arguments) {
			return `-?\d+\.\d+`
		}
		return `\d+\.\d+`
	case "path":
		return `[^/].*`
	case "uuid":
		return `[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`
	case "model":
		return `(?:[^/]+-)?-?\d+`
	case "models":
		return `[\d,]+`
	case "any":
		var choices []string
		for choice := range strings.SplitSeq(arguments, ",") {
			choices = append(choices, regexp.QuoteMeta(strings.Trim(choice, ` '"`)))
		}
		return strings.Join(choices, "|")
	}
	least, most := "1", ""
	for _, limit := range lengthLimit.FindAllStringSubmatch(arguments, -1) {
		if limit[1] != "maxlength" {
			least = limit[2]
		}
		if limit[1] != "minlength" {
			most = limit[2]
		}
	}
	return `[^/]{` + least + "," + most + "}"
}
