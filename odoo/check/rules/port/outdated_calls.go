package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports the calls of methods whose successors take or give other things.

// replaceGone reports a member that is gone from a model, with what does the same.
func replaceGone(p *check.Pass, name ast.Ident, successor string, edits ...edit.Edit) {
	isRewritten(p)[name.Span.End] = true
	p.Report(name.Span, "%s is gone", name.Name).Remedy("Write "+successor+".").PortFix("Write "+successor, edits...)
}

// environmentOf writes the environment of the records that a method is called on. It takes the longest start of their
// expression that may be written twice, and is empty if there is none.
func environmentOf(p *check.Pass, method *ast.Attribute) string {
	for holder := method.Value; ; {
		if isRepeatable(p, holder) && !isSuper(holder) {
			return p.File.Written(holder.Where()) + ".env"
		}
		callee, isMethod := calleeOf(holder).(*ast.Attribute)
		if !isMethod {
			return ""
		}
		holder = callee.Value
	}
}

// portGroupedRead is for the _read_group of Odoo 16, which did what read_group does.
func portGroupedRead(p *check.Pass, call *ast.Call, name ast.Ident) {
	if crosses(p, series.PrivateReadGroupGivesDicts) && keywordOf(call, "aggregates") == nil {
		rename(p, series.PrivateReadGroupGivesDicts, name, "read_group")
	}
}

func portGroupedReadOverride(p *check.Pass, method *ast.FunctionDef) {
	isOld := func(own *ast.Arg) bool { return own.Name.Name == "orderby" }
	if method.Name.Name == "_read_group" && slices.ContainsFunc(method.Args, isOld) {
		rewrite(p, series.PrivateReadGroupGivesDicts, method.Name, "read_group", renameOverride(method, "read_group")...)
	}
}

func portPostWithTemplate(p *check.Pass, call *ast.Call, method *ast.Attribute) {
	template, env := call.Argument("template_id", 0), environmentOf(p, method)
	if template == nil || env == "" || len(call.Args) > 1 || p.On(series.PostsWithView) {
		return
	}
	arguments := []string{env + `["mail.template"].browse(` + p.File.Written(template.Where()) + ")"}
	for _, keyword := range call.Keywords {
		if !slices.Contains([]string{"template_id", "composition_mode", "model", "res_id", "auto_commit"}, keyword.Arg.Name) {
			arguments = append(arguments, p.File.Written(keyword.Span))
		}
	}
	if keywordOf(call, "subtype_id") == nil && keywordOf(call, "subtype_xmlid") == nil {
		arguments = append(arguments, `subtype_xmlid="mail.mt_comment"`)
	}
	replaceGone(p, method.Attr, "message_post_with_source", fix.Replace(method.Attr.Span, "message_post_with_source"),
		inBrackets(p, text.Span{Start: method.Span.End, End: call.Span.End}, arguments))
}

// portTemplateOnchange is for code that asks the composer for the values of a template. It now computes those by itself.
func portTemplateOnchange(p *check.Pass, call *ast.Call, name ast.Ident) {
	if template := call.Argument("template_id", 0); template != nil && goneFrom(p, name.Name, name.Span.End) == "mail.compose.message" {
		replaceGone(p, name, "the template as the only value", fix.Replace(call.Span, `{"value": {"template_id": `+p.File.Written(template.Where())+"}}"))
	}
}

// postKeywords holds the words in the methods that say what message_post takes, among which are all its keywords. It is
// nil where Odoo refuses none.
var postKeywords = check.PerKey(func(p *check.Pass, thread string) map[string]bool {
	const judge = "_get_notify_valid_parameters"
	model, message, words := p.Schema().Model(thread), p.Schema().Model("mail.message"), map[string]bool{}
	if model == nil || message == nil || model.Chain(judge) == nil {
		return nil
	}
	for name := range message.Fields() {
		words[name] = true
	}
	for _, method := range model.Chain(judge) {
		for _, statement := range method.Body(p.Open(method.Path).Source()) {
			for _, word := range ast.Strings(statement) {
				words[word] = true
			}
		}
	}
	for _, method := range slices.Concat(model.Chain("message_post"), model.Chain("message_notify")) {
		parameters, _ := method.Parameters()
		for _, parameter := range parameters {
			words[parameter.Name.Name] = method.Addon != p.Addon.Name || words[parameter.Name.Name]
		}
	}
	return words
})

// renamedPostKeywords have an empty successor where Odoo now does without them.
var renamedPostKeywords = map[string]string{"add_sign": "email_add_signature", "notif_layout": "email_layout_xmlid", "content_subtype": ""}

func portPostKeywords(p *check.Pass, call *ast.Call, method *ast.Attribute) {
	thread := modelAt(p, method.Attr.Span.End)
	for _, keyword := range call.Keywords {
		name := keyword.Arg
		successor, isKnown := renamedPostKeywords[name.Name]
		if isKnown && thread == "" {
			thread = "mail.thread"
		}
		if taken := postKeywords(p, thread); taken == nil || name.Name == "" || taken[name.Name] {
			continue
		}
		report := p.Report(name.Span, "%s now refuses %s", method.Attr.Name, name.Name).Remedy("Leave it out, or add it in _get_notify_valid_parameters.")
		if successor != "" {
			report.PortFix("Write "+successor, fix.Replace(name.Span, successor))
		} else if isKnown {
			report.PortFix("Leave it out", fix.RemoveKeyword(p.File.Source(), call, keyword)...)
		}
	}
}

// portRenderingOption moves an argument of the methods that render a mail into their options.
func portRenderingOption(p *check.Pass, call *ast.Call) {
	if keyword := keywordOf(call, "post_process"); keyword != nil && keywordOf(call, "options") == nil {
		rewrite(p, series.RenderingTakesPostProcess, keyword.Arg, "an option",
			fix.Replace(keyword.Span, `options={"post_process": `+p.File.Written(keyword.Value.Where())+"}"))
	}
}

// patchHelpers stand in for two methods that every model has had.
var patchHelpers = map[string][]string{
	"_patch_method": {
		"def _patch_method(model, name, method):",
		`    """Put a function in the place of a model's method, which becomes its origin."""`,
		"    cls = model if isinstance(model, type) else type(model)",
		"    method.origin = getattr(cls, name)",
		"    setattr(cls, name, method)",
	},
	"_revert_method": {
		"def _revert_method(model, name):",
		`    """Undo the latest patch of a model's method."""`,
		"    cls = model if isinstance(model, type) else type(model)",
		"    setattr(cls, name, getattr(cls, name).origin)",
	},
}

// portPatch calls a function of the file in the place of the method. The first call in a file brings the function.
func portPatch(p *check.Pass, call *ast.Call, method *ast.Attribute) {
	name, src := method.Attr, p.File.Source()
	if p.On(series.ModelsPatchMethods) || len(call.Args) == 0 {
		return
	}
	edits := []edit.Edit{fix.Insert(call.Span.Start, name.Name+"("), fix.Replace(text.Span{Start: name.Span.Start - 1, End: call.Args[0].Where().Start}, ", ")}
	if !ownNames(p)[name.Name] && p.First(name.Name) {
		body := p.File.Python().Body
		user := slices.IndexFunc(body, func(statement ast.Stmt) bool { return statement.Where().End >= call.Span.End })
		before := body[max(0, user-1)]
		edits = append(edits, fix.Insert(fix.LineEnd(src, before.Where().End), "\n\n\n"+strings.Join(patchHelpers[name.Name], "\n")))
	}
	replaceGone(p, name, "a function that sets the method on the class", edits...)
}

// portReducedPrice writes what the price of a sale's line after its discount was computed from.
func portReducedPrice(p *check.Pass, attribute *ast.Attribute) {
	name := attribute.Attr
	if goneFrom(p, name.Name, name.Span.End) == "sale.order.line" && isRepeatable(p, attribute.Value) {
		written := strings.ReplaceAll("($.price_unit * (1 - $.discount / 100))", "$", p.File.Written(attribute.Value.Where()))
		replaceGone(p, name, written, fix.Replace(attribute.Span, written))
	}
}

// portPrecision is for a rounding, such as 0.01, that is given as a number of digits.
func portPrecision(p *check.Pass, call *ast.Call) {
	digits := call.Argument("precision_digits", map[bool]int{true: 2, false: 1}[facts.CalleeName(call) == "float_compare"])
	if !strings.HasSuffix(ast.LastName(digits), "rounding") || p.On(series.DigitsMayBeFractions) {
		return
	}
	naming := fix.Insert(digits.Where().Start, "precision_rounding=")
	if keyword := keywordOf(call, "precision_digits"); keyword != nil {
		naming = fix.Replace(keyword.Arg.Span, "precision_rounding")
	} else if call.Args[len(call.Args)-1] != digits {
		return
	}
	changed(p, series.DigitsMayBeFractions, digits.Where(), "a rounding as precision_digits", "Give it as precision_rounding").
		PortFix("Write precision_rounding", naming)
}

func portConversion(p *check.Pass, call *ast.Call, name ast.Ident) {
	if goneFrom(p, name.Name, name.Span.End) == "res.currency" && len(call.Args) == 2 {
		replaceGone(p, name, "_convert", fix.Replace(name.Span, "_convert"))
	}
}

// portRenamedModel rewrites a string that is the old name of a model, wherever it stands.
func portRenamedModel(p *check.Pass, constant *ast.Constant) {
	at := constant.Pieces[0]
	if !strings.Contains(constant.Value, ".") || !p.Whole() || !successors.IsListed(constant.Value) || p.Schema().Model(constant.Value) != nil {
		return
	}
	if successor := facts.Finder(p).Model(constant.Value); successor.IsCertain && p.File.Written(at) == constant.Value {
		isRewritten(p)[at.End] = true
		p.Report(at, "%s is gone", constant.Value).Remedy(successor.String()).PortFix("Write "+successor.Name, fix.Replace(at, successor.Name))
	}
}
