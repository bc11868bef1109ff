package data

import (
	"bytes"
	"strconv"
	"strings"

	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// form is the Python type of a value.
type form uint8

const (
	unknown form = iota
	aNone
	aBoolean
	aWhole
	aFraction
	aText
	aRecord // the number that ref gives
	aList
	aTuple
	aSet
	aDict
	aFunction
	aMoment // a date or a datetime
)

var formNames = map[form]string{
	aNone: "None", aBoolean: "a boolean", aWhole: "a number", aFraction: "a number with a fraction", aText: "a text",
	aRecord: "the number of a record", aList: "a list", aTuple: "a tuple", aSet: "a set", aDict: "a dict",
	aFunction: "a function that is not called", aMoment: "a date",
}

// value is what a data file gives to a field, as far as the source decides it.
type value struct {
	form form
	// text is a text itself, a number or a boolean as written, or the XML id of a record.
	text string
	span text.Span
	// expr and code are set for a value in an eval.
	expr ast.Expr
	code *facts.Snippet
}

func (v value) String() string {
	switch v.form {
	case aText:
		return strconv.Quote(v.text[:min(len(v.text), 60)])
	case aBoolean, aWhole, aFraction:
		return v.text
	}
	return formNames[v.form]
}

func (v value) isSequence() bool { return v.form == aList || v.form == aTuple }

func (v value) isContainer() bool { return v.isSequence() || v.form == aSet || v.form == aDict }

// isNothing is true for None and False, which empty a field.
func (v value) isNothing() bool { return v.form == aNone || v.form == aBoolean && v.text == "False" }

// isFalsy is true for a value that Python surely takes for false.
func (v value) isFalsy() bool {
	switch v.form {
	case aText:
		return v.text == ""
	case aWhole, aFraction:
		return strings.Trim(v.text, "0.") == ""
	case aDict:
		return len(v.expr.(*ast.Dict).Keys) == 0
	case aList, aTuple:
		return len(v.items()) == 0
	}
	return v.isNothing()
}

// items are the elements of a list, a tuple or a set.
func (v value) items() (items []value) {
	elements, _ := ast.Items(v.expr)
	for _, element := range elements {
		items = append(items, evaluate(v.code, element))
	}
	return items
}

var constantForms = map[ast.ConstantKind]form{
	ast.String: aText, ast.None: aNone, ast.True: aBoolean, ast.False: aBoolean,
}

// evaluate reads an expression of a snippet.
func evaluate(code *facts.Snippet, expr ast.Expr) value {
	v := value{expr: expr, code: code, span: code.Locate(expr)}
	if elements, hasElements := ast.Items(expr); hasElements && unpacks(elements) {
		return v
	}
	switch e := expr.(type) {
	case *ast.Constant:
		v.form, v.text = constantForms[e.Kind], e.Value
		switch e.Kind {
		case ast.True:
			v.text = "True"
		case ast.False:
			v.text = "False"
		case ast.Number:
			v.form = formOfNumber(e.Value)
		}
	case *ast.UnaryOp:
		if operand := evaluate(code, e.Operand); e.Op == "-" && (operand.form == aWhole || operand.form == aFraction) {
			v.form, v.text = operand.form, "-"+operand.text
		}
	case *ast.List:
		v.form = aList
	case *ast.Tuple:
		v.form = aTuple
	case *ast.Set:
		v.form = aSet
	case *ast.Dict:
		v.form = aDict
	case *ast.Name:
		if e.ID == "ref" {
			v.form = aFunction
		}
	case *ast.Call:
		if isName(e.Func, "ref") && len(e.Args) == 1 && len(e.Keywords) == 0 {
			v.form = aRecord
			v.text, _ = ast.StringValue(e.Args[0])
		}
	}
	switch typeOf(expr, 0) {
	case moment:
		v.form = aMoment
	case method:
		v.form = aFunction
	}
	return v
}

func pythonBoolean(holds bool) string {
	if holds {
		return "True"
	}
	return "False"
}

func isName(expr ast.Expr, name string) bool {
	variable, isVariable := expr.(*ast.Name)
	return isVariable && variable.ID == name
}

func unpacks(elements []ast.Expr) bool {
	for _, element := range elements {
		if _, isStarred := element.(*ast.Starred); isStarred {
			return true
		}
	}
	return false
}

func formOfNumber(written string) form {
	if wholeNumber.MatchString(written) {
		return aWhole
	} else if anyNumber.MatchString(written) {
		return aFraction
	}
	return unknown
}

// valueOfElement reads a <field> or a <value> as the loader does.
func (f *dataFile) valueOfElement(node *xml.Node) value {
	switch kind := node.Get("type"); {
	case node.Get("search") != "":
		return value{span: node.Attr("search").Span}
	case node.Get("ref") != "":
		return value{form: aRecord, text: node.Get("ref"), span: node.Attr("ref").Span}
	case node.Get("eval") != "":
		return f.valueOfAttribute(node.Attr("eval"))
	case kind == "int" && strings.TrimSpace(node.Text) != "None":
		return value{form: aWhole, text: strings.TrimSpace(node.Text), span: node.TextSpan}
	case kind != "" && kind != "char" || node.Attr("file") != nil:
		return value{span: node.TagSpan}
	}
	written := value{form: aText, text: node.Text, span: node.TextSpan}
	if written.span.Start == written.span.End {
		written.span = node.TagSpan
	}
	// For Odoo, the text ends at the first comment.
	if f.holdsComment(node) {
		written.form = unknown
	}
	return written
}

func (f *dataFile) valueOfAttribute(attr *xml.Attr) value {
	if attr.Value == "True" || attr.Value == "False" {
		return value{form: aBoolean, text: attr.Value, span: attr.Span}
	}
	code := facts.SnippetIn(f.pass, f.File, attr)
	if len(code.Errors) > 0 {
		return value{span: attr.Span}
	}
	return evaluate(code, code.Expr)
}

func (f *dataFile) holdsComment(node *xml.Node) bool {
	src := f.Source()
	return int(node.Span.End) <= len(src) && bytes.Contains(src[node.StartTag.End:node.Span.End], []byte("<!--"))
}
