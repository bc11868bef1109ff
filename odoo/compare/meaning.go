package compare

import (
	"bytes"
	"path"
	"reflect"
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/csv"
	"oduit-ls/odoo/syntax/js"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// SameMeaning reports whether two texts of a file differ only in comments and formatting.
func SameMeaning(name string, before, after []byte) bool {
	if bytes.Equal(before, after) {
		return true
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".py":
		return samePython(before, after)
	case ".xml":
		old, new := xml.Parse(before), xml.Parse(after)
		return len(old.Errors)+len(new.Errors) == 0 && sameElement(old.Top, new.Top)
	case ".csv":
		return slices.EqualFunc(rowsOf(before), rowsOf(after), slices.Equal)
	case ".js":
		return js.SameCode(before, after)
	}
	return squeeze(string(before)) == squeeze(string(after))
}

func squeeze(written string) string { return strings.Join(strings.Fields(written), " ") }

func rowsOf(src []byte) (rows [][]string) {
	for cells := range csv.TrimmedRows(src) {
		var row []string
		for _, cell := range cells {
			row = append(row, csv.Text(src, cell))
		}
		if strings.Join(row, "") != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

func samePython(before, after []byte) bool {
	old, oldErrors := python.Parse(before)
	new, newErrors := python.Parse(after)
	return len(oldErrors)+len(newErrors) == 0 && sameTree(old.Body, new.Body)
}

// sameTree compares two parts of Python's trees, without their places, quotes and docstrings.
func sameTree(old, new any) bool { return sameValue(reflect.ValueOf(old), reflect.ValueOf(new)) }

var ignoredTypes = []reflect.Type{reflect.TypeFor[text.Span](), reflect.TypeFor[[]text.Span](), reflect.TypeFor[[]ast.Style]()}

func sameValue(old, new reflect.Value) bool {
	switch {
	case !old.IsValid() || !new.IsValid():
		return old.IsValid() == new.IsValid()
	case old.Type() != new.Type():
		return false
	case slices.Contains(ignoredTypes, old.Type()):
		return true
	case old.Type() == reflect.TypeFor[[]ast.Stmt]():
		return slices.EqualFunc(withoutProse(old), withoutProse(new), func(a, b ast.Stmt) bool { return sameTree(a, b) })
	}
	switch old.Kind() {
	case reflect.Pointer, reflect.Interface:
		return sameValue(old.Elem(), new.Elem())
	case reflect.Struct:
		return allSame(old.NumField(), old.Field, new.Field)
	case reflect.Slice:
		return old.Len() == new.Len() && allSame(old.Len(), old.Index, new.Index)
	}
	return old.Equal(new)
}

func allSame(count int, old, new func(int) reflect.Value) bool {
	for i := range count {
		if !sameValue(old(i), new(i)) {
			return false
		}
	}
	return true
}

func withoutProse(statements reflect.Value) []ast.Stmt {
	return slices.DeleteFunc(slices.Clone(statements.Interface().([]ast.Stmt)), func(statement ast.Stmt) bool {
		return ast.Docstring([]ast.Stmt{statement}) != nil
	})
}

func sameElement(old, new *xml.Node) bool {
	if old.Tag != new.Tag || len(old.Attrs) != len(new.Attrs) || squeeze(old.Tail) != squeeze(new.Tail) {
		return false
	}
	for _, attr := range old.Attrs {
		if other := new.Attr(attr.Name); other == nil || !sameText(attr.Value, other.Value) {
			return false
		}
	}
	if isCode := old.Tag == "field" && old.Get("name") == "code"; isCode && strings.Contains(old.Text+new.Text, "\n") {
		return old.Text == new.Text || samePython([]byte(strings.TrimSpace(old.Text)), []byte(strings.TrimSpace(new.Text)))
	}
	return sameText(old.Text, new.Text) && slices.EqualFunc(old.Children, new.Children, sameElement)
}

// sameText is for a value in XML, which may be an expression.
func sameText(old, new string) bool {
	if old, new = squeeze(old), squeeze(new); old == new {
		return true
	}
	return strings.ContainsAny(old, "([{") && samePython([]byte(old), []byte(new))
}
