package port

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// This file says what has taken the place of a name.

func portNames(p *check.Pass) {
	if !p.Whole() {
		return
	}
	all := slices.Concat(p.File.References(), keysByShape(p))
	for i := range all {
		ref := &all[i]
		verdict := facts.Judge(p, ref)
		if ref.Use == refs.Declaration && ref.Kind == refs.XMLID && !strings.HasPrefix(ref.Name, p.Addon.Name+".") {
			verdict.Fault = facts.Unknown // The addon changes a record of another, which may have moved.
		}
		// The field of a locator is not judged, and is renamed like any other.
		if model := ref.Owner.In(p.Schema()); ref.Kind == refs.Field && ref.Certainty == refs.Certain && verdict.Fault == facts.NoFault &&
			model != nil && model.Field(ref.Name) == nil && !ref.Guarded && facts.Finder(p).Field(model, ref.Name).IsCertain {
			verdict = facts.Verdict{Fault: facts.Unknown, Model: model}
		}
		if model := ref.Owner.In(p.Schema()); verdict.Fault == facts.NoFault && isGoneDespiteGuard(p, ref, model) {
			verdict = facts.Verdict{Fault: facts.Unknown, Model: model}
		} else if verdict.Fault == facts.NoFault {
			portChangedType(p, ref, model)
		}
		switch {
		case isRewritten(p)[ref.Span.End]:
		case verdict.Fault == facts.Unknown:
			portName(p, ref, verdict)
		case verdict.Fault == facts.NotADependency && (verdict.Tolerated || p.File.IsPortedTest):
			portMovedName(p, ref, verdict)
		}
	}
}

// portMovedName is for a name that the dependencies have had, and that now only another addon has. Check makes light of
// such a name in code, where it may be meant.
func portMovedName(p *check.Pass, ref *refs.Reference, verdict facts.Verdict) {
	successor := successorOf(p, ref, verdict)
	if successor.Was == "" {
		return
	} else if successor.IsCertain {
		portName(p, ref, verdict)
		return
	}
	report := p.Report(ref.Span, "%s is no longer in the dependencies, but only in %s", ref.Name, verdict.Providers[0]).
		Remedy("Depend on that addon, if it means the same there. " + successor.String())
	if p.File.IsPortedTest && verdict.Model != nil {
		report.PortFix("Leave it out", withoutMember(p, ref)...)
	}
}

// isGoneDespiteGuard is for a member that check must allow for, as in a file that makes a Form or asks what is installed,
// or in a dict that code may change. One that the earlier Odoo had on that model is not meant to be absent.
func isGoneDespiteGuard(p *check.Pass, ref *refs.Reference, model *orm.Model) bool {
	isMember := ref.Kind == refs.Field || ref.Kind == refs.Method
	isExcused := ref.Guarded || ref.Notation == refs.AsKey && ref.Certainty == refs.Certain
	if !isExcused || !isMember || model == nil || goneFrom(p, ref.Name, ref.Span.End) == "" || isAskedFor(p, ref) {
		return false
	}
	return facts.Finder(p).Field(model, ref.Name) != successors.Successor{} || facts.Finder(p).Method(model, ref.Name) != successors.Successor{}
}

// isAskedFor reports whether the file defines a name itself, or asks for it before it uses it. What a test keeps on itself
// under the name of a field does not excuse a key.
func isAskedFor(p *check.Pass, ref *refs.Reference) bool {
	return ownNames(p)[ref.Name] && (ref.Notation != refs.AsKey || ref.Guess)
}

// portChangedType reports once in a file a field that has kept its name, and holds something else.
func portChangedType(p *check.Pass, ref *refs.Reference, model *orm.Model) {
	if ref.Kind != refs.Field || ref.Use != refs.Python || ref.Certainty != refs.Certain || model == nil || p.Project.Earlier == nil ||
		!p.First("type of "+model.Name+":"+ref.Name) {
		return
	}
	if change, places := facts.Finder(p).ChangeOfType(model, ref.Name); change != "" {
		p.Report(ref.Span, "%s:%s %s", model.Name, ref.Name, change).Remedy("Look over each use of it in this file. " + places)
	}
}

// isRewritten holds the ends of the names in Python that a rewrite of their own has been offered for.
var isRewritten = check.PerFile(func(*check.Pass) map[int32]bool { return map[int32]bool{} })

func successorOf(p *check.Pass, ref *refs.Reference, verdict facts.Verdict) (successor successors.Successor) {
	switch {
	case ref.Kind == refs.Model:
		return facts.Finder(p).Model(ref.Name)
	case ref.Kind == refs.XMLID && isParent(p, ref):
		return facts.Finder(p).Parent(ref.Name)
	case ref.Kind == refs.XMLID:
		return facts.Finder(p).XMLID(ref.Name)
	case verdict.Model == nil:
		return successor
	case ref.Kind == refs.Field:
		successor = facts.Finder(p).Field(verdict.Model, ref.Name)
	}
	// The call of super in an override is for the rule on overrides.
	if successor == (successors.Successor{}) && (!ref.Super || ref.Name != ref.Member) {
		successor = facts.Finder(p).Method(verdict.Model, ref.Name)
	}
	return successor
}

func portName(p *check.Pass, ref *refs.Reference, verdict facts.Verdict) {
	if owner := p.Owner(ref.Name); ref.Kind == refs.XMLID && owner != nil && len(p.Declarations(owner)[ref.Name]) > 0 {
		return
	}
	name, successor := ref.Name, successorOf(p, ref, verdict)
	if verdict.Model != nil {
		name = verdict.Model.Name + ":" + name
	}
	// Outside the tests, another rule reports the name. Tests make models and records of their own.
	if successor == (successors.Successor{}) && (!p.File.IsPortedTest || verdict.Model == nil || testsHaveModels(p) || ownNames(p)[ref.Name]) {
		return
	}
	report := p.Report(ref.Span, "%s is gone", name).Remedy(successor.String())
	if successor.Name == "" && successor.Was != "" && verdict.Model != nil {
		report.PortFix("Leave it out", withoutMember(p, ref)...).PortFix("Write what the flag now always is", withoutFlag(p, ref, verdict.Model.Name)...)
	} else if successor.Name == "" && successor.Was != "" && ref.Kind == refs.XMLID {
		report.PortFix("Leave it out", withoutLink(p, ref)...).PortFix("Show it to all", withoutSettingGroup(p, ref)...)
	}
	if strings.Contains(successor.Name, ".") && ref.Kind == refs.Field && !takesPath(ref) {
		return
	}
	if p.File.Written(ref.Span) != ref.Name || successor.Name == "" || ref.Kind == refs.Method && !successor.IsCertain {
		return
	}
	edits := []edit.Edit{fix.Replace(ref.Span, successor.Name)}
	if addon, _, _ := strings.Cut(successor.Name, "."); ref.Kind == refs.XMLID && !p.Has(addon) {
		edits = append(edits, facts.Manifest(p).Add("depends", addon)...)
	}
	isSure := successor.IsCertain || successor.IsReadAlike && isRead(ref)
	report.Fix(edit.Fix{Title: "Write " + successor.Name, Ports: isSure, Edits: edits})
}

func isRead(ref *refs.Reference) bool {
	return ref.Notation == refs.AsAttribute || ref.Notation == refs.AsText && (ref.Use == refs.Python || ref.Use == refs.Depends || ref.Use == refs.Domain)
}

// takesPath reports whether a path of fields may be written where a field is.
func takesPath(ref *refs.Reference) bool {
	return ref.IsAttribute() || ref.Use == refs.Related || ref.Use == refs.Depends || ref.Use == refs.Domain
}

// withoutLink takes out a menu whose action is gone. It does the same to the value by which demo data links to a record
// that is gone, unless the field needs one.
func withoutLink(p *check.Pass, ref *refs.Reference) []edit.Edit {
	node := elementAt(p, ref.Span)
	if node != nil && node.Tag == "menuitem" && node.Get("action") == ref.Name && len(node.Children) == 0 {
		return []edit.Edit{fix.RemoveWithLine(p.File.Source(), node.Span)}
	}
	if !p.File.Demo || node == nil || node.Tag != "field" || node.Attr("ref") == nil {
		return nil
	}
	model := p.Schema().Model(node.Parent.Get("model"))
	if model == nil || model.Field(node.Get("name")) == nil {
		return nil
	} else if isRequired, _ := model.Field(node.Get("name")).Required(); isRequired {
		return nil
	}
	return []edit.Edit{fix.RemoveWithLine(p.File.Source(), node.Span)}
}

// elementAt is the element of the file whose start tag holds a span, or nil.
func elementAt(p *check.Pass, at text.Span) *xml.Node {
	if p.File.Extension == ".xml" {
		for node := range p.File.XML().Top.All() {
			if node.StartTag.Touches(int(at.Start)) {
				return node
			}
		}
	}
	return nil
}

// isParent reports whether an XML id is that of the menu above one, of the view that one extends, or of the
// search view of an action.
func isParent(p *check.Pass, ref *refs.Reference) bool {
	node := elementAt(p, ref.Span)
	if node == nil {
		return false
	}
	for _, name := range []string{"parent", "inherit_id"} {
		if attr := node.Attr(name); attr != nil && attr.Span.Touches(int(ref.Span.Start)) {
			return true
		}
	}
	return node.Get("name") == "inherit_id" || node.Get("name") == "search_view_id" ||
		node.Get("name") == "parent_id" && node.Parent.Get("model") == "ir.ui.menu"
}

// withoutMember takes out a field that has no successor, where a view merely shows it or filters by it, or where a test
// or demo data fills it. It does the same to the button of such a method.
func withoutMember(p *check.Pass, ref *refs.Reference) (edits []edit.Edit) {
	if node := elementAt(p, ref.Span); node != nil {
		isPlain := node.Tag == "field" && node.Get("name") == ref.Name && node.Attr("position") == nil &&
			node.Attr("name").Span.Touches(int(ref.Span.Start))
		isFilter := node.Tag == "filter" && node.Attr("position") == nil && len(node.Parent.Children) > 1
		isButton := node.Tag == "button" && ref.Kind == refs.Method && node.Attr("position") == nil
		isSetting := node.Parent.Get("model") == "res.config.settings"
		if isFilter || isButton || isPlain && (ref.Use == refs.View || ref.Use == refs.Data && (p.File.Demo || isSetting)) {
			return []edit.Edit{fix.RemoveWithLine(p.File.Source(), node.Span)}
		}
	} else if ref.Use == refs.Depends {
		return withoutDependency(p, ref)
	} else if ref.Notation == refs.AsKey && (p.File.IsPortedTest || facts.Finder(p).WasFlag(ref.Owner.In(p.Schema()).Name, ref.Name)) {
		ast.Walk(p.File.Python(), func(node ast.Node) bool {
			if call, isCall := node.(*ast.Call); isCall && keywordOf(call, ref.Name) != nil && keywordOf(call, ref.Name).Arg.Span == ref.Span {
				edits = fix.RemoveKeyword(p.File.Source(), call, keywordOf(call, ref.Name))
			}
			if dict, isDict := node.(*ast.Dict); isDict {
				isKey := func(key ast.Expr) bool { return key != nil && key.Where().End == ref.Span.End+1 }
				if at := slices.IndexFunc(dict.Keys, isKey); at >= 0 {
					edits = withoutPair(p, dict, at)
				}
			}
			return node.Where().Touches(int(ref.Span.Start))
		})
	}
	return edits
}

// withoutDependency takes a field out of api.depends, if the file names it nowhere else. An override of a compute often
// repeats the list of the one that it overrides.
func withoutDependency(p *check.Pass, ref *refs.Reference) (edits []edit.Edit) {
	if bytes.Count(p.File.Source(), []byte(ref.Name)) > 1 {
		return nil
	}
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		if call, isCall := node.(*ast.Call); isCall && facts.CalleeName(call) == "depends" && len(call.Args) > 1 {
			at := slices.IndexFunc(call.Args, func(path ast.Expr) bool { return path.Where().Touches(int(ref.Span.Start)) })
			if at == 0 {
				edits = []edit.Edit{fix.Remove(call.Args[0].Where().Start, call.Args[1].Where().Start)}
			} else if at > 0 {
				edits = []edit.Edit{fix.Remove(call.Args[at-1].Where().End, call.Args[at].Where().End)}
			}
		}
		return true
	})
	return edits
}

// withoutPair is nil for a dict that has no other.
func withoutPair(p *check.Pass, dict *ast.Dict, at int) []edit.Edit {
	if len(dict.Keys) == 1 || slices.Contains(dict.Keys, nil) {
		return nil
	}
	return pairsOf(p.File.Source(), dict).Remove(at)
}
