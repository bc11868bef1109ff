package route

import (
	"bytes"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
)

// checkBody judges what the method of a route does.
func checkBody(p *check.Pass, class *controller, e endpoint) {
	if !class.isController || !class.whole {
		return
	}
	if servesPages(class, e) {
		checkResult(p, e.method)
	}
	if strings.Contains(p.File.Written(e.method.Span), "self.env") && lacksEnvironment(p, class) {
		checkEnvironment(p, e.method)
	}
}

// servesPages reports whether a route is of the type http, and Odoo gets the method's result as it is.
func servesPages(class *controller, e endpoint) bool {
	if len(e.method.Decorators) > 1 {
		return false
	}
	if written := e.route.Argument("type", -1); written != nil {
		kind, _ := ast.StringValue(written)
		return kind == "http"
	}
	for _, option := range e.route.Keywords {
		if option.Arg.Name == "" {
			return false
		}
	}
	return len(class.inherited(e.method.Name.Name)) == 0 && len(pathsOf(e.route)) > 0
}

// checkResult looks at the last statement alone. An earlier return may be for a caller in Python.
func checkResult(p *check.Pass, method *ast.FunctionDef) {
	if len(method.Body) == 0 {
		return
	}
	if last, returns := method.Body[len(method.Body)-1].(*ast.Return); returns {
		if dict, isDict := last.Value.(*ast.Dict); isDict && len(dict.Keys) > 0 {
			p.Report(dict.Span, "a route of the type http cannot return a dict").OnUse().
				Remedy("Return a response or a text, or give the route the type for JSON.")
		}
	}
}

func lacksEnvironment(p *check.Pass, class *controller) bool {
	for _, owner := range append([]pymodules.Value{class.Value}, class.above...) {
		src, _ := p.Text(owner.In.Path) // the index reports a file that cannot be read
		isSet := owner.OdooName() != "Controller" && bytes.Contains(src, []byte("self.env ="))
		if isSet || len(owner.Scope().Bindings("env")) > 0 {
			return false
		}
	}
	return true
}

var importsRequest = lazyregexp.Compile(`(?m)^from odoo\.http import .*\brequest\b`)

func checkEnvironment(p *check.Pass, method *ast.FunctionDef) {
	ast.Walk(method, func(node ast.Node) bool {
		if env, isMember := node.(*ast.Attribute); isMember && env.Attr.Name == "env" && facts.IsName(env.Value, "self") {
			report := p.Report(env.Span, "in this series a controller has no env").OnUse().
				Remedy("Write request.env, with request from odoo.http.")
			if importsRequest.Match(p.File.Source()) {
				report.UnsafeFix("Write request.env", fix.Replace(env.Value.Where(), "request"))
			}
		}
		_, isClass := node.(*ast.ClassDef)
		return !isClass
	})
}
