package code

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

// memberInSource matches a method of a class, an attribute in its body, and one that its methods use.
var memberInSource = lazyregexp.Compile(`(?m)^    (?:def )?(\w+)\s*[(:=]|\b(?:self|env)\.(\w+)`)

// environmentMembers holds the attributes of Odoo's class Environment, which is a mapping.
var environmentMembers = check.FromOdoo(func(src []byte) *map[string]bool {
	for _, class := range python.Scan(src).Classes {
		if class.Name != "Environment" || len(class.Methods) == 0 {
			continue
		}
		members := map[string]bool{"get": true, "keys": true, "items": true, "values": true}
		body := src[class.NameSpan.End:class.Methods[len(class.Methods)-1].Span.End]
		for _, match := range memberInSource.FindAllStringSubmatch(string(body), -1) {
			members[match[1]+match[2]] = true
		}
		return &members
	}
	return nil
}, "orm/environments.py", "api.py")

// checkEnvironment judges self.env.name in a model.
func checkEnvironment(p *check.Pass, attribute *ast.Attribute) {
	env, isAttribute := attribute.Value.(*ast.Attribute)
	if !isAttribute || env.Attr.Name != "env" {
		return
	}
	name, members := attribute.Attr.Name, environmentMembers(p)
	if self, isName := env.Value.(*ast.Name); !isName || self.ID != "self" || members == nil || (*members)[name] {
		return
	}
	isModel := func(node ast.Node) bool {
		class, isClass := node.(*ast.ClassDef)
		return isClass && p.IsModel(class)
	}
	isTry := func(node ast.Node) bool {
		_, tries := node.(*ast.Try)
		return tries
	}
	if name == "" || strings.HasPrefix(name, "__") || !slices.ContainsFunc(p.Ancestors(), isModel) ||
		slices.ContainsFunc(p.Ancestors(), isTry) || mayBeAdded(p, name) {
		return
	}
	at := attribute.Attr.Span
	report := p.Report(at, "the environment has no %s", name).OnUseIf(!facts.RunsAtInstall(p, at))
	if name == "_" {
		report.Remedy("In this series, import _ from odoo.")
		return
	}
	report.Remedy("Correct the name.").Nearest(name, at, func() []string { return slices.Collect(maps.Keys(*members)) })
}

// mayBeAdded reports whether the addon or a dependency sets such an attribute on an environment, or asks for it.
var mayBeAdded = check.PerKey(func(p *check.Pass, name string) bool {
	ways := []string{"env." + name + " =", "Environment." + name + " =", `env, "` + name + `"`, "env, '" + name + "'"}
	return slices.ContainsFunc(facts.Members(p), func(addon *index.Addon) bool {
		return slices.ContainsFunc(p.Code(addon).Files, func(file string) bool {
			src, _ := p.Text(file) // the index reports a file that cannot be read
			return slices.ContainsFunc(ways, func(way string) bool { return bytes.Contains(src, []byte(way)) })
		})
	})
})
