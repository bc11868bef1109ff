package view

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "view-expression",
	Severity: check.Error,
	Summary:  "A modifier, a domain or a context of a view has a form or a name that Odoo refuses.",
	Explanation: "A name must be a field of the model, or one of those that the series gives to expressions, such as " +
		"`uid` and `context`. A domain must be a list of conditions with operators that exist. A context must " +
		"be a dict, and its `group_by` one field in quotes. `attrs` must be a dict of literal domains. Before " +
		"Odoo 17, the server evaluates `invisible`, `readonly` and `required`, which can thus read only `context`. " +
		"From 17, an expression cannot hold a slice, a comprehension or a set in braces, and a domain in " +
		"place of a condition is a warning, since it is always true.\n\n" +
		"The domain that an editable field has as a string in Python is judged too, since Odoo validates it " +
		"with the view. So are the text of an `<attribute>` and the `options` of a widget. Another " +
		"attribute that is not Python at all is reported by `syntax`.",
	Example: example(`<form><field name="author_id" domain="[('name', '=', isbm)]"/></form>`,
		`<form><field name="author_id" domain="[('name', '=', isbn)]"/></form>`),
	Fix:  check.UnsafeFix,
	View: onShare(checkExpressions),
})

// judgement is the look at one expression.
type judgement struct {
	*check.Pass
	*expression
	share *share
}

// fail reports a part of the expression that Odoo's validator refuses. The client fails on it too.
func (j judgement) fail(part text.Span, format string, args ...any) *check.Report {
	if !j.isWritten() && !strings.HasPrefix(format, "%s") {
		format, args = "in %s, "+format, append([]any{j.label}, args...)
	}
	return j.Report(j.at(part), format, args...).OnUseIf(!j.share.validation.Covers(j.place.Start))
}

func checkExpressions(p *check.Pass, s *share) {
	for _, x := range s.ownExpressions() {
		j := judgement{p, x, s}
		if !j.text() || !j.form() {
			continue
		}
		isSound := j.names()
		switch x.role {
		case condition:
			j.domainForCondition()
		case oldModifier:
			j.oldModifier()
		case contextDict:
			j.grouping()
		case attrsDict:
			j.attrs(isSound)
		case searchDomain, fieldsDomain, filterDomain:
			j.paths()
			j.conditions()
		}
	}
}

// text reports whether the expression can be parsed.
func (j judgement) text() bool {
	isForClient := j.role == filterDomain || j.role == optionsDict
	switch {
	case j.syntaxError != "" && j.isWritten() && j.attr.Origin == nil && j.role != optionsDict: // left to syntax
	case j.syntaxError != "":
		isEvaluatedLater := j.role == oldModifier && j.Tag != "field" && j.On(series.PartialViewValidation)
		j.Report(j.place, "%s is not valid Python: %s", j.label, j.syntaxError).Remedy("Correct the expression.").
			OnUseIf(isForClient || isEvaluatedLater || !j.share.validation.Covers(j.place.Start))
	case isForClient:
	case j.tree == nil && j.syntaxError == "":
		if j.role != condition || j.attr.Value != "" || !j.On(series.BlankDecorations) {
			report := j.share.refuse(j.Pass, j.place, "%s is blank, which is no expression", j.label).
				Remedy("Remove it.")
			if j.attr != nil && j.attr.Origin == nil {
				report.UnsafeFix("Remove "+j.attr.Name, fix.RemoveAttribute(j.File.Source(), j.attr))
			}
		}
	case j.tree != nil && j.attr != nil && breaksLine(j.attr.Value) &&
		(j.role != searchDomain || !j.On(series.ModifierExpressions)):
		j.share.refuse(j.Pass, j.place, "%s goes on in a new line outside any brackets", j.label).
			Remedy("Put round brackets around it.")
	}
	return j.tree != nil
}

// breaksLine reports whether an expression has a line break that ends it for Python. Only the text of an <attribute>
// keeps its line breaks.
func breaksLine(expression string) bool {
	if expression = strings.TrimSpace(expression); !strings.Contains(expression, "\n") ||
		strings.ContainsAny(expression, `\#`) {
		return false
	}
	depth, quote := 0, rune(0)
	for _, c := range expression {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == '\n' && depth == 0:
			return true
		}
	}
	return false
}

// form reports whether Odoo's validator can read the expression.
func (j judgement) form() bool {
	if j.role == contextDict || j.role == attrsDict {
		dict, isDict := j.tree.(*ast.Dict)
		if !isDict {
			j.fail(j.tree.Where(), "%s must be a dict", j.label).Remedy("Write it as {'key': value}.")
			return false
		}
		for _, key := range dict.Keys {
			if _, isString := ast.StringValue(key); key != nil && !isString {
				j.fail(key.Where(), "a key of %s must be a string", j.label).Remedy("Put it in quotes.")
				return false
			}
		}
	}
	if refused := j.reading.Refused; refused != nil {
		remedy := `Write a list of conditions, such as [('name', '=', 'x')].`
		if strings.HasPrefix(j.reading.Reason, "an expression") {
			remedy = "Write it in another way, or compute a field for it."
		}
		j.fail(refused.Where(), j.reading.Reason).Remedy(remedy)
	}
	return j.reading.Refused == nil
}

var (
	pythonConstants = map[string]string{"true": "True", "false": "False", "null": "None", "none": "None"}
	activeNames     = []string{"active_id", "active_ids", "active_model"}
)

// isClientsOwn is for names that are meant as no field, although some series takes them for one.
func isClientsOwn(name string) bool {
	return pythonConstants[name] != "" || slices.Contains(activeNames, name)
}

// names reports whether each name that the expression reads may be a field.
func (j judgement) names() (isSound bool) {
	isSound = true
	for _, used := range j.uses(j.Pass) {
		model, name, at := used.in.model, used.Name, j.editable(used.Span)
		isUnknown := model.Field(name) == nil && len(j.share.showing(used.in, name)) == 0 &&
			(lacksField(j.Pass, model, name) || isClientsOwn(name))
		switch {
		case isUnknown && isReference(j.Pass, at):
		case isUnknown && slices.Contains(activeNames, name):
			j.activeName(used)
		case isUnknown:
			report := j.fail(used.Span, "%s reads %s, which is no field of %s", j.label, name, model.Name)
			if meant := pythonConstants[name]; meant != "" && j.isWritten() {
				report.Remedy("Write "+meant+".").UnsafeFix("Write "+meant, fix.Replace(at, meant))
			} else if name == "user" {
				report.Remedy("A view has no user. For the id of the current one, write uid.")
			} else {
				remedyForField(j.Pass, report, model, name, at, *clientNames(j.Pass)...)
			}
		case used.beyond != nil:
			j.fail(used.beyond.Span, "%s cannot read %s of the field %s", j.label, used.beyond.Name, name).
				Remedy("The client has only the field's own value. Read that, or add a related field.")
		case slices.ContainsFunc(j.multiSelects(used), isMultiSelect):
			j.fail(used.Span, "%s reads %s, which has select=\"multi\" and thus no single value", j.label, name).
				Remedy("Read a field of which only one value can be selected.")
		default:
			continue
		}
		isSound = false
	}
	return isSound
}

func (j judgement) multiSelects(used use) []*element {
	if used.in.root.Tag != "searchpanel" {
		return nil
	}
	return j.share.showing(used.in, used.Name)
}

func isMultiSelect(e *element) bool { return e.Get("select") == "multi" }

func (j judgement) activeName(used use) {
	meant := "context.get('" + used.Name + "')"
	remedy := "Write " + meant + "."
	if used.Name == "active_id" {
		remedy = "Write id for the record of the view, or " + meant + "."
	}
	if j.On(series.ActiveIDIsDeprecated) {
		j.fail(used.Span, "%s reads %s, which is deprecated in views", j.label, used.Name).WarningIf(true).
			Remedy(remedy)
	} else {
		j.fail(used.Span, "%s reads %s, which views no longer have", j.label, used.Name).Remedy(remedy)
	}
}

// domainForCondition is for a domain that has been moved out of attrs as it was. Odoo takes it for a plain list.
func (j judgement) domainForCondition() {
	if list, isList := j.tree.(*ast.List); isList {
		if items, _ := ast.Items(list); len(items) > 0 {
			j.Report(j.place, "%s is a list, which is always true", j.label).WarningIf(true).
				Remedy("Write a condition in place of the domain, such as state != 'draft'.")
		}
	}
}

// grouping judges the group_by of a context.
func (j judgement) grouping() {
	dict := j.tree.(*ast.Dict)
	for i, key := range dict.Keys {
		if name, _ := ast.StringValue(key); name != "group_by" {
			continue
		}
		written, isString := ast.StringValue(dict.Values[i])
		if !isString {
			j.share.refuse(j.Pass, j.at(dict.Values[i].Where()), "group_by must be one field, in quotes").
				Remedy("Write one filter for each field to group by.")
			continue
		}
		model := j.scope.model
		if j.field != nil && j.field.Relational() && !j.On(series.PartialViewValidation) {
			model = comodelOf(j.Pass, j.field)
		}
		name, _, _ := strings.Cut(written, ":")
		at := views.Steps(dict.Values[i].(*ast.Constant))[0].Span
		at.End = min(at.End, at.Start+int32(len(name)))
		if model != nil && lacksField(j.Pass, model, name) &&
			(strings.Contains(name, ".") || !isReference(j.Pass, j.at(at))) {
			report := j.share.refuse(j.Pass, j.at(at), "group_by names %q, which is no field of %s", name, model.Name)
			remedyForField(j.Pass, report, model, name, text.Span{})
		}
	}
}

// paths follows the fields of the conditions that Odoo's validator looks at.
func (j judgement) paths() {
	for _, path := range j.reading.Paths {
		last, stuck := followPath(j.Pass, j.expression, path)
		switch {
		case stuck == nil:
		case last != nil && last.Kind() != "" && !last.Relational():
			j.fail(stuck.Span, "the field %s is of type %s, so nothing can follow it", last.Name, last.Kind()).
				Remedy("End the path there.")
		default:
			model := j.searched(j.Pass)
			if last != nil {
				model = comodelOf(j.Pass, last)
			}
			if model != nil && lacksField(j.Pass, model, stuck.Name) && !isReference(j.Pass, j.editable(stuck.Span)) {
				report := j.fail(stuck.Span, "%s searches by %q, which is no field of %s",
					j.label, stuck.Name, model.Name)
				remedyForField(j.Pass, report, model, stuck.Name, j.editable(stuck.Span))
			}
		}
	}
}

// conditions reports what fails only when the domain is searched with.
func (j judgement) conditions() {
	for _, fault := range j.domainFaults(j.Pass) {
		isValidated := fault.Flaw == facts.BadPath && j.isValidatedPath(fault.Span)
		if fault.Flaw != facts.Unsearchable && fault.Flaw != facts.UnknownChoice && !isValidated {
			fault.Report(j.Pass, j.at).OnUse()
		}
	}
}
