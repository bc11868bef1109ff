package check

import (
	"reflect"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// NodeHook is a hook for one type of node in a Python tree.
type NodeHook struct {
	nodeType reflect.Type
	call     func(*Pass, ast.Node)
}

// On makes a hook for the nodes of the type that the function takes, such as *ast.Call.
func On[T ast.Node](hook func(*Pass, T)) NodeHook {
	return NodeHook{reflect.TypeFor[T](), func(p *Pass, node ast.Node) { hook(p, node.(T)) }}
}

// Class is a class of a model in the file that is checked.
type Class struct {
	*index.Class
	// Joined is the model with all its classes in the addon and its dependencies.
	Joined *orm.Model
	// Node is nil if the statement could not be parsed.
	Node *ast.ClassDef
}

// Field is a field in the body of a Class.
type Field struct {
	*index.Field
	Class *Class
	// Joined is the field with all its definitions.
	Joined *orm.Field
	// Node is the call that makes the field. It is nil if that could not be parsed.
	Node *ast.Call
}

// IsLatest reports whether no later definition in the addon overrides this one.
func (f *Field) IsLatest() bool {
	return len(f.Joined.Definitions) > 0 && f.Joined.Definitions[0].Field == f.Field
}

// declarations holds the nodes behind what the index has, by the offset of the name that each binds.
type declarations struct {
	classes map[int32]*ast.ClassDef
	calls   map[int32]*ast.Call
}

func (d declarations) note(node, parent ast.Node) {
	var targets []ast.Expr
	var value ast.Expr
	switch node := node.(type) {
	case *ast.ClassDef:
		d.classes[node.Name.Span.Start] = node
	case *ast.Assign:
		targets, value = node.Targets, node.Value
	case *ast.AnnAssign:
		targets, value = []ast.Expr{node.Target}, node.Value
	}
	if _, isLocal := parent.(*ast.FunctionDef); isLocal {
		return
	}
	if call, isCall := value.(*ast.Call); isCall {
		for _, target := range targets {
			d.calls[target.Where().Start] = call
		}
	}
}

func (w *walk) python() declarations {
	type boundHook struct {
		pass *Pass
		call func(*Pass, ast.Node)
	}
	hooks := map[reflect.Type][]boundHook{}
	for _, pass := range w.passes {
		for _, hook := range pass.rule.Python {
			hooks[hook.nodeType] = append(hooks[hook.nodeType], boundHook{pass, hook.call})
		}
	}
	found := declarations{map[int32]*ast.ClassDef{}, map[int32]*ast.Call{}}
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		if w.file.full() {
			return
		}
		if len(w.ancestors) > 0 {
			found.note(node, w.ancestors[len(w.ancestors)-1])
		}
		for _, hook := range hooks[reflect.TypeOf(node)] {
			hook.call(hook.pass, node)
		}
		w.ancestors = append(w.ancestors, node)
		ast.Children(node, visit)
		w.ancestors = w.ancestors[:len(w.ancestors)-1]
	}
	visit(w.file.Python())
	return found
}

var classesByFile = PerAddon(func(p *Pass) map[string][]*index.Class {
	byPath := map[string][]*index.Class{}
	for _, class := range p.Code(p.Addon).Classes {
		byPath[class.Path] = append(byPath[class.Path], class)
	}
	return byPath
})

// IsModel reports whether a class statement of the pass's file is a part of a model.
func (p *Pass) IsModel(class *ast.ClassDef) bool { return modelClasses(p)[class.Name.Span] }

var modelClasses = PerFile(func(p *Pass) map[text.Span]bool {
	names := map[text.Span]bool{}
	for _, class := range classesByFile(p)[p.File.Path] {
		names[class.NameSpan] = true
	}
	return names
})

func (w *walk) classes(nodes declarations) {
	visitClass := visitor(w, func(rule *Rule) func(*Pass, *Class) { return rule.Class })
	visitField := visitor(w, func(rule *Rule) func(*Pass, *Field) { return rule.Field })
	for _, declared := range classesByFile(w.own)[w.file.Path] {
		model := w.Schema().Model(declared.Model)
		if model == nil {
			continue
		}
		class := &Class{Class: declared, Joined: model, Node: nodes.classes[declared.NameSpan.Start]}
		visitClass(class)
		for _, own := range declared.Fields {
			if joined := model.Field(own.Name); joined != nil {
				visitField(&Field{Field: own, Class: class, Joined: joined, Node: nodes.calls[own.NameSpan.Start]})
			}
		}
	}
}
