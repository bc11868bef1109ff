package damage

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

var (
	wideEncoding = lazyregexp.Compile(`^(?:utf[-_]?(?:16|32)|ucs|unicode$)`)
	utf8ToPython = lazyregexp.Compile(`^utf[-_]8(?:[-_]|$)`)
	// These are spellings of Python's, which people carry over to XML.
	unknownToXML = lazyregexp.Compile(`^(?:utf_8|utf[-_]8[-_].*|latin[-_]1)$`)
	declaration  = lazyregexp.Compile(`coding\s*[:=]\s*["']?([\w.:-]+)`)
)

// InEncoding finds why Odoo cannot decode a file that we can, or returns nil.
func InEncoding(file File) *Fault {
	message, remedy := encodingFault(file)
	if message == "" {
		return nil
	}
	fault, src := &Fault{Message: message, Remedy: remedy}, file.Source
	edits := []edit.Edit{{SaveAsUTF8: true}}
	if match := declaration.FindStringSubmatchIndex(string(src)); match != nil && file.Saved.Declared != "" {
		declared := text.Span{Start: int32(match[2]), End: int32(match[3])}
		edits = append(edits, fix.Replace(declared, "utf-8"))
	}
	// A file that declares ASCII was read as Windows-1252, which is only a guess.
	isGuessed := isASCII(file.Saved.Declared) && file.Saved.Mark == ""
	switch raw := string(file.Saved.Raw); {
	case !utf8.Valid(src):
	case isGuessed && utf8.ValidString(raw):
		// The bytes are right as they are, and so take the place of what was read.
		match := declaration.FindStringSubmatchIndex(raw)
		if match == nil {
			break
		}
		redeclared := raw[:match[2]] + "utf-8" + raw[match[3]:]
		whole := edit.Edit{Span: text.Span{End: int32(len(src))}, NewText: redeclared, Verbatim: true, SaveAsUTF8: true}
		fault.Fix = safely("Declare utf-8", whole)
	case isGuessed:
		fault.Fix = edit.Fix{Title: "Convert the file from Windows-1252 to UTF-8", Edits: edits}
	default:
		fault.Fix = safely("Save the file as plain UTF-8", edits...)
	}
	return fault
}

func isASCII(encoding string) bool {
	return slices.Contains([]string{"ascii", "us-ascii"}, strings.ToLower(encoding))
}

func encodingFault(file File) (message, remedy string) {
	const declareUTF8 = "Declare utf-8, and save the file as that."
	saved, extension := file.Saved, file.Extension
	declared := strings.ToLower(saved.Declared)
	declares := "the file declares the encoding " + saved.Declared
	declaresWide := wideEncoding.MatchString(declared)
	if extension == ".xml" && saved.Mark == text.UTF8 && declaresWide &&
		!series.MarkOverrulesDeclaration.In(file.Series) {
		saved.Mark = ""
	}
	beyondASCII := func(character rune) bool { return character >= utf8.RuneSelf }
	switch {
	case saved.Mark == text.UTF16 && extension != ".xml":
		return "the file is saved as UTF-16, which Odoo reads only in XML", "Save the file as UTF-8."
	case saved.Mark == text.UTF8 && extension == ".csv":
		return "the file starts with a byte order mark, which Odoo takes for a part of the first column's name",
			"Save it as UTF-8 without one."
	case saved.Mark == text.UTF8 && extension == ".py" && declared != "" && !utf8ToPython.MatchString(declared):
		return declares + ", but starts with the byte order mark of UTF-8", "Remove the coding line."
	case saved.Mark != "":
		// The mark decides, whatever the file declares.
	case declaresWide:
		return declares + ", but is not saved in it", declareUTF8
	case isASCII(declared) && bytes.ContainsFunc(saved.Raw, beyondASCII):
		return declares + ", but holds characters that ASCII lacks", declareUTF8
	case extension == ".xml" && unknownToXML.MatchString(declared):
		return declares + ", a name that Odoo's XML parser does not know", declareUTF8
	}
	return "", ""
}

// FromWindows1252 guesses that the bytes of a text that are not UTF-8 are in the encoding of Western Windows.
func FromWindows1252(src []byte) edit.Fix {
	guess := edit.Fix{Title: "Convert the text from Windows-1252 to UTF-8"}
	for at := 0; at < len(src); {
		character, size := utf8.DecodeRune(src[at:])
		if character == utf8.RuneError && size == 1 {
			meant := string(charmap.Windows1252.DecodeByte(src[at]))
			guess.Edits = append(guess.Edits, fix.Replace(text.Span{Start: int32(at), End: int32(at + 1)}, meant))
		}
		at += size
	}
	return guess
}
