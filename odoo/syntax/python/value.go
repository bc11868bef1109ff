package python

import (
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/text"
)

// Kind is the form of an expression.
type Kind uint8

// The forms that are told apart. The zero Value is Absent.
const (
	Absent Kind = iota
	Computed
	String
	Number
	True
	False
	None
	Name // dotted
	List
	Tuple
	Set
	Dict
	Call // of a dotted name
)

// Value is an expression, as far as it is literal.
type Value struct {
	Kind    Kind
	Starred bool // an item or an argument after * or **
	Span    text.Span
	Text    string  // a string's value, a number as written, a name, or a callee
	Keyword string  // of an argument
	Items   []Value // elements or arguments; a dict's keys and values in turn
}

// IsSequence reports whether Items are the value's elements.
func (v Value) IsSequence() bool { return v.Kind == List || v.Kind == Tuple || v.Kind == Set }

// AsString is empty for anything but a string.
func (v Value) AsString() string {
	if v.Kind != String {
		return ""
	}
	return v.Text
}

// Get returns a dict's value for a string key. As in Python, the last one wins.
func (v Value) Get(key string) Value {
	for i := len(v.Items) - 2; i >= 0 && v.Kind == Dict; i -= 2 {
		if v.Items[i].Kind == String && v.Items[i].Text == key {
			return v.Items[i+1]
		}
	}
	return Value{}
}

// Argument returns what a call passes by keyword, or else at position, which
// is -1 for a parameter that has none.
func (v Value) Argument(keyword string, position int) Value {
	if i := slices.IndexFunc(v.Items, func(item Value) bool { return item.Keyword == keyword }); i >= 0 {
		return v.Items[i]
	}
	if 0 <= position && position < len(v.Items) && v.Items[position].Keyword == "" {
		return v.Items[position]
	}
	return Value{}
}

// Truthy is Python's bool() of a literal, and false for what is not one.
func (v Value) Truthy() bool {
	switch v.Kind {
	case True:
		return true
	case String:
		return v.Text != ""
	case Number:
		return v.Float() != 0
	}
	return (v.IsSequence() || v.Kind == Dict) && len(v.Items) > 0
}

// Float is a number's value, or 0.
func (v Value) Float() float64 {
	if whole, err := strconv.ParseInt(v.Text, 0, 64); err == nil {
		return float64(whole)
	}
	number, _ := strconv.ParseFloat(strings.ReplaceAll(v.Text, "_", ""), 64)
	return number
}

// FirstNonLiteral returns the first part of v that ast.literal_eval would refuse.
func (v Value) FirstNonLiteral() (Value, bool) {
	if v.Kind == Computed || v.Kind == Name || v.Kind == Call {
		return v, true
	}
	for _, item := range v.Items {
		if part, found := item.FirstNonLiteral(); found {
			return part, true
		}
	}
	return Value{}, false
}
