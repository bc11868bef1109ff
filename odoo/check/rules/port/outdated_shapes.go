package port

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file knows the model of a dict by its keys. One method often prepares the values that another gives to the ORM,
// and the resolver follows no such call.

// fewestKeys is how many keys a dict must have for them to tell its model.
const fewestKeys = 3

// keysByShape lists the keys of the dicts that the resolver has no model for, and that only the earlier Odoo would take.
var keysByShape = check.PerFile(func(p *check.Pass) (keys []refs.Reference) {
	if p.File.Extension != ".py" || p.Project.Earlier == nil || !p.Whole() {
		return nil
	}
	resolved := map[int32]bool{}
	for _, ref := range p.File.References() {
		resolved[ref.Span.End] = resolved[ref.Span.End] || ref.Kind == refs.Field && ref.Certainty == refs.Certain
	}
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		names, spans := keysOf(p, node)
		if len(names) < fewestKeys || resolved[spans[0].End] {
			return true
		}
		model := facts.Finder(p).ModelWithFields(names, lostFields(p))
		for i := 0; model != "" && i < len(names); i++ {
			keys = append(keys, refs.Reference{
				Kind: refs.Field, Use: refs.Python, Name: names[i], Span: spans[i], Owner: refs.Owner{Model: model},
				Notation: refs.AsKey, InBody: true, Guess: true,
			})
		}
		return true
	})
	return keys
})

var lostFields = check.PerAddon(func(p *check.Pass) map[string][]string { return facts.Finder(p).LostFields() })

// keysOf is empty unless a node is a dict whose keys are all plain strings.
func keysOf(p *check.Pass, node ast.Node) (names []string, spans []text.Span) {
	dict, isDict := node.(*ast.Dict)
	for i := 0; isDict && i < len(dict.Keys); i++ {
		key, isConstant := dict.Keys[i].(*ast.Constant)
		if !isConstant || key.Kind != ast.String || len(key.Pieces) != 1 || p.File.Written(key.Pieces[0]) != key.Value {
			return nil, nil
		}
		names, spans = append(names, key.Value), append(spans, key.Pieces[0])
	}
	return names, spans
}
