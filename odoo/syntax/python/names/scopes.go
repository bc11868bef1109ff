package names

import "oduit-ls/odoo/syntax/python/ast"

// within runs some steps in a new scope.
func (r *resolver) within(scope *Scope, steps func()) {
	outer, returned := r.here, r.returned
	scope.Parent = outer.Scope
	if scope.Function != nil {
		r.here, r.returned = Place{Doubtful: outer.Doubtful}, false
	} else {
		scope.Function = outer.Scope.Function
	}
	r.here.Scope, r.here.block, r.here.loop = scope, nil, nil
	steps()
	r.here, r.returned = outer, returned
}

// typeParameters makes the names in def f[T] known. They are rare, so they count as names of the module.
func (r *resolver) typeParameters(parameters []*ast.TypeParam) {
	for _, parameter := range parameters {
		r.Module.share(parameter.Name.Name)
	}
}

func (r *resolver) function(function *ast.FunctionDef) {
	r.expressions(function.Decorators...)
	r.typeParameters(function.TypeParams)
	r.annotation(function.Returns)
	r.callable(function, function.Args, func() { r.statements(function.Body) })
	r.bind(function.Name.Name, Binding{Node: function})
}

func (r *resolver) callable(node ast.Node, parameters []*ast.Arg, body func()) {
	for _, parameter := range parameters {
		r.expressions(parameter.Default)
		r.annotation(parameter.Annotation)
	}
	r.within(&Scope{Node: node, Function: node, lazy: true}, func() {
		for _, parameter := range parameters {
			r.bind(parameter.Name.Name, Binding{})
		}
		body()
	})
}

func (r *resolver) class(class *ast.ClassDef) {
	r.expressions(class.Decorators...)
	r.typeParameters(class.TypeParams)
	r.expressions(class.Bases...)
	for _, keyword := range class.Keywords {
		r.expressions(keyword.Value)
	}
	r.classes[class] = &Scope{Node: class}
	r.within(r.classes[class], func() { r.statements(class.Body) })
	r.bind(class.Name.Name, Binding{Node: class})
}

// comprehension evaluates its first iterable in the scope around it, and all else in its own.
func (r *resolver) comprehension(node *ast.Comprehension) {
	if len(node.Generators) == 0 {
		return
	}
	r.expressions(node.Generators[0].Iter)
	r.within(&Scope{Node: node, lazy: node.Kind == ast.GeneratorExp}, func() {
		for i, generator := range node.Generators {
			if i > 0 {
				r.expressions(generator.Iter)
			}
			r.assign(generator.Target, Binding{})
			r.expressions(generator.Ifs...)
		}
		r.expressions(node.Key, node.Elt)
	})
}
