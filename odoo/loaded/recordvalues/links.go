package recordvalues

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python"
)

// commandNames are those of Odoo's commands that only link and unlink, by their number.
var commandNames = map[string]string{"3": "unlink", "4": "link", "5": "clear", "6": "set"}

// Links gives the sorted ids that a many2many holds after a value is written over the stored ones.
func (targets Targets) Links(value Value, stored []int) (ids []int, known bool) {
	expression := value.Expression
	if cell, isReference := referenced(expression); isReference && value.FromCSV {
		expression = setOf(strings.Split(strings.ReplaceAll(cell, " ", ""), ","))
	}
	if expression.Kind == python.False || expression.Kind == python.None {
		return nil, true
	} else if !expression.IsSequence() {
		return nil, false
	}
	ids = slices.Clone(stored)
	for _, command := range expression.Items {
		name, operands := readCommand(command)
		var named []int
		for _, operand := range operands {
			id, known := targets.number(value.Addon, operand)
			if !known {
				return nil, false
			}
			named = append(named, int(id))
		}
		switch name {
		case "link":
			ids = append(ids, named...)
		case "unlink":
			ids = slices.DeleteFunc(ids, func(id int) bool { return slices.Contains(named, id) })
		case "set", "clear":
			ids = named
		default:
			return nil, false
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), true
}

// readCommand takes both (4, id) and Command.link(id). The name is empty for what it cannot read.
func readCommand(command python.Value) (name string, records []python.Value) {
	arguments := command.Items
	if command.Kind == python.Call {
		name, _ = strings.CutPrefix(command.Text, "Command.")
	} else if command.IsSequence() && len(arguments) > 0 && arguments[0].Kind == python.Number {
		name, arguments = commandNames[arguments[0].Text], arguments[1:]
	}
	switch {
	case name == "clear":
		return name, nil
	case len(arguments) == 0:
		return "", nil
	case name != "set":
		return name, arguments[:1]
	case !arguments[len(arguments)-1].IsSequence():
		return "", nil
	}
	return name, arguments[len(arguments)-1].Items
}
