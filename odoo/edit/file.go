package edit

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"oduit-ls/odoo/text"
)

// content is one version of a file.
type content struct {
	exists bool
	raw    []byte // as on disk
	text   []byte // decoded
}

// file is one file of a draft.
type file struct {
	real  string   // its path without links
	names []string // the paths by which it was asked for; the first decides how it is decoded
	read  content
	now   content
}

func (f *file) changed() bool {
	return f.now.exists != f.read.exists || !bytes.Equal(f.now.raw, f.read.raw)
}

// readContent does not count a missing file as an error.
func readContent(path string) (content, error) {
	saved, err := text.ReadSaved(path)
	if errors.Is(err, fs.ErrNotExist) {
		return content{}, nil
	} else if err != nil {
		return content{}, err
	}
	decoded, err := text.Decode(path, saved.Raw)
	return content{exists: true, raw: saved.Raw, text: decoded}, err
}

// place checks that an edit fits the file, and returns it in the one form in which equal edits are equal.
func (f *file) place(edit Edit) (Edit, error) {
	src := f.now.text
	switch span := edit.Span; {
	case edit.Create && f.now.exists:
		return edit, errors.New("it exists already")
	case !edit.Create && !f.now.exists:
		return edit, errors.New("it does not exist")
	case span.Start < 0 || span.End < span.Start || int(span.End) > len(src):
		return edit, errors.New("the edit lies outside its text")
	case splitsCharacter(src, span.Start) || splitsCharacter(src, span.End):
		return edit, errors.New("the edit starts or ends inside a character")
	}
	edit.Path = f.real
	if !edit.Verbatim {
		edit.Span = text.Span{Start: outsideLineEnd(src, edit.Span.Start), End: outsideLineEnd(src, edit.Span.End)}
		edit.NewText = strings.ReplaceAll(edit.NewText, "\r\n", "\n")
	}
	return edit, nil
}

func splitsCharacter(src []byte, offset int32) bool {
	for first := offset - 1; first >= 0 && first > offset-utf8.UTFMax; first-- {
		if _, size := utf8.DecodeRune(src[first:]); first+int32(size) > offset {
			return true
		}
	}
	return false
}

// outsideLineEnd moves an offset that lies between a CR and its LF to before the two.
func outsideLineEnd(src []byte, offset int32) int32 {
	if offset > 0 && bytes.HasPrefix(src[offset-1:], []byte("\r\n")) {
		return offset - 1
	}
	return offset
}

// after returns the file as it would be with these edits, which are placed, in order, and do not overlap.
func (f *file) after(edits []Edit) (content, error) {
	replacements := make([]text.Replacement, len(edits))
	ends := lineEnds{src: f.now.text}
	for i, edit := range edits {
		replacements[i] = text.Replacement{Span: edit.Span, Text: edit.NewText}
		if !edit.Verbatim && strings.Contains(edit.NewText, "\n") {
			replacements[i].Text = strings.ReplaceAll(edit.NewText, "\n", ends.at(int(edit.Span.Start)))
		}
	}
	next := content{exists: true, text: text.Replace(f.now.text, replacements)}
	name := f.names[0]
	var err error
	if slices.ContainsFunc(edits, func(edit Edit) bool { return edit.SaveAsUTF8 }) {
		next.raw, err = next.text, text.CheckLossless(name, f.now.raw)
		if !utf8.Valid(next.text) {
			err = text.ErrLossy
		}
	} else {
		next.raw, err = text.ReplaceInSaved(name, f.now.raw, replacements)
	}
	if err != nil {
		return next, err
	}
	if len(next.raw) > text.MaxFileSize {
		return next, text.ErrTooLarge
	}
	if readBack, err := text.Decode(name, next.raw); err != nil || !bytes.Equal(readBack, next.text) {
		return next, errors.New("it would not be saved in the encoding that it declares")
	}
	return next, nil
}

// lineEnds tells how the lines of a text end. It is asked in the order of the text, so that it reads the text once.
type lineEnds struct {
	src   []byte
	found string
	until int // found holds for the offsets before this one
}

// at returns the end of the line that holds an offset. A last line without an end takes that of the line before.
func (l *lineEnds) at(offset int) string {
	if offset < l.until {
		return l.found
	}
	position := bytes.IndexAny(l.src[offset:], "\r\n")
	if position >= 0 {
		position += offset
		l.until = position + 1
	} else {
		position = bytes.LastIndexAny(l.src, "\r\n")
		l.until = len(l.src) + 1
	}
	switch {
	case position < 0:
		l.found = "\n"
	case bytes.HasPrefix(l.src[outsideLineEnd(l.src, int32(position)):], []byte("\r\n")):
		l.found = "\r\n"
	default:
		l.found = string(l.src[position])
	}
	return l.found
}
