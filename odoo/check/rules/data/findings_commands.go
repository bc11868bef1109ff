package data

import (
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// The codes of the commands that an x2many takes.
const (
	create = iota
	update
	remove
	unlink
	link
	clearAll
	replaceAll
)

// commandKind describes one of them.
type commandKind struct {
	method     string   // of Command
	parameters []string // of that method
	written    string   // as a tuple
	slots      int      // how many items Odoo reads after the code
}

var commandKinds = []commandKind{
	create:     {"create", []string{"values"}, "(0, 0, {…})", 2},
	update:     {"update", []string{"id", "values"}, "(1, id, {…})", 2},
	remove:     {"delete", []string{"id"}, "(2, id)", 1},
	unlink:     {"unlink", []string{"id"}, "(3, id)", 1},
	link:       {"link", []string{"id"}, "(4, id)", 1},
	clearAll:   {"clear", nil, "(5,)", 0},
	replaceAll: {"set", []string{"ids"}, "(6, 0, [ids])", 2},
}

// command is a tuple that starts with a number, or a call of one of the methods of Command.
type command struct {
	code  int
	slots []value // the items after the code
}

func isToMany(field *orm.Field) bool { return strings.HasSuffix(field.Kind(), "2many") }

// codeOfMethod is the code of a call such as Command.link(…), or -1.
func codeOfMethod(call *ast.Call) int {
	callee, isMethod := call.Func.(*ast.Attribute)
	if !isMethod || !isName(callee.Value, "Command") {
		return -1
	}
	return slices.IndexFunc(commandKinds, func(kind commandKind) bool { return kind.method == callee.Attr.Name })
}

func commandOf(v value) (found command, isCommand bool) {
	if call, isCall := v.expr.(*ast.Call); isCall {
		found.code = codeOfMethod(call)
		if found.code < 0 || len(call.Args) != len(commandKinds[found.code].parameters) || unpacks(call.Args) {
			return found, false
		}
		found.slots = make([]value, commandKinds[found.code].slots-len(call.Args))
		for _, argument := range call.Args {
			found.slots = append(found.slots, evaluate(v.code, argument))
		}
		return found, true
	}
	items := v.items()
	if !v.isSequence() || len(items) == 0 || items[0].form != aWhole {
		return found, false
	}
	found.code, _ = strconv.Atoi(items[0].text)
	found.slots = items[1:]
	return found, true
}

// asCommands judges the value of a one2many or a many2many.
func (f *findings) asCommands(v *given) {
	items := v.items()
	switch isOne2many := v.field.Kind() == "one2many"; {
	case v.isNothing():
	case v.form == aRecord:
		found := f.refuse(v.span, "%s takes a list of commands, not one record", v.field.Name).
			mend(`Write eval="[(4, ref('` + v.text + `'))]".`)
		if v.code == nil && plainID.MatchString(v.text) {
			ref := v.element.Attr("ref")
			whole := text.Span{Start: ref.NameSpan.Start, End: ref.Span.End + 1}
			found.offer("Link the record by a command", true, fix.Replace(whole, `eval="[(4, ref('`+v.text+`'))]"`))
		}
	case v.form == aText && isOne2many && v.element != nil && f.On(series.RecordsInOne2many):
		if strings.TrimSpace(v.text) != "" {
			f.suggestEval(v, f.ignore(v.span, "Odoo drops the text of the one2many %s", v.field.Name).
				mend("Give it commands in eval, or <record> elements."))
		}
	case !v.isSequence():
		f.suggestEval(v, f.refuse(v.span, "%s takes a list of commands, not %s", v.field.Name, v).
			mend(`Write eval="[(4, ref('…'))]", or eval="False" to empty it.`))
	case len(items) == 0:
	case v.form == aTuple || items[0].form != unknown && !items[0].isSequence():
		f.asPlainIDs(v, items)
	default:
		for _, item := range items {
			f.asCommand(v.field, item)
		}
	}
}

// asPlainIDs is for a tuple, or a list that starts with no command. Odoo takes either for the numbers of records.
func (f *findings) asPlainIDs(v *given, items []value) {
	const remedy = "Write each command as a tuple, and all of them in a list: [(4, ref('…'))]."
	if at := slices.IndexFunc(items, isNoID); at >= 0 {
		f.refuse(items[at].span, "Odoo takes the value of %s for a list of ids, and %s is none",
			v.field.Name, items[at]).mend(remedy)
	} else if _, isCommand := commandOf(v.value); isCommand && len(items) == 2 && items[1].form == aRecord {
		f.ignore(items[0].span, "outside a list of commands, Odoo takes this for the id of a record").mend(remedy)
	}
}

// isNoID is true for a value that is surely not the number of a record.
func isNoID(v value) bool {
	if _, isCommand := commandOf(v); isCommand {
		return true
	}
	return v.isContainer() || v.form == aFunction || v.form == aMoment ||
		v.form == aText && !wholeNumber.MatchString(v.text)
}

func (f *findings) asCommand(field *orm.Field, item value) {
	order, isCommand := commandOf(item)
	isMany2many := field.Kind() == "many2many"
	if !isCommand || order.code < 0 || order.code >= len(commandKinds) {
		const remedy = "A command is a tuple that starts with a code from 0 to 6, such as (4, ref('…'))."
		switch parts := item.items(); {
		case item.form == unknown || item.isSequence() && len(parts) > 0 && parts[0].form == unknown:
		case !isMany2many && (len(parts) == 0 && item.form != aText):
			f.refuse(item.span, "%s is no command", item).mend(remedy)
		default:
			f.ignore(item.span, "this is no command, so Odoo passes over it").mend(remedy)
		}
		return
	}
	kind := commandKinds[order.code]
	refuse := func(at value, format string, args ...any) {
		f.refuse(at.span, format, args...).mend("Write it as " + kind.written + ".")
	}
	if len(order.slots) < kind.slots {
		refuse(item, "the command %d needs %d items, and has %d", order.code, kind.slots+1, len(order.slots)+1)
		return
	}
	if order.code == clearAll {
		return
	}
	target, last := order.slots[0], order.slots[kind.slots-1]
	switch {
	case order.code <= update && last.form != aDict && last.form != unknown && !last.isFalsy():
		refuse(last, "the command %d takes a dict of values, not %s", order.code, last)
	case order.code == create && isMany2many && last.form == aWhole:
		refuse(last, "the command 0 takes a dict of values, not %s", last)
	case order.code == link && isMany2many && (isNoID(target) || target.isFalsy()):
		refuse(target, "the command 4 takes the id of one record, not %s", target)
	case order.code == unlink && isMany2many && (target.form == aList || target.form == aDict):
		refuse(target, "the command 3 takes the id of one record, not %s", target)
	case order.code == link && len(order.slots) > 1 && order.slots[1].form == aRecord:
		f.ignore(order.slots[1].span, "the command 4 links one record, so Odoo drops this one").
			mend("Give each record a command of its own.")
	case order.code != replaceAll || last.form == unknown:
	case !last.isContainer() && isMany2many && last.form != aText:
		refuse(last, "the command 6 takes a list of ids, not %s", last)
	default:
		if at := slices.IndexFunc(last.items(), isNoID); at >= 0 {
			refuse(last.items()[at], "the command 6 takes a list of ids, and %s is none", last.items()[at])
		}
	}
}
