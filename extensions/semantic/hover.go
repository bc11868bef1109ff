package semantic

import (
	"context"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"

	"oduit-ls/extensions/op"
	"oduit-ls/runtime/odools"
)

const maxHoverUnits = 16384

// Hover is the result of hover.
type Hover struct {
	Header
	Source    op.Source  `json:"source,omitzero"`
	Content   *Markup    `json:"content"`
	Range     *Range     `json:"range"`
	Supported bool       `json:"supported" jsonschema:"False for a kind of file that has no hover."`
	NoResult  bool       `json:"noResult"`
	Truncated bool       `json:"truncated"`
	Error     ErrorField `json:"error" jsonschema:"Text or null; an object where discovery failed."`
	Fallback  *string    `json:"fallback"`
	Timing
}

// Markup is text in markdown or plaintext.
type Markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

func hover(ctx context.Context, c *call, input PositionInput, err error) *Hover {
	result := &Hover{Header: Header{Snippets: true}, Supported: true}
	if err == nil {
		err = result.find(ctx, c, input)
	}
	if err != nil {
		result.Error, result.Fallback = result.fail(err), new(adviceOnFailure)
	} else if result.Content == nil {
		result.NoResult, result.Fallback = true, new(adviceOnEmpty)
	}
	return result
}

func (h *Hover) find(ctx context.Context, c *call, input PositionInput) error {
	question, mapper, err := input.question(odools.Hover, c.roots())
	if err != nil {
		return err
	}
	extension := filepath.Ext(question.Path)
	if h.Supported = extension == ".py" || extension == ".xml"; !h.Supported {
		return nil
	}
	answer, err := c.ask(ctx, question)
	h.Timing = c.timing()
	if err != nil {
		return err
	}
	var found struct {
		Contents jsontext.Value  `json:"contents"`
		Range    *protocol.Range `json:"range"`
	}
	if err := json.Unmarshal(answer.Raw, &found); err != nil {
		return err
	}
	h.Source = answer.Source
	if content := markupOf(found.Contents); content.Value != "" {
		content.Value, h.Truncated = cut(content.Value, maxHoverUnits)
		h.Content = &content
	}
	if found.Range != nil {
		h.Range = new(rangeOfLSP(mapper, *found.Range))
	}
	return nil
}

// markupOf reads MarkupContent, or LSP's older string, code block or list of those.
func markupOf(contents jsontext.Value) Markup {
	markup := Markup{Kind: "markdown"}
	var parts []jsontext.Value
	switch contents.Kind() {
	case '"':
		_ = json.Unmarshal(contents, &markup.Value)
	case '{':
		markup.Kind = "plaintext"
		_ = json.Unmarshal(contents, &markup)
	case '[':
		_ = json.Unmarshal(contents, &parts)
		for _, part := range parts {
			markup.Value = strings.TrimSpace(markup.Value + "\n\n" + markupOf(part).Value)
		}
	}
	return markup
}

// cut keeps the whole characters within the first units of UTF-16.
func cut(text string, units int) (kept string, truncated bool) {
	for at, r := range text {
		if units -= utf16.RuneLen(r); units < 0 {
			return text[:at], true
		}
	}
	return text, false
}
