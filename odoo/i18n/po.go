package i18n

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"oduit-ls/odoo/support/lazyregexp"
)

// catalog is a .po or .pot file. Its strings stay as they were quoted and
// wrapped, so an entry that a merge leaves alone is written back unchanged.
type catalog struct {
	header  *entry // nil if the file has none
	entries []*entry
	trailer []comment // the comments after the last entry
}

// entry is a term with its comments and its translation.
type entry struct {
	comments []comment
	fields   []field
	obsolete bool
}

// comment is a line that starts with one of the markers below.
type comment struct{ marker, text string }

const (
	byTranslator = "#"
	extracted    = "#."
	reference    = "#:"
	flags        = "#,"
	previous     = "#|"
)

// field is a keyword such as msgid, and the string on each of its lines, without the quotes but still escaped.
type field struct {
	keyword string
	lines   []string
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t")

func (f *field) value() string {
	if f == nil {
		return ""
	}
	return unescaper.Replace(strings.Join(f.lines, ""))
}

// field returns the first field that has one of the keywords, or nil.
func (e *entry) field(keywords ...string) *field {
	for i := range e.fields {
		if slices.Contains(keywords, e.fields[i].keyword) {
			return &e.fields[i]
		}
	}
	return nil
}

func (e *entry) term() string { return e.field("msgid").value() }

func (e *entry) hasContext() bool { return e.field("msgctxt") != nil }

// translation is the singular of an entry that has plural forms.
func (e *entry) translation() *field { return e.field("msgstr", "msgstr[0]") }

func (e *entry) isTranslated() bool {
	return slices.ContainsFunc(e.fields, func(f field) bool {
		return strings.HasPrefix(f.keyword, "msgstr") && f.value() != ""
	})
}

// commented lists the texts of the comments that have a marker.
func (e *entry) commented(marker string) (texts []string) {
	for _, c := range e.comments {
		if c.marker == marker {
			texts = append(texts, c.text)
		}
	}
	return texts
}

func (e *entry) references() []string {
	return strings.Fields(strings.Join(e.commented(reference), " "))
}

var (
	lineBreak       = lazyregexp.Compile(`\r\n?`)
	declaredCharset = lazyregexp.Compile(`(Content-Type:.*charset=)([\w.:-]+)`)
	stringLine      = lazyregexp.Compile(`^(msgctxt|msgid|msgid_plural|msgstr|msgstr\[\d\])?\s*"((?:[^"\\]|\\.)*)"$`)
)

// UTF8 returns a .po file in the only encoding that Odoo reads. Odoo ignores
// the charset in the header, so that counts only where the file is not UTF-8.
func UTF8(content []byte) ([]byte, error) {
	content = withoutMark(content)
	if declared := declaredCharset.FindSubmatch(content); declared != nil && !utf8.Valid(content) {
		charset, err := htmlindex.Get(string(declared[2]))
		if name, _ := htmlindex.Name(charset); err == nil && !strings.HasPrefix(name, "utf-") && name != "replacement" {
			return charset.NewDecoder().Bytes(content)
		}
	}
	return content, requireUTF8(content)
}

// withoutMark applies a byte order mark, and removes it.
func withoutMark(content []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // these decoders never fail
	return decoded
}

func requireUTF8(content []byte) error {
	number := 0
	for line := range bytes.Lines(content) {
		if number++; !utf8.Valid(line) {
			return fmt.Errorf("line %d is not in UTF-8, which is the encoding that Odoo reads", number)
		}
	}
	return nil
}

func parseCatalog(content []byte) (*catalog, error) {
	content, err := UTF8(content)
	if err != nil {
		return nil, err
	}
	p := parser{current: &entry{}}
	lines := strings.Split(lineBreak.ReplaceAllString(string(content), "\n"), "\n")
	for i, line := range lines {
		if err := p.readLine(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("line %d %w: %.60q", i+1, err, line)
		}
	}
	if p.endEntry(); p.current.fields != nil {
		return nil, fmt.Errorf("the last term, %.60q, has no msgstr", p.current.term())
	}
	p.trailer = p.current.comments
	return &p.catalog, nil
}

type parser struct {
	catalog
	current *entry
}

// mayFollow lists the keywords that can come after each one; "" is the start of an entry.
var mayFollow = map[string][]string{
	"":             {"msgctxt", "msgid"},
	"msgctxt":      {"msgid"},
	"msgid":        {"msgid_plural", "msgstr"},
	"msgid_plural": {"msgstr[0]"},
}

func (p *parser) readLine(line string) error {
	line, obsolete := strings.CutPrefix(line, "#~")
	if obsolete && strings.HasPrefix(line, "|") {
		line = "#" + line
	}
	line = strings.TrimSpace(line)
	if line == "" {
		return nil
	}
	if line[0] == '#' {
		p.endEntry()
		p.current.comments = append(p.current.comments, parseComment(line))
		return nil
	}
	match := stringLine.FindStringSubmatch(line)
	if match == nil {
		return errors.New("is neither a comment nor a string in balanced quotes")
	}
	keyword, escaped := match[1], match[2]
	if slices.Contains(mayFollow[""], keyword) {
		p.endEntry()
	}
	e, before := p.current, ""
	if e.fields == nil {
		e.obsolete = obsolete
	} else {
		before = e.fields[len(e.fields)-1].keyword
	}
	nextPlural := strings.HasPrefix(before, "msgstr[") && keyword > before
	switch {
	case e.obsolete != obsolete:
		return errors.New("belongs to an entry of which only a part is marked with #~")
	case keyword == "" && before != "":
		last := &e.fields[len(e.fields)-1]
		last.lines = append(last.lines, escaped)
	case nextPlural || slices.Contains(mayFollow[before], keyword):
		e.fields = append(e.fields, field{keyword, []string{escaped}})
	default:
		return errors.New("is out of place, since an entry is one msgid and then its msgstr")
	}
	return nil
}

// endEntry starts a new entry if the current one is complete.
func (p *parser) endEntry() {
	e := p.current
	if e.translation() == nil {
		return
	}
	if p.header == nil && e.term() == "" && !e.hasContext() && !e.obsolete {
		p.header = e
	} else {
		p.entries = append(p.entries, e)
	}
	p.current = &entry{}
}

func parseComment(line string) comment {
	// Odoo parses the previous term, so anything else after that marker has to become a plain comment.
	if rest, found := strings.CutPrefix(line, previous); found {
		if match := stringLine.FindStringSubmatch(strings.TrimSpace(rest)); match != nil {
			return comment{previous, strings.TrimSpace(match[1] + ` "` + match[2] + `"`)}
		}
	}
	for _, marker := range []string{extracted, reference, flags} {
		if rest, found := strings.CutPrefix(line, marker); found {
			return comment{marker, strings.TrimSpace(rest)}
		}
	}
	return comment{byTranslator, line[1:]}
}

// line has the space after the marker, without which Odoo rejects the file.
func (c comment) line(obsolete bool) string {
	switch {
	case c.text == "" || c.marker == byTranslator && strings.ContainsAny(c.text[:1], "# \t"):
		return c.marker + c.text
	case c.marker == previous && obsolete:
		return "#~| " + c.text
	}
	return c.marker + " " + c.text
}

func (e *entry) String() string {
	var out strings.Builder
	for _, c := range e.comments {
		out.WriteString(c.line(e.obsolete) + "\n")
	}
	for _, f := range e.fields {
		for i, line := range f.lines {
			if e.obsolete {
				out.WriteString("#~ ")
			}
			if i == 0 {
				out.WriteString(f.keyword + " ")
			}
			out.WriteString(`"` + line + "\"\n")
		}
	}
	return out.String()
}

func (c *catalog) String() string {
	var blocks []string
	if c.header != nil {
		blocks = append(blocks, c.header.String())
	}
	for _, e := range c.entries {
		blocks = append(blocks, e.String())
	}
	if c.trailer != nil {
		blocks = append(blocks, (&entry{comments: c.trailer}).String())
	}
	return strings.Join(blocks, "\n")
}
