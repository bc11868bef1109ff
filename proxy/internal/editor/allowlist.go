package editor

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"oduit-ls/runtime/odools"
)

// subject is what a request's params must name.
type subject int

const (
	aPosition subject = iota
	aDocument
	aQuery
	anItem // one that an earlier answer held
)

// forwarded describes a request that may reach OdooLS.
type forwarded struct {
	feature  string // its name in --allow
	subject  subject
	maxItems int
	// ambient requests are sent by the editor itself, all the time. Without
	// OdooLS they get no answer, where a user's own request gets the reason.
	ambient bool
}

// allowlist is every standard request that is not refused or handled here.
var allowlist = map[string]forwarded{
	odools.Definition:        {feature: "definition", maxItems: 1000},
	odools.Declaration:       {feature: "declaration", maxItems: 1000},
	odools.References:        {feature: "references", maxItems: 5000},
	odools.Hover:             {feature: "hover", ambient: true},
	odools.Completion:        {feature: "completion", maxItems: 2000, ambient: true},
	odools.CompletionResolve: {feature: "completion", subject: anItem, ambient: true},
	odools.DocumentSymbol:    {feature: "documentSymbol", subject: aDocument, maxItems: 5000, ambient: true},
	odools.WorkspaceSymbol:   {feature: "workspaceSymbol", subject: aQuery, maxItems: 500},
	odools.SymbolResolve:     {feature: "workspaceSymbol", subject: anItem, ambient: true},
	odools.SemanticTokens:    {feature: "semanticTokens", subject: aDocument, ambient: true},
}

const diagnosticsFeature = "diagnostics"

// Features lists what --allow can name.
func Features() []string {
	names := map[string]bool{diagnosticsFeature: true, lensFeature: true}
	for _, request := range allowlist {
		names[request.feature] = true
	}
	return slices.Sorted(maps.Keys(names))
}

// Narrow returns the features for a list of feature or method names. Nothing
// that is outside the allowlist can be named.
func Narrow(names []string) ([]string, error) {
	var features []string
	for _, name := range names {
		if request, ok := allowlist[name]; ok {
			name = request.feature
		}
		known := Features()
		at := slices.IndexFunc(known, func(feature string) bool { return strings.EqualFold(feature, strings.TrimSpace(name)) })
		if at < 0 {
			return nil, fmt.Errorf("--allow cannot name %q; it narrows this list: %s", name, strings.Join(known, ", "))
		}
		features = append(features, known[at])
	}
	return features, nil
}
