package rename

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/migration"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/support/parallel"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// spelling is one way in which a file may write the old name, such as a model's in the name of its table.
type spelling struct {
	old, new string
	// before and after are what a word has around it. The name alone is changed. An empty one stands for the word's end.
	before, after []string
	// isDerived is set for an XML id that Odoo makes of the name, and that nothing else can be meant by.
	isDerived bool
}

func word(old, new string) spelling {
	return spelling{old: old, new: new, before: []string{""}, after: []string{""}}
}

// occurrence is a place that has one of the spellings.
type occurrence struct {
	*spelling
	addon      *index.Addon
	path       string
	src        []byte
	start, end int
	// prefix is the one of the spelling's before that it has.
	prefix string
	// usage is the surest that the resolver has found there, or nil.
	usage *navigate.Usage
	// isInReach is set if its addon defines the thing or depends on one that does.
	isInReach bool
}

func (o *occurrence) extension() string { return strings.ToLower(filepath.Ext(o.path)) }

// head is the text before the word, and tail is that after it.
func (o *occurrence) head() []byte { return o.src[:o.start-len(o.prefix)] }
func (o *occurrence) tail() []byte { return o.src[o.end:] }

func lastOf(src []byte) byte {
	if len(src) == 0 {
		return '\n'
	}
	return src[len(src)-1]
}

func firstOf(src []byte) byte {
	if len(src) == 0 {
		return '\n'
	}
	return src[0]
}

func isAmong(character byte, characters string) bool {
	return strings.IndexByte(characters, character) >= 0
}

// isTranslationReference reports whether the place is in a line of a .po file that says what a text belongs to.
func (o *occurrence) isTranslationReference() bool {
	line := o.src[bytes.LastIndexByte(o.src[:o.start], '\n')+1:]
	return isTranslation(o.path) && bytes.HasPrefix(line, []byte("#: model"))
}

func isTranslation(path string) bool {
	return filepath.Ext(path) == ".po" || filepath.Ext(path) == ".pot"
}

func isStatic(addon *index.Addon, path string) bool { return topFolder(addon, path) == "static" }

func topFolder(addon *index.Addon, path string) string {
	relative, _ := addon.Relative(path)
	folder, _, _ := strings.Cut(relative, "/")
	return folder
}

// fallback is the fate of a place that the resolver and the subject make nothing of.
func (o *occurrence) fallback() Fate {
	switch extension := o.extension(); {
	case !o.isInReach:
		return Unrelated
	case extension == ".sql":
		return InSQL
	case isStatic(o.addon, o.path) && slices.Contains([]string{".js", ".xml"}, extension):
		return InFrontEnd
	}
	return Unrelated
}

// textExtensions are those of the files that are searched. Pictures, fonts and the like are not.
var textExtensions = strings.Fields(".py .xml .csv .js .ts .scss .css .sql .po .pot .html .md .rst .txt .json .yml .yaml")

// account finds every occurrence in the project's addons, and has the subject judge it.
func (p *planner) account(s subject, usages map[string][]navigate.Usage, plan *Plan) {
	reach, spellings := p.reach(s.definers()), s.spellings()
	type found struct {
		occurrences []*occurrence
		unread      []string
	}
	for _, in := range parallel.Each(p.Own, func(addon *index.Addon) (in found) {
		for _, relative := range addon.Files(".") {
			// The translations of an unrelated addon are many megabytes, and can refer to nothing of ours.
			isText := slices.Contains(textExtensions, strings.ToLower(filepath.Ext(relative)))
			if !isText || isTranslation(relative) && !reach[addon.Name] {
				continue
			}
			path := addon.Path(relative)
			src, err := p.Text(path)
			if err != nil {
				in.unread = append(in.unread, path)
			}
			for _, o := range occurrencesIn(src, spellings, usages[path]) {
				o.addon, o.path, o.isInReach = addon, path, reach[addon.Name]
				in.occurrences = append(in.occurrences, o)
			}
		}
		return in
	}) {
		plan.Unread = append(plan.Unread, in.unread...)
		for _, o := range in.occurrences {
			span := text.Span{Start: int32(o.start), End: int32(o.end)}
			plan.Places = append(plan.Places, Place{scope.Place{Path: o.path, Span: span}, o.addon.Name, p.fateOf(s, o), o.new})
		}
	}
}

func (p *planner) fateOf(s subject, o *occurrence) Fate {
	switch {
	case slices.Contains(migration.Folders, topFolder(o.addon, o.path)):
		return InMigration
	case o.isDerived && (!isTranslation(o.path) || o.isTranslationReference()):
		return Certain
	}
	fate := s.judge(o)
	if fate == Inferred && p.CertainOnly {
		return InString
	}
	return fate
}

// occurrencesIn lists them in the order of the text. Where two spellings overlap, the earlier one counts.
func occurrencesIn(src []byte, spellings []spelling, usages []navigate.Usage) (found []*occurrence) {
	for i := range spellings {
		for at := 0; ; at++ {
			next := bytes.Index(src[at:], []byte(spellings[i].old))
			if next < 0 {
				break
			}
			at += next
			if o := spellings[i].at(src, at); o != nil {
				found = append(found, o)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *occurrence) int { return a.start - b.start })
	found = slices.CompactFunc(found, func(a, b *occurrence) bool { return a.start == b.start })
	// A usage ends where its name does, although it may start earlier, as an XML id does with its addon.
	byEnd := map[int]*navigate.Usage{}
	for i := range usages {
		if known := byEnd[int(usages[i].Span.End)]; known == nil || cmp.Less(usages[i].Certainty, known.Certainty) {
			byEnd[int(usages[i].Span.End)] = &usages[i]
		}
	}
	for _, o := range found {
		o.usage = byEnd[o.end]
	}
	return found
}

// at is nil unless the name, which is at an offset, stands in a word of this spelling.
func (s *spelling) at(src []byte, start int) *occurrence {
	end := start + len(s.old)
	endsWord := func(suffix string) bool {
		if suffix == "" {
			return !python.IsNameByte(firstOf(src[end:]))
		}
		return bytes.HasPrefix(src[end:], []byte(suffix))
	}
	for _, prefix := range s.before {
		head, hasPrefix := bytes.CutSuffix(src[:start], []byte(prefix))
		if hasPrefix && !python.IsNameByte(lastOf(head)) && slices.ContainsFunc(s.after, endsWord) {
			return &occurrence{spelling: s, src: src, start: start, end: end, prefix: prefix}
		}
	}
	return nil
}

// isWholeString reports whether the text from an offset to the end of the word is all of a string, an element's text
// or a cell. A comma may follow, as in the value of a Reference.
func (o *occurrence) isWholeString(start int) bool {
	before, after := lastOf(o.src[:start]), firstOf(o.tail())
	switch o.extension() {
	case ".csv":
		return isAmong(before, ",\"\n") && isAmong(after, ",\"\r\n")
	case ".xml":
		if lastOf(bytes.TrimRight(o.src[:start], " \t\r\n")) == '>' && isAmong(firstOf(bytes.TrimLeft(o.tail(), " \t\r\n")), "<,") {
			return true
		}
		fallthrough
	case ".py", ".js":
		return isAmong(before, "'\"`") && (after == before || after == ',')
	}
	return false
}

// isInString reports whether the place is in a string of Python. All of another file counts as one.
func (o *occurrence) isInString() (isIn bool) {
	if o.extension() != ".py" {
		return true
	}
	tree, _ := python.Parse(o.src)
	ast.Walk(tree, func(node ast.Node) bool {
		constant, isConstant := node.(*ast.Constant)
		isIn = isIn || isConstant && constant.Span.Touches(o.start)
		return node.Where().Touches(o.start)
	})
	return isIn
}
