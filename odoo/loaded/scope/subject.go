package scope

import (
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
)

var (
	modelInSearch = lazyregexp.Compile(`^\[\(['"]model['"], *['"]=['"], *['"]([\w.]+)['"]\)\]$`)
	onlyARef      = lazyregexp.Compile(`^ref\(['"]([\w.]+)['"]\)$`)
)

// ModelSought is the name in a domain such as [('model', '=', 'res.partner')], or "".
func ModelSought(search string) string {
	if match := modelInSearch.FindStringSubmatch(search); match != nil {
		return match[1]
	}
	return ""
}

// SubjectOf is the model that the <record> of an action, a rule, a filter or a template is about, or "". A record
// that only updates another has the subject of that one.
func (s *Scope) SubjectOf(addon string, record *xml.Node) string {
	if model, stated := s.statedSubject(addon, record); stated {
		return model
	}
	// With more declarations, one in between may have changed the subject.
	declared := s.Records(index.Qualify(addon, record.Get("id")), s.Addon(addon))
	if len(declared) != 2 || s.Element(declared[0].Record) == nil {
		return ""
	}
	model, _ := s.statedSubject(declared[0].Addon, s.Element(declared[0].Record))
	return model
}

func (s *Scope) statedSubject(addon string, record *xml.Node) (model string, stated bool) {
	for _, field := range record.Children {
		name, written := field.Get("name"), strings.TrimSpace(field.Text)
		switch {
		case name == "res_model", name == "model" && record.Get("model") == "ir.actions.report",
			name == "model_id" && record.Get("model") == "ir.filters":
			return written, true
		case name != "model_id":
		case field.Attr("ref") != nil:
			model, stated = s.ModelOfID(index.Qualify(addon, field.Get("ref"))), true
		default:
			model, stated = ModelSought(field.Get("search")), true
			if match := onlyARef.FindStringSubmatch(field.Get("eval")); match != nil {
				model = s.ModelOfID(index.Qualify(addon, match[1]))
			}
		}
	}
	return model, stated
}
