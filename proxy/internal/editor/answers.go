package editor

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/docgen/markdown"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/text"
	"oduit-ls/runtime/rpc"
)

// ourItem is the data of an item that OdooLS could not resolve.
const ourItem = "oduit-ls"

// word puts what the index has found into LSP, together with OdooLS's result.
func word(answer *workspace.Answer, path string) []byte {
	switch {
	case answer.Hover != nil:
		return hover(answer, answer.Mapper(path))
	case len(answer.Completion.Choices) > 0:
		return completions(answer.Completion, answer.Mapper(path))
	case len(answer.Symbols) > 0:
		return joined(symbols(answer), answer.Raw)
	case len(answer.Places) == 0 && answer.Raw != nil:
		return answer.Raw
	}
	var found []location
	for _, place := range answer.Places {
		if at, exists := locationOf(answer, place); exists {
			found = append(found, at)
		}
	}
	return joined(answer.Raw, rpc.Encode(found))
}

func joined(lists ...[]byte) []byte {
	var all []jsontext.Value
	for _, list := range lists {
		var items []jsontext.Value
		_ = json.Unmarshal(list, &items) // there may be none
		all = append(all, items...)
	}
	return rpc.Encode(all)
}

type location struct {
	URI   string         `json:"uri"`
	Range protocol.Range `json:"range"`
}

func locationOf(answer *workspace.Answer, place navigate.Place) (location, bool) {
	mapper := answer.Mapper(place.Path)
	if mapper == nil {
		return location{}, false
	}
	return location{uri.File(place.Path).String(), rangeOf(mapper, place.Span)}, true
}

func rangeOf(mapper *text.Mapper, span text.Span) protocol.Range {
	position := func(offset int32) protocol.Position {
		line, character := mapper.UTF16(int(offset))
		return protocol.Position{Line: uint32(line), Character: uint32(character)}
	}
	return protocol.Range{Start: position(span.Start), End: position(span.End)}
}

var kinds = map[refs.Kind]struct {
	symbol protocol.SymbolKind
	item   protocol.CompletionItemKind
}{
	refs.Model:    {protocol.SymbolKindClass, protocol.CompletionItemKindClass},
	refs.Field:    {protocol.SymbolKindField, protocol.CompletionItemKindField},
	refs.Method:   {protocol.SymbolKindMethod, protocol.CompletionItemKindMethod},
	refs.XMLID:    {protocol.SymbolKindConstant, protocol.CompletionItemKindReference},
	refs.Addon:    {protocol.SymbolKindModule, protocol.CompletionItemKindModule},
	refs.DataFile: {protocol.SymbolKindFile, protocol.CompletionItemKindFile},

	refs.Entry:          {protocol.SymbolKindKey, protocol.CompletionItemKindValue},
	refs.Module:         {protocol.SymbolKindModule, protocol.CompletionItemKindModule},
	refs.Export:         {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable},
	refs.ClientTemplate: {protocol.SymbolKindStruct, protocol.CompletionItemKindReference},
	refs.Asset:          {protocol.SymbolKindFile, protocol.CompletionItemKindFile},
	refs.Bundle:         {protocol.SymbolKindPackage, protocol.CompletionItemKindFolder},
	refs.Route:          {protocol.SymbolKindFunction, protocol.CompletionItemKindReference},
	refs.StyleName:      {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable},
}

func symbols(answer *workspace.Answer) []byte {
	const most = 100
	type symbol struct {
		Name      string              `json:"name"`
		Kind      protocol.SymbolKind `json:"kind"`
		Container string              `json:"containerName"`
		Location  location            `json:"location"`
		Data      string              `json:"data"`
	}
	var all []symbol
	for _, found := range answer.Symbols[:min(len(answer.Symbols), most)] {
		if at, exists := locationOf(answer, found.Place); exists {
			all = append(all, symbol{found.Name, kinds[found.Kind].symbol, cmp.Or(found.Model, found.Addon), at, ourItem})
		}
	}
	return rpc.Encode(all)
}

func completions(completion navigate.Completion, mapper *text.Mapper) []byte {
	type edit struct {
		Range   protocol.Range `json:"range"`
		NewText string         `json:"newText"`
	}
	type item struct {
		Label  string                      `json:"label"`
		Kind   protocol.CompletionItemKind `json:"kind"`
		Detail string                      `json:"detail,omitzero"`
		Sort   string                      `json:"sortText"`
		Edit   edit                        `json:"textEdit"`
		Data   string                      `json:"data"`
	}
	list := struct {
		Incomplete bool   `json:"isIncomplete"` // it is narrowed by what is typed so far
		Items      []item `json:"items"`
	}{Incomplete: true}
	for i, choice := range completion.Choices {
		list.Items = append(list.Items, item{choice.Name, kinds[completion.Kind].item, choice.Detail, fmt.Sprintf("%04d", i), edit{rangeOf(mapper, completion.Span), choice.Name}, ourItem})
	}
	return rpc.Encode(list)
}

type hoverResult struct {
	Contents struct {
		Kind  string `json:"kind"`
		Value string `json:"value"`
	} `json:"contents"`
	Range *protocol.Range `json:"range,omitzero"`
}

func hover(answer *workspace.Answer, mapper *text.Mapper) []byte {
	var result hoverResult
	found := answer.Hover
	if answer.Raw == nil {
		result.Contents.Kind, result.Range = "markdown", new(rangeOf(mapper, found.Span))
		result.Contents.Value = markdown.Paragraphs("**"+markdown.Text(found.Name)+"**", markdown.Text(strings.Join(found.Traits, " · ")), markdown.Text(found.Help))
	} else if len(found.Facts) == 0 || json.Unmarshal(answer.Raw, &result) != nil || result.Contents.Kind != "markdown" {
		return answer.Raw
	}
	if len(found.Facts) > 0 {
		heading := "In " + found.Database
		if found.Age > time.Minute {
			heading += fmt.Sprintf(", %d min ago", int(found.Age.Minutes()))
		}
		result.Contents.Value += "\n\n---\n\n" + markdown.Text(heading+": "+strings.Join(found.Facts, " · "))
	}
	return rpc.Encode(result)
}
