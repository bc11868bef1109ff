package editor

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"

	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/support/paths"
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
	question := workspace.Question{Method: method, View: s.view, Params: params.forOdooLS, OfEditor: true}
	rule := allowlist[method]
	switch rule.subject {
	case anItem:
		var item struct {
			Data string `json:"data"`
		}
		if json.Unmarshal(raw, &item) == nil && item.Data == ourItem {
			return rpc.Answer(raw, nil)
		}
	case aQuery:
		if question.Query = *params.Query; question.Query == "" {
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
		question.NoDeclarations = method == odools.References && !*params.Context.IncludeDeclaration
	}
	wait := s.workspace.Ask(question)
	return func(ctx context.Context) ([]byte, error) {
		answer, err := wait(ctx)
		if err != nil {
			return unanswered(rule, raw, err)
		} else if method == odools.Hover && answer.Raw == nil && answer.Hover == nil {
			return rpc.Null, nil
		}
		return bound(method, word(&answer, question.Path), rule.maxItems), nil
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
