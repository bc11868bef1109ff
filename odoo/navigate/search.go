package navigate

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/refs"
)

// Symbol is a declaration that a query found.
type Symbol struct {
	Target
	Place
	Addon  string
	Detail string // a field's type, or a record's model
	Line   int    // 0 in the front end

	rank int
}

// How a name holds a query, the best first.
const (
	exactly = iota
	asLastPart
	atTheStart
	atAWord
	anywhere
	wordByWord
)

// rankOf takes a query in lower case. It is negative if the name does not hold that.
func rankOf(name, query string) int {
	name = strings.ToLower(name)
	switch at := strings.Index(name, query); {
	case name == query:
		return exactly
	case at > 0 && query != "" && strings.HasSuffix(name, query) && name[len(name)-len(query)-1] == '.':
		return asLastPart
	case at == 0:
		return atTheStart
	case at > 0 && strings.IndexByte("._/", name[at-1]) >= 0:
		return atAWord
	case at > 0:
		return anywhere
	}
	for word := range strings.FieldsSeq(query) {
		if !strings.Contains(name, word) {
			return -1
		}
	}
	return wordByWord
}

// weights order the kinds where names match equally well.
var weights = map[refs.Kind]int{refs.Model: 1, refs.Addon: 2, refs.Field: 3, refs.Method: 4, refs.XMLID: 5}

// Query is what a search is given.
type Query struct {
	Text string
	// Kinds are those that are wanted. Without any, the front end is searched only if no other name matches whole.
	Kinds []refs.Kind
	IsOwn func(*index.Addon) bool
}

type search struct {
	*index.Snapshot
	Query
	written string // the text in lower case
	found   []Symbol
}

// Search finds declarations by a part of their name. A query with a dot, a colon or a blank may also name the model of
// a member. Own addons go first. The result may have other kinds than the wanted ones.
func Search(snapshot *index.Snapshot, addons []*index.Addon, query Query) (found []Symbol, inFrontEnd bool) {
	q := &search{Snapshot: snapshot, Query: query, written: strings.ToLower(strings.TrimSpace(query.Text))}
	if q.written == "" {
		return nil, false
	}
	frontEnd := slices.DeleteFunc(slices.Clone(query.Kinds), func(kind refs.Kind) bool { return !kind.IsFrontEnd() })
	if len(query.Kinds) == 0 || len(frontEnd) < len(query.Kinds) {
		q.searchModels(addons)
	}
	matchesWhole := func(symbol Symbol) bool { return symbol.rank < 2*atTheStart }
	if len(query.Kinds) == 0 && !slices.ContainsFunc(q.found, matchesWhole) {
		frontEnd = frontEndKinds
	}
	if len(frontEnd) > 0 {
		q.searchFrontEnd(addons, slices.Compact(slices.Sorted(slices.Values(frontEnd))))
	}
	slices.SortStableFunc(q.found, func(a, b Symbol) int {
		return cmp.Or(a.rank-b.rank, weightOf(a.Kind)-weightOf(b.Kind), len(a.Name)-len(b.Name))
	})
	return q.found, len(frontEnd) > 0
}

func weightOf(kind refs.Kind) int { return cmp.Or(weights[kind], int(kind)) }

// weighed puts a name of an own addon before one that matches as well.
func (q *search) weighed(rank int, addon *index.Addon) int {
	if q.IsOwn(addon) {
		return 2 * rank
	}
	return 2*rank + 1
}

// searchModels finds addons, models, fields, methods and XML ids.
func (q *search) searchModels(addons []*index.Addon) {
	snapshot, query := q.Snapshot, strings.ReplaceAll(q.written, ":", ".")
	// After a model's whole name, what it inherits is meant too.
	heir := query[:max(0, strings.LastIndexAny(query, ". "))]
	givesFields, givesMethods := map[*index.Class]bool{}, map[*index.Class]bool{}
	for _, part := range snapshot.Registry().Parts(heir) {
		givesFields[part.Class] = true
		givesMethods[part.Class] = givesMethods[part.Class] || !part.Delegated()
	}
	qualified := strings.ContainsAny(query, ". ")
	for _, addon := range addons {
		weight := q.weighed(0, addon)
		consider := func(target Target, place Place, line int, detail string) {
			rank := rankOf(target.Name, query)
			if rank < 0 && qualified && target.Model != "" && rankOf(target.Model, query) < 0 {
				rank = rankOf(target.Model+"."+target.Name, query)
			}
			if rank < 0 {
				return
			} else if target.Model != "" {
				rank = max(rank, asLastPart) // a model of that name goes before its namesakes
			}
			q.found = append(q.found, Symbol{target, place, addon.Name, detail, line, 2*rank + weight})
		}
		consider(Target{Kind: refs.Addon, Name: addon.Name}, Place{Path: addon.ManifestPath}, 1, "")
		for _, class := range snapshot.Code(addon).Classes {
			if !class.Extends {
				consider(Target{Kind: refs.Model, Name: class.Model}, Place{Path: class.Path, Span: class.NameSpan}, class.Lines.First, class.Name)
			}
			owner := func(gives map[*index.Class]bool) string {
				if gives[class] {
					return heir
				}
				return class.Model
			}
			for _, field := range class.Fields {
				consider(Target{Kind: refs.Field, Model: owner(givesFields), Name: field.Name}, Place{Path: field.Path, Span: field.NameSpan}, field.Lines.First, field.Type)
			}
			for _, method := range class.Methods {
				consider(Target{Kind: refs.Method, Model: owner(givesMethods), Name: method.Name}, Place{Path: class.Path, Span: method.NameSpan}, method.Lines.First, "")
			}
		}
		for _, file := range addon.Data().Files {
			for i := range file.Records {
				record := &file.Records[i]
				consider(Target{Kind: refs.XMLID, Name: index.Qualify(addon.Name, record.ID)}, Place{Path: file.Path, Span: record.IDSpan}, record.Line, record.Model)
			}
		}
	}
}
