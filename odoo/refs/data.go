package refs

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// loaderAttributes are those that hold one name, by the tag that Odoo's loader reads them on.
var loaderAttributes = map[string]map[string]Kind{
	"record":     {"model": Model, "uid": XMLID},
	"field":      {"ref": XMLID, "model": Model},
	"template":   {"inherit_id": XMLID, "website_id": XMLID},
	"menuitem":   {"parent": XMLID, "action": XMLID},
	"delete":     {"id": XMLID, "model": Model},
	"function":   {"model": Model, "uid": XMLID},
	"value":      {"model": Model},
	"report":     {"model": Model, "paperformat": XMLID},
	"act_window": {"view_id": XMLID, "res_model": Model, "src_model": Model, "binding_model": Model},
}

var (
	aGroup, aView, anAction = Owner{Model: "res.groups"}, Owner{Model: "ir.ui.view"}, Owner{Model: "ir.actions.actions"}
	expectedBy              = map[string]Owner{"inherit_id": aView, "view_id": aView, "parent": {Model: "ir.ui.menu"}, "action": anAction}
)

// namingFields are the fields, in XML or CSV, whose text may be one name.
var namingFields = map[string]Kind{"model": Model, "res_model": Model, "src_model": Model, "report_name": XMLID}

// naming is what the text of a record's field mentions; its Kind is 0 if nothing.
func naming(model, field string) Reference {
	sure := model == "ir.ui.view" || model == "ir.actions.act_window" || model == "ir.actions.report" && field == "model"
	return Reference{Kind: namingFields[field], Use: Data, Guess: !sure, Optional: model == "ir.actions.report"}
}

func (r *reader) container(parent *xml.Node) {
	for _, node := range parent.Children {
		switch {
		case r.cursor >= 0 && !node.Span.Touches(r.cursor):
		case node.Tag == "odoo" || node.Tag == "openerp" || node.Tag == "data":
			r.container(node)
		case strings.Contains(r.written(node.Span), r.filter):
			r.instruction(node, "", false)
		}
	}
}

// instruction reads an element that the loader acts on, in a record of a model.
func (r *reader) instruction(node *xml.Node, model string, optional bool) {
	optional = optional || node.Tag == "delete" || slices.Contains([]string{"0", "false", "off"}, strings.ToLower(node.Get("forcecreate")))
	for _, attr := range node.Attrs {
		switch kind := loaderAttributes[node.Tag][attr.Name]; {
		case kind != 0:
			expected := expectedBy[attr.Name]
			if attr.Name == "ref" {
				expected = Owner{model, []string{node.Get("name")}}
			}
			r.add(Reference{Kind: kind, Use: Data, Owner: expected, Optional: optional && kind == XMLID}, attr.Span)
		case attr.Name == "id" && datafile.Declares(node.Tag):
			r.add(Reference{Kind: XMLID, Use: Declaration, Optional: node.Attr("forcecreate") != nil || node.Tag == "menuitem"}, attr.Span)
		case attr.Name == "groups":
			r.addIDs(Reference{Use: Data, Owner: aGroup}, attr.Span)
		case attr.Name == "eval" || attr.Name == "search" || attr.Name == "context":
			r.refs(r.words(attr.Span), Reference{Use: Data, Optional: node.Tag == "delete"})
		case attr.Name == "name" && node.Tag == "function":
			r.add(Reference{Kind: Method, Use: Data, Owner: Owner{Model: node.Get("model")}}, attr.Span)
		case attr.Name == "name" && node.Tag == "report":
			r.add(Reference{Kind: XMLID, Use: Data, Guess: true}, attr.Span)
		case attr.Name == "name" && node.Tag == "field":
			r.add(Reference{Kind: Field, Use: Data, Owner: Owner{Model: model}}, r.before(attr.Span, "@"))
			r.value(node, model)
		}
	}
	switch kind := node.Get("type"); {
	case node.Tag == "template" || node.Tag == "field" && (kind == "xml" || kind == "html"):
		r.markup(node)
	case node.Tag == "record":
		model = node.Get("model")
		fallthrough
	default:
		for _, child := range node.Children {
			if loaderAttributes[child.Tag] != nil {
				r.instruction(child, model, optional && node.Tag == "record")
			}
		}
	}
	if r.addon != nil && (node.Tag == "template" && r.filter == "" || node.Tag == "record" && strings.HasSuffix(model, "ir.ui.view")) {
		r.view(index.Qualify(r.addon.Name, cmp.Or(node.Get("id"), node.Get("t-name"))), node)
	}
}

// value reads the text of a record's field.
func (r *reader) value(field *xml.Node, model string) {
	name, written := field.Get("name"), field.TextSpan
	if eval := field.Attr("eval"); eval != nil {
		written = eval.Span
	} else if m := naming(model, name); m.Kind != 0 && field.Attr("ref") == nil {
		// Reports of other types have names that are no templates.
		if name == "report_name" && model == "ir.actions.report" && !slices.ContainsFunc(field.Parent.Children, func(other *xml.Node) bool {
			return other.Get("name") == "report_type" && !strings.HasPrefix(strings.TrimSpace(other.Text), "qweb-")
		}) {
			m = Reference{Kind: XMLID, Use: Template}
		}
		r.add(m, written)
	}
	switch {
	case !strings.HasPrefix(model, "ir."):
	case name == "domain" || name == "domain_force":
		r.domain(r.words(written), Reference{Use: Domain, Owner: r.subjectOf(field.Parent), Optional: true})
	case name == "context":
		r.context(r.words(written), r.subjectOf(field.Parent), false)
	case name == "code":
		r.refs(r.words(written), Reference{Use: Python})
		r.addMatches(Reference{Kind: Method, Use: Python, Owner: r.subjectOf(field.Parent)}, written, callOnRecords)
	}
}

var callOnRecords = lazyregexp.Compile(`(?:^|[^\w.])(?:model|records?)\.(\w+)\(`)

// subjectOf is the model that an action or a rule is about.
func (r *reader) subjectOf(record *xml.Node) Owner {
	for _, field := range record.Children {
		if name := field.Get("name"); name == "res_model" {
			return Owner{Model: strings.TrimSpace(field.Text)}
		} else if name == "model_id" && r.addon != nil {
			return Owner{Model: r.ModelOfID(index.Qualify(r.addon.Name, field.Get("ref")))}
		}
	}
	return Owner{}
}

var idSuffix = lazyregexp.Compile(`[:/]id$`)

func (r *reader) csv() {
	model := datafile.ModelOfCSV(r.path)
	var header []string
	datafile.Rows(r.Source, func(cells []text.Span) {
		if header == nil {
			for _, cell := range cells {
				if header = append(header, strings.ToLower(r.written(cell))); cell.Start < cell.End {
					cell = r.before(cell, ":@.")
					cell.End -= int32(len(idSuffix.FindString(r.written(cell))))
					r.addPath(Reference{Use: CSV, Owner: Owner{Model: model}}, cell, "/")
				}
			}
			return
		}
		for i, cell := range cells[:min(len(cells), len(header))] {
			switch m := naming(model, header[i]); {
			case cell.Start == cell.End && !cell.Touches(r.cursor):
			case header[i] == "id":
				r.add(Reference{Kind: XMLID, Use: Declaration, Optional: true}, cell)
			case idSuffix.MatchString(header[i]):
				r.addIDs(Reference{Use: CSV, Owner: Owner{model, strings.Split(idSuffix.ReplaceAllString(header[i], ""), "/")}}, cell)
			case m.Kind != 0:
				r.add(m, cell)
			}
		}
	})
}
