package i18n

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

// mergePO puts the terms in the export's order. Those that only the file has follow, and the obsolete ones come last.
func (m *Merger) mergePO(existing, exported []byte) ([]byte, error) {
	file, err := parseCatalog(existing)
	if err != nil {
		return nil, err
	}
	export, err := parseCatalog(exported)
	if err != nil {
		return nil, fmt.Errorf("in Odoo's export, %w", err)
	}
	merged := &catalog{header: cmp.Or(file.header, export.header), trailer: file.trailer}
	if merged.header != nil {
		if err := m.updateHeader(merged.header.translation()); err != nil {
			return nil, err
		}
	}
	merge := poMerge{Merger: m, exportedIDs: map[string]bool{}, placed: map[*entry]bool{}}
	for _, fresh := range export.entries {
		for _, place := range fresh.references() {
			merge.exportedIDs[XMLID(place)] = true
		}
	}
	byTerm := map[string][]*entry{}
	for _, old := range file.entries {
		byTerm[old.term()] = append(byTerm[old.term()], old)
	}
	for _, fresh := range export.entries {
		merged.entries = append(merged.entries, merge.mergeTerm(fresh, byTerm[fresh.term()])...)
	}
	merged.entries = append(merged.entries, merge.leftOver(file.entries)...)
	return text.InStyleOf(existing, merged.String()), nil
}

var languageField = lazyregexp.Compile(`(?m)^Language:(.*)`)

// updateHeader changes no more than the charset, and a language that is missing.
func (m *Merger) updateHeader(header *field) error {
	stated := ""
	if match := languageField.FindStringSubmatch(header.value()); match != nil {
		stated = strings.TrimSpace(match[1])
	}
	for i, line := range header.lines {
		declared := declaredCharset.FindStringSubmatch(line)
		if declared != nil && !strings.EqualFold(declared[2], "UTF-8") {
			header.lines[i] = declaredCharset.ReplaceAllString(line, "${1}UTF-8")
		}
	}
	if stated == "" && m.StateLanguage && m.Language != "" {
		header.lines = slices.DeleteFunc(header.lines, func(line string) bool {
			return strings.ReplaceAll(line, " ", "") == `Language:\n`
		})
		// At the start, it does not depend on how the other fields end.
		header.lines = slices.Concat([]string{"", "Language: " + m.Language + `\n`}, slices.DeleteFunc(header.lines, isEmpty))
	}
	return m.CheckLanguage(stated)
}

func isEmpty(text string) bool { return text == "" }

// poMerge is the state of the merge of one .po file.
type poMerge struct {
	*Merger
	exportedIDs map[string]bool
	placed      map[*entry]bool // the entries of the file that are in the result so far
}

// mergeTerm returns the entries for one exported term, given all that the file has for it.
//
// Odoo exports a term once. A translator may add entries for it, with a context or without, to translate it otherwise
// in some places. Odoo lets the later entry win, so these follow the main one and keep their own references.
func (m *poMerge) mergeTerm(fresh *entry, olds []*entry) []*entry {
	var main *entry
	var variants []*entry
	for _, old := range olds {
		if !old.hasContext() && (main == nil || main.obsolete && !old.obsolete) {
			main = old
		}
	}
	for _, old := range olds {
		// Odoo would not load an obsolete entry that is brought back without references.
		if old != main && (!old.obsolete || old.hasContext() && len(old.references()) > 0) {
			variants = append(variants, old)
		}
	}
	if main == nil || main.obsolete {
		m.Added++
	}
	exported := *fresh.translation()
	for _, variant := range variants {
		m.placed[variant], variant.obsolete = true, false
		variant.nameModule(fresh)
		// The database has this one from the variant, so it says nothing about the main entry.
		if variant.translation().value() == exported.value() {
			exported.lines = []string{""}
		}
	}
	if main == nil {
		fresh.translation().lines = exported.lines
		return append([]*entry{fresh}, variants...)
	}
	m.placed[main], main.obsolete = true, false
	if m.takesExported(main.term(), main.translation().value(), exported.value()) {
		main.translation().lines = exported.lines
	}
	m.updateComments(main, fresh)
	return append([]*entry{main}, variants...)
}

// leftOver returns the entries that the export does not have. One that holds nobody's work is dropped.
func (m *poMerge) leftOver(entries []*entry) []*entry {
	var live, obsolete []*entry
	for _, old := range entries {
		switch {
		case m.placed[old]:
		case old.obsolete:
			obsolete = append(obsolete, old)
		case m.unseenReferences(old) != nil:
			live = append(live, old)
			if old.isTranslated() {
				m.Kept++
			}
		case old.isTranslated() || old.commented(byTranslator) != nil:
			old.obsolete = true
			obsolete = append(obsolete, old)
			if old.isTranslated() {
				m.Retired = append(m.Retired, Retired{old.term(), old.translation().value()})
			}
		}
	}
	return append(live, obsolete...)
}

func (m *poMerge) unseenReferences(e *entry) (unseen []string) {
	for _, place := range e.references() {
		if m.Unseen != nil && m.Unseen(place, m.exportedIDs) {
			unseen = append(unseen, place)
		}
	}
	return unseen
}

var (
	moduleComment = lazyregexp.Compile(`^modules?: \w`)
	// codeMarkers tell Odoo which kind of code uses a term.
	codeMarkers = []string{"odoo-python", "odoo-javascript", "openerp-web"}
)

// nameModule makes sure that the first extracted comment names a module, since Odoo fails on an entry without that.
func (e *entry) nameModule(fresh *entry) {
	if own := e.commented(extracted); own == nil || !moduleComment.MatchString(own[0]) {
		e.setComments(extracted, union(fresh.commented(extracted), own))
	}
}

// updateComments takes from the export where a term is used, and keeps what people wrote.
func (m *poMerge) updateComments(old, fresh *entry) {
	unseen := m.unseenReferences(old)
	notes := slices.DeleteFunc(old.commented(extracted), func(note string) bool {
		return moduleComment.MatchString(note) || unseen == nil && slices.Contains(codeMarkers, note)
	})
	exportedPlaces := fresh.references()
	unseen = slices.DeleteFunc(unseen, func(place string) bool { return slices.Contains(exportedPlaces, place) })
	for _, update := range []struct {
		marker string
		texts  []string
	}{
		{extracted, union(fresh.commented(extracted), notes)},
		{reference, append(fresh.commented(reference), unseen...)},
		{flags, joinFlags(old, fresh)},
	} {
		// Odoo 14 gives some of these in a random order, and editors wrap them in their own ways.
		if !slices.Equal(sortedWords(old.commented(update.marker)), sortedWords(update.texts)) {
			old.setComments(update.marker, update.texts)
		}
	}
	old.nameModule(fresh)
}

func joinFlags(old, fresh *entry) []string {
	all := union(words(old.commented(flags)), words(fresh.commented(flags)))
	if all == nil {
		return nil
	}
	return []string{strings.Join(all, ", ")}
}

// commentOrder is the order in which gettext writes the kinds of comment.
var commentOrder = []string{byTranslator, extracted, reference, flags, previous}

// setComments replaces the comments that have a marker.
func (e *entry) setComments(marker string, texts []string) {
	e.comments = slices.DeleteFunc(e.comments, func(c comment) bool { return c.marker == marker })
	for _, text := range texts {
		e.comments = append(e.comments, comment{marker, text})
	}
	slices.SortStableFunc(e.comments, func(a, b comment) int {
		return slices.Index(commentOrder, a.marker) - slices.Index(commentOrder, b.marker)
	})
}

// union appends those of the second list that the first lacks.
func union(first, second []string) []string {
	for _, text := range second {
		if !slices.Contains(first, text) {
			first = append(first, text)
		}
	}
	return first
}

func words(texts []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(texts, " "), ",", " "))
}

func sortedWords(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(words(texts))))
}

// IgnoredBeside lists the translated terms of a .po file that a template lacks.
// Odoo does not load those if the template lies in the same folder.
func IgnoredBeside(translations, template []byte) ([]string, error) {
	file, err := parseCatalog(translations)
	if err != nil {
		return nil, err
	}
	listed, err := parseCatalog(template)
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, e := range listed.entries {
		known[e.term()] = known[e.term()] || !e.obsolete
	}
	var ignored []string
	for _, e := range file.entries {
		if !e.obsolete && e.isTranslated() && !known[e.term()] {
			ignored = append(ignored, e.term())
		}
	}
	return ignored, nil
}
