package relaxng

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

// datatype is the texts that a <data> or a <value> matches. Types and parameters that are unknown here match any text.
type datatype struct {
	name   string
	value  *string // of a <value>
	forms  []*regexp.Regexp
	except *pattern // may be nil
}

var (
	integerForm = lazyregexp.Compile(`^[+-]?[0-9]+$`)
	floatForm   = lazyregexp.Compile(`^([+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]*)?|-?INF|NaN)$`)
)

// restrict adds a <param>.
func (t *datatype) restrict(parameter, value string) error {
	if parameter != "pattern" {
		return nil
	}
	form, err := regexp.Compile(`^(?:` + value + `)$`)
	if err != nil {
		return fmt.Errorf("the pattern %q cannot be read: %w", value, err)
	}
	t.forms = append(t.forms, form)
	return nil
}

func (t *datatype) normal(text string) string {
	if t.name == "string" {
		return text
	}
	return strings.Join(words(text), " ")
}

func (t *datatype) allows(text string) bool {
	text = t.normal(text)
	if t.value != nil {
		return text == t.normal(*t.value)
	}
	for _, form := range t.forms {
		if !form.MatchString(text) {
			return false
		}
	}
	switch t.name {
	case "int":
		_, err := strconv.ParseInt(text, 10, 32)
		return err == nil
	case "integer":
		return integerForm.MatchString(text)
	case "float", "double":
		return floatForm.MatchString(text)
	case "boolean":
		return text == "0" || text == "1" || text == "true" || text == "false"
	}
	return true
}

// description words the texts of a <data>.
func (t *datatype) description() string {
	switch {
	case len(t.forms) > 0:
		form := t.forms[0].String()
		return "text of the form `" + form[len("^(?:"):len(form)-len(")$")] + "`"
	case t.name == "int" || t.name == "integer":
		return "a whole number"
	case t.name == "float" || t.name == "double":
		return "a number"
	}
	return "a value of the type " + t.name
}

const space = " \t\r\n"

func isBlank(text string) bool { return strings.TrimLeft(text, space) == "" }

func words(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(space, c) })
}
