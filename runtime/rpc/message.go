package rpc

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
)

// Error codes that LSP adds to JSON-RPC's.
const (
	RequestCancelled jsonrpc2.Code = -32800
	RequestFailed    jsonrpc2.Code = -32803
)

// CancelMethod is LSP's notification that a caller no longer waits.
const CancelMethod = "$/cancelRequest"

// Null is the empty result.
var Null = []byte("null")

// ErrCancelled answers a call that its caller cancelled.
var ErrCancelled = jsonrpc2.NewError(RequestCancelled, "the request was cancelled")

// Next returns the stream's next message. A *jsonrpc2.Error is the sender's
// fault: it is the answer to send, and reading can go on.
func (r *FrameReader) Next() (message jsonrpc2.Message, body []byte, err error) {
	body, err = r.Read()
	if refused, ok := errors.AsType[*FrameError](err); ok {
		if refused.TooLarge {
			return nil, nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, refused.Reason)
		}
		return nil, nil, jsonrpc2.NewError(jsonrpc2.ParseError, refused.Reason)
	} else if err != nil {
		return nil, nil, err
	}
	// DecodeMessage only finds the ends of params and results.
	if !jsontext.Value(body).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return nil, body, jsonrpc2.NewError(jsonrpc2.ParseError, "the message is not valid JSON")
	}
	if message, err = jsonrpc2.DecodeMessage(body); err != nil {
		return nil, body, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the message is not a JSON-RPC 2.0 request, notification or response")
	}
	return message, body, nil
}

// Refusal is the response to a body that Next refused.
func Refusal(body []byte, fault *jsonrpc2.Error) []byte {
	return jsonrpc2.AppendResponse(nil, IDField(body), nil, fault)
}

// IDField returns the id of a JSON object, such as a cancellation's params.
// It is not valid if there is none.
func IDField(object []byte) jsonrpc2.ID {
	var fields struct {
		ID jsontext.Value `json:"id"`
	}
	var number *int64
	var text *string
	switch {
	case json.Unmarshal(object, &fields, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil:
	case json.Unmarshal(fields.ID, &number) == nil && number != nil:
		return jsonrpc2.NewNumberID(*number)
	case json.Unmarshal(fields.ID, &text) == nil && text != nil:
		return jsonrpc2.NewStringID(*text)
	}
	return jsonrpc2.ID{}
}

// Encode returns one of our own types as JSON. Invalid UTF-8 from users' files
// is mended; any other failure is a bug in the type.
func Encode(value any) []byte {
	encoded, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return encoded
}
