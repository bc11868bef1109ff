package data

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-function",
	Severity: check.Error,
	Summary:  "A `<function>` passes arguments that its method does not take.",
	Explanation: "Its `eval` is the list of the arguments; each `<value>` is one, and a keyword argument if it has a " +
		"name. Unless the method has `@api.model`, the first argument is the ids of the records to call it on, and " +
		"cannot be left out. Methods with other decorators than Odoo's own are not judged.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <function model="library.book" name="action_lend"/>
</odoo>
`,
		Good: `<odoo>
    <function model="library.book" name="action_lend" eval="[[]]"/>
</odoo>
`,
	},
	Fix:  check.UnsafeFix,
	File: checkFunctions,
})

// arguments is what a <function> passes.
type arguments struct {
	positional []value
	keywords   []*xml.Attr // the names of its named values
}

// argumentsOf is false if an eval does not show them.
func (f *dataFile) argumentsOf(function *xml.Node) (call arguments, known bool) {
	if eval := function.Attr("eval"); eval != nil && eval.Value != "" {
		all := f.valueOfAttribute(eval)
		return arguments{positional: all.items()}, all.isSequence()
	}
	for _, child := range function.Children {
		switch {
		case isMisfit(f.pass, f.File, child):
			return call, false
		case child.Tag == "function":
			call.positional = append(call.positional, value{span: child.TagSpan})
		case child.Get("name") == "":
			call.positional = append(call.positional, f.valueOfElement(child))
		case child.Get("name") != "context":
			call.keywords = append(call.keywords, child.Attr("name"))
		}
	}
	return call, true
}

func checkFunctions(p *check.Pass) {
	for _, node := range facts.Instructions(p, p.File) {
		if node.Tag != "function" || !p.Whole() || isMisfit(p, p.File, node) {
			continue
		}
		file := dataFileAt(p, p.File.Path)
		call, known := file.argumentsOf(node)
		if model := p.Schema().Model(node.Get("model")); known && model != nil {
			checkCall(p, node, model, call)
		} else if eval := node.Attr("eval"); eval != nil && !known {
			if all := file.valueOfAttribute(eval); all.form != unknown && all.form != aText && !all.isContainer() {
				p.Report(all.span, "the eval of a <function> is the list of its arguments, and this is %s",
					formNames[all.form]).Remedy("Put it in square brackets.")
			}
		}
	}
}

var (
	// withoutRecords are the decorators of the methods that are called on a model, and not on records.
	withoutRecords = []string{"api.model", "api.model_create_multi", "api.model_create_single"}
	// harmless are those that leave a method's parameters as they are.
	harmless = strings.Fields("api.returns api.private api.readonly api.depends api.depends_context api.constrains " +
		"api.onchange api.autovacuum")
)

func checkCall(p *check.Pass, node *xml.Node, model *orm.Model, call arguments) {
	name := node.Attr("name")
	if name == nil || len(model.Chain(name.Value)) == 0 || facts.IsObscure(p, model) {
		return
	}
	method := model.Chain(name.Value)[0]
	function, takesRecords := facts.ParsedMethod(p, method), name.Value != "create"
	for _, decorator := range method.Decorators {
		if slices.Contains(withoutRecords, decorator.Text) {
			takesRecords = false
		} else if !slices.Contains(harmless, decorator.Text) {
			return
		}
	}
	switch {
	case function == nil || len(function.Args) == 0:
	case takesRecords && len(call.positional) == 0:
		p.Report(name.Span, "%s works on records, so Odoo takes its first argument for their ids, and there is none",
			name.Value).Remedy(`Give the method @api.model, or pass the ids, as eval="[[]]" does for none.`)
	case takesRecords && call.positional[0].form == aDict && !call.positional[0].isFalsy():
		p.Report(call.positional[0].span, "%s works on records, so Odoo takes this dict for their ids", name.Value).
			Remedy("Pass the ids first.")
	case takesRecords:
		call.positional = call.positional[1:]
		fallthrough
	default:
		checkArguments(p, name, function.Args[1:], call)
	}
}

func checkArguments(p *check.Pass, name *xml.Attr, parameters []*ast.Arg, call arguments) {
	var named, missing []string
	places, takesMore, takesAny := 0, false, false
	for _, parameter := range parameters {
		switch parameter.Kind {
		case ast.VarArg:
			takesMore = true
			continue
		case ast.KwArg:
			takesAny = true
			continue
		case ast.Positional, ast.PositionalOnly:
			if places++; places <= len(call.positional) {
				continue
			}
		}
		named = append(named, parameter.Name.Name)
		isPassed := func(keyword *xml.Attr) bool { return keyword.Value == parameter.Name.Name }
		isNeeded := parameter.Default == nil && parameter.Name.Name != "context"
		if isNeeded && !slices.ContainsFunc(call.keywords, isPassed) {
			missing = append(missing, parameter.Name.Name)
		}
	}
	for _, keyword := range call.keywords {
		if !takesAny && !slices.Contains(named, keyword.Value) {
			p.Report(keyword.Span, "%s has no parameter %s that is still free", name.Value, keyword.Value).
				Remedy("Remove the value, or correct its name.").
				Nearest(keyword.Value, keyword.Span, func() []string { return named })
			return
		}
	}
	if len(call.positional) > places && !takesMore {
		p.Report(call.positional[places].span, "%s has no parameter for this argument", name.Value).
			Remedy("Remove it. A list of ids is one argument, and needs brackets of its own.")
	} else if len(missing) > 0 {
		p.Report(name.Span, "%s gets no value for %s", name.Value, strings.Join(missing, ", ")).
			Remedy("Pass it. Unless the method has @api.model, the first argument is the ids of its records.")
	}
}
