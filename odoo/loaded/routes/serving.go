package routes

import (
	"slices"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

var (
	schemeAndHost = lazyregexp.Compile(`^(?i:https?:)?//[^/?#]*/?`)
	// language is such as /fr, /fr_BE, /es_419 or /sr@latin.
	language = lazyregexp.Compile(`^/[a-z]{2}(?:[_-][A-Za-z0-9]{2,3}|@[A-Za-z]+)?(?:/|$)`)
)

// Serving lists the routes whose pattern serves a URL, the most specific first. The URL may have a scheme and a host,
// and for the routes of a website it may start with a language.
func (t *Table) Serving(url string) []*Route {
	url = schemeAndHost.ReplaceAllString(url, "/")
	found := t.matching(url)
	if len(found) == 0 && language.MatchString(url) {
		found = slices.DeleteFunc(t.matching(language.ReplaceAllString(url, "/")), func(route *Route) bool {
			return !route.IsOn("website", false)
		})
	}
	slices.SortStableFunc(found, func(a, b *Route) int { return slices.Compare(breadthOf(a.Path), breadthOf(b.Path)) })
	return found
}

func (t *Table) matching(url string) []*Route {
	return slices.DeleteFunc(slices.Clone(t.Routes), func(route *Route) bool { return !Matches(route.Path, url) })
}

// The breadths of a segment of a pattern. The end of the pattern is the broadest, since of two patterns that start
// alike, the longer asks for more.
const (
	fixedText = iota
	textAndValue
	numeric
	anySegment
	anyPath
	patternEnd
)

// breadthOf tells for each segment of a pattern how much it takes. Werkzeug tries the narrower first.
func breadthOf(pattern string) (breadths []int) {
	bare := placeholder.ReplaceAllString(strings.TrimSuffix(pattern, "/"), "<$1>")
	for segment := range strings.SplitSeq(bare, "/") {
		breadth := anySegment
		switch {
		case !strings.Contains(segment, "<"):
			breadth = fixedText
		case strings.Contains(segment, "<path>"):
			breadth = anyPath
		case segment[0] != '<' || strings.IndexByte(segment, '>') < len(segment)-1:
			breadth = textAndValue
		case segment == "<int>" || segment == "<float>":
			breadth = numeric
		}
		breadths = append(breadths, breadth)
	}
	return append(breadths, patternEnd)
}
