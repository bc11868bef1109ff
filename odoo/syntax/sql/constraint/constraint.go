// Package constraint reads the plain forms of PostgreSQL's table constraints: the columns of a UNIQUE, and the condition
// of a CHECK, which it can work out for a row of which only some values are known. It knows nothing of Odoo.
package constraint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds. The zero Value is one that is not known.
const (
	Unknown Kind = iota
	Null
	Boolean
	Number
	Text
	// Other is any value but NULL.
	Other
)

// Value is that of a column or of an expression.
type Value struct {
	Kind   Kind
	Number float64 // 1 and 0 for a Boolean
	Text   string
}

// Truth makes a Boolean.
func Truth(holds bool) Value {
	if holds {
		return Value{Kind: Boolean, Number: 1}
	}
	return Value{Kind: Boolean}
}

// Row gives the value of a column.
type Row func(column string) Value

type expression func(Row) Value

// Constraint is one of the two kinds.
type Constraint struct {
	// Unique lists the columns of a UNIQUE. It is nil for a CHECK.
	Unique    []string
	condition expression
}

// Refuses reports whether a CHECK is surely false for a row. One that is NULL lets the row pass.
func (c *Constraint) Refuses(row Row) bool {
	return c.condition != nil && c.condition(row) == Truth(false)
}

var (
	unique = lazyregexp.Compile(`(?i)^\s*unique\s*(?:index\s*)?\(([\w\s,"]+)\)\s*$`)
	token  = lazyregexp.Compile(`'(?:[^']|'')*'|"\w+"|\d+(?:\.\d+)?|\w+|[<>!]=|<>|\S`)
)

// maxTokens keeps the parser's recursion short.
const maxTokens = 500

// Read returns nil for a definition of another form, or one with a function, a cast or arithmetic.
func Read(definition string) *Constraint {
	if match := unique.FindStringSubmatch(definition); match != nil {
		isSeparator := func(c rune) bool { return strings.ContainsRune(", \t\r\n\"", c) }
		return &Constraint{Unique: strings.FieldsFunc(strings.ToLower(match[1]), isSeparator)}
	}
	p := &parser{tokens: token.FindAllString(definition, -1)}
	if len(p.tokens) > maxTokens || !p.take("check") {
		return nil
	}
	if condition := p.operand(); !p.failed && len(p.tokens) == 0 {
		return &Constraint{condition: condition}
	}
	return nil
}

type parser struct {
	tokens []string
	failed bool
}

// take passes over some words, if they all come next.
func (p *parser) take(words ...string) bool {
	if len(p.tokens) < len(words) || !slices.EqualFunc(p.tokens[:len(words)], words, strings.EqualFold) {
		return false
	}
	p.tokens = p.tokens[len(words):]
	return true
}

func (p *parser) expect(word string) { p.failed = !p.take(word) || p.failed }

func (p *parser) disjunction() expression {
	result := p.conjunction()
	for p.take("or") {
		result = join(result, p.conjunction(), true)
	}
	return result
}

func (p *parser) conjunction() expression {
	result := p.negation()
	for p.take("and") {
		result = join(result, p.negation(), false)
	}
	return result
}

// join is OR if true is the value that decides, and AND if false is.
func join(left, right expression, deciding bool) expression {
	return func(row Row) Value {
		a, b := left(row), right(row)
		switch {
		case a == Truth(deciding) || b == Truth(deciding):
			return Truth(deciding)
		case a == Truth(!deciding) && b == a:
			return a
		}
		return Value{}
	}
}

func (p *parser) negation() expression {
	if p.take("not") {
		return not(p.negation())
	}
	left := p.operand()
	switch {
	case p.take("is", "null"):
		return isNull(left)
	case p.take("is", "not", "null"):
		return not(isNull(left))
	case p.take("in"):
		return p.among(left)
	case p.take("not", "in"):
		return not(p.among(left))
	}
	for operator := range comparisons {
		if p.take(operator) {
			return compare(left, operator, p.operand())
		}
	}
	return left
}

func not(operand expression) expression {
	return func(row Row) Value {
		if value := operand(row); value.Kind == Boolean {
			return Truth(value.Number == 0)
		}
		return Value{}
	}
}

func isNull(operand expression) expression {
	return func(row Row) Value {
		if value := operand(row); value.Kind != Unknown {
			return Truth(value.Kind == Null)
		}
		return Value{}
	}
}

func (p *parser) among(sought expression) expression {
	p.expect("(")
	result := compare(sought, "=", p.operand())
	for p.take(",") {
		result = join(result, compare(sought, "=", p.operand()), true)
	}
	p.expect(")")
	return result
}

// comparisons lists, for each operator, the results of cmp.Compare for which it holds.
var comparisons = map[string][]int{
	"=": {0}, "!=": {-1, 1}, "<>": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1},
}

func compare(left expression, operator string, right expression) expression {
	return func(row Row) Value {
		a, b := left(row), right(row)
		isEquality := operator == "=" || operator == "!=" || operator == "<>"
		// The order of texts depends on the database's collation.
		if a.Kind != b.Kind || a.Kind != Boolean && a.Kind != Number && (a.Kind != Text || !isEquality) {
			return Value{}
		}
		order := cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Text, b.Text))
		return Truth(slices.Contains(comparisons[operator], order))
	}
}

var column = lazyregexp.Compile(`^"?[A-Za-z_]\w*"?$`)

func (p *parser) operand() expression {
	constant := func(value Value) expression { return func(Row) Value { return value } }
	switch {
	case p.take("("):
		inner := p.disjunction()
		p.expect(")")
		return inner
	case p.take("true"):
		return constant(Truth(true))
	case p.take("false"):
		return constant(Truth(false))
	case p.take("null"):
		return constant(Value{Kind: Null})
	case len(p.tokens) == 0:
		p.failed = true
		return constant(Value{})
	}
	word := p.tokens[0]
	p.tokens = p.tokens[1:]
	if column.MatchString(word) {
		name := strings.ToLower(strings.Trim(word, `"`))
		return func(row Row) Value { return row(name) }
	} else if len(word) > 1 && word[0] == '\'' {
		return constant(Value{Kind: Text, Text: strings.ReplaceAll(word[1:len(word)-1], "''", "'")})
	}
	number, err := strconv.ParseFloat(word, 64)
	p.failed = p.failed || err != nil
	return constant(Value{Kind: Number, Number: number})
}
