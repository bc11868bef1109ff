package translations

import (
	"slices"
	"strings"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/i18n"
	"oduit-ls/odoo/index"
)

// unseenBy returns the test for references that are in use although an export of these modules lacks them. They are
// those to other addons, and those to what is in the source but not in the database, such as demo data or a new field.
func unseenBy(s *lookup.Source, modules []string) func(string, map[string]bool) bool {
	declared := map[string]bool{}
	for _, name := range modules {
		if addon := s.Addon(name); addon != nil {
			addXMLIDs(declared, s, addon)
		}
	}
	return func(reference string, exported map[string]bool) bool {
		id := i18n.XMLID(reference)
		owner, local, _ := strings.Cut(id, ".")
		if path, inCode := strings.CutPrefix(reference, "code:addons/"); inCode {
			owner, _, _ = strings.Cut(path, "/")
		}
		if !slices.Contains(modules, owner) {
			return s.Addon(owner) != nil || id != "" && !s.HasCore()
		}
		// The value of a selection goes with its field.
		if value, isSelection := strings.CutPrefix(local, "selection__"); isSelection && strings.Contains(value, "__") {
			id = owner + ".field_" + value[:strings.LastIndex(value, "__")]
		}
		return declared[id] && !exported[id]
	}
}

// addXMLIDs adds those of an addon's records, and those that Odoo gives to its models and fields.
func addXMLIDs(ids map[string]bool, s *lookup.Source, addon *index.Addon) {
	for _, file := range addon.Data().Files {
		for _, record := range file.Records {
			ids[index.Qualify(addon.Name, record.ID)] = true
		}
	}
	for _, class := range s.Code(addon).Classes {
		model := strings.ReplaceAll(class.Model, ".", "_")
		ids[addon.Name+".model_"+model] = true
		for _, field := range class.Fields {
			ids[addon.Name+".field_"+model+"__"+field.Name] = true
		}
	}
}
