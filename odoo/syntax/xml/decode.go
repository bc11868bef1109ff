package xml

import (
	"strconv"
	"strings"

	"oduit-ls/odoo/text"
)

// place is where a text stands. It decides which characters do not stand for themselves.
type place string

const (
	inAttribute place = "&\r\n\t"
	inContent   place = "&\r<"
	inCDATA     place = "\r"
)

// AttributeText gives the value of an attribute as a reader of the XML gets it, with the way back to the file.
// The span is that of the value as written, such as Attr.Span.
func AttributeText(src []byte, value text.Span) text.Embedded {
	return embedded(src, value, inAttribute)
}

// CharacterData gives the text before an element's first child, as in Node.Text, with the way back to the file.
// The element must be one that Parse made from src.
func CharacterData(src []byte, node *Node) text.Embedded {
	content := text.Span{Start: node.StartTag.End, End: node.Span.End}
	if len(node.Children) > 0 {
		content.End = node.Children[0].Span.Start
	} else if node.EndTagSpan != (text.Span{}) {
		content.End = node.EndTagSpan.Start - int32(len("</"))
	}
	return embedded(src, content, inContent)
}

func embedded(src []byte, written text.Span, where place) (result text.Embedded) {
	decode(string(src[written.Start:written.End]), int(written.Start), where, func(piece string, from text.Span) {
		result.Append([]byte(piece), from)
	})
	if len(result.Text) == 0 {
		result.Append(nil, text.Span{Start: written.Start, End: written.Start})
	}
	return result
}

// decoded is the text that a written one stands for.
func decoded(written string, where place) string {
	if !strings.ContainsAny(written, string(where)) {
		return written
	}
	var result strings.Builder
	decode(written, 0, where, func(piece string, _ text.Span) { result.WriteString(piece) })
	return result.String()
}

// decode emits the pieces of the text that a written one stands for, each with the span that it comes from.
// The written text starts at an offset in its file.
func decode(written string, offset int, where place, emit func(piece string, from text.Span)) {
	for written != "" {
		piece, length := "", strings.IndexAny(written, string(where))
		switch {
		case length < 0:
			piece, length = written, len(written)
		case length > 0:
			piece = written[:length]
		case written[0] == '&':
			piece, length = reference(written)
		case strings.HasPrefix(written, "<![CDATA["):
			inside, rest, _ := strings.Cut(written[len("<![CDATA["):], "]]>")
			decode(inside, offset+len("<![CDATA["), inCDATA, emit)
			length = len(written) - len(rest)
		case written[0] == '<':
			length = markupLength(written)
		default:
			piece, length = whiteSpace(written, where)
		}
		if piece != "" {
			emit(piece, span(offset, offset+length))
		}
		written, offset = written[length:], offset+length
	}
}

// whiteSpace reads the line end or tab that a text starts with.
func whiteSpace(written string, where place) (piece string, length int) {
	piece, length = "\n", 1
	if where == inAttribute {
		piece = " "
	}
	if strings.HasPrefix(written, "\r\n") {
		length = 2
	}
	return piece, length
}

// markupLength measures the comment, instruction or stray tag that a text starts with.
func markupLength(written string) int {
	opener, closer := "<", ">"
	if strings.HasPrefix(written, "<!--") {
		opener, closer = "<!--", "-->"
	} else if strings.HasPrefix(written, "<?") {
		opener, closer = "<?", "?>"
	}
	_, rest, _ := strings.Cut(written[len(opener):], closer)
	return len(written) - len(rest)
}

var entities = map[string]string{"amp": "&", "lt": "<", "gt": ">", "quot": `"`, "apos": "'"}

// reference reads the entity or character reference that a text starts with. An "&" that starts none stays.
func reference(written string) (piece string, length int) {
	const longest = 32
	name, _, closed := strings.Cut(written[1:min(len(written), longest)], ";")
	if !closed {
		return "&", 1
	}
	length = len("&;") + len(name)
	if character, known := entities[name]; known {
		return character, length
	}
	digits, isNumber := strings.CutPrefix(name, "#")
	base := 10
	if hexadecimal, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hexadecimal, 16
	}
	if code, err := strconv.ParseUint(digits, base, 31); isNumber && err == nil {
		return string(rune(code)), length
	}
	return "&", 1
}
