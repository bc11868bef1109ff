package data

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

type nameSet map[string]bool

func (s nameSet) sorted() []string { return slices.Sorted(maps.Keys(s)) }

func (s nameSet) add(names ...string) nameSet {
	for _, name := range names {
		s[name] = true
	}
	return s
}

// sandboxRules is what Odoo's safe_eval allows, as its source says.
type sandboxRules struct {
	builtins, opcodes, unsafeAttributes nameSet
	// modules holds the attributes of each module that it wraps, such as time.
	modules map[string][]string
}

var sandboxOfOdoo = check.FromOdoo(func(src []byte) *sandboxRules {
	rules := &sandboxRules{nameSet{}, nameSet{}, nameSet{}, map[string][]string{}}
	module, _ := python.Parse(src)
	var forbidden []string
	for _, statement := range module.Body {
		assignment, isAssignment := statement.(*ast.Assign)
		if !isAssignment {
			continue
		}
		call, isCall := assignment.Value.(*ast.Call)
		switch name := ast.LastName(assignment.Targets[0]); {
		case name == "_BUILTINS":
			noteKeys(assignment.Value, rules.builtins)
		case name == "_BLACKLIST":
			forbidden = ast.Strings(assignment.Value)
		case name == "_UNSAFE_ATTRIBUTES":
			rules.unsafeAttributes.add(ast.Strings(assignment.Value)...)
		case strings.HasSuffix(name, "_OPCODES"):
			rules.opcodes.add(ast.Strings(assignment.Value)...)
		case isCall && isName(call.Func, "wrap_module") && len(call.Args) == 2:
			if _, isList := call.Args[1].(*ast.List); isList {
				rules.modules[name] = ast.Strings(call.Args[1])
			}
		}
	}
	for _, opcode := range forbidden {
		delete(rules.opcodes, opcode)
	}
	if len(rules.builtins) == 0 {
		return nil
	}
	return rules
}, "tools/safe_eval.py")

// noteKeys notes the keys that some code may give to a dict: by a display, by an assignment, or as keywords.
func noteKeys(top ast.Node, keys nameSet) {
	note := func(expressions ...ast.Expr) {
		for _, key := range expressions {
			if name, isText := ast.StringValue(key); isText {
				keys[name] = true
			}
		}
	}
	ast.Walk(top, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Dict:
			note(node.Keys...)
		case *ast.Subscript:
			note(node.Slice)
		case *ast.Call:
			switch facts.CalleeName(node) {
			case "setdefault":
				note(node.Argument("", 0))
			case "dict", "update":
				for _, keyword := range node.Keywords {
					keys[keyword.Arg.Name] = true
				}
			}
		}
		return true
	})
}

// methodsOf parses the definitions that a method of a model has.
func methodsOf(p *check.Pass, model *orm.Model, name string) (functions []*ast.FunctionDef) {
	if model == nil {
		return nil
	}
	for _, method := range model.Chain(name) {
		if function := facts.ParsedMethod(p, method); function != nil {
			functions = append(functions, function)
		}
	}
	return functions
}

// contextMaker is a method that returns the variables for some code.
type contextMaker struct {
	model  *orm.Model
	method string
}

// variablesFrom is empty if the model has no such method, or its definitions show no names.
var variablesFrom = check.PerKey(func(p *check.Pass, maker contextMaker) nameSet {
	names := nameSet{}
	for _, function := range methodsOf(p, maker.model, maker.method) {
		noteKeys(function, names)
	}
	return names
})

// sandbox judges one piece of code that safe_eval runs.
type sandbox struct {
	findings
	rules  *sandboxRules
	locate func(text.Span) text.Span
	// variables are those that Odoo gives to the code. If there are none, no name is judged.
	variables nameSet
	// mayHave is asked about any other name. It may be nil.
	mayHave func(name string) bool
	// place words where the code runs.
	place string
}

func newSandbox(p *check.Pass, code *text.Embedded, variables nameSet, place string) *sandbox {
	return &sandbox{
		findings: findings{Pass: p}, rules: sandboxOfOdoo(p), locate: code.Source, variables: variables, place: place,
	}
}

// constructs finds what safe_eval refuses before it runs any of the code.
func (s *sandbox) constructs(top ast.Node) {
	if s.rules == nil {
		return
	}
	forbid := func(at ast.Node, what string, opcodes ...string) {
		if !slices.ContainsFunc(opcodes, func(opcode string) bool { return s.rules.opcodes[opcode] }) {
			s.refuse(s.locate(at.Where()), "Odoo does not allow %s in %s", what, s.place).
				mend("Do without it, or move the code into a method of the model.")
		}
	}
	forbidStores := func(targets ...ast.Expr) {
		for _, target := range targets {
			if _, isAttribute := target.(*ast.Attribute); isAttribute && !s.rules.opcodes["STORE_ATTR"] {
				s.refuse(s.locate(target.Where()), "Odoo does not allow an assignment to an attribute in %s", s.place).
					mend("Call write on the record.")
			}
		}
	}
	ast.Walk(top, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Import, *ast.ImportFrom:
			forbid(node, "an import", "IMPORT_NAME")
		case *ast.Assign:
			forbidStores(node.Targets...)
		case *ast.AugAssign:
			forbidStores(node.Target)
		case *ast.Delete:
			for _, target := range node.Targets {
				if _, isVariable := target.(*ast.Name); !isVariable {
					forbid(target, "del of an item or an attribute", "DELETE_SUBSCR", "DELETE_ATTR")
				}
			}
		case *ast.ClassDef:
			forbid(node, "a class", "LOAD_BUILD_CLASS")
		case *ast.With:
			forbid(node, "a with statement", "SETUP_WITH", "BEFORE_WITH")
		case *ast.FormattedValue:
			forbid(node, "an f-string", "FORMAT_VALUE", "FORMAT_SIMPLE")
		case *ast.Attribute:
			if name := node.Attr.Name; strings.Contains(name, "__") || s.rules.unsafeAttributes[name] {
				s.refuse(s.locate(node.Attr.Span), "Odoo does not allow the name %s in %s", name, s.place).
					mend("Do without it, or move the code into a method of the model.")
			}
		}
		return true
	})
}

// names finds the variables that nothing defines. One that is read only on some condition is tolerated in an
// expression, since Odoo may never get there.
func (s *sandbox) names(top ast.Node) {
	if s.rules == nil || len(s.variables) == 0 {
		return
	}
	var bound nameSet
	var visit func(node ast.Node, surely bool)
	visit = func(node ast.Node, surely bool) {
		switch node := node.(type) {
		case *ast.IfExp:
			visit(node.Test, surely)
			visit(node.Body, false)
			visit(node.OrElse, false)
		case *ast.BoolOp:
			for i, operand := range node.Values {
				visit(operand, surely && i == 0)
			}
		case *ast.Name:
			if s.variables[node.ID] || s.rules.builtins[node.ID] {
				return
			}
			if bound == nil {
				bound = boundIn(top)
			}
			if !bound[node.ID] && (s.mayHave == nil || !s.mayHave(node.ID)) {
				bound[node.ID] = true // It is reported once.
				s.undefined(node).tolerated = !surely
			}
		default:
			ast.Children(node, func(child ast.Node) { visit(child, surely) })
		}
	}
	visit(top, true)
}

func (s *sandbox) undefined(name *ast.Name) *finding {
	at := s.locate(name.Where())
	found := s.refuse(at, "%s is not defined in %s", name.ID, s.place).
		mend("It has " + strings.Join(s.variables.sorted(), ", ") + ". A text needs quotes.")
	if name.ID == "uid" && s.variables["user"] {
		return found.mend("Write user.id.")
	}
	found.wrong, found.written = name.ID, at
	found.known = append(s.variables.sorted(), "True", "False", "None")
	return found
}

// boundIn holds the names that some code binds anywhere in it.
func boundIn(top ast.Node) nameSet {
	bound := nameSet{}
	var bind func(targets ...ast.Expr)
	bind = func(targets ...ast.Expr) {
		for _, target := range targets {
			switch target := target.(type) {
			case *ast.Name:
				bound[target.ID] = true
			case *ast.Starred:
				bind(target.Value)
			default:
				items, _ := ast.Items(target)
				bind(items...)
			}
		}
	}
	ast.Walk(top, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Assign:
			bind(node.Targets...)
		case *ast.AnnAssign:
			bind(node.Target)
		case *ast.For:
			bind(node.Target)
		case *ast.Generator:
			bind(node.Target)
		case *ast.NamedExpr:
			bind(node.Target)
		case *ast.WithItem:
			bind(node.Target)
		case *ast.Arg:
			bound.add(node.Name.Name)
		case *ast.FunctionDef:
			bound.add(node.Name.Name)
		case *ast.ClassDef:
			bound.add(node.Name.Name)
		case *ast.ExceptHandler:
			bound.add(node.Name.Name)
		case *ast.Alias:
			bound.add(node.Name.Name, node.AsName.Name)
		}
		return true
	})
	return bound
}

// operations finds the calls and subscripts of literals that a missing comma leaves, and the attributes that the
// wrapped modules of some names lack.
func (s *sandbox) operations(top ast.Node, modules ...string) {
	const remedy = "A comma may be missing before the bracket."
	ast.Walk(top, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Call:
			if what := literalNoun(node.Func); what != "" {
				s.refuse(s.locate(node.Where()), "this calls %s", what).mend(remedy)
			}
		case *ast.Subscript:
			what := literalNoun(node.Value)
			_, isDisplay := ast.Items(node.Slice)
			isNumber := what == "a number" || what == "a constant" || isName(node.Value, "ref")
			if isNumber || isDisplay && what != "" && what != "a dict" {
				s.refuse(s.locate(node.Where()), "Python takes this for a subscript, which fails").mend(remedy)
			}
		case *ast.Attribute:
			module, isName := node.Value.(*ast.Name)
			if isName && s.rules != nil && slices.Contains(modules, module.ID) {
				s.attribute(node, module.ID, s.rules.modules[module.ID])
			}
		}
		return true
	})
}

// attribute judges the name after a dot, if the names that may stand there are known.
func (s *sandbox) attribute(node *ast.Attribute, holder string, known []string) {
	if name := node.Attr.Name; known != nil && !slices.Contains(known, name) && !strings.Contains(name, "__") {
		at := s.locate(node.Attr.Span)
		found := s.refuse(at, "%s has no attribute %s in %s", holder, name, s.place).mend(choicesRemedy(known))
		found.wrong, found.known, found.written = name, known, at
	}
}

// literalNoun words an expression that is surely no function, or is empty.
func literalNoun(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.Tuple:
		return "a tuple"
	case *ast.List:
		return "a list"
	case *ast.Dict:
		return "a dict"
	case *ast.Constant:
		return cmp.Or(map[ast.ConstantKind]string{ast.String: "a text", ast.Number: "a number"}[e.Kind], "a constant")
	case *ast.Call:
		if isName(e.Func, "ref") {
			return "a number"
		} else if codeOfMethod(e) >= 0 {
			return "a tuple"
		}
	}
	return ""
}
