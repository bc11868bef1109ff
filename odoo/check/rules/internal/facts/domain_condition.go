package facts

import (
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

// condition is one whose path and operator are written out.
type condition struct {
	path, operator                  string
	pathNode, operatorNode, operand ast.Expr
}

// condition judges one, and reports whether it has the shape of one.
func (j *domainJudge) condition(whole ast.Expr, parts []ast.Expr, use DomainUse) bool {
	if len(parts) > 0 && startsDomain(parts[0]) {
		j.note(BadShape, Refused, whole, "this is a list of conditions, where one condition is needed").
			Remedy = "Remove the brackets around it."
		return false
	} else if len(parts) != 3 {
		j.note(BadShape, Refused, whole, "a condition has three items, and this has %d", len(parts)).
			Remedy = "Write a field, an operator and a value, with commas between them."
		return false
	}
	c := condition{pathNode: parts[0], operatorNode: parts[1], operand: parts[2]}
	c.path, _ = ast.StringValue(c.pathNode)
	c.operator, _ = ast.StringValue(c.operatorNode)
	_, isPathWritten := c.pathNode.(*ast.Constant)
	_, isOperatorWritten := c.operatorNode.(*ast.Constant)
	switch {
	case isPathWritten && c.path == "":
		if !use.InClient && !mayBeConstantCondition(parts) {
			j.note(BadShape, Refused, whole, "this condition does not start with the name of a field").
				Remedy = `Only (1, "=", 1) and (0, "=", 1) may do without one.`
		}
	case isOperatorWritten && j.operator(c, use) && c.path != "":
		c.operator = strings.ToLower(c.operator)
		j.operands(c, use)
	}
	return true
}

func startsDomain(first ast.Expr) bool {
	_, isSequence := ast.Items(first)
	spelling, _ := ast.StringValue(first)
	return isSequence || operandsOf[spelling] > 0
}

// mayBeConstantCondition is for (1, "=", 1) and (0, "=", 1). To Python, True is 1 and False is 0.
func mayBeConstantCondition(parts []ast.Expr) bool {
	mayBe := func(part ast.Expr, spellings ...string) bool {
		constant, isConstant := part.(*ast.Constant)
		return !isConstant || slices.Contains(spellings, spellingOf(constant))
	}
	return mayBe(parts[0], "0", "1") && mayBe(parts[1], "'='") && mayBe(parts[2], "1")
}

func spellingOf(constant *ast.Constant) string {
	switch constant.Kind {
	case ast.True:
		return "1"
	case ast.False:
		return "0"
	case ast.String:
		return "'" + constant.Value + "'"
	}
	return constant.Value
}

func (j *domainJudge) operands(c condition, use DomainUse) {
	field := j.searchedField(c, use)
	isAny := strings.Contains(c.operator, "any")
	if isAny {
		inner := DomainUse{InMemory: use.InMemory, InClient: use.InClient}
		if field != nil {
			inner.Model = j.Schema().Model(field.Comodel())
		}
		j.domain(c.operand, inner)
	}
	if field == nil {
		return
	}
	j.choices(c, field)
	// A search method may take any operator and any value.
	if stored, known := field.InDatabase(); !stored || !known || !Lacks(field, "search") {
		return
	}
	isHierarchy := c.operator == "child_of" || c.operator == "parent_of"
	switch {
	case field.Kind() == "" || use.InMemory:
	case (isAny || isHierarchy) && !field.Relational() && field.Name != "id":
		j.note(BadOperands, Refused, c.operatorNode, "%s needs a field that leads to records, and %s is of type %s",
			c.operator, field.Name, field.Kind()).Remedy = "Use another operator, or another field."
	case isHierarchy:
		j.hierarchy(c, field)
	case field.Kind() == "many2one" && (c.operator == "=" || c.operator == "!=") && j.isRecords(c.operand):
		effect := Refused
		if j.On(series.DomainObjects) {
			effect = Logged
		}
		j.note(BadOperands, effect, c.operand, "a domain takes the id of a record, and not the record").
			Remedy = "Add .id to it."
	case j.listOrSingle(c, field):
		j.typeOfValue(c, field)
	}
}

// searchedField is the field at the end of a condition's path. It is nil if that is not known, or the path has a fault.
func (j *domainJudge) searchedField(c condition, use DomainUse) (field *orm.Field) {
	model := use.Model
	for step := range strings.SplitSeq(c.path, ".") {
		if field != nil && slices.Contains(kindsWithoutParts, field.Kind()) && !use.InClient {
			j.note(BadPath, Refused, c.pathNode, "%s is of type %s, so nothing can follow it",
				field.Name, field.Kind()).Remedy = "End the path there."
		}
		if model == nil || model.Field(step) == nil {
			return nil
		}
		if field = model.Field(step); !use.InMemory && CannotBeSearched(j.Pass, field) {
			effect, outcome := Logged, ", so Odoo leaves the condition out"
			if j.On(series.DomainObjects) {
				effect, outcome = Refused, ""
			}
			j.note(Unsearchable, effect, c.pathNode, "%s of %s is not stored, and cannot be searched%s",
				step, model.Name, outcome).
				Remedy = "Give the field store=True or a search method, or use another field."
			return nil
		}
		model = j.Schema().Model(field.Comodel())
	}
	return field
}

// kindsWithoutParts leaves out dates and properties, whose parts some series can search.
var kindsWithoutParts = []string{"char", "text", "html", "selection", "boolean", "integer", "float", "monetary"}

func (j *domainJudge) choices(c condition, field *orm.Field) {
	// The column of an SQL view holds whatever its query gives.
	if field.Kind() != "selection" || field.Model.Table() == "" || !Lacks(field, "search") || !slices.Contains(equalities, c.operator) {
		return
	}
	for _, item := range itemsOrSelf(c.operand) {
		// Odoo's loader and code both fill in a text that has a "%".
		if value, _ := ast.StringValue(item); value != "" && !strings.Contains(value, "%") {
			choice := JudgeChoice(j.Pass, field, value)
			if choice.Fault == Unknown && !choice.IsLeftover(value, itemsOrSelf(c.operand)) {
				fault := j.note(UnknownChoice, Silent, item, "%s of %s never has the value %q",
					field.Name, field.Model.Name, value)
				fault.Remedy, fault.known = choice.Remedy(), choice.Known
			}
		}
	}
}

var equalities = []string{"=", "!=", "==", "<>", "=?", "in", "not in"}

func itemsOrSelf(e ast.Expr) []ast.Expr {
	if items, isSequence := ast.Items(e); isSequence {
		return items
	}
	return []ast.Expr{e}
}

// hierarchy judges child_of and parent_of, which follow the parent field of the records' model.
func (j *domainJudge) hierarchy(c condition, field *orm.Field) {
	model := field.Model
	if field.Name != "id" {
		// A field that leads to its own model is itself taken for the parent.
		if model = j.Schema().Model(field.Comodel()); model == nil || model == field.Model {
			return
		}
	}
	if model.Setting("_parent_name").Span.End == 0 && model.Field("parent_id") == nil && !IsObscure(j.Pass, model) {
		if whole := j.Everyone().Schema().Model(model.Name); whole != nil && whole.Field("parent_id") == nil {
			j.note(BadOperands, Refused, c.operatorNode, "%s needs a hierarchy, and %s has no field parent_id",
				c.operator, model.Name).Remedy = `Use "in", or name the parent field in _parent_name.`
		}
	}
}

// listOrSingle judges "in" with one value and "=" with several. It reports whether nothing is wrong.
func (j *domainJudge) listOrSingle(c condition, field *orm.Field) bool {
	if j.On(series.DomainObjects) {
		return true
	}
	constant, isSingle := c.operand.(*ast.Constant)
	_, isList := ast.Items(c.operand)
	counterpart := map[string]string{"in": "=", "not in": "!=", "=": "in", "!=": "not in"}[c.operator]
	effect, given := Logged, "a list"
	switch takesList := strings.HasSuffix(c.operator, "in"); {
	case counterpart == "" || takesList && !isSingle || !takesList && !isList:
		return true
	case !takesList:
	case slices.Contains([]string{"", "0", "''"}, spellingOf(constant)):
		return true // Odoo takes any empty value for an empty list
	case constant.Kind == ast.True:
		given = "a boolean"
	case strings.HasSuffix(field.Kind(), "2many") || field.Relational() && constant.Kind == ast.String:
		return true
	default:
		effect, given = Refused, "a single value"
	}
	fault := j.note(BadOperands, effect, c.operatorNode, "%q is not meant for %s", c.operator, given)
	fault.Remedy, fault.replacement = "Write "+strconv.Quote(counterpart)+".", counterpart
	return false
}

// typeOfValue judges a text that is compared with a field that holds none.
func (j *domainJudge) typeOfValue(c condition, field *orm.Field) {
	if !slices.Contains(equalities, c.operator) && strings.Trim(c.operator, "<=>") != "" {
		return
	}
	for _, item := range itemsOrSelf(c.operand) {
		value, _ := ast.StringValue(item)
		if value == "" || strings.ContainsAny(value, "%{") {
			continue
		}
		isOlder, kind := !j.On(series.DomainObjects), field.Kind()
		isNumber, isDate := kind == "integer" || kind == "float" || kind == "monetary", strings.HasPrefix(kind, "date")
		if (isNumber || isDate && isOlder) && !strings.ContainsAny(value, "0123456789") && !isSQLWord(value) {
			j.note(BadOperands, Refused, item, "%s is of type %s, and cannot be compared with the text %q",
				field.Name, kind, value).Remedy = "If this is an expression, remove the quotes around it."
		} else if kind == "boolean" && isOlder && strings.EqualFold(value, "false") {
			j.note(BadOperands, Silent, item, "%q is a text, which counts as true", value).
				Remedy = "Write False, without quotes."
		}
	}
}

// isSQLWord is for the words that PostgreSQL takes for a date or a number.
func isSQLWord(value string) bool {
	words := []string{"now", "now()", "today", "tomorrow", "yesterday", "epoch", "infinity", "inf", "nan"}
	return slices.Contains(words, strings.TrimLeft(strings.ToLower(value), "+-"))
}
