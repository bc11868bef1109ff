package view

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-button",
	Severity: check.Error,
	Summary:  "A button does not say what it does in a way that Odoo can follow.",
	Explanation: "A button with a `type` needs a name: of a method for `object`, and of an action for `action`. " +
		"`special` is `cancel`, `save` or `add`. A method that needs arguments cannot be called from a button, " +
		"which Odoo logs, and one with `@api.model` fails at the click. A button that names a method and has no " +
		"`type` is a warning. Methods and XML ids that do not exist are reported by `unknown-method` and " +
		"`unknown-xmlid`.",
	Example: example(`<form><button string="Close" special="cancle"/></form>`,
		`<form><button string="Close" special="cancel"/></form>`),
	Fix:  check.UnsafeFix,
	View: onShare(checkButtons),
})

var (
	specials    = []string{"cancel", "save", "add"}
	buttonTypes = []string{"object", "action"}
)

func checkButtons(p *check.Pass, s *share) {
	for _, e := range s.elements {
		if e.Tag != "button" {
			continue
		}
		special, kind, name := s.own(e, "special"), s.own(e, "type"), s.own(e, "name")
		switch {
		case e.Get("special") != "":
			if special != nil && !slices.Contains(specials, special.Value) && !isOverridden(p, "_validate_tag_button") {
				s.refuse(p, valueSpan(special), "special is %q, and must be cancel, save or add", special.Value).
					Remedy("Correct the value.").
					Nearest(special.Value, special.Span, func() []string { return specials })
			}
		case name != nil && e.Attr("type") == nil:
			checkTypeless(p, s, e, name)
		case e.Get("type") == "" || e.Get("type") == "edit":
		case e.Get("name") == "":
			checkNameless(p, s, e, kind)
		case name != nil && e.Get("type") == "action":
			checkAction(p, s, name)
		case name != nil && e.Get("type") == "object" && e.scope.model != nil:
			checkMethod(p, s, e, name)
		case kind == nil || slices.Contains(buttonTypes, kind.Value):
		case spelling.Closest(kind.Value, buttonTypes) != nil:
			p.Report(valueSpan(kind), "the client knows no button of type %q", kind.Value).OnUse().
				Nearest(kind.Value, kind.Span, func() []string { return buttonTypes })
		}
	}
}

func checkNameless(p *check.Pass, s *share, button *element, kind *xml.Attr) {
	isRefused := p.On(series.ButtonsNeedNames)
	isComputed := button.Attr("t-att-name") != nil || button.Attr("t-attf-name") != nil
	if kind == nil || !isRefused && (isComputed || !slices.Contains(buttonTypes, kind.Value)) {
		return
	}
	// Where Odoo lets it pass, a class of the view's own may take the click.
	report := s.refuse(p, valueSpan(kind), "a button of type %q must have a name", kind.Value).WarningIf(!isRefused)
	suggestAttribute(report.Remedy("Give it one."), button.Node, "name")
}

// checkTypeless gives a warning, since a script may take the click. In a view with a class of its own, one often does.
func checkTypeless(p *check.Pass, s *share, button *element, name *xml.Attr) {
	isComputed := button.Attr("t-att-type") != nil || button.Attr("t-attf-type") != nil
	if button.scope.root.Attr("js_class") != nil {
		return
	}
	model := button.scope.model
	if isComputed || name.Origin != nil || model == nil || model.Chain(name.Value) == nil || !s.wrote(button.Node) {
		return
	}
	report := p.Report(valueSpan(name), "without a type, this button does not call %s", name.Value).WarningIf(true)
	if misspelt(button.Node, "type") != nil {
		suggestAttribute(report, button.Node, "type")
		return
	}
	report.Remedy(`Add type="object".`).UnsafeFix(`Add type="object"`, fix.Insert(name.Span.End+1, ` type="object"`))
}

var (
	substitutedID = lazyregexp.Compile(`^\s*%\(([^()]*)\)d\s*$`)
	numberOrID    = lazyregexp.Compile(`^(\s*[0-9]+\s*|[\w-]+\.[\w.-]+)$`)
)

func checkAction(p *check.Pass, s *share, name *xml.Attr) {
	if match := substitutedID.FindStringSubmatch(name.Value); match != nil {
		// Odoo takes the record's number for that of an action, and installs the view if there happens to be one.
		records := p.Records(match[1], p.Addon)
		if len(records) > 0 && records[0].Model != "" && !strings.HasPrefix(records[0].Model, "ir.actions.") {
			p.Report(valueSpan(name), "%s is a record of %s, and no action", match[1], records[0].Model).OnUse().
				Remedy("Name an action.")
		}
	} else if !numberOrID.MatchString(name.Value) && (name.Origin != nil || !bareAction.MatchString(name.Value)) {
		s.refuse(p, valueSpan(name), "%q is neither the XML id of an action nor its number", name.Value).
			Remedy("Write the XML id with its addon, or as %(id)d.")
	}
}

var identifier = lazyregexp.Compile(`^[\pL\pN_.-]+$`)

func checkMethod(p *check.Pass, s *share, button *element, name *xml.Attr) {
	model := button.scope.model
	if !identifier.MatchString(name.Value) {
		s.refuse(p, valueSpan(name), "%q is not the name of a method", name.Value).
			Remedy(`Name a method of `+model.Name+`, or write type="action".`).
			Nearest(name.Value, name.Span, model.MethodNames)
		return
	}
	chain := model.Chain(name.Value)
	if len(chain) == 0 || button.Attr("args") != nil || facts.IsObscure(p, model) {
		return
	}
	if isForModel(chain[0]) {
		p.Report(valueSpan(name), "%s has @api.model, so it cannot take the records that a button gives", name.Value).
			OnUse().Remedy("Remove @api.model from the method.")
	} else if parameter := neededParameter(p, chain[0]); parameter != "" {
		p.Report(valueSpan(name), "%s needs the argument %s, and a button gives none", name.Value, parameter).
			WarningIf(true).Remedy("Give the parameter a default, or call another method.")
	}
}

// isForModel reports whether Odoo would pass the ids of a button's records to a method that has no parameter for them.
func isForModel(method orm.Method) bool {
	if len(method.Decorators) != 1 || method.Decorators[0].Text != "api.model" {
		return false
	}
	parameters, _ := method.Parameters()
	return len(parameters) == 1 && parameters[0].Kind != ast.VarArg
}

// neededParameter is the first after self that has no default, or "".
var neededParameter = check.PerKey(func(p *check.Pass, method orm.Method) string {
	isForeign := func(decorator python.Value) bool { return !strings.HasPrefix(decorator.Text, "api.") }
	src, _ := p.Text(method.Path) // the index reports a file that cannot be read
	if slices.ContainsFunc(method.Decorators, isForeign) || int(method.Span.End) > len(src) {
		return ""
	}
	written := src[method.Span.Start:method.Span.End]
	if onlySelf.Match(written) {
		return ""
	}
	module, _ := python.Parse(written)
	if len(module.Body) == 0 {
		return ""
	}
	definition, _ := module.Body[0].(*ast.FunctionDef)
	for i := 1; definition != nil && i < len(definition.Args); i++ {
		if arg := definition.Args[i]; arg.Default == nil && arg.Kind != ast.VarArg && arg.Kind != ast.KwArg {
			return arg.Name.Name
		}
	}
	return ""
})

// onlySelf spares the parsing of nearly every method.
var onlySelf = lazyregexp.Compile(`^def \w+\(self\)`)
