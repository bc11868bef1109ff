package model

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
)

// The rule invalid-model judges here the settings that name fields.

var termOfOrder = lazyregexp.Compile(
	`(?i)^\s*"?([a-z0-9_]+)"?(\.[a-z0-9_]+)?(:[a-z_]+)?(?:\s+(?:desc|asc))?(\s+nulls (?:first|last))?\s*$`)

// hasOwnSQL reports whether an addon gives a model its own way to turn an order into SQL.
func hasOwnSQL(model *orm.Model) bool {
	return slices.ContainsFunc([]string{
		"_generate_order_by", "_generate_order_by_inner", "_check_qorder", "_order_to_sql", "_order_field_to_sql",
		"_field_to_sql", "_search",
	}, func(method string) bool { return isOverridden(model, method) })
}

func isOverridden(model *orm.Model, name string) bool {
	return slices.ContainsFunc(model.Chain(name), func(method orm.Method) bool {
		return method.Addon != "" && (method.Declared == nil || method.Declared.Model != "base")
	})
}

// checkOrder leaves a field that does not exist to the rule about those.
func checkOrder(p *check.Pass, class *check.Class) {
	order, model := class.Setting("_order"), class.Joined
	if order.AsString() == "" || model.Kind == index.Abstract {
		return
	}
	for term := range strings.SplitSeq(order.Text, ",") {
		parts := termOfOrder.FindStringSubmatch(term)
		isTooNew := parts != nil && !p.On(series.OrderWithNulls) &&
			(parts[4] != "" || parts[2] != "" && (parts[2] != ".id" || !p.On(series.OrderByLinkID)))
		if parts == nil || isTooNew {
			if !isOverridden(model, "_check_qorder") && !isOverridden(model, "_generate_order_by") {
				p.Report(order.Span, "Odoo cannot sort by %q", strings.TrimSpace(term)).OnUse().
					Remedy("List fields with commas between them, each with asc or desc at most.")
			}
			return
		}
		field := model.Field(parts[1])
		if field == nil || hasOwnSQL(model) {
			continue
		}
		inDatabase, known := field.InDatabase()
		isJoined := p.On(series.OrderNeedsSQL) && field.Origin() != field
		if field.Kind() == "many2one" && parts[2] != "" && parts[2] != ".id" {
			p.Report(order.Span, "Odoo cannot sort by a field of the record that %s leads to", field.Name).OnUse().
				Remedy("Sort by " + field.Name + " itself, or by a stored related field.")
		} else if known && !inDatabase && !isJoined || isToMany(field) {
			p.Report(order.Span, "Odoo cannot sort by %s, which has no column", field.Name).OnUse().
				WarningIf(!p.On(series.OrderNeedsSQL)).Remedy("Store the field, or sort by another.")
		}
	}
}

// reportMissingField reports a name in a setting that is no field of a model. It returns nil if there may be one.
func reportMissingField(p *check.Pass, model *orm.Model, name string, value python.Value) *check.Report {
	if name == "" || model.Field(name) != nil || facts.MayHave(p, model, name) {
		return nil
	}
	report := p.Report(value.Span, "%s has no field %s", model.Name, name).Remedy("Define it, or correct the name.")
	at := contentOf(p, value)
	if name != value.Text {
		at.End = at.Start
	}
	return report.Nearest(name, at, func() []string { return slices.Collect(maps.Keys(model.Fields())) })
}

func checkNamingFields(p *check.Pass, class *check.Class) {
	model := class.Joined
	// A _rec_name that any other model lacks is an unknown field like any other.
	if name := class.Setting("_rec_name"); strings.Contains(name.AsString(), ".") {
		p.Report(name.Span, "_rec_name must name a field of the model itself").
			Remedy("Name a related field that has this path.")
	} else if model.Kind == index.Abstract {
		reportMissingField(p, model, name.AsString(), name)
	}
	if name := class.Setting("_active_name"); !slices.Contains([]string{"", "active", "x_active"}, name.AsString()) {
		p.Report(name.Span, "_active_name can only be active or x_active").Remedy("Call the field active.")
	} else {
		reportMissingField(p, model, name.AsString(), name)
	}
	names := class.Setting("_rec_names_search")
	if !p.On(series.NamesToSearch) || model.Kind == index.Abstract {
		return
	} else if names.AsString() != "" {
		p.Report(names.Span, "_rec_names_search must be a list, so Odoo takes each letter of this string for a name").
			OnUse().Remedy("Put it in brackets.").
			SafeFix("Make it a list", fix.Replace(names.Span, "["+p.File.Written(names.Span)+"]"))
	}
	for i := 0; names.IsSequence() && i < len(names.Items); i++ {
		owner := model
		for step := range strings.SplitSeq(names.Items[i].AsString(), ".") {
			if report := reportMissingField(p, owner, step, names.Items[i]); report != nil {
				report.OnUse()
			}
			if owner = p.Schema().Follow(owner.Name, step); owner == nil {
				break
			}
		}
	}
}

func checkHierarchy(p *check.Pass, class *check.Class) {
	model, store := class.Joined, class.Setting("_parent_store")
	if model.Table() == "" {
		return
	}
	// Where the column is missing, the install makes it and fills it at once.
	lacksPath := model.Setting("_parent_store").Truthy() && model.Field("parent_path") == nil &&
		!facts.MayHave(p, model, "parent_path")
	if lacksPath && store.Truthy() {
		p.Report(store.Span, "_parent_store needs a field parent_path").
			Remedy("Add parent_path = fields.Char(index=True).")
	} else if store.Truthy() && model.Field("parent_path") != nil && p.On(series.ParentPathIndexed) {
		if indexed, known := model.Field("parent_path").Flag("index"); known && !indexed {
			p.Report(store.Span, "Odoo logs an error, since parent_path has no index").WarningIf(true).
				Remedy("Give parent_path index=True.")
		}
	}
	var report *check.Report
	if name := class.Setting("_parent_name"); name.Kind == python.String {
		report = reportMissingField(p, model, name.Text, name)
	} else if store.Truthy() && model.Setting("_parent_name").Kind == python.Absent {
		if report = reportMissingField(p, model, "parent_id", store); report != nil {
			report.Remedy("Add a Many2one parent_id to the model itself, or name one in _parent_name.")
		}
	}
	if report != nil {
		report.OnUse()
	}
}

func checkOwnStorage(p *check.Pass, class *check.Class) {
	auto, model := class.Setting("_auto"), class.Joined
	if auto.Kind != python.False || class.Extends || model.Kind == index.Abstract {
		return
	}
	isGiven := func(name string) bool { return model.Setting(name).Kind != python.Absent || isOverridden(model, name) }
	if !slices.ContainsFunc([]string{"init", "_auto_init", "_table_query", "_table", "_search"}, isGiven) {
		p.Report(auto.Span, "Odoo makes no table for %s, and the model makes none itself", model.Name).WarningIf(true).
			Remedy("Give it a _table_query or a method init that creates a view, or derive it from AbstractModel.")
	}
}
