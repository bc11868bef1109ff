package port

import (
	"bytes"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file judges the members of values whose model the source does not show. A name that the earlier Odoo had, and
// that no model has now, is gone whatever the model is.

var formerOwners = check.PerAddon(func(p *check.Pass) map[string][]string { return facts.Finder(p).Owners() })

var ownDefinition = lazyregexp.Compile(`(?m)\bdef (\w+)\(|\b(?:cls|self)\.(\w+) = |\b(?:hasattr|getattr)\([^,]*, ["'](\w+)|["'](\w+)["'] in\b`)

// ownNames holds the names that the file defines, or asks for before it uses them.
var ownNames = check.PerFile(func(p *check.Pass) map[string]bool {
	names := map[string]bool{}
	for _, match := range ownDefinition.FindAllSubmatch(p.File.Source(), -1) {
		names[string(bytes.Join(match[1:], nil))] = true
	}
	return names
})

// ownersOf lists the models that had a name which none has now. A single word may be anything, and has none.
func ownersOf(p *check.Pass, name string) (owners []*orm.Model) {
	if !p.Whole() || !strings.Contains(strings.Trim(name, "_"), "_") {
		return nil
	}
	for _, former := range formerOwners(p)[name] {
		if model := p.Schema().Model(former); model != nil && (model.Field(name) != nil || model.Chain(name) != nil) {
			return nil // It is the ORM's own.
		} else if model != nil {
			owners = append(owners, model)
		}
	}
	return owners
}

// goneFrom is the model that a member is gone from, or empty. The name ends at an offset.
func goneFrom(p *check.Pass, name string, end int32) string {
	if model := p.Schema().Model(modelAt(p, end)); model != nil {
		if model.Field(name) == nil && model.Chain(name) == nil {
			return model.Name
		}
	} else if owners := ownersOf(p, name); len(owners) > 0 && !ownNames(p)[name] {
		return owners[0].Name
	}
	return ""
}

// portUnresolved has a fix only if the name has one successor in all the models that had it.
func portUnresolved(p *check.Pass, name string, at text.Span, notation refs.Notation) {
	if isRewritten(p)[at.End] || modelAt(p, at.End) != "" || goneFrom(p, name, at.End) == "" {
		return
	}
	isRewritten(p)[at.End] = true
	var first successors.Successor
	for i, owner := range ownersOf(p, name) {
		successor := facts.Finder(p).Field(owner, name)
		if successor == (successors.Successor{}) {
			successor = facts.Finder(p).Method(owner, name)
		}
		if i == 0 || first.Name == "" && successor.Name != "" {
			first = successor
		} else if successor.Name != "" && successor.Name != first.Name {
			first.IsCertain = false
		}
	}
	if notation == refs.AsKey && first.Name == "" {
		return // The dict may be anything.
	}
	// Outside the tests, a key may be one that a template or a script reads. A path is no key at all.
	mayBeRenamed := notation != refs.AsKey || p.File.IsPortedTest && !strings.Contains(first.Name, ".")
	report := p.Report(at, "no model has %s any more", name).Remedy(first.String())
	if first.Name != "" {
		report.Fix(edit.Fix{Title: "Write " + first.Name, Ports: first.IsCertain && mayBeRenamed, Edits: []edit.Edit{fix.Replace(at, first.Name)}})
	}
}

// portPath rewrites a string of fields with dots between.
func portPath(p *check.Pass, path ast.Expr) {
	constant, isConstant := path.(*ast.Constant)
	if !isConstant || constant.Kind != ast.String || len(constant.Pieces) != 1 {
		return
	}
	start := constant.Pieces[0].Start
	for name := range strings.SplitSeq(p.File.Written(constant.Pieces[0]), ".") {
		end := start + int32(len(name))
		portUnresolved(p, name, text.Span{Start: start, End: end}, refs.AsText)
		start = end + 1
	}
}
