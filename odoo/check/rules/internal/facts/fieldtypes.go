package facts

import (
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/spelling"
)

// FieldTypeMeantBy is the type of field that a name in the module fields is a near miss of, or "".
func FieldTypeMeantBy(name string) string {
	if name == "" || name[0] >= 'a' || index.KindOfField(name) != "" {
		return ""
	}
	for _, meant := range spelling.Closest(name, index.FieldTypes()) {
		startsAlike := strings.EqualFold(meant[:min(3, len(meant))], name[:min(3, len(name))])
		if longer := len(meant) - len(name); startsAlike && -1 <= longer && longer <= 1 {
			return meant
		}
	}
	return ""
}
