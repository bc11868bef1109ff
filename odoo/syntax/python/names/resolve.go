package names

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
)

// Resolve reads a file's scopes. For a tree with syntax errors, the result is a guess.
func Resolve(tree *ast.Module) *Table {
	module := &Scope{Node: tree}
	r := &resolver{Table: &Table{Module: module, Asked: map[string]bool{}, classes: map[*ast.ClassDef]*Scope{}}}
	r.here.Scope, r.visitChild, r.onlyRead = module, r.visit, map[ast.Expr]bool{}
	r.statements(tree.Body)
	for _, name := range r.nonlocals {
		name.share()
	}
	slices.SortFunc(r.Uses, func(a, b Use) int { return cmp.Compare(a.Name.Span.Start, b.Name.Span.Start) })
	return r.Table
}

// resolver walks a tree in the order in which Python runs it.
type resolver struct {
	*Table
	here            Place
	clock           int32
	visitChild      func(ast.Node)
	inAnnotation    bool
	lazyAnnotations bool
	returned        bool // the function that is read has had a return, so the rest may be passed over
	nonlocals       []nonlocal
	onlyRead        map[ast.Expr]bool // calls whose result is only looked into, as in "name" in globals()
}

// nonlocal is a name that a function binds in one around it.
type nonlocal struct {
	name string
	from *Scope
}

func (n nonlocal) share() {
	for scope := n.from.Parent; scope != nil; scope = scope.Parent {
		if scope.Function == scope.Node && scope.bindings[n.name] != nil {
			scope.share(n.name)
			return
		}
	}
}

func (s *Scope) share(name string) {
	if s.shared == nil {
		s.shared = map[string]bool{}
	}
	s.shared[name] = true
}

func (r *resolver) now() Place {
	r.clock++
	place := r.here
	place.time, place.Conditional = r.clock, place.Conditional || r.returned
	return place
}

func (r *resolver) bind(name string, binding Binding) { r.bindIn(r.here.Scope, name, binding) }

func (r *resolver) bindIn(scope *Scope, name string, binding Binding) {
	switch declaration := scope.declared[name]; {
	case name == "":
	case declaration == nil || scope.Parent == nil:
		if scope.bindings == nil {
			scope.bindings = map[string][]*Binding{}
		}
		binding.Place = r.now()
		scope.bindings[name] = append(scope.bindings[name], &binding)
	case declaration.Nonlocal:
		r.nonlocals = append(r.nonlocals, nonlocal{name, scope})
	default:
		r.Module.share(name)
	}
}

func (r *resolver) statements(body []ast.Stmt) {
	for _, statement := range body {
		r.visit(statement)
	}
}

func (r *resolver) expressions(list ...ast.Expr) {
	for _, expression := range list {
		if expression != nil {
			r.visit(expression)
		}
	}
}

func (r *resolver) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.Constant:
	case *ast.Name, *ast.Attribute:
		r.path(node.(ast.Expr), nil)
	case *ast.Call:
		r.noteLiteral(node, node.Func)
		r.call(node)
	case *ast.Subscript:
		r.noteLiteral(node, node.Value)
		r.expressions(node.Value, node.Slice)
	case *ast.Compare:
		for _, operand := range node.Comparators {
			r.noteRead(operand)
		}
		ast.Children(node, r.visitChild)
	case *ast.Assign:
		r.expressions(node.Value)
		for _, target := range node.Targets {
			r.assign(target, Binding{Node: node.Value})
		}
	case *ast.AugAssign:
		r.expressions(node.Target, node.Value)
		if name, isName := node.Target.(*ast.Name); isName {
			r.bind(name.ID, Binding{})
		}
	case *ast.AnnAssign:
		r.annotated(node)
	case *ast.NamedExpr:
		r.walrus(node)
	case *ast.Delete:
		for _, target := range node.Targets {
			r.assign(target, Binding{Deletes: true})
		}
	case *ast.Import:
		r.Imports = append(r.Imports, Import{node, r.now()})
		for _, alias := range node.Names {
			first, _, _ := strings.Cut(alias.Name.Name, ".")
			r.bind(cmp.Or(alias.AsName.Name, first), Binding{Node: alias})
		}
	case *ast.ImportFrom:
		r.importFrom(node)
	case *ast.Global:
		r.declare(node)
	case *ast.FunctionDef:
		r.function(node)
	case *ast.Lambda:
		r.callable(node, node.Args, func() { r.expressions(node.Body) })
	case *ast.ClassDef:
		r.class(node)
	case *ast.Comprehension:
		r.comprehension(node)
	case *ast.TypeAlias:
		r.bind(node.Name.ID, Binding{})
	case *ast.WithItem:
		r.expressions(node.Context)
		r.assign(node.Target, Binding{})
	case *ast.MatchAs:
		ast.Children(node, r.visitChild)
		r.bind(node.Name.Name, Binding{})
	case *ast.MatchStar:
		r.bind(node.Name.Name, Binding{})
	case *ast.MatchMapping:
		ast.Children(node, r.visitChild)
		r.bind(node.Rest.Name, Binding{})
	default:
		r.flow(node)
	}
}

// path notes the name at the root of a.b.c.
func (r *resolver) path(path ast.Expr, call *ast.Call) {
	root := path
	for {
		attribute, isAttribute := root.(*ast.Attribute)
		if !isAttribute {
			break
		}
		root = attribute.Value
	}
	if name, isName := root.(*ast.Name); isName {
		r.Uses = append(r.Uses, Use{Name: name, Path: path, Call: call, Annotation: r.inAnnotation, Place: r.now()})
	} else {
		r.expressions(root)
	}
}

func (r *resolver) noteLiteral(node, operand ast.Expr) {
	switch operand.(type) {
	case *ast.Constant, *ast.JoinedStr, *ast.List, *ast.Tuple, *ast.Set, *ast.Dict:
		r.Literals = append(r.Literals, Literal{node, r.now()})
	}
}

func (r *resolver) noteRead(operand ast.Expr) {
	if call, isCall := operand.(*ast.Call); isCall && ast.LastName(call.Func) == "globals" {
		r.onlyRead[call] = true
	}
}

func (r *resolver) call(call *ast.Call) {
	method, isMethod := call.Func.(*ast.Attribute)
	if isMethod && slices.Contains([]string{"get", "items", "keys", "values"}, method.Attr.Name) {
		r.noteRead(method.Value)
	}
	r.path(call.Func, call)
	r.expressions(call.Args...)
	for _, keyword := range call.Keywords {
		r.expressions(keyword.Value)
	}
	callee, isName := call.Func.(*ast.Name)
	switch {
	case !isName:
	case callee.ID == "globals":
		r.Module.Open = r.Module.Open || !r.onlyRead[call]
	case callee.ID == "exec", len(call.Args) == 0 && (callee.ID == "locals" || callee.ID == "vars"):
		// A function's variables cannot be added to.
		r.here.Scope.Open = r.here.Scope.Function != r.here.Scope.Node
	case callee.ID == "hasattr" || callee.ID == "getattr":
		if attribute, isString := ast.StringValue(call.Argument("", 1)); isString {
			r.Asked[attribute] = true
		}
	}
}

func (r *resolver) assign(target ast.Expr, binding Binding) {
	switch target := target.(type) {
	case *ast.Name:
		if binding.Deletes {
			r.path(target, nil)
		}
		r.bind(target.ID, binding)
	case *ast.Attribute:
		r.expressions(target.Value)
	case *ast.Starred:
		r.assign(target.Value, Binding{})
	case *ast.Tuple, *ast.List:
		items, _ := ast.Items(target)
		for _, item := range items {
			r.assign(item, Binding{Deletes: binding.Deletes})
		}
	default:
		r.expressions(target)
	}
}

func (r *resolver) annotated(statement *ast.AnnAssign) {
	if statement.Value != nil {
		r.expressions(statement.Value)
		r.assign(statement.Target, Binding{Node: statement.Value})
	}
	if r.here.Scope.Function != r.here.Scope.Node {
		r.annotation(statement.Annotation)
	}
}

func (r *resolver) annotation(annotation ast.Expr) {
	if annotation != nil && !r.lazyAnnotations {
		was := r.inAnnotation
		r.inAnnotation = true
		r.visit(annotation)
		r.inAnnotation = was
	}
}

// walrus binds outside the comprehensions that it stands in, whose turns may then see the name in any order.
func (r *resolver) walrus(expression *ast.NamedExpr) {
	r.expressions(expression.Value)
	scope := r.here.Scope
	for {
		if _, inComprehension := scope.Node.(*ast.Comprehension); !inComprehension {
			break
		}
		scope = scope.Parent
	}
	r.bindIn(scope, expression.Target.ID, Binding{})
	if scope != r.here.Scope && scope.declared[expression.Target.ID] == nil {
		scope.share(expression.Target.ID)
	}
}

func (r *resolver) importFrom(statement *ast.ImportFrom) {
	imported := Import{statement, r.now()}
	r.Imports = append(r.Imports, imported)
	for _, alias := range statement.Names {
		if alias.Name.Name == "*" {
			r.Stars = append(r.Stars, imported)
			continue
		}
		r.bind(cmp.Or(alias.AsName.Name, alias.Name.Name), Binding{Node: alias, From: statement})
		if statement.Module.Name == "__future__" && alias.Name.Name == "annotations" {
			r.lazyAnnotations = true
		}
	}
}

func (r *resolver) declare(statement *ast.Global) {
	scope := r.here.Scope
	if scope.declared == nil {
		scope.declared = map[string]*ast.Global{}
	}
	for _, name := range statement.Names {
		scope.declared[name.Name] = statement
	}
}
