package model

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file holds what the rules share to read and to mend the definition of a field.

// maxNameLength is the longest name that PostgreSQL keeps whole.
const maxNameLength = 63

// isReadable reports whether a definition uses one of Odoo's own classes, and shows all its arguments.
func isReadable(field *check.Field) bool { return field.Node != nil && field.IsPlain() }

// isFinal reports whether a definition is the field's last, and all that Odoo makes of the field can be read.
func isFinal(p *check.Pass, field *check.Field) bool {
	return isReadable(field) && field.IsLatest() && field.Joined.IsPlain() && !facts.IsObscure(p, field.Class.Joined)
}

// gives reports whether a definition itself has one of some arguments. What its arguments have no part in is a fault
// of an earlier definition, and is reported there.
func gives(field *check.Field, arguments ...string) bool {
	return slices.ContainsFunc(arguments, func(name string) bool { return field.Argument(name).Kind != python.Absent })
}

// isFirst reports whether a definition adds to no earlier one.
func isFirst(field *check.Field) bool { return field.Joined.Before(field.Field) == nil }

// placeOf is the span of an argument's value, or of the field's name if this definition lacks the argument.
func placeOf(field *check.Field, argument string) text.Span {
	return cmp.Or(field.Argument(argument).Span, field.NameSpan)
}

// isStored is false if the source does not decide it.
func isStored(field *orm.Field) bool {
	stored, known := field.Stored()
	return stored && known
}

// isLiteral reports whether a value is written out, if not all its items.
func isLiteral(value python.Value) bool {
	return !slices.Contains([]python.Kind{python.Absent, python.Computed, python.Name, python.Call}, value.Kind)
}

// isComprehension may also be true for a list with a computed item, since the index does not tell the two apart.
func isComprehension(list python.Value) bool {
	return slices.ContainsFunc(list.Items, func(item python.Value) bool { return item.Kind == python.Computed })
}

var nouns = map[python.Kind]string{
	python.String: "a string", python.Number: "a number", python.True: "True", python.False: "False",
	python.None: "None", python.List: "a list", python.Tuple: "a tuple", python.Set: "a set", python.Dict: "a dict",
}

// withArticle gives "an Integer" and "a One2many".
func withArticle(fieldType string) string {
	if strings.HasPrefix(fieldType, "I") {
		return "an " + fieldType
	}
	return "a " + fieldType
}

// contentOf is the span between the quotes of a string. It is empty unless the string is one plain piece.
func contentOf(p *check.Pass, value python.Value) text.Span {
	content := text.Span{Start: value.Span.Start + 1, End: value.Span.End - 1}
	if value.Kind != python.String || content.Start > content.End || p.File.Written(content) != value.Text {
		return text.Span{}
	}
	return content
}

// rewrite puts another text between the quotes of a string.
func rewrite(p *check.Pass, value python.Value, content string) []edit.Edit {
	if at := contentOf(p, value); at != (text.Span{}) {
		return []edit.Edit{fix.Replace(at, content)}
	}
	return nil
}

// quoted writes a name as a string, with the quotes that a value nearby has.
func quoted(p *check.Pass, name string, like python.Value) string {
	quote := `"`
	if strings.HasPrefix(p.File.Written(like.Span), "'") {
		quote = "'"
	}
	return quote + name + quote
}

// removeComma mends a value that a stray comma has made a tuple of one.
func removeComma(p *check.Pass, tuple python.Value) []edit.Edit {
	if tuple.Kind != python.Tuple || len(tuple.Items) != 1 {
		return nil
	}
	end := tuple.Items[0].Span.End
	after := p.File.Written(text.Span{Start: end, End: tuple.Span.End})
	if gap := len(after) - len(strings.TrimLeft(after, " \t")); strings.HasPrefix(after[gap:], ",") {
		return []edit.Edit{fix.Remove(end, end+int32(gap)+1)}
	}
	return nil
}

func keywordOf(field *check.Field, name string) *ast.Keyword {
	at := slices.IndexFunc(field.Node.Keywords, func(keyword *ast.Keyword) bool { return keyword.Arg.Name == name })
	if at < 0 {
		return nil
	}
	return field.Node.Keywords[at]
}

func argumentList(p *check.Pass, call *ast.Call) fix.List {
	// The list is made to start at the callee, so that its round brackets are not taken for those of a tuple.
	list := fix.List{Source: p.File.Source(), Span: call.Span}
	for _, argument := range call.Args {
		list.Items = append(list.Items, argument.Where())
	}
	for _, keyword := range call.Keywords {
		list.Items = append(list.Items, keyword.Span)
	}
	return list
}

// removeArgument takes out an argument that has a keyword.
func removeArgument(p *check.Pass, field *check.Field, name string) []edit.Edit {
	keyword, call := keywordOf(field, name), field.Node
	if keyword == nil {
		return nil
	}
	list := argumentList(p, call)
	if len(list.Items) == 1 {
		return []edit.Edit{fix.Replace(text.Span{Start: call.Func.Where().End, End: call.Span.End}, "()")}
	}
	return list.Remove(slices.Index(list.Items, keyword.Span))
}

// addArgument adds one, given as name=value, after the others.
func addArgument(p *check.Pass, field *check.Field, written string) []edit.Edit {
	list := argumentList(p, field.Node)
	if len(list.Items) == 0 {
		return []edit.Edit{fix.Insert(field.Node.Span.End-1, written)}
	}
	return list.Append(written)
}

// methodsIn holds the methods in the body of a class, by name. Of several, the last one wins.
var methodsIn = check.PerKey(func(_ *check.Pass, class *ast.ClassDef) map[string]*ast.FunctionDef {
	methods := map[string]*ast.FunctionDef{}
	for i := 0; class != nil && i < len(class.Body); i++ {
		if method, ok := class.Body[i].(*ast.FunctionDef); ok {
			methods[method.Name.Name] = method
		}
	}
	return methods
})

// takes reports whether a function can be called with a number of arguments that have no keywords.
func takes(parameters []*ast.Arg, count int) bool {
	required, possible := 0, 0
	for _, parameter := range parameters {
		switch {
		case parameter.Kind == ast.VarArg:
			possible = count
		case parameter.Kind == ast.KeywordOnly && parameter.Default == nil:
			return false
		case parameter.Kind <= ast.PositionalOnly && parameter.Default == nil:
			required, possible = required+1, possible+1
		case parameter.Kind <= ast.PositionalOnly:
			possible++
		}
	}
	return required <= count && count <= possible
}

// keepsParameters reports whether a method has only Odoo's own decorators, which do not change how it is called.
func keepsParameters(method *ast.FunctionDef) bool {
	isOther := func(decorator ast.Expr) bool { return facts.MemberOf("api", decorator) == nil }
	return !slices.ContainsFunc(method.Decorators, isOther)
}

func isToMany(field *orm.Field) bool {
	return field.Kind() == "one2many" || field.Kind() == "many2many"
}

// compareByDefinition puts fields in the order of their latest definitions. Those of other addons come first, by name.
func compareByDefinition(p *check.Pass, a, b *orm.Field) int {
	place := func(field *orm.Field) (class int, offset int32) {
		if len(field.Definitions) == 0 || field.Delegate != nil || classOrder(p)[field.Definitions[0].Class] == 0 {
			return 0, 0
		}
		return classOrder(p)[field.Definitions[0].Class], field.Definitions[0].NameSpan.Start
	}
	classOfA, offsetOfA := place(a)
	classOfB, offsetOfB := place(b)
	return cmp.Or(classOfA-classOfB, int(offsetOfA-offsetOfB), cmp.Compare(a.Name, b.Name))
}
