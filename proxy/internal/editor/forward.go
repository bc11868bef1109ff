package editor

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/paths"
	"oduit-ls/odoo/text"
	"oduit-ls/proxy/internal/buffers"
	"oduit-ls/runtime/odools"
	"oduit-ls/runtime/rpc"
)

// forward queues an allowed request now, so that it keeps its place among the
// editor's edits, and returns the wait for its answer.
func (s *Session) forward(method string, raw []byte) rpc.Work {
	params, err := parseParams(method, raw)
	if err != nil {
		return rpc.Answer(nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s: %v", method, err))
	}
	question := workspace.Question{Method: method, View: s.view, Params: params.forOdooLS}
	rule := allowlist[method]
	switch rule.subject {
	case aQuery:
		if *params.Query == "" {
			// OdooLS would spend ten seconds listing every symbol it has.
			return rpc.Answer([]byte("[]"), nil)
		}
	case aPosition, aDocument:
		if question.Path = s.pathOf[params.TextDocument.URI]; question.Path != "" {
			break
		}
		path, err := buffers.Path(params.TextDocument.URI)
		if errors.Is(err, buffers.ErrNotAFile) {
			return rpc.Answer(rpc.Null, nil)
		} else if err != nil {
			return rpc.Answer(nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s: %v", method, err))
		}
		question.Path = paths.Real(path)
	}
	if rule.subject == aPosition {
		question.Line, question.Character = int(*params.Position.Line), int(*params.Position.Character)
	}
	wait := s.workspace.Ask(question)
	return func(ctx context.Context) ([]byte, error) {
		answer, err := wait(ctx)
		switch {
		case err != nil:
			return unanswered(rule, raw, err)
		case answer.Raw != nil:
			return bound(method, answer.Raw, rule.maxItems), nil
		}
		return bound(method, locations(answer), rule.maxItems), nil
	}
}

func unanswered(rule forwarded, params []byte, err error) ([]byte, error) {
	named, ok := errors.AsType[*odools.Error](err)
	switch {
	case !ok:
		return nil, err
	case rule.subject == anItem && (named.Absent() || named.Code == odools.NotSupported):
		return params, nil // the item has nothing to add
	case named.Code == odools.NotSupported:
		return nil, jsonrpc2.NewError(jsonrpc2.MethodNotFound, named.Error())
	case rule.ambient && named.Absent():
		return rpc.Null, nil
	}
	return nil, jsonrpc2.NewError(rpc.RequestFailed, named.Error())
}

// locations words the index's answer in LSP.
func locations(answer workspace.Answer) []byte {
	type location struct {
		URI   string         `json:"uri"`
		Range protocol.Range `json:"range"`
	}
	var found []location
	for _, place := range answer.Places {
		if mapper := answer.Mapper(place.Path); mapper != nil {
			found = append(found, location{uri.File(place.Path).String(), protocol.Range{
				Start: position(mapper, place.Span.Start), End: position(mapper, place.Span.End),
			}})
		}
	}
	return rpc.Encode(found)
}

func position(mapper *text.Mapper, offset int32) protocol.Position {
	line, character := mapper.UTF16(int(offset))
	return protocol.Position{Line: uint32(line), Character: uint32(character)}
}

// bound cuts a list to its first items. A shorter one passes byte for byte.
func bound(method string, result []byte, maxItems int) []byte {
	const smallestItem = len(`{"label":""},`)
	if maxItems == 0 || len(result) <= maxItems*smallestItem {
		return result
	}
	var items []jsontext.Value
	list := map[string]jsontext.Value{"items": result}
	if jsontext.Value(result).Kind() == '{' && json.Unmarshal(result, &list) != nil ||
		json.Unmarshal(list["items"], &items) != nil || len(items) <= maxItems {
		return result
	}
	list["items"] = rpc.Encode(items[:maxItems])
	if method != odools.Completion {
		return list["items"]
	}
	list["isIncomplete"] = jsontext.Value("true") // the editor asks again as the user types
	return rpc.Encode(list)
}
