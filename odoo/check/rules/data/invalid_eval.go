package data

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-eval",
	Severity: check.Error,
	Summary:  "An `eval`, a `search` or a `context` of a data file fails when Odoo runs it.",
	Explanation: "These see only the names that Odoo's loader gives them, such as `ref`, `time` and `DateTime`, " +
		"and a few of Python's own. The rule reads both lists from the project's Odoo; `Command` came " +
		"with 15, and `obj` needs the attribute `model`.\n\n" +
		"It also reports an attribute that `Command`, `time` or a date lacks, wrong arguments to `ref`, " +
		"`Command` and `timedelta`, a literal that is called because a comma is missing, what `safe_eval` " +
		"forbids, a `context` that is no dict, and a `search` that is no domain.\n\n" +
		"It is a warning where Odoo may never get to the name, and in the `search` of a `<delete>`, which " +
		"Odoo then passes over.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="author" model="res.partner">
        <field name="active" eval="false"/>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="author" model="res.partner">
        <field name="active" eval="False"/>
    </record>
</odoo>
`,
	},
	Fix:  check.UnsafeFix,
	File: checkEvals,
})

// loaderVariables are the names that the loader gives to the attributes that it runs.
type loaderVariables struct {
	withModel, withoutModel nameSet // of an eval or a search
	inContext, inAction     nameSet // of a context, and of that of an <act_window>
}

var variablesOfLoader = check.FromOdoo(func(src []byte) *loaderVariables {
	found := &loaderVariables{withModel: nameSet{}, inContext: nameSet{}, inAction: nameSet{}}
	module, _ := python.Parse(src)
	ast.Walk(module, func(node ast.Node) bool {
		function, isFunction := node.(*ast.FunctionDef)
		if !isFunction {
			return true
		}
		switch function.Name.Name {
		case "_get_idref", "_get_eval_context":
			noteKeys(function, found.withModel)
		case "get_env":
			noteKeys(function, found.inContext)
			noteKeys(function, found.inAction)
		case "_tag_act_window":
			noteKeys(function, found.inAction)
		}
		return false
	})
	found.withoutModel = maps.Clone(found.withModel)
	delete(found.withoutModel, "obj")
	return found
}, "tools/convert.py")

func variablesOf(p *check.Pass, node *xml.Node, attr *xml.Attr) nameSet {
	variables := variablesOfLoader(p)
	switch {
	case variables == nil:
		return nil
	case attr.Name == "context" && node.Tag == "act_window":
		return variables.inAction
	case attr.Name == "context":
		return variables.inContext
	case node.Get("model") != "" || attr.Name == "search":
		return variables.withModel
	}
	return variables.withoutModel
}

func checkEvals(p *check.Pass) {
	for _, node := range facts.Instructions(p, p.File) {
		for i := range node.Attrs {
			attr := &node.Attrs[i]
			if !facts.IsEvaluated(attr) || attr.Value == "True" || attr.Value == "False" || isMisfit(p, p.File, node) ||
				facts.IsActionShortcut(node) && !p.On(series.ActionShortcuts) {
				continue
			}
			if code := facts.SnippetIn(p, p.File, attr); len(code.Errors) == 0 {
				checkEval(p, node, attr, code)
			}
		}
	}
}

func checkEval(p *check.Pass, node *xml.Node, attr *xml.Attr, code *facts.Snippet) {
	s := newSandbox(p, &code.Embedded, variablesOf(p, node, attr), "this "+attr.Name)
	if attr.Name != "context" && p.On(series.XMLIDsAsVariables) {
		s.mayHave = func(name string) bool {
			return p.Declarations(p.Addon)[p.Addon.Name+"."+name] != nil ||
				strings.Contains(string(p.File.Source()), "%("+name+")")
		}
	}
	s.constructs(code.Expr)
	s.names(code.Expr)
	if len(s.all) == 0 {
		s.operations(code.Expr, "time", "pytz")
		s.loaderObjects(code.Expr)
	}
	result := evaluate(code, code.Expr)
	if attr.Name == "context" && result.form != unknown && result.form != aDict {
		s.refuse(result.span, "a context is a dict, and this is %s", formNames[result.form]).
			mend("Write {'key': value}.")
	}
	for _, found := range s.all {
		found.report(p).WarningIf(node.Tag == "delete")
	}
	if attr.Name != "search" || len(s.all) > 0 || !p.Whole() {
		return
	}
	searched := p.Schema().Model(node.Get("model"))
	if node.Get("model") == "" {
		searched = p.Schema().Follow(node.Parent.Get("model"), node.Get("name"))
	}
	for _, fault := range facts.JudgeDomain(p, code.Expr, facts.DomainUse{Model: searched}) {
		fault.Report(p, code.Source).WarningIf(node.Tag == "delete")
	}
}

// objectType is what is known of an expression made of the loader's variables.
type objectType uint8

const (
	anyObject objectType = iota
	momentClass
	moment
	duration
	method // of a moment or its class, and not called
)

var (
	// momentMakers are the methods of datetime that return one, or a date.
	momentMakers = strings.Fields(`now today utcnow replace astimezone strptime combine fromtimestamp utcfromtimestamp
		fromisoformat fromordinal fromisocalendar date`)
	momentMethods = append(strings.Fields(`strftime isoformat ctime dst isocalendar isoweekday weekday time timestamp
		timetuple timetz toordinal tzname utcoffset utctimetuple`), momentMakers...)
	momentAttributes = append(strings.Fields(`year month day hour minute second microsecond tzinfo fold min max
		resolution`), momentMethods...)
	// keywordsOf holds the keyword arguments of the two kinds of duration.
	keywordsOf = map[string][]string{
		"timedelta": strings.Fields("days seconds microseconds milliseconds minutes hours weeks"),
		"relativedelta": strings.Fields(`years months days leapdays weeks hours minutes seconds microseconds year month
			day weekday yearday nlyearday hour minute second microsecond dt1 dt2`),
	}
)

// maxTypeDepth keeps the work for a long chain of operations linear.
const maxTypeDepth = 8

func typeOf(expr ast.Expr, depth int) objectType {
	if depth > maxTypeDepth {
		return anyObject
	}
	switch e := expr.(type) {
	case *ast.Name:
		if e.ID == "DateTime" || e.ID == "datetime" {
			return momentClass
		}
	case *ast.Attribute:
		holder := typeOf(e.Value, depth+1)
		if (holder == moment || holder == momentClass) && slices.Contains(momentMethods, e.Attr.Name) {
			return method
		}
	case *ast.Call:
		callee, name := typeOf(e.Func, depth+1), ast.LastName(e.Func)
		if callee == momentClass || callee == method && slices.Contains(momentMakers, name) {
			return moment
		} else if isName(e.Func, name) && keywordsOf[name] != nil {
			return duration
		}
	case *ast.BinOp:
		if (e.Op == "+" || e.Op == "-") && typeOf(e.Right, depth+1) == duration {
			if left := typeOf(e.Left, depth+1); left == moment || left == duration {
				return left
			}
		}
	}
	return anyObject
}

// loaderObjects judges what an expression does with ref, Command and dates.
func (s *sandbox) loaderObjects(top ast.Expr) {
	ast.Walk(top, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Attribute:
			s.loaderAttribute(node)
		case *ast.Call:
			s.loaderCall(node)
		case *ast.BinOp:
			if left := node.Left; typeOf(left, 0) == method || typeOf(left, 0) == momentClass {
				s.refuse(s.locate(left.Where()), "%s is not called here", ast.LastName(left)).mend("Add the brackets.")
			}
		}
		return true
	})
}

func (s *sandbox) loaderAttribute(node *ast.Attribute) {
	switch holder := typeOf(node.Value, 0); {
	case isName(node.Value, "Command") && strings.ToUpper(node.Attr.Name) != node.Attr.Name:
		var methods []string
		for _, kind := range commandKinds {
			methods = append(methods, kind.method)
		}
		s.attribute(node, "Command", methods)
	case holder == moment || holder == momentClass:
		s.attribute(node, "a datetime", momentAttributes)
	case holder == method:
		s.refuse(s.locate(node.Attr.Span), "%s is a method of the class datetime, and has no attribute %s",
			ast.LastName(node.Value), node.Attr.Name).
			mend("Call it first. In a data file, datetime is the class and not the module.")
	case literalNoun(node.Value) == "a number" && (node.Attr.Name == "id" || node.Attr.Name == "ids"):
		s.refuse(s.locate(node.Attr.Span), "ref gives the number of a record here, and not the record").
			mend("Remove ." + node.Attr.Name + ".")
	}
}

func (s *sandbox) loaderCall(call *ast.Call) {
	count, at := len(call.Args)+len(call.Keywords), s.locate(call.Where())
	if unpacks(call.Args) || slices.ContainsFunc(call.Keywords, func(k *ast.Keyword) bool { return k.Arg.Name == "" }) {
		return
	}
	switch code, name := codeOfMethod(call), ast.LastName(call.Func); {
	case code >= 0 && count != len(commandKinds[code].parameters):
		s.refuse(at, "Command.%s is given %d arguments", name, count).
			mend("Write Command." + name + "(" + strings.Join(commandKinds[code].parameters, ", ") + ").")
	case isName(call.Func, "ref"):
		id, isText := ast.StringValue(call.Argument("id_str", 0))
		isOther := count == 0 || count > 2 || !isText && literalNoun(call.Argument("id_str", 0)) != ""
		if isOther || isText && id == "" {
			s.refuse(at, "ref takes one XML id, as a text").mend("Write ref('addon.name'), once for each record.")
		}
	case isName(call.Func, name) && keywordsOf[name] != nil:
		for _, keyword := range call.Keywords {
			if !slices.Contains(keywordsOf[name], keyword.Arg.Name) {
				found := s.refuse(s.locate(keyword.Arg.Span), "%s takes no argument %s", name, keyword.Arg.Name).
					mend(choicesRemedy(keywordsOf[name]))
				found.wrong, found.known, found.written = keyword.Arg.Name, keywordsOf[name], found.at
			}
		}
	case name == "strftime" && count == 0, typeOf(call.Func, 0) == momentClass && count < 3:
		s.refuse(at, "%s lacks an argument", name).mend("Add it.")
	}
}
