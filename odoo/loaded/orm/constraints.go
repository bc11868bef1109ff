package orm

import (
	"slices"
	"strings"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

// Constraint is an SQL constraint or index that a model declares.
type Constraint struct {
	Key                 string // its name in PostgreSQL is the table's, an underscore and this
	Definition, Message string // empty if computed
	Addon, Path         string
	Line                int
}

// tableObjects are the classes that take the place of _sql_constraints in Odoo 19, with the words
// that Odoo puts before their definition.
var tableObjects = map[string]string{"Constraint": "", "Index": "INDEX ", "UniqueIndex": "UNIQUE INDEX "}

// Constraints lists the model's, with those of its mixins. Complete is false if some cannot be read.
func (m *Model) Constraints(seriesNumber int) (found []Constraint, complete bool) {
	complete = true
	asObjects := series.ConstraintObjects.In(seriesNumber)
	for _, part := range m.Parts {
		add := func(key, definition, message string, line int) {
			if !slices.ContainsFunc(found, func(known Constraint) bool { return known.Key == key }) {
				found = append(found, Constraint{key, definition, message, part.Addon, part.Path, line})
			}
		}
		for _, given := range slices.Backward(part.Assignments) {
			value := given.Value
			lead, isTableObject := tableObjects[value.Text[strings.LastIndex(value.Text, ".")+1:]]
			switch {
			case asObjects && value.Kind == python.Call && isTableObject:
				definition := value.Argument("definition", 0).AsString()
				if definition != "" {
					definition = lead + definition
				}
				add(strings.TrimPrefix(given.Name, "_"), definition, value.Argument("message", 1).AsString(), given.Lines.First)
			case asObjects || given.Name != "_sql_constraints":
			case !value.IsSequence():
				complete = false
			default:
				for _, item := range value.Items {
					if !item.IsSequence() || len(item.Items) != 3 || item.Items[0].AsString() == "" {
						complete = false
						continue
					}
					add(item.Items[0].Text, item.Items[1].AsString(), item.Items[2].AsString(), given.Lines.First)
				}
			}
		}
	}
	return found, complete
}
