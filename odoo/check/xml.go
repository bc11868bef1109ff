package check

import (
	"bytes"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/text"
)

// xmlCharacters reports the first character that XML does not allow, and says whether there is one.
func (c *Checker) xmlCharacters() bool {
	src := c.file.Source
	// The index has already reported a NUL.
	at := bytes.IndexFunc(src, func(character rune) bool { return character != 0 && !datafile.IsXMLCharacter(character) })
	if at < 0 {
		return false
	}
	character, size := utf8.DecodeRune(src[at:])
	c.report(text.Span{Start: int32(at), End: int32(at + size)}, true, "syntax",
		"Remove it; most editors do not show it.", "XML does not allow the character %U", character)
	return true
}

// readGrammar returns nil if the project has no Odoo to take it from.
func (c *Checker) readGrammar() *datafile.Grammar {
	base := c.Addon("base")
	if base == nil {
		return nil
	}
	src, _ := c.Text(filepath.Join(base.Real, "..", "..", "import_xml.rng"))
	return datafile.ReadGrammar(src)
}

// misfits reports what Odoo's schema of data files refuses, unless another check has named that element's fault.
func (c *Checker) misfits() {
	grammar := c.grammar()
	if grammar == nil {
		return
	}
	for _, misfit := range grammar.Misfits(c.Tree(c.path)) {
		named := slices.ContainsFunc(c.problems, func(known Problem) bool {
			return known.Span == misfit.Span || known.Code == "invalid-view" && known.Span == misfit.Node.TagSpan
		})
		if !named && !c.full() {
			c.report(misfit.Span, true, "invalid-data", misfit.Remedy, "%s", misfit.Message)
		}
	}
}
