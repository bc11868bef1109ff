package routes

import (
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/syntax/python/ast"
)

// These limits end circles of constants, and constants that double at each step.
const (
	maxSteps  = 2000
	maxLength = 2000
)

// folder works out one expression from literals and constants.
type folder struct {
	*reader
	steps int
}

// fold gives a value of the kinds that an Option holds.
func (r *reader) fold(file pymodules.File, expression ast.Expr) any {
	return (&folder{reader: r}).value(file, expression)
}

func (f *folder) value(file pymodules.File, expression ast.Expr) any {
	if f.steps++; f.steps > maxSteps {
		return Computed("")
	}
	switch node := expression.(type) {
	case *ast.Constant:
		return literal(node)
	case *ast.Name, *ast.Attribute:
		return f.constant(file, node)
	case *ast.Starred:
		return f.value(file, node.Value)
	case *ast.List, *ast.Tuple, *ast.Set:
		return f.list(file, node)
	case *ast.Dict:
		return f.dict(file, node)
	case *ast.JoinedStr:
		return f.formatted(file, node)
	case *ast.BinOp:
		return combine(f.value(file, node.Left), node.Op, f.value(file, node.Right))
	}
	return Computed("")
}

func literal(constant *ast.Constant) any {
	switch constant.Kind {
	case ast.String:
		return constant.Value
	case ast.Number:
		return Number(constant.Value)
	case ast.True, ast.False:
		return constant.Kind == ast.True
	case ast.None:
		return nil
	}
	return Computed("")
}

func (f *folder) constant(file pymodules.File, name ast.Expr) any {
	// Only a plain name that the file itself defines is sure to stay the same when another addon changes.
	if _, isPlain := name.(*ast.Name); !isPlain || file.ImportedName(name) != "" {
		f.needsOthers = true
	}
	if assigned, in := file.Assigned(name); assigned != nil {
		if value := f.value(in, assigned); value != Computed("") {
			return value
		}
	}
	return Computed(ast.LastName(name))
}

func (f *folder) list(file pymodules.File, written ast.Expr) []any {
	items, _ := ast.Items(written)
	values := []any{}
	for _, item := range items {
		value := f.value(file, item)
		inner, isList := value.([]any)
		if _, isStarred := item.(*ast.Starred); isStarred && isList {
			values = append(values, inner...)
		} else {
			values = append(values, value)
		}
	}
	return values
}

func (f *folder) dict(file pymodules.File, written *ast.Dict) any {
	values := map[string]any{}
	for i, key := range written.Keys {
		name, isString := ast.StringValue(key)
		if !isString {
			return Computed("")
		}
		values[name] = f.value(file, written.Values[i])
	}
	return values
}

func (f *folder) formatted(file pymodules.File, written *ast.JoinedStr) any {
	var whole any = ""
	for _, part := range written.Values {
		if field, isField := part.(*ast.FormattedValue); isField && field.Conversion == 0 && field.FormatSpec == nil {
			part = field.Value
		}
		value := f.value(file, part)
		if number, isNumber := value.(Number); isNumber {
			value = string(number)
		}
		whole = combine(whole, "+", value)
	}
	return whole
}

// combine adds two strings or two lists, or fills the %s of a string.
func combine(left any, operator string, right any) any {
	leftText, isLeftText := left.(string)
	rightText, isRightText := right.(string)
	leftItems, isLeftList := left.([]any)
	rightItems, isRightList := right.([]any)
	switch {
	case operator == "+" && isLeftText && isRightText && len(leftText)+len(rightText) <= maxLength:
		return leftText + rightText
	case operator == "+" && isLeftList && isRightList:
		return slices.Concat(leftItems, rightItems)
	case operator == "+" && isLeftList:
		return append(slices.Clone(leftItems), Computed(""))
	case operator == "+" && isRightList:
		return append([]any{Computed("")}, rightItems...)
	case operator == "%" && isLeftText && isRightText:
		return fill(leftText, []any{right})
	case operator == "%" && isLeftText && isRightList:
		return fill(leftText, rightItems)
	}
	return Computed("")
}

func fill(format string, values []any) any {
	parts := strings.Split(format, "%s")
	if len(parts) != len(values)+1 || strings.Count(format, "%") != len(values) {
		return Computed("")
	}
	var whole any = parts[0]
	for i, value := range values {
		whole = combine(combine(whole, "+", value), "+", parts[i+1])
	}
	return whole
}
