package workspace

import (
	"bytes"
	"context"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/text"
	"oduit-ls/runtime/odools"
)

// Question is a request for OdooLS that the index may be able to answer too.
type Question struct {
	Method          string
	Path            string // real; empty if the question is about no file
	Line, Character int    // from 0, in UTF-16 units
	View            odools.View
	Params          func(uri string) []byte
}

// Answer holds either OdooLS's result or the index's places.
type Answer struct {
	Source op.Source
	Raw    []byte
	Places []navigate.Place

	snapshot *index.Snapshot
	mappers  map[string]*text.Mapper
}

// Mapper is for the text that a place's span refers to; nil if that is gone.
func (a *Answer) Mapper(path string) *text.Mapper {
	if a.mappers[path] == nil {
		content, err := a.snapshot.Text(path)
		if err != nil {
			return nil
		}
		a.mappers[path] = text.NewMapper(content)
	}
	return a.mappers[path]
}

type reply struct {
	result []byte
	err    error
}

// Ask queues the question at once and returns the wait for its answer. OdooLS
// answers when it is ready. The index answers while OdooLS is not, and where
// OdooLS finds nothing. If neither can yet, the wait lasts: an empty answer
// always means that somebody looked.
func (w *Workspace) Ask(question Question) (wait func(context.Context) (Answer, error)) {
	w.refresh()
	ready := w.odools.Status().Answering()
	replies := make(chan reply, 1)
	request := &odools.Request{
		Method: question.Method, Path: question.Path, Params: question.Params, View: question.View,
		Done: func(result []byte, err error) { replies <- reply{result, err} },
	}
	w.odools.Ask(request)

	return func(ctx context.Context) (Answer, error) {
		defer w.odools.Cancel(request)
		var indexed Answer
		understood := false
		if !ready {
			if indexed, understood = w.askIndex(question); len(indexed.Places) > 0 {
				return indexed, nil
			}
		}
		var got reply
		select {
		case got = <-replies:
		case <-ctx.Done():
			return Answer{}, ctx.Err()
		}
		if got.err == nil && !isEmpty(got.result) {
			return Answer{Source: op.FromOdooLS, Raw: got.result}, nil
		}
		if ready {
			indexed, understood = w.askIndex(question)
		}
		if len(indexed.Places) > 0 || understood && got.err != nil {
			return indexed, nil
		}
		return Answer{Source: op.FromOdooLS, Raw: got.result}, got.err
	}
}

func isEmpty(result []byte) bool {
	result = bytes.TrimSpace(result)
	return string(result) == "null" || string(result) == "[]"
}

// askIndex reports whether the index knows what kind of thing is at the position.
func (w *Workspace) askIndex(question Question) (answer Answer, understood bool) {
	find := navigate.Definition
	if question.Method == odools.Declaration {
		find = navigate.Declaration
	} else if question.Method != odools.Definition {
		return Answer{}, false
	}
	snapshot, err := w.snapshot(question.View)
	if err != nil {
		return Answer{}, false
	}
	answer = Answer{Source: op.FromIndex, snapshot: snapshot, mappers: map[string]*text.Mapper{}}
	mapper := answer.Mapper(question.Path)
	if mapper == nil {
		return Answer{}, false
	}
	answer.Places, understood = find(snapshot, question.Path, mapper.OffsetOfUTF16(question.Line, question.Character))
	return answer, understood
}
