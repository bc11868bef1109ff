package suites

import (
	"bytes"
	"maps"
	"slices"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
)

// words is a set of names: of models, members, XML ids, routes or tours.
type words map[string]bool

func wordsOf(names ...string) words {
	set := words{}
	set.add(names...)
	return set
}

func (w words) add(names ...string) {
	for _, name := range names {
		if name != "" {
			w[name] = true
		}
	}
}

func (w words) sorted() []string { return slices.Sorted(maps.Keys(w)) }

// in returns those that a text mentions, in one pass. In a.b, both names and
// the whole count, so sale.order is not found in sale.order.line.
func (w words) in(text []byte) words {
	found := words{}
	note := func(word []byte) {
		if w[string(word)] {
			found[string(word)] = true
		}
	}
	for token := range bytes.FieldsFuncSeq(text, isSeparator) {
		note(token)
		for i, c := range token {
			if c == '/' && token[0] == '/' {
				note(token[:i+1]) // a route that goes on with a parameter
			}
		}
		for part := range bytes.SplitSeq(token, []byte(".")) {
			note(part)
		}
	}
	return found
}

func isSeparator(r rune) bool {
	return !('a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '.' || r == '/')
}

// among lists, sorted, those of other that are here too.
func (w words) among(other words) []string {
	var common []string
	for word := range w {
		if other[word] {
			common = append(common, word)
		}
	}
	slices.Sort(common)
	return common
}

// texts reads each file of a call once.
type texts struct {
	source *lookup.Source
	files  map[string][]byte
	starts map[string][]int
}

func newTexts(s *lookup.Source) *texts { return &texts{s, map[string][]byte{}, map[string][]int{}} }

func (t *texts) file(path string) []byte {
	content, read := t.files[path]
	if !read {
		content, _ = t.source.Text(path) // what cannot be read mentions nothing
		t.files[path] = content
	}
	return content
}

// The two below stay in bounds if the file has changed since it was scanned.

func (t *texts) test(test index.Test) []byte {
	content := t.file(test.Path)
	return content[min(int(test.Span.Start), len(content)):min(int(test.Span.End), len(content))]
}

func (t *texts) lines(path string, lines python.Lines) []byte {
	content := t.file(path)
	if t.starts[path] == nil {
		starts := []int{0}
		for line := range bytes.Lines(content) {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
		t.starts[path] = starts
	}
	starts := t.starts[path]
	return content[starts[min(lines.First, len(starts))-1]:starts[min(lines.Last, len(starts)-1)]]
}
