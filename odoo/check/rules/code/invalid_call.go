package code

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-call",
	Severity: check.Error,
	Summary:  "A call does not fit the function's parameters, or calls what is no function.",
	Explanation: "The functions and classes of Odoo and of addons are judged where they are called by a name or " +
		"through a module, have no decorator that could change their parameters, and are not replaced at run " +
		"time. Fields and the methods of records have rules of their own.\n\n" +
		"A module, a string, a list or a tuple cannot be called. Mostly a comma is missing, as in " +
		"`[(\"a\", \"A\") (\"b\", \"B\")]`; the fix adds it. The same slip before a square bracket makes an " +
		"index that Python refuses.\n\n" + whenItFails,
	Example: check.Example{
		File: "models/extension.py",
		Bad: `SHELVES = [("new", "New") ("old", "Old")]
`,
		Good: `SHELVES = [("new", "New"), ("old", "Old")]
`,
	},
	Fix:     check.UnsafeFix,
	InTests: true,
	File:    forPython(checkCalls),
})

func checkCalls(p *check.Pass, file *pymodules.File) {
	for i, suspects := 0, 0; i < len(file.Names.Uses) && suspects < maxSuspects; i++ {
		use := &file.Names.Uses[i]
		if use.Call == nil || !isJudged(p, use, names.TypeError) {
			continue
		}
		if callee, _ := file.Evaluate(use.Path); callee.Known() && !checkCall(p, use, callee) {
			suspects++
		}
	}
	for i := range file.Names.Literals {
		if literal := &file.Names.Literals[i]; !expects(&literal.Place, names.TypeError) {
			checkLiteral(p, literal)
		}
	}
}

// checkCall is true for a call that fits at first sight.
func checkCall(p *check.Pass, use *names.Use, callee pymodules.Value) (fits bool) {
	name := ast.LastName(use.Path)
	if kind := kindOf(callee); kind != "" {
		if !isReplaced(p, use, callee) {
			grade(p, p.Report(use.Path.Where(), "%s is %s, which cannot be called", name, kind), &use.Place).
				Remedy(remedyForNoFunction(callee))
		}
		return false
	}
	signature, known := callee.Signature()
	positional, keywords, isPlain := argumentsOf(use.Call)
	if !known || !isPlain || callee.In.Origin >= pymodules.OfPython {
		return true
	}
	reason, keyword := signature.Refusal(positional, keywords)
	if reason == "" || callee.DerivesFrom("Field") {
		return true
	}
	if !isReplaced(p, use, callee) {
		reportRefusal(p, use, callee, reason, keyword)
	}
	return false
}

func reportRefusal(p *check.Pass, use *names.Use, callee pymodules.Value, reason, keyword string) {
	name := ast.LastName(use.Path)
	signature, _ := callee.Signature()
	positional, keywords, _ := argumentsOf(use.Call)
	at := use.Path.Where()
	if keyword != "" {
		at = use.Call.Keywords[slices.Index(keywords, keyword)].Arg.Span
	}
	report := grade(p, p.Report(at, "%s %s", name, reason), &use.Place).Remedy(parametersOf(signature))
	if keyword != "" && !slices.Contains(signature.Keywords(), keyword) {
		report.Nearest(keyword, at, func() []string {
			isGiven := func(other string) bool { return slices.Contains(keywords, other) }
			return slices.DeleteFunc(signature.Keywords(), isGiven)
		})
	} else if positional == 0 && len(keywords) == 0 && isBareDecorator(callee) {
		report.Remedy("Remove the brackets.").
			UnsafeFix("Remove the brackets", fix.Remove(use.Path.Where().End, use.Call.Span.End))
	}
}

// isBareDecorator is for one of Odoo's decorators that takes the method itself, such as api.model.
func isBareDecorator(callee pymodules.Value) bool {
	function := callee.Function()
	return callee.OdooName() != "" && function != nil && len(function.Args) == 1 &&
		function.Args[0].Name.Name == "method"
}

// isReplaced reports whether code assigns something else to the name that is called.
func isReplaced(p *check.Pass, use *names.Use, callee pymodules.Value) bool {
	name := ast.LastName(use.Path)
	if attribute, isAttribute := use.Path.(*ast.Attribute); isAttribute && isPatchedAsWritten(p, attribute) {
		return true
	}
	return callee.Node != nil && facts.IsPatched(p, lastPart(callee.In.Name)+"."+name) ||
		callee.Class() != nil && facts.IsPatched(p, nameOf(callee)+".__init__")
}

// argumentsOf is not plain for a call with * or **.
func argumentsOf(call *ast.Call) (positional int, keywords []string, isPlain bool) {
	for _, keyword := range call.Keywords {
		keywords = append(keywords, keyword.Arg.Name)
	}
	unpacks := slices.ContainsFunc(call.Args, func(argument ast.Expr) bool {
		_, isStarred := argument.(*ast.Starred)
		return isStarred
	})
	return len(call.Args), keywords, !unpacks && !slices.Contains(keywords, "")
}

func parametersOf(signature pymodules.Signature) string {
	var written []string
	for i, parameter := range signature.Parameters {
		prefix := map[ast.ArgKind]string{ast.VarArg: "*", ast.KwArg: "**"}[parameter.Kind]
		if i > 0 || !signature.Bound {
			written = append(written, prefix+parameter.Name.Name)
		}
	}
	return "Its parameters are (" + strings.Join(written, ", ") + ")."
}

// kindOf words a value that is neither a function nor a class. It is empty for those, and for what is unknown.
func kindOf(value pymodules.Value) string {
	if value.Module != nil {
		return "a module"
	}
	switch node := value.Node.(type) {
	case *ast.Constant:
		if node.Kind == ast.String || node.Kind == ast.Bytes {
			return "a string"
		}
		return "a constant"
	case *ast.JoinedStr:
		return "a string"
	case *ast.List:
		return "a list"
	case *ast.Tuple:
		return "a tuple"
	case *ast.Set:
		return "a set"
	case *ast.Dict:
		return "a dict"
	}
	return ""
}

func remedyForNoFunction(callee pymodules.Value) string {
	if callee.Module != nil {
		return "Name a function or a class in it, after a dot."
	}
	return "Remove the brackets, or put the missing comma or operator before them."
}

func checkLiteral(p *check.Pass, literal *names.Literal) {
	var operand ast.Expr
	var message string
	switch node := literal.Node.(type) {
	case *ast.Call:
		operand, message = node.Func, "%s cannot be called"
	case *ast.Subscript:
		_, isDict := node.Value.(*ast.Dict)
		index, isConstant := node.Slice.(*ast.Constant)
		if isDict || kindOf(pymodules.Value{Node: node.Slice}) == "" || isConstant && index.Kind != ast.String {
			return
		}
		operand, message = node.Value, "%s takes only a number as its index"
	}
	report := p.Report(operand.Where(), message, kindOf(pymodules.Value{Node: operand}))
	grade(p, report, &literal.Place).Remedy("Put the missing comma or operator after it.")
	// A comma fits only where the literal is an item, and has no brackets around it that would have to be passed.
	rest := strings.TrimSpace(p.File.Written(text.Span{Start: operand.Where().End, End: literal.Node.Where().End}))
	if items(p)[literal.Node] && !strings.HasPrefix(rest, ")") {
		report.UnsafeFix("Add a comma", fix.Insert(operand.Where().End, ","))
	}
}

// items holds the elements of the file's lists, tuples and sets.
var items = check.PerFile(func(p *check.Pass) map[ast.Expr]bool {
	found := map[ast.Expr]bool{}
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		expression, _ := node.(ast.Expr)
		elements, _ := ast.Items(expression)
		for _, element := range elements {
			found[element] = true
		}
		return true
	})
	return found
})
