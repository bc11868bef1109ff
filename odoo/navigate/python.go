package navigate

import (
	"regexp"
	"slices"
	"strings"

	"oduit-ls/odoo/python"
)

var (
	relations    = []string{"Many2one", "One2many", "Many2many"}
	takeXMLID    = []string{"ref", "has_group", "_has_group", "has_groups", "user_has_groups", "_for_xml_id", "_xmlid_to_res_id", "_xmlid_lookup", "browse_ref"}
	dottedName   = regexp.MustCompile(`^\w+(\.[\w-]+)+$`)
	namesAModel  = []string{"_name", "_inherit", "_inherits"}
	modelKeyword = []string{"comodel_name", "res_model"}
)

func (f finder) inPython() ([]Place, bool) {
	use, found := python.StringAt(f.src, f.offset)
	switch {
	case !found:
		return nil, false
	case slices.Contains(namesAModel, use.Target) && !use.IsValue,
		use.Owner == "env" && use.Bracket == '[',
		slices.Contains(modelKeyword, use.Keyword),
		slices.Contains(relations, use.Owner) && use.First:
		return f.model(use.Text), true
	case slices.Contains(takeXMLID, use.Owner) && use.First, use.Keyword == "groups":
		return f.xmlID(f.itemAtCursor(use)), true
	case use.Keyword == "related" || use.Owner == "depends" || use.Owner == "mapped" || !dottedName.MatchString(use.Text):
		return nil, false // a path of fields, or prose
	}
	// Elsewhere a string counts only if there is such a thing.
	if len(f.dependencies().Classes(use.Text)) > 0 {
		return f.model(use.Text), true
	}
	places := f.xmlID(use.Text)
	return places, len(places) > 0
}

// itemAtCursor picks from a list of groups.
func (f finder) itemAtCursor(use python.StringUse) string {
	before := min(max(f.offset-int(use.Span.Start), 0), len(use.Text))
	item, _, _ := strings.Cut(use.Text[strings.LastIndexByte(use.Text[:before], ',')+1:], ",")
	return strings.Trim(item, "!- ")
}
