package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"oduit-ls/runtime/rpc"
)

func (s stage) playEditor(ctx context.Context) error {
	s.say("An editor, over LSP (oduit-ls lsp)")
	server := s.command(ctx, "lsp")
	toServer, inErr := server.StdinPipe()
	fromServer, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return err
	}
	defer server.Wait()
	peer := rpc.NewPeer(fromServer, toServer, rpc.MaxFrame)
	defer peer.Close()
	go peer.Serve(rpc.Deaf{Peer: peer}, func([]byte) {})
	if _, err := peer.Call(ctx, protocol.MethodInitialize, []byte(`{"capabilities":{}}`)); err != nil {
		return err
	}

	if err := errors.Join(
		s.jump(ctx, peer, "addons/library_rating/models/library_book.py", "library.book"),
		s.jump(ctx, peer, "addons/library_loan/security/ir.model.access.csv", "model_library_loan"),
	); err != nil {
		return err
	}
	s.say("\n  Rename a symbol")
	_, refusal := peer.Call(ctx, protocol.MethodTextDocumentRename, []byte("{}"))
	if refusal == nil {
		return errors.New("a rename was not refused")
	}
	s.say("    %v", refusal)
	return nil
}

func (s stage) jump(ctx context.Context, peer *rpc.Peer, file, word string) error {
	s.say("\n  Go to the definition of %s in %s", word, file)
	path := filepath.Join(s.project, file)
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, _, _ := strings.Cut(string(content), word)
	lines := strings.Split(before, "\n")
	result, err := peer.Call(ctx, protocol.MethodTextDocumentDefinition, rpc.Encode(protocol.TextDocumentPositionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: uri.File(path)},
		Position:     protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(len(lines[len(lines)-1]) + 1)},
	}))
	if err != nil {
		return err
	}
	var locations []protocol.Location
	if err := json.Unmarshal(result, &locations); err != nil || len(locations) == 0 {
		return fmt.Errorf("%s has no definition: %s", word, result)
	}
	for _, location := range locations {
		err = errors.Join(err, s.show(location.URI.FsPath(), int(location.Range.Start.Line)+1))
	}
	return err
}
