package usages

import (
	"context"
	"slices"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
)

// SearchSymbols is search-symbols.
var SearchSymbols = op.Define(op.Spec{
	Name: "search-symbols", Type: "symbol_search", Safety: op.ReadOnly, Tier: op.Beta,
	Summary: "Find addons, models, fields, methods and XML ids by a part of their name, the best match first.",
	Details: "Letter case does not matter. Words may come in any order, and may name the model of a field or a method, as in \"partner email\".",
	Example: "book --kind model,field",
}, searchSymbols)

// MaxLimit is the most symbols in one answer.
const MaxLimit = 500

// Query asks for symbols.
type Query struct {
	Text    string   `json:"query" arg:"required" jsonschema:"A name, a part of one, or several words."`
	Kinds   []string `json:"kind" enum:"addon,model,field,method,xmlid" jsonschema:"Only these."`
	Modules string   `json:"module" jsonschema:"Search only this addon; several with commas."`
	Limit   int      `json:"limit" default:"30" min:"1" max:"500" jsonschema:"How many at most."`
	Offset  int      `json:"offset" min:"0" jsonschema:"Skip this many."`
}

// Symbols is the answer of search-symbols.
type Symbols struct {
	Query   string   `json:"query"`
	Symbols []Symbol `json:"symbols" page:"true"`
	op.Paging
}

// Symbol is a declaration.
type Symbol struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Model  string `json:"model,omitzero" jsonschema:"Of a field or a method."`
	Detail string `json:"detail,omitzero" jsonschema:"A model's class, a field's type or a record's model."`
	Module string `json:"module"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
}

// Window makes the dispatcher cut the list, although the limit has a default here.
func (in Query) Window() op.Page { return op.Page{Offset: in.Offset, Limit: in.Limit} }

func searchSymbols(_ context.Context, call *op.Call, input Query) (*Symbols, error) {
	if len(input.Text) > lookup.MaxQuery {
		return nil, op.Usage("the query is longer than the limit of %d bytes", lookup.MaxQuery)
	}
	s, addons, err := searched(call, input.Modules)
	if err != nil {
		return nil, err
	}
	answer := &Symbols{Query: input.Text}
	for _, found := range s.Search(addons, input.Text) {
		if kind := kindNames[found.Kind]; len(input.Kinds) == 0 || slices.Contains(input.Kinds, kind) {
			answer.Symbols = append(answer.Symbols, Symbol{found.Name, kind, found.Model, found.Detail, found.Addon, found.Path, found.Line})
		}
	}
	if answer.Symbols == nil {
		s.Report(s.Registry().Problems)
		s.NoteMissingCore()
	}
	return answer, nil
}
