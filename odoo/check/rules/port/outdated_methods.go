package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file finds the calls of methods that are gone or have changed, and has the rewrites that take a few lines.

func portCall(p *check.Pass, call *ast.Call) {
	renameKeyword := func(old series.Range, name, successor string) {
		if keyword := keywordOf(call, name); keyword != nil {
			rename(p, old, keyword.Arg, successor)
		}
	}
	portProductKeywords(p, call)
	portKeywordsAsKeys(p, call)
	if attrs := keywordOf(call, "attrs"); attrs != nil && facts.MemberOf("E", call.Func) != nil {
		reportModifiersInCode(p, attrs.Arg.Span)
	}
	switch ast.LastName(call.Func) {
	case "Many2one", "One2many", "Many2many":
		renameKeyword(series.AutoJoin, "auto_join", "bypass_search_access")
		portDomainOfField(p, call)
	case "float_compare", "float_is_zero", "float_round":
		portPrecision(p, call)
	case "Form":
		renameKeyword(series.FormTakesRecordp, "recordp", "record")
	case "safe_eval":
		if keyword := keywordOf(call, "nocopy"); keyword != nil {
			rewrite(p, series.SafeEvalCopies, keyword.Arg, "nothing", fix.RemoveKeyword(p.File.Source(), call, keyword)...)
		}
	case "with_context", "dict":
		portComposerKeywords(p, call)
	}
	method, isMethod := call.Func.(*ast.Attribute)
	if !isMethod {
		return
	}
	name, model := method.Attr, modelAt(p, method.Attr.Span.End)
	defer portArguments(p, call, method)
	switch name.Name {
	case "message_post", "message_notify":
		portPostKeywords(p, call, method)
	case "_render_template", "_render_field":
		portRenderingOption(p, call)
	}
	// An override passes on what it is given, so its call of super changes with its own parameters.
	if isSuper(method.Value) {
		if count := keywordOf(call, "count"); count != nil && name.Name == "search" && facts.IsName(count.Value, "count") {
			rewrite(p, series.SearchCounts, count.Arg, "nothing, since search_count no longer calls search", fix.RemoveKeyword(p.File.Source(), call, count)...)
		}
		return
	}
	ofEnvironment := func(old series.Range, successor string) {
		rewrite(p, old, name, successor, fix.Replace(text.Span{Start: name.Span.Start, End: call.Span.End}, successor))
	}
	switch name.Name {
	case "check_access_rights", "check_access_rule":
		portAccessCheck(p, call, name)
	case "_render_qweb_pdf", "_render_qweb_html", "_render_qweb_text", "_render":
		portRendering(p, call, method)
	case "message_post":
		portMessageBody(p, call)
	case "ref", "browse_ref":
		portDemoRecord(p, call, method)
	case "assertEqual":
		portLockAssertion(p, call, name)
	case "_name_search":
		portNameSearchCall(p, call, method)
	case "_read_group":
		portGroupedRead(p, call, name)
	case "message_post_with_template":
		portPostWithTemplate(p, call, method)
	case "_onchange_template_id":
		portTemplateOnchange(p, call, name)
	case "_patch_method", "_revert_method":
		portPatch(p, call, method)
	case "copy":
		portCopyOfTax(p, call, method)
	case "set", "get":
		portModifiersInCode(p, call.Argument("", 0))
		if name.Name == "get" && model == "ir.default" {
			rename(p, series.PublicDefaultsGet, name, "_get")
		}
	case "compute":
		portConversion(p, call, name)
	case "_get_move_lines":
		if goneFrom(p, name.Name, name.Span.End) == "stock.move" {
			replaceGone(p, name, "move_line_ids", fix.Replace(text.Span{Start: name.Span.Start, End: call.Span.End}, "move_line_ids"))
		}
	case "first":
		if facts.IsName(method.Value, "fields") && len(call.Args) == 1 && !p.On(series.FirstOfRecords) {
			p.Report(name.Span, "odoo.fields no longer has first").Remedy("Take a slice.").
				SafeFix("Write [:1]", fix.Replace(call.Span, primary(p, call.Args[0])+"[:1]"))
		}
	case "_search":
		if user := keywordOf(call, "access_rights_uid"); user != nil && ast.LastName(user.Value) == "SUPERUSER_ID" {
			rewrite(p, series.SearchTakesUser, user.Arg, "sudo()", append(fix.RemoveKeyword(p.File.Source(), call, user), fix.Insert(name.Span.Start, "sudo()."))...)
		}
	case "_sendmany":
		if goneFrom(p, name.Name, name.Span.End) == "bus.bus" && len(call.Args) == 1 {
			isRewritten(p)[name.Span.End] = true
			each := "[" + p.File.Written(method.Value.Where()) + "._sendone(*notification) for notification in " + primary(p, call.Args[0]) + "]"
			p.Report(name.Span, "bus.bus:_sendmany is gone").Remedy("Call _sendone for each.").SafeFix("Call _sendone", fix.Replace(call.Span, each))
		}
	case "mapped", "filtered", "sorted":
		portPath(p, call.Argument("func", 0))
	case "_check_immediate":
		if goneFrom(p, name.Name, name.Span.End) == "stock.picking" {
			isRewritten(p)[name.Span.End] = true
			p.Report(name.Span, "no transfer asks any more whether it is immediate").Remedy("Remove the code for those that did.").
				PortFix("Take none for immediate", fix.Replace(name.Span, "browse"))
		}
	case "_read":
		if len(call.Args) == 1 && goneFrom(p, name.Name, name.Span.End) != "" {
			rename(p, series.ReadFetches, name, "fetch")
		}
	case "create_returns":
		portReturn(p, method)
	case "flush", "recompute":
		if model != "" || keywordOf(call, "fnames") != nil {
			ofEnvironment(series.OneFlushMethod, "env.flush_all()")
		}
	case "invalidate_cache", "refresh":
		if model != "" || name.Name != "refresh" {
			ofEnvironment(series.OneFlushMethod, "env.invalidate_all()")
		}
	case "norecompute":
		if ast.LastName(method.Value) == "env" {
			rewrite(p, series.RecomputingCanBePaused, name, "a context that does nothing",
				append(importOf(p, "contextlib", "nullcontext"), fix.Replace(call.Span, "nullcontext()"))...)
		}
	case "clear_cache":
		if _, isOfMethod := method.Value.(*ast.Attribute); isOfMethod && len(call.Args) == 1 {
			rewrite(p, series.CachesClearThemselves, name, "env.registry.clear_cache()", fix.Replace(call.Span, primary(p, call.Args[0])+".env.registry.clear_cache()"))
		}
	case "clear_caches":
		if model != "" {
			ofEnvironment(series.ModelsClearCaches, "env.registry.clear_cache()")
		}
	case "user_has_groups":
		rewrite(p, series.UserHasGroups, name, "env.user.has_groups", fix.Replace(name.Span, "env.user.has_groups"))
		renameKeyword(series.UserHasGroups, "groups", "group_spec")
	case "name_get":
		pairs := "[(record.id, record.display_name) for record in " + p.File.Written(text.Span{Start: call.Span.Start, End: name.Span.Start - 1}) + "]"
		rewrite(p, series.NameGetIsCalled, name, "display_name", fix.Replace(call.Span, pairs))
	case "get_xml_id":
		rename(p, series.GetXMLID, name, "get_external_id")
	case "xmlid_to_res_id", "xmlid_to_res_model_res_id", "xmlid_lookup":
		rename(p, series.PublicXMLIDMethods, name, "_"+name.Name)
	case "get_object_reference":
		rename(p, series.PublicXMLIDMethods, name, "check_object_reference")
	case "message_post_with_view":
		rename(p, series.PostsWithView, name, "message_post_with_source")
		fallthrough
	case "message_post_with_source":
		renameKeyword(series.PostsWithView, "values", "render_values")
	case "name_search":
		renameKeyword(series.NameSearchTakesArgs, "args", "domain")
	case "search":
		renameKeyword(series.SearchTakesArgs, "args", "domain")
		if count := keywordOf(call, "count"); count != nil && len(call.Args) == 1 && len(call.Keywords) == 1 && p.File.Written(count.Value.Where()) == "True" {
			rewrite(p, series.SearchCounts, count.Arg, "search_count", fix.Replace(name.Span, "search_count"), fix.Remove(call.Args[0].Where().End, count.Span.End))
		}
	}
}

func portAccessCheck(p *check.Pass, call *ast.Call, name ast.Ident) {
	operation, successor := call.Argument("operation", 0), "check_access"
	if raises := call.Argument("raise_exception", 1); raises != nil {
		successor = map[string]string{"True": "check_access", "False": "has_access"}[p.File.Written(raises.Where())]
	}
	if operation == nil || successor == "" {
		return
	} else if name.Name == "check_access_rights" {
		successor = "browse()." + successor // Without records, only the rights on the model count.
	}
	rewrite(p, series.SeparateAccessChecks, name, successor,
		fix.Replace(text.Span{Start: name.Span.Start, End: call.Span.End}, successor+"("+p.File.Written(operation.Where())+")"))
}

// portRecursionCheck rewrites "not records._check_recursion()".
func portRecursionCheck(p *check.Pass, negation *ast.UnaryOp) {
	method, isMethod := calleeOf(negation.Operand).(*ast.Attribute)
	if isMethod && negation.Op == "not" && method.Attr.Name == "_check_recursion" && negation.Operand.Where().End == negation.Span.End &&
		len(negation.Operand.(*ast.Call).Keywords) == 0 {
		rewrite(p, series.SeparateAccessChecks, method.Attr, "_has_cycle",
			fix.Remove(negation.Span.Start, method.Span.Start), fix.Replace(method.Attr.Span, "_has_cycle"))
	}
}

func portRendering(p *check.Pass, call *ast.Call, method *ast.Attribute) {
	model, report := modelAt(p, method.Attr.Span.End), method.Value
	_, isOnModel := report.(*ast.Subscript)
	if !crosses(p, series.ReportsRenderThemselves) || isOnModel || len(call.Args) != 1 || keywordOf(call, "res_ids") != nil ||
		model != "ir.actions.report" && (model != "" || method.Attr.Name == "_render") {
		return
	}
	changed(p, series.ReportsRenderThemselves, method.Attr.Span, method.Attr.Name+" without a report", "Give the report as the first argument").
		PortFix("Give the report", fix.Insert(call.Args[0].Where().Start, strings.Join(strings.Fields(p.File.Written(report.Where())), " ")+", "))
}

var htmlTag = lazyregexp.Compile(`</\w+>|<br\b`)

func portMessageBody(p *check.Pass, call *ast.Call) {
	body := call.Argument("body", -1)
	if body != nil && !p.File.IsPortedTest && crosses(p, series.BodiesAreHTML) && slices.ContainsFunc(ast.Strings(body), htmlTag.MatchString) &&
		!strings.Contains(p.File.Written(call.Span), "Markup") && keywordOf(call, "body_is_html") == nil {
		changed(p, series.BodiesAreHTML, body.Where(), "HTML in a plain string", "Make it a Markup, and format the values into that")
	}
}

// portFirstName rewrites name_get()[0][1].
func portFirstName(p *check.Pass, outer *ast.Subscript) {
	if inner, isSubscript := outer.Value.(*ast.Subscript); isSubscript && strings.HasSuffix(p.File.Written(outer.Span), ".name_get()[0][1]") {
		if method := inner.Value.(*ast.Call).Func.(*ast.Attribute); !isSuper(method.Value) {
			rewrite(p, series.NameGetIsCalled, method.Attr, "display_name", fix.Replace(text.Span{Start: method.Attr.Span.Start, End: outer.Span.End}, "display_name"))
		}
	}
}

// needlessCalls are the methods that Odoo has dropped because it now does their work by itself.
var needlessCalls = strings.Fields(`stock.return.picking:_onchange_picking_id mail.compose.message:_onchange_template_id_wrapper`)

func portCallStatement(p *check.Pass, statement *ast.ExprStmt) {
	method, isMethod := calleeOf(statement.Value).(*ast.Attribute)
	if !isMethod || isSuper(method.Value) {
		return
	}
	name := method.Attr
	switch member := goneFrom(p, name.Name, name.Span.End) + ":" + name.Name; {
	case slices.Contains(needlessCalls, member):
		isRewritten(p)[name.Span.End] = true
		p.Report(name.Span, "%s is gone, and needs no call", member).Remedy("Leave the call out.").
			PortFix("Remove the call", withoutStatement(p, statement.Span))
	case member == "stock.picking:action_set_quantities_to_reservation":
		isRewritten(p)[name.Span.End] = true
		p.Report(name.Span, "%s is gone", member).Remedy("A move has its reserved quantity already. Mark it as picked.").
			PortFix("Mark the moves as picked", fix.Replace(text.Span{Start: name.Span.Start, End: statement.Span.End},
				`move_ids.filtered("quantity").picked = True`))
	}
}
