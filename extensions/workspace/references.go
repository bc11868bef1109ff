package workspace

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
	"oduit-ls/runtime/odools"
)

// referencesTime is how long OdooLS may take to add to an answer that is good without it.
const referencesTime = 10 * time.Second

func (e evidence) References(ctx context.Context, name scope.Place) ([]scope.Place, bool) {
	snapshot, err := e.snapshot()
	if err != nil || !e.odools.Status().Answering() {
		return nil, false
	}
	x := Indexed{snapshot: snapshot, mappers: map[string]*text.Mapper{}}
	if x.Mapper(name.Path) == nil {
		return nil, false
	}
	line, character := x.Mapper(name.Path).UTF16(int(name.Span.Start+name.Span.End) / 2)
	replies, withdraw := e.queue(Question{
		Method: odools.References, Path: paths.Real(name.Path), View: e.view,
		Params: func(uri string) []byte { return odools.PositionParams(odools.References, uri, line, character) },
	})
	defer withdraw()
	select {
	case got := <-replies:
		return x.placesIn(got.result), got.err == nil
	case <-time.After(referencesTime):
	case <-ctx.Done():
	}
	return nil, false
}

// placesIn reads a list of locations, and gives real paths.
func (x *Indexed) placesIn(result []byte) (places []scope.Place) {
	var locations []struct {
		URI   uri.URI        `json:"uri"`
		Range protocol.Range `json:"range"`
	}
	_ = json.Unmarshal(result, &locations) // anything else has none
	for _, location := range locations {
		path := paths.Real(location.URI.FsPath())
		if mapper := x.Mapper(path); mapper != nil {
			offset := func(at protocol.Position) int32 { return int32(mapper.OffsetOfUTF16(int(at.Line), int(at.Character))) }
			places = append(places, scope.Place{Path: path, Span: text.Span{Start: offset(location.Range.Start), End: offset(location.Range.End)}})
		}
	}
	return places
}
