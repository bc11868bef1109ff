package names

import (
	"maps"
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/xml"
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
	report := p.Report(ref.Span, "%s has no %s %s", model.Name, nounOf(ref), ref.Name).
		WarningIf(verdict.Tolerated).OnUseIf(ref.OnUse).Remedy("Define it, or correct the name.")
	switch successor := renamed[ref.Name]; {
	case model.Field(successor) != nil:
		report.Remedy("In this series it is `" + successor + "`.")
		// A privilege is a record of another model than a category, so the value must change too.
		if successor != "privilege_id" {
			report.UnsafeFix("Write "+successor, fix.Replace(ref.Span, successor))
		}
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
