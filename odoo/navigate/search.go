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
	Line   int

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
	case at > 0 && (name[at-1] == '.' || name[at-1] == '_'):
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

// Search finds addons, models, fields, methods and XML ids. A query with a dot,
// a colon or a blank may also name the model of a member. Own addons go first.
func Search(snapshot *index.Snapshot, addons []*index.Addon, query string, isOwn func(*index.Addon) bool) (found []Symbol) {
	query = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(query)), ":", ".")
	if query == "" {
		return nil
	}
	// After a model's whole name, what it inherits is meant too.
	heir := query[:max(0, strings.LastIndexAny(query, ". "))]
	givesFields, givesMethods := map[*index.Class]bool{}, map[*index.Class]bool{}
	for _, part := range snapshot.Registry().Parts(heir) {
		givesFields[part.Class] = true
		givesMethods[part.Class] = givesMethods[part.Class] || !part.Delegated()
	}
	qualified := strings.ContainsAny(query, ". ")
	for _, addon := range addons {
		own := isOwn(addon)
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
			if rank *= 2; !own {
				rank++
			}
			found = append(found, Symbol{target, place, addon.Name, detail, line, rank})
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
				consider(Target{refs.Field, owner(givesFields), field.Name}, Place{Path: field.Path, Span: field.NameSpan}, field.Lines.First, field.Type)
			}
			for _, method := range class.Methods {
				consider(Target{refs.Method, owner(givesMethods), method.Name}, Place{Path: class.Path, Span: method.NameSpan}, method.Lines.First, "")
			}
		}
		for _, file := range addon.Data().Files {
			for i := range file.Records {
				record := &file.Records[i]
				consider(Target{Kind: refs.XMLID, Name: index.Qualify(addon.Name, record.ID)}, Place{Path: file.Path, Span: record.IDSpan}, record.Line, record.Model)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Symbol) int {
		return cmp.Or(a.rank-b.rank, weights[a.Kind]-weights[b.Kind], len(a.Name)-len(b.Name))
	})
	return found
}
