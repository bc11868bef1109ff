package workspace

import (
	"bytes"
	"context"
	"errors"

	"oduit-ls/extensions/op"
	"oduit-ls/runtime/odools"
)

// Question is a request for OdooLS that the index may be able to answer too.
type Question struct {
	Method          string
	Path            string // real; empty if the question is about no file
	Line, Character int    // from 0, in UTF-16 units
	Query           string
	NoDeclarations  bool // of references
	// OfEditor also lets the index answer hover, completion and symbols.
	OfEditor bool
	View     odools.View
	Params   func(uri string) []byte
}

// Answer holds OdooLS's result, what the index has found, or both.
type Answer struct {
	Source op.Source
	Raw    []byte
	Indexed
}

type reply struct {
	result []byte
	err    error
}

// queue returns where the reply will come, and how to withdraw the question.
func (w *Workspace) queue(question Question) (<-chan reply, func()) {
	replies := make(chan reply, 1)
	request := &odools.Request{
		Method: question.Method, Path: question.Path, Params: question.Params, View: question.View,
		Done: func(result []byte, err error) { replies <- reply{result, err} },
	}
	w.odools.Ask(request)
	return replies, func() { w.odools.Cancel(request) }
}

// Ask queues the question at once and returns the wait for its answer. OdooLS
// answers when it is ready. The index answers while OdooLS is not, and where
// OdooLS finds nothing. If neither can yet, the wait lasts: an empty answer
// always means that somebody looked.
func (w *Workspace) Ask(question Question) (wait func(context.Context) (Answer, error)) {
	w.refresh()
	ready := w.odools.Status().Answering()
	replies, withdraw := w.queue(question)

	return func(ctx context.Context) (Answer, error) {
		defer withdraw()
		var indexed Indexed
		adds := w.addsTo(question)
		if !ready || adds {
			if indexed = w.askIndex(ctx, question); !ready && indexed.found() && !indexed.typed {
				return Answer{Source: op.FromIndex, Indexed: indexed}, nil
			}
		}
		var got reply
		select {
		case got = <-replies:
		case <-ctx.Done():
			return Answer{}, ctx.Err()
		}
		if got.err == nil && !isEmpty(got.result) {
			answer := Answer{Source: op.FromOdooLS, Raw: got.result}
			if adds {
				answer.Indexed = indexed.less(got.result)
			}
			return answer, nil
		}
		if ready && !adds {
			indexed = w.askIndex(ctx, question)
		}
		// What is OdooLS's to answer must not hide that it has failed. An editor may do without one for good.
		named, _ := errors.AsType[*odools.Error](got.err)
		hidesFault := indexed.typed && got.err != nil && (named == nil || named.Code != odools.NotSupported && !(question.OfEditor && named.Absent()))
		if !hidesFault && (indexed.found() || indexed.understood && got.err != nil) {
			return Answer{Source: op.FromIndex, Indexed: indexed}, nil
		}
		return Answer{Source: op.FromOdooLS, Raw: got.result}, got.err
	}
}

// addsTo reports whether the index has something to add even where OdooLS answers.
func (w *Workspace) addsTo(question Question) bool {
	return question.Method == odools.References || question.OfEditor &&
		(question.Method == odools.WorkspaceSymbol || question.Method == odools.Hover && w.stored() != nil)
}

func isEmpty(result []byte) bool {
	result = bytes.TrimSpace(result)
	const longestEmptyList = len(`{"isIncomplete":false,"items":[]}`)
	return string(result) == "null" || string(result) == "[]" || len(result) <= longestEmptyList && bytes.Contains(result, []byte(`"items":[]`))
}
