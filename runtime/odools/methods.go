package odools

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"

	"oduit-ls/runtime/rpc"
)

// The only requests that are ever sent to OdooLS, which dies on any other.
const (
	Definition        = "textDocument/definition"
	Declaration       = "textDocument/declaration"
	References        = "textDocument/references"
	Hover             = "textDocument/hover"
	Completion        = "textDocument/completion"
	CompletionResolve = "completionItem/resolve"
	DocumentSymbol    = "textDocument/documentSymbol"
	WorkspaceSymbol   = "workspace/symbol"
	SymbolResolve     = "workspaceSymbol/resolve"
	SemanticTokens    = "textDocument/semanticTokens/full"
)

// Capabilities is what OdooLS advertises. Each is absent, a bool or options.
type Capabilities struct {
	Definition      jsontext.Value `json:"definitionProvider"`
	Declaration     jsontext.Value `json:"declarationProvider"`
	References      jsontext.Value `json:"referencesProvider"`
	Hover           jsontext.Value `json:"hoverProvider"`
	Completion      jsontext.Value `json:"completionProvider"`
	DocumentSymbol  jsontext.Value `json:"documentSymbolProvider"`
	WorkspaceSymbol jsontext.Value `json:"workspaceSymbolProvider"`
	SemanticTokens  struct {
		Legend jsontext.Value `json:"legend"`
		Full   jsontext.Value `json:"full"`
	} `json:"semanticTokensProvider"`
}

// Serves reports whether method may be sent.
func (c *Capabilities) Serves(method string) bool {
	var provider jsontext.Value
	switch method {
	case Definition:
		provider = c.Definition
	case Declaration:
		provider = c.Declaration
	case References:
		provider = c.References
	case Hover:
		provider = c.Hover
	case Completion:
		provider = c.Completion
	case CompletionResolve:
		return resolves(c.Completion)
	case DocumentSymbol:
		provider = c.DocumentSymbol
	case WorkspaceSymbol:
		provider = c.WorkspaceSymbol
	case SymbolResolve:
		return resolves(c.WorkspaceSymbol)
	case SemanticTokens:
		provider = c.SemanticTokens.Full
	}
	return provider.Kind() == 't' || provider.Kind() == '{'
}

func resolves(provider jsontext.Value) bool {
	var options struct {
		ResolveProvider bool `json:"resolveProvider"`
	}
	return json.Unmarshal(provider, &options) == nil && options.ResolveProvider
}

// PositionParams are those of a request about one place.
func PositionParams(method, uri string, line, character int) []byte {
	var params struct {
		TextDocument struct {
			URI string `json:"uri"`
		} `json:"textDocument"`
		Position protocol.Position          `json:"position"`
		Context  *protocol.ReferenceContext `json:"context,omitzero"`
	}
	params.TextDocument.URI = uri
	params.Position = protocol.Position{Line: uint32(line), Character: uint32(character)}
	if method == References {
		params.Context = &protocol.ReferenceContext{IncludeDeclaration: true}
	}
	return rpc.Encode(params)
}
