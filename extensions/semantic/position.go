package semantic

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/text"
	"oduit-ls/runtime/odools"
)

// PositionInput names a place in a file.
type PositionInput struct {
	File
	Line   int    `json:"line" min:"1" jsonschema:"From 1. With symbol it may be left out, for the first use in the file."`
	Column int    `json:"column" min:"1" jsonschema:"From 1, in code points. Give this or symbol."`
	Symbol string `json:"symbol" jsonschema:"Text on the line, in place of a column. In a.b.c, the name asked about is c."`
}

// Position counts lines and code points from 1.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Range ends before End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

func rangeOfSpan(mapper *text.Mapper, start, end int) (r Range) {
	r.Start.Line, r.Start.Column = mapper.CodePoint(start)
	r.End.Line, r.End.Column = mapper.CodePoint(end)
	return r
}

func rangeOfLSP(mapper *text.Mapper, r protocol.Range) Range {
	return rangeOfSpan(mapper,
		mapper.OffsetOfUTF16(int(r.Start.Line), int(r.Start.Character)),
		mapper.OffsetOfUTF16(int(r.End.Line), int(r.End.Character)))
}

// question turns the input into a request about the file as it is on disk.
func (in PositionInput) question(method string, roots []Root) (workspace.Question, *text.Mapper, error) {
	path, content, err := in.read(roots)
	if err != nil {
		return workspace.Question{}, nil, err
	}
	mapper := text.NewMapper(content)
	offset, err := in.offset(content, mapper)
	if err != nil {
		return workspace.Question{}, nil, err
	}
	line, character := mapper.UTF16(offset)
	return workspace.Question{
		Method: method, Path: path, Line: line, Character: character, View: openedIfNeeded(path, content),
		Params: func(uri string) []byte { return odools.PositionParams(method, uri, line, character) },
	}, mapper, nil
}

// openedIfNeeded has OdooLS open a script, as its TypeScript server answers
// only for open files. It reads Python and XML by itself.
func openedIfNeeded(path string, content []byte) odools.View {
	if strings.HasSuffix(path, ".js") || strings.HasSuffix(path, ".ts") {
		return odools.View{path: {Text: string(content)}}
	}
	return nil
}

func (in PositionInput) offset(content []byte, mapper *text.Mapper) (int, error) {
	const code = "INVALID_POSITION"
	if in.Column > 0 && in.Line > 0 {
		offset, err := mapper.OffsetOfCodePoint(in.Line, in.Column)
		if err != nil {
			return 0, odools.Errorf(code, "%s has no line %d, column %d", in.Path, in.Line, in.Column)
		}
		return offset, nil
	}
	if in.Symbol == "" {
		return 0, odools.Errorf(code, "give line and column, or symbol")
	}
	start, where := 0, "in "+in.Path
	if in.Line > 0 {
		var err error
		if start, err = mapper.OffsetOfCodePoint(in.Line, 1); err != nil {
			return 0, odools.Errorf(code, "%s has no line %d", in.Path, in.Line)
		}
		if end := bytes.IndexAny(content[start:], "\r\n"); end >= 0 {
			content = content[:start+end]
		}
		where = "on that line of " + in.Path
	}
	at := findWord(content, start, in.Symbol)
	if at < 0 {
		return 0, odools.Errorf(code, "%q is not %s", in.Symbol, where)
	}
	// Inside the last name: at an edge, OdooLS may take the neighbour.
	name := strings.TrimRightFunc(in.Symbol, func(r rune) bool { return !isWordRune(r) })
	_, size := utf8.DecodeLastRuneInString(name)
	return at + len(name) - size, nil
}

// findWord finds symbol where it is not part of a longer name.
func findWord(content []byte, from int, symbol string) int {
	first, _ := utf8.DecodeRuneInString(symbol)
	last, _ := utf8.DecodeLastRuneInString(symbol)
	for {
		found := bytes.Index(content[from:], []byte(symbol))
		if found < 0 {
			return -1
		}
		at := from + found
		before, _ := utf8.DecodeLastRune(content[:at])
		after, _ := utf8.DecodeRune(content[at+len(symbol):])
		if !(isWordRune(before) && isWordRune(first)) && !(isWordRune(after) && isWordRune(last)) {
			return at
		}
		from = at + 1
	}
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
