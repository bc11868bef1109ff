package names

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

func nounOf(ref *refs.Reference) string {
	if ref.Kind == refs.Method {
		return "method"
	}
	return "field"
}

// membersUsedAs makes the hook of a rule about the fields and methods that are named for one use.
func membersUsedAs(use refs.Use) func(*check.Pass, *refs.Reference) {
	return func(p *check.Pass, ref *refs.Reference) {
		if ref.Use == use && (ref.Kind == refs.Field || ref.Kind == refs.Method) {
			checkMember(p, ref)
		}
	}
}

// renamed are the fields that ports to a later series trip over most.
var renamed = map[string]string{
	"groups_id": "group_ids", "users": "user_ids", "category_id": "privilege_id", "product_uom": "product_uom_id",
	"tax_id": "tax_ids",
}

// successors are the methods that have taken the place of those that later series have dropped.
var successors = map[string]string{
	"name_get": "_compute_display_name", "flush": "flush_model", "invalidate_cache": "invalidate_model",
	"refresh": "invalidate_model", "recompute": "flush_model", "fields_view_get": "get_view",
	"_fields_view_get": "_get_view", "_name_search": "_search_display_name", "get_xml_id": "get_external_id",
	"message_post_with_view": "message_post_with_source", "message_post_with_template": "message_post_with_source",
	"_where_calc": "_search", "generate_email": "_generate_template",
}

// checkMember reports a field or a method that no addon has.
func checkMember(p *check.Pass, ref *refs.Reference) {
	verdict := facts.Judge(p, ref)
	if verdict.Fault == facts.DeadEnd {
		p.Report(ref.Span, "%s is of type %s, so nothing can follow it", verdict.Last.Name, verdict.Last.Kind()).
			WarningIf(verdict.Tolerated).Remedy("End the path there.")
	}
	if verdict.Fault != facts.Unknown {
		return
	}
	model := verdict.Model
	subject := model.Name
	if ref.Super {
		subject = "super() of " + subject
	}
	report := verdict.Grade(p, ref, p.Report(ref.Span, "%s has no %s %s", subject, nounOf(ref), ref.Name)).
		Remedy("Define it, or correct the name.")
	switch successor := renamed[ref.Name]; {
	case ref.Kind == refs.Method && model.Chain(successors[ref.Name]) != nil:
		report.Remedy("This series has `" + successors[ref.Name] + "` in its place.")
	case ref.Use == refs.Inverse && offerInverse(report, ref, model):
	case strings.Contains(ref.Name, ",") && (ref.Use == refs.Depends || ref.Use == refs.Trigger):
		offerSplit(p, report, ref)
	case ref.Name == "user_has_groups":
		report.Remedy("Use `self.env.user.has_groups`.")
	case ref.Super && ref.Name == ref.Member:
		report.Remedy("This overrides nothing, so Odoo does not call it. Find the method that has taken its place.").
			Nearest(ref.Name, text.Span{}, model.MethodNames)
	case model.Field(successor) != nil:
		report.Remedy("In this series it is `" + successor + "`.")
		// A privilege is a record of another model than a category, so the value must change too.
		if successor != "privilege_id" {
			report.UnsafeFix("Write "+successor, fix.Replace(ref.Span, successor))
		}
	case ref.Use == refs.Domain && (ref.Name == "1" || ref.Name == "0"):
		report.Remedy("For all records write (1, '=', 1), and for none (0, '=', 1), without quotes around the numbers.")
	case model.Name == "ir.cron" && (ref.Name == "numbercall" || ref.Name == "doall"):
		report.Remedy("This series has dropped it: remove it.")
		if field := fieldElements(p)[ref.Span.Start]; field != nil {
			report.UnsafeFix("Remove the field "+ref.Name, fix.RemoveWithLine(p.File.Source(), field.Span))
		}
	case ref.Kind == refs.Method:
		report.Nearest(ref.Name, ref.Span, model.MethodNames)
	default:
		report.Nearest(ref.Name, ref.Span, func() []string { return slices.Collect(maps.Keys(model.Fields())) })
	}
}

// fieldElements holds the <field> elements of the records in an XML file, by where their names start.
var fieldElements = check.PerFile(func(p *check.Pass) map[int32]*xml.Node {
	if p.File.Extension != ".xml" {
		return nil
	}
	byName := map[int32]*xml.Node{}
	for node := range p.File.XML().Top.All() {
		if name := node.Attr("name"); name != nil && node.Tag == "field" && node.Parent.Tag == "record" {
			byName[name.Span.Start] = node
		}
	}
	return byName
})
