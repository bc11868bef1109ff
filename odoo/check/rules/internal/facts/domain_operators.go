package facts

import (
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

// The names under which Odoo keeps the operators of conditions, and by which addons add their own.
const (
	operatorTable      = "TERM_OPERATORS"
	standardOperators  = "STANDARD_CONDITION_OPERATORS"
	operatorRegistrant = "operator_optimization"
)

var odoosOperators = check.FromOdoo(func(src []byte) *[]string {
	var operators []string
	module, _ := python.Parse(src)
	ast.Walk(module, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Assign:
			name := ast.LastName(n.Targets[0])
			if name == operatorTable || name == standardOperators || name == "INTERNAL_OPS" {
				operators = append(operators, ast.Strings(n.Value)...)
			}
		case *ast.Call:
			if ast.LastName(n.Func) == operatorRegistrant && len(n.Args) > 0 {
				for _, item := range itemsOrSelf(n.Args[0]) {
					if operator, isString := ast.StringValue(item); isString {
						operators = append(operators, operator)
					}
				}
			}
		}
		return true
	})
	if len(operators) == 0 {
		return nil
	}
	return &operators
}, "orm/domains.py", "osv/expression.py")

// addonsAddOperators reports whether the addon or a dependency may give Odoo operators of its own.
var addonsAddOperators = check.PerAddon(func(p *check.Pass) bool {
	additions := []string{operatorTable + " +=", operatorTable + " =", "CONDITION_OPERATORS.", operatorRegistrant}
	for _, addon := range p.Members() {
		if slices.ContainsFunc(p.Code(addon).Files, func(file string) bool { return mayHold(p, file, additions...) }) {
			return true
		}
	}
	return false
})

// meantOperators holds what people write for an operator, from Python and SQL.
var meantOperators = map[string]string{
	"==": "=", "===": "=", "is": "=", "<>": "!=", "!==": "!=", "=!": "!=", "is not": "!=", "not": "!=", "=>": ">=",
	"=<": "<=", "not_in": "not in", "notin": "not in", "contains": "ilike",
}

// operator judges that of a condition, and reports whether it is one that Odoo itself has.
func (j *domainJudge) operator(c condition, use DomainUse) bool {
	known, lower := odoosOperators(j.Pass), strings.ToLower(c.operator)
	if known == nil {
		return false
	}
	isOutdated := j.On(series.DomainObjects) && (lower != c.operator || lower == "==" || lower == "<>")
	switch {
	case use.InClient && (lower == "==" || slices.Contains(*known, lower)):
		return true
	case isOutdated && slices.Contains(*known, lower):
		meant := lower
		if meantOperators[lower] != "" {
			meant = meantOperators[lower]
		}
		fault := j.note(BadOperator, Logged, c.operatorNode, "the operator %q is deprecated", c.operator)
		fault.Remedy, fault.replacement = "Write "+strconv.Quote(meant)+".", meant
		return true
	case slices.Contains(*known, c.operator) || c.operator == "inselect" || c.operator == "not inselect":
		return true
	case addonsAddOperators(j.Pass):
		return false
	}
	fault := j.note(BadOperator, Refused, c.operatorNode, "this series has no operator %q", c.operator)
	meant := meantOperators[lower]
	if trimmed := strings.TrimSpace(lower); slices.Contains(*known, trimmed) {
		meant = trimmed
	}
	if meant != "" {
		fault.Remedy, fault.replacement = "Write "+strconv.Quote(meant)+".", meant
	} else if strings.HasSuffix(lower, "any") {
		fault.Remedy = `Write a dotted path, such as ("line_ids.state", "=", "done").`
	} else {
		fault.Remedy = `Write one that it has, such as "=", "in" or "ilike".`
		isWord := func(operator string) bool { return !strings.ContainsAny(operator, "<>!?") && operator != "=" }
		fault.known = slices.DeleteFunc(slices.Clone(*known), func(operator string) bool { return !isWord(operator) })
	}
	return false
}
