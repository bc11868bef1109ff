package refs

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

var entity = lazyregexp.Compile(`&#?\w+;|%\([\w.-]*\)[ds]`)

// words reads Python that is written in XML. Entities and %(id)d become signs of the same width, so the spans hold.
func (r *reader) words(s text.Span) []python.Word {
	open := false
	words := python.Words(entity.ReplaceAllFunc([]byte(r.written(s)), func(written []byte) []byte {
		blank := bytes.Repeat([]byte{' '}, len(written))
		if name := string(written); name != "&quot;" && name != "&apos;" {
			blank[0] = '&'
		} else if open = !open; open {
			blank[len(blank)-1] = '"'
		} else {
			blank[0] = '"'
		}
		return blank
	}))
	for i := range words {
		words[i].Span.Start += s.Start
		words[i].Span.End += s.Start
	}
	return words
}

// wordAt is a blank sign beyond the ends.
func wordAt(words []python.Word, i int) python.Word {
	if i < 0 || i >= len(words) {
		return python.Word{}
	}
	return words[i]
}

func opens(w python.Word) bool  { return w.Is("(") || w.Is("[") || w.Is("{") }
func closes(w python.Word) bool { return w.Is(")") || w.Is("]") || w.Is("}") }

// isWhole reports whether the string at i is not a part of a longer expression.
func isWhole(words []python.Word, i int) bool {
	before, after := wordAt(words, i-1), wordAt(words, i+1)
	return words[i].Kind == python.String && (i == 0 || opens(before) || before.Is(",") || before.Is("=") || before.Is(":")) &&
		(after.Is("") || closes(after) || after.Is(",") || after.Is(":"))
}

var joinsDomains = []string{"Domain", "AND", "OR", "if", "else", "or", "and"}

// domain notes the field of each condition, up to the end of the argument that the words start.
func (r *reader) domain(words []python.Word, m Reference) {
	owners := []Owner{m.Owner}
	for i, word := range words {
		top, before := &owners[len(owners)-1], wordAt(words, i-1)
		switch {
		case len(owners) == 1 && (closes(word) || word.Is(",")), len(owners) > python.MaxDepth:
			return
		case closes(word):
			owners = owners[:len(owners)-1]
		case opens(word) && (closes(before) || before.Kind == python.Name && !slices.Contains(joinsDomains, before.Text)):
			owners = append(owners, Owner{}) // a call or a subscript
		case opens(word):
			owners = append(owners, *top)
		case opens(before) && isWhole(words, i) && strings.Trim(word.Text, "&|!") == word.Text && wordAt(words, i+2).Kind == python.String && wordAt(words, i+3).Is(","):
			m.Owner = *top
			var end Owner
			if !strings.HasPrefix(word.Text, "parent.") {
				end = r.addPath(m, word.Span, ".")
			}
			if *top = (Owner{}); strings.Contains(words[i+2].Text, "any") {
				*top = end
			}
		}
	}
}

var noFields = strings.Fields(`and or not in is if else for lambda True False None true false self parent context uid id today now time datetime
	relativedelta current_date current_time allowed_company_ids current_company_id companies active_id active_ids active_model`)

// condition notes the names in an expression of a view, which are fields of its record.
func (r *reader) condition(words []python.Word, m Reference) {
	m.Kind = Field
	for i, word := range words {
		if word.Kind == python.Name && !wordAt(words, i-1).Is(".") && !wordAt(words, i+1).Is("(") && !wordAt(words, i+1).Is("=") && !slices.Contains(noFields, word.Text) {
			r.add(m, word.Span)
		}
	}
}

// context notes the views, defaults and groupings that a context names for the records of an owner.
// Odoo checks the grouping of a filter.
func (r *reader) context(words []python.Word, owner Owner, ofFilter bool) {
	for i, key := range words {
		if key.Kind != python.String || !wordAt(words, i+1).Is(":") {
			continue
		}
		field, value := Reference{Kind: Field, Use: Context, Owner: owner, Guess: true}, wordAt(words, i+2)
		switch {
		case strings.HasPrefix(key.Text, "default_"):
			r.add(field, text.Span{Start: key.Span.Start + int32(len("default_")), End: key.Span.End})
		case value.Kind != python.String || !isWhole(words, i+2):
		case key.Text == "group_by":
			field.Guess = !ofFilter
			r.add(field, r.before(value.Span, ":"))
		case strings.HasSuffix(key.Text, "_view_ref") && strings.Contains(value.Text, "."):
			r.add(Reference{Kind: XMLID, Use: Context}, value.Span)
		}
	}
}

// refs notes the calls of ref().
func (r *reader) refs(words []python.Word, m Reference) {
	m.Kind = XMLID
	for i := 2; i < len(words); i++ {
		if words[i-2].Is("ref") && words[i-1].Is("(") && isWhole(words, i) {
			call := m
			call.Optional = m.Optional || wordAt(words, i+1).Is(",")
			r.add(call, words[i].Span)
		}
	}
}
