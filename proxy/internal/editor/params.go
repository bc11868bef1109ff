package editor

import (
	"bytes"
	"errors"
	"io"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/runtime/odools"
	"oduit-ls/runtime/rpc"
)

// maxParamsDepth is well under the 128 levels at which OdooLS's reader gives up.
const maxParamsDepth = 64

// strictURI is a file URI with all escaped that RFC 3986 asks for.
var strictURI = lazyregexp.Compile(`^file://[\w.-]*(/([\w.~!$&'()*+,;=:@-]|%[[:xdigit:]]{2})*)+$`)

// requestParams is all that OdooLS decodes of a request's params. It dies if
// that fails, so each field is checked here; the bytes still pass as they came.
type requestParams struct {
	TextDocument struct {
		URI string `json:"uri"`
	} `json:"textDocument"`
	Position *struct {
		Line      *int32 `json:"line"`
		Character *int32 `json:"character"`
	} `json:"position"`
	Context *struct {
		IncludeDeclaration *bool   `json:"includeDeclaration"`
		TriggerKind        *int32  `json:"triggerKind"`
		TriggerCharacter   *string `json:"triggerCharacter"`
	} `json:"context"`
	Query              *string        `json:"query"`
	WorkDoneToken      jsontext.Value `json:"workDoneToken"`
	PartialResultToken jsontext.Value `json:"partialResultToken"`

	raw []byte
}

func parseParams(method string, raw []byte) (*requestParams, error) {
	params := &requestParams{raw: raw}
	if jsontext.Value(raw).Kind() != '{' {
		return nil, errors.New("params must be an object")
	}
	if err := checkReadable(raw); err != nil {
		return nil, err
	}
	if allowlist[method].subject == anItem {
		return params, checkItem(method, raw)
	}
	if err := json.Unmarshal(raw, params); err != nil {
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
			return nil, errors.New(string(wrong.JSONPointer) + " has the wrong type")
		}
		return nil, err
	}
	return params, params.checkRequired(method)
}

func (p *requestParams) checkRequired(method string) error {
	subject, at := allowlist[method].subject, p.Position
	switch {
	case subject == aQuery && p.Query == nil:
		return errors.New("query is missing")
	case subject != aQuery && p.TextDocument.URI == "":
		return errors.New("textDocument.uri is missing")
	case subject == aPosition && (at == nil || at.Line == nil || at.Character == nil || *at.Line < 0 || *at.Character < 0):
		return errors.New("position needs a line and a character, from 0")
	case method == odools.References && (p.Context == nil || p.Context.IncludeDeclaration == nil):
		return errors.New("context.includeDeclaration is missing")
	case method == odools.Completion && p.Context != nil && p.Context.TriggerKind == nil:
		return errors.New("context.triggerKind is missing")
	}
	return nil
}

// checkReadable refuses valid JSON that OdooLS cannot read.
func checkReadable(raw []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw))
	for {
		token, err := decoder.ReadToken()
		switch {
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case decoder.StackDepth() > maxParamsDepth:
			return errors.New("params are nested too deeply")
		case token.Kind() == '0':
			if _, err := strconv.ParseFloat(token.String(), 64); err != nil {
				return errors.New("params hold a number that is out of range")
			}
		}
	}
}

func checkItem(method string, raw []byte) error {
	var item struct {
		Label    *string `json:"label"`
		Name     *string `json:"name"`
		Kind     *int32  `json:"kind"`
		Location struct {
			URI string `json:"uri"`
		} `json:"location"`
	}
	if err := json.Unmarshal(raw, &item); err != nil {
		return err
	}
	if method == odools.CompletionResolve {
		if item.Label == nil {
			return errors.New("label is missing")
		}
		return protocol.Unmarshal(raw, new(protocol.CompletionItem))
	}
	if item.Name == nil || item.Kind == nil || !strictURI.MatchString(item.Location.URI) {
		return errors.New("a symbol needs a name, a kind and a location")
	}
	return protocol.Unmarshal(raw, new(protocol.WorkspaceSymbol))
}

// forOdooLS returns the params untouched, unless they spell the document
// otherwise than OdooLS knows it or hold tokens that belong to this editor.
func (p *requestParams) forOdooLS(uri string) []byte {
	respell := p.TextDocument.URI != "" && p.TextDocument.URI != uri
	if !respell && p.WorkDoneToken == nil && p.PartialResultToken == nil {
		return p.raw
	}
	fields := withoutTokens(p.raw)
	if respell {
		p.TextDocument.URI = uri
		fields["textDocument"] = rpc.Encode(p.TextDocument)
	}
	return rpc.Encode(fields)
}

// withoutTokens returns an object's members but for its progress tokens, or nil.
func withoutTokens(object []byte) map[string]jsontext.Value {
	var fields map[string]jsontext.Value
	if json.Unmarshal(object, &fields) != nil {
		return nil
	}
	delete(fields, "workDoneToken")
	delete(fields, "partialResultToken")
	return fields
}
