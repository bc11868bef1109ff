package refs

import (
	"slices"
	"sort"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// leftover is a string that may hold names although its purpose is not known. Nothing certain comes of one but
// a whole string that is the name of a model or an XML id.
type leftover struct {
	phrase
	place Reference
}

var dottedName = lazyregexp.Compile(`^\w+(\.[\w-]+)+$`)

func (r *reader) mayBeLeftOver(written string) bool {
	if r.filter != "" {
		return strings.Contains(written, r.filter)
	}
	return strings.Contains(written, ".") && !strings.Contains(written, " ")
}

func (r *reader) leaveOver(written phrase, place Reference) {
	if !r.rehearsing && r.mayBeLeftOver(written.text) {
		r.leftovers = append(r.leftovers, leftover{written, place})
	}
}

// leaveKeywordsOver takes the keywords of a call that may become the keys of a dict. A helper that makes records
// often takes their values so.
func (w *walker) leaveKeywordsOver(e *ast.Call) {
	callee := ast.LastName(e.Func)
	makesDict := callee == "dict" || callee == "update" || callee == "with_context"
	for _, given := range e.Keywords {
		if w.filter != "" && (makesDict || strings.Contains(given.Arg.Name, "_")) {
			w.leaveOver(w.ident(given.Arg), w.place)
		}
	}
}

// proseAttributes are those of XML that never name a field.
var proseAttributes = strings.Fields(`string help title placeholder alt aria-label confirm sum avg id class style icon widget
	type role href src model ref t-name t-set t-as t-call t-attf-class position inherit_id parent action groups`)

// namedAfterFields are the elements whose name may be a field's. Any other names only itself, as a group does.
var namedAfterFields = []string{"field", "input", "select", "textarea", "value"}

// leaveXMLOver takes the values and texts under an element that were not read as code.
func (r *reader) leaveXMLOver(top *xml.Node) {
	for node := range top.All() {
		for _, attr := range node.Attrs {
			namesItself := attr.Name == "name" && !slices.Contains(namedAfterFields, node.Tag)
			if !r.parsed[attr.Span] && !namesItself && !slices.Contains(proseAttributes, attr.Name) {
				r.leaveOver(r.attributeText(attr.Span), Reference{Use: Data})
			}
		}
		holdsValue := node.Tag == "field" || node.Tag == "value" || node.Tag == "attribute"
		if holdsValue && !r.parsed[node.TextSpan] && !slices.Contains(proseAttributes, node.Get("name")) {
			r.leaveOver(r.elementText(node), Reference{Use: Data})
		}
	}
}

// readLeftovers looks at the leftovers where no reference has been found. The references must be sorted.
func (r *reader) readLeftovers() {
	found := r.References
	isTaken := func(s text.Span) bool {
		next := sort.Search(len(found), func(i int) bool { return found[i].Span.Start >= s.End })
		for next > 0 && found[next-1].Kind == Element && found[next-1].Span.End > s.Start {
			next--
		}
		return next > 0 && found[next-1].Span.End > s.Start
	}
	for _, left := range r.leftovers {
		ref := left.place
		ref.Guess = true
		if ref.Use == Python && dottedName.MatchString(left.text) && !isTaken(left.span()) {
			for _, ref.Kind = range []Kind{Model, XMLID} {
				r.note(ref, left.phrase)
			}
		}
		if r.filter == "" || strings.Contains(r.filter, ".") {
			continue
		}
		if ref.Kind = Field; ref.Use != SQL && isSQL(left.text) {
			ref.Use = SQL
		} else if ref.Use != SQL {
			ref.Use = Text
		}
		for _, word := range left.occurrences(r.filter) {
			if !isTaken(word.span()) && (ref.Use == SQL || !left.isProse(word)) {
				r.note(ref, word)
			}
		}
	}
}

// occurrences finds a name as a whole word, or as the end of a key such as default_name.
func (l leftover) occurrences(name string) (words []phrase) {
	for from := 0; ; {
		at := strings.Index(l.text[from:], name)
		if at < 0 {
			return words
		}
		start, end := from+at, from+at+len(name)
		starts := start == 0 || !python.IsNameByte(l.text[start-1]) || strings.HasSuffix(l.text[:start], "default_")
		if starts && (end == len(l.text) || !python.IsNameByte(l.text[end])) {
			words = append(words, l.slice(start, end))
		}
		from = end
	}
}

var (
	sqlWords = lazyregexp.Compile(`\b(?:SELECT|UPDATE|INSERT|WHERE|JOIN|FROM|` +
		`AND|OR|AS|ON|CASE|WHEN|BY|COALESCE|SUM|NULL|TABLE|INDEX)\b`)
	sqlStarts = lazyregexp.Compile(`(?is)^\s*(?:(?:unique|check|exclude)\s*\(|select\s.*\sfrom\s|` +
		`update\s+\w+\s+set\s|delete\s+from\s|insert\s+into\s)`)
	direction = lazyregexp.Compile(`(?i)^\s+(?:asc|desc)\b`)
)

func isSQL(written string) bool {
	return sqlWords.MatchString(written) || sqlStarts.MatchString(written)
}

// isProse reports whether a word stands in a sentence. One with an underscore is no word of any language.
func (l leftover) isProse(word phrase) bool {
	if strings.Contains(word.text, "_") {
		return false
	}
	start := int(word.offset - l.offset)
	before, after := l.text[:start], l.text[start+len(word.text):]
	isBlank := func(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }
	last := len(before) - 1
	wordBefore := last > 0 && isBlank(before[last]) && (python.IsNameByte(before[last-1]) || isBlank(before[last-1]))
	wordAfter := len(after) > 1 && isBlank(after[0]) && python.IsNameByte(after[1])
	touchesCode := strings.HasSuffix(before, ".") || strings.HasPrefix(after, "=")
	return (wordBefore || wordAfter) && !touchesCode && !direction.MatchString(after)
}
