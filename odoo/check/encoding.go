package check

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

const saveAsUTF8 = "Save the file as UTF-8."

// misencoded reports a file that we can decode and Odoo cannot, and says whether it did.
func (c *Checker) misencoded() bool {
	saved, err := text.ReadSaved(c.path)
	if err != nil {
		return false // the index reports a file that cannot be read
	}
	extension := strings.ToLower(filepath.Ext(c.path))
	// Before Odoo 17, the libxml2 that Odoo usually runs with does not let the mark overrule this declaration.
	declaresWide := wideEncoding.MatchString(strings.ToLower(saved.Declared))
	if extension == ".xml" && saved.Mark == text.UTF8 && declaresWide && !c.since(17) {
		saved.Mark = ""
	}
	message, remedy := encodingFault(extension, saved)
	if message != "" {
		c.report(text.Span{}, true, "syntax", remedy, "%s", message)
	}
	return message != ""
}

var (
	wideEncoding = lazyregexp.Compile(`^(?:utf[-_]?(?:16|32)|ucs|unicode$)`)
	utf8ToPython = lazyregexp.Compile(`^utf[-_]8(?:[-_]|$)`)
	// These are spellings of Python's, which people carry over to XML.
	unknownToXML = lazyregexp.Compile(`^(?:utf_8|utf[-_]8[-_].*|latin[-_]1)$`)
)

func encodingFault(extension string, saved text.Saved) (message, remedy string) {
	const declareUTF8 = "Declare utf-8, and save the file as that."
	declared := strings.ToLower(saved.Declared)
	declares := fmt.Sprintf("the file declares the encoding %s", saved.Declared)
	beyondASCII := func(character rune) bool { return character >= utf8.RuneSelf }
	switch {
	case saved.Mark == text.UTF16 && extension != ".xml":
		return "the file is saved as UTF-16, which Odoo reads only in XML", saveAsUTF8
	case saved.Mark == text.UTF8 && extension == ".csv":
		return "the file starts with a byte order mark, which Odoo takes for a part of the first column's name",
			"Save it as UTF-8 without one."
	case saved.Mark == text.UTF8 && extension == ".py" && declared != "" && !utf8ToPython.MatchString(declared):
		return declares + ", but starts with the byte order mark of UTF-8", "Remove the coding line."
	case saved.Mark != "":
		// The mark decides, whatever the file declares.
	case wideEncoding.MatchString(declared):
		return declares + ", but is not saved in it", declareUTF8
	case slices.Contains([]string{"ascii", "us-ascii"}, declared) && bytes.ContainsFunc(saved.Raw, beyondASCII):
		return declares + ", but holds characters that ASCII lacks", declareUTF8
	case extension == ".xml" && unknownToXML.MatchString(declared):
		return declares + ", a name that Odoo's XML parser does not know", declareUTF8
	}
	return "", ""
}
