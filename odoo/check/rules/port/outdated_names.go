package port

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// This file says what has taken the place of a name or an anchor.

func portNames(p *check.Pass) {
	if !p.Whole() {
		return
	}
	all := p.File.References()
	for i := range all {
		ref := &all[i]
		verdict := facts.Judge(p, ref)
		if ref.Use == refs.Declaration && ref.Kind == refs.XMLID && !strings.HasPrefix(ref.Name, p.Addon.Name+".") {
			verdict.Fault = facts.Unknown // The addon changes a record of another, which may have moved.
		}
		// The field of a locator is not judged, and is renamed like any other.
		if model := ref.Owner.In(p.Schema()); ref.Kind == refs.Field && ref.Certainty == refs.Certain && verdict.Fault == facts.NoFault &&
			model != nil && model.Field(ref.Name) == nil && !ref.Guarded && finder(p).Field(model, ref.Name).IsCertain {
			verdict = facts.Verdict{Fault: facts.Unknown, Model: model}
		}
		if verdict.Fault == facts.Unknown && !isRewritten(p)[ref.Span.End] {
			portName(p, ref, verdict)
		}
	}
}

// isRewritten holds the ends of the names in Python that a rewrite of their own has been offered for.
var isRewritten = check.PerFile(func(*check.Pass) map[int32]bool { return map[int32]bool{} })

func portName(p *check.Pass, ref *refs.Reference, verdict facts.Verdict) {
	var successor successors.Successor
	name := ref.Name
	switch ref.Kind {
	case refs.Model:
		successor = finder(p).Model(ref.Name)
	case refs.XMLID:
		if owner := p.Owner(ref.Name); owner != nil && len(p.Declarations(owner)[ref.Name]) > 0 {
			return
		}
		successor = finder(p).XMLID(ref.Name)
	case refs.Field, refs.Method:
		if name = verdict.Model.Name + ":" + name; ref.Kind == refs.Field {
			successor = finder(p).Field(verdict.Model, ref.Name)
		}
		if successor == (successors.Successor{}) && !ref.Super {
			successor = finder(p).Method(verdict.Model, ref.Name)
		}
	}
	// Outside the tests, another rule reports the name. Tests make models and records of their own.
	if successor == (successors.Successor{}) && (!isTest(p) || verdict.Model == nil || finder(p).Earlier != nil) {
		return
	}
	report := p.Report(ref.Span, "%s is gone", name).Remedy(successor.String())
	if written := p.File.Written(ref.Span); written != ref.Name || successor.Name == "" || ref.Kind == refs.Method {
		return
	}
	edits := []edit.Edit{fix.Replace(ref.Span, successor.Name)}
	if addon, _, _ := strings.Cut(successor.Name, "."); ref.Kind == refs.XMLID && !p.Has(addon) {
		edits = append(edits, facts.Manifest(p).Add("depends", addon)...)
	}
	report.Fix(edit.Fix{Title: "Write " + successor.Name, Ports: successor.IsCertain, Edits: edits})
}

// portClass finds the overrides whose base is gone, whether or not they call it.
func portClass(p *check.Pass, class *check.Class) {
	if class.Joined == nil || !p.Whole() {
		return
	}
	for _, method := range class.Methods {
		chain := class.Joined.Chain(method.Name)
		if _, hasRule := oldOverrides[method.Name]; hasRule || len(chain) == 0 || chain[len(chain)-1].Addon != p.Addon.Name {
			continue
		}
		if successor := finder(p).Method(class.Joined, method.Name); successor.Was != "" {
			p.Report(method.NameSpan, "this overrides %s of %s, which Odoo no longer has or calls", method.Name, class.Model).
				Remedy(successor.String())
		}
	}
}

func portAnchor(p *check.Pass, view *check.View) {
	if view.Fault == nil || !view.OwnFault() || !view.Fault.Unmatched || !p.Whole() {
		return
	}
	spec := view.Fault.Spec
	successor, position := finder(p).Anchor(view.View, spec, view.Combined().Arch)
	if successor == (successors.Successor{}) {
		return
	}
	report := p.Report(facts.LocatorSpan(spec), "the anchor of this locator is gone").Remedy(successor.String())
	if successor.Name == "" {
		return
	}
	start := "<xpath " + attribute("expr", successor.Name) + ` position="` + position + `"`
	edits := []edit.Edit{fix.Replace(spec.StartTag, start+" />")}
	if spec.EndTagSpan != (text.Span{}) {
		edits = []edit.Edit{fix.Replace(spec.StartTag, start+">"), fix.Replace(spec.EndTagSpan, "xpath")}
	}
	if expr := spec.Attr("expr"); expr != nil && position == cmp.Or(spec.Get("position"), "inside") {
		edits = []edit.Edit{fix.Replace(wholeOf(expr), attribute("expr", successor.Name))}
	}
	report.Fix(edit.Fix{Title: "Write " + successor.Name, Ports: successor.IsCertain, Edits: append(edits, settingsApps(spec)...)})
}

// settingsApps turns the blocks that a locator adds to the settings into the <app> that the form now wants.
func settingsApps(spec *xml.Node) (edits []edit.Edit) {
	for _, div := range spec.Children {
		if slices.Contains(strings.Fields(div.Get("class")), "app_settings_block") && div.EndTagSpan != (text.Span{}) {
			start := "<app " + attribute("string", cmp.Or(div.Get("string"), div.Get("data-string"))) + " " + attribute("name", div.Get("data-key"))
			if groups := div.Get("groups"); groups != "" {
				start += " " + attribute("groups", groups)
			}
			edits = append(edits, fix.Replace(div.StartTag, start+">"), fix.Replace(div.EndTagSpan, "app"))
		}
	}
	return edits
}
