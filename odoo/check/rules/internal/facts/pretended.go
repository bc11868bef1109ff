package facts

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// announcedFields holds the names that a model's overrides of fields_get may add to their result: the keys that they
// assign to, and the keys whose value is a dict. Odoo lets a view show such a field.
var announcedFields = check.PerKey(func(p *check.Pass, model *orm.Model) map[string]bool {
	names := map[string]bool{}
	for _, method := range model.Chain("fields_get") {
		if method.Addon == "" {
			continue // Odoo's own lists the fields that there are
		}
		if function := definitionOf(p, method); function != nil {
			noteKeys(function, names)
		}
	}
	return names
})

// consumedKeys holds the keys that a model's overrides of create and write take out of their values, themselves or in
// a method of the model that they call. A record may thus have such a key as if it were a field.
var consumedKeys = check.PerKey(func(p *check.Pass, model *orm.Model) map[string]bool {
	keys, helpers := map[string]bool{}, map[string]bool{}
	read := func(name string, called map[string]bool) {
		for _, method := range model.Chain(name) {
			if method.Addon != "" {
				notePops(definitionOf(p, method), keys, called)
			}
		}
	}
	read("create", helpers)
	read("write", helpers)
	for name := range helpers {
		read(name, map[string]bool{})
	}
	return keys
})

// sievesKeys reports whether an override of create or write may keep only those of its values that are fields. It then
// looks at _fields, and builds its values anew.
var sievesKeys = check.PerKey(func(p *check.Pass, model *orm.Model) bool {
	overrides := slices.Concat(model.Chain("create"), model.Chain("write"))
	return slices.ContainsFunc(overrides, func(method orm.Method) bool {
		if method.Addon == "" || definitionOf(p, method) == nil {
			return false
		}
		function := definitionOf(p, method)
		readsFields, rebuilds := false, false
		ast.Walk(function, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.Attribute:
				readsFields = readsFields || n.Attr.Name == "_fields"
			case *ast.Assign:
				_, isComprehension := n.Value.(*ast.Comprehension)
				isValues := len(function.Args) > 1 && ast.LastName(n.Targets[0]) == function.Args[1].Name.Name
				rebuilds = rebuilds || isComprehension && isValues
			}
			return true
		})
		return readsFields && rebuilds
	})
})

// IsConsumed reports whether a model's own code takes a key out of the values for its records.
func IsConsumed(p *check.Pass, model *orm.Model, key string) bool { return consumedKeys(p, model)[key] }

// notePops notes the strings that a function pops or deletes from anything, and the methods that it calls on self.
func notePops(function *ast.FunctionDef, keys, called map[string]bool) {
	if function == nil {
		return
	}
	ast.Walk(function, func(node ast.Node) bool {
		if deletion, isDeletion := node.(*ast.Delete); isDeletion {
			for _, key := range ast.Strings(deletion) {
				keys[key] = true
			}
		}
		call, isCall := node.(*ast.Call)
		if !isCall {
			return true
		}
		if member := MemberOf("self", call); member != nil && member == call.Func {
			called[member.Attr.Name] = true
		} else if CalleeName(call) == "pop" && len(call.Args) > 0 {
			key, _ := StringOf(call.Args[0])
			keys[key] = true
		}
		return true
	})
}

// definitionOf finds the tree of a method. It is nil for one that an assignment has named.
func definitionOf(p *check.Pass, method orm.Method) *ast.FunctionDef {
	return functionsIn(p, method.Path)[method.Function.NameSpan]
}

var functionsIn = check.PerKey(func(p *check.Pass, path string) map[text.Span]*ast.FunctionDef {
	return scope.OfFile(p.Scope, path, func() map[text.Span]*ast.FunctionDef {
		byName := map[text.Span]*ast.FunctionDef{}
		ast.Walk(p.Open(path).Python(), func(node ast.Node) bool {
			function, isFunction := node.(*ast.FunctionDef)
			if isFunction {
				byName[function.Name.Span] = function
			}
			return !isFunction
		})
		return byName
	})
})

func noteKeys(function *ast.FunctionDef, names map[string]bool) {
	note := func(key ast.Node) {
		if name, ok := StringOf(key); ok {
			names[name] = true
		}
	}
	ast.Walk(function, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Assign:
			for _, target := range node.Targets {
				if subscript, ok := target.(*ast.Subscript); ok {
					note(subscript.Slice)
				}
			}
		case *ast.Dict:
			for i, value := range node.Values {
				if _, describes := value.(*ast.Dict); describes {
					note(node.Keys[i])
				}
			}
		case *ast.Call:
			if CalleeName(node) == "setdefault" && len(node.Args) > 0 {
				note(node.Args[0])
			}
		case *ast.For:
			// The key may be the variable of a loop over names.
			ast.Children(node.Iter, note)
		}
		return true
	})
}
