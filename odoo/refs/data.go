package refs

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/xml"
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
	aView    = Owner{Model: "ir.ui.view"}
	anAction = Owner{Model: "ir.actions.actions"}
	// expectedBy is the model of the record that an attribute must name.
	expectedBy = map[string]Owner{
		"inherit_id": aView, "view_id": aView, "parent": {Model: "ir.ui.menu"}, "action": anAction,
	}
)

func (r *reader) container(parent *xml.Node) {
	for _, node := range parent.Children {
		switch {
		case !r.matters(node.Span):
		case node.Tag == "odoo" || node.Tag == "openerp" || node.Tag == "data":
			r.container(node)
		default:
			r.instruction(node, "", false)
			if r.filter != "" {
				r.leaveXMLOver(node)
			}
		}
	}
}

// instruction reads an element that the loader acts on, in a record of a model.
func (r *reader) instruction(node *xml.Node, model string, optional bool) {
	optional = optional || node.Tag == "delete" || isUnforced(node) && series.UnforcedRecordsMayLackRefs.In(r.Series())
	for _, attr := range node.Attrs {
		r.loaderAttribute(node, attr, model, optional)
	}
	r.clientRecord(node)
	switch kind := node.Get("type"); {
	case node.Tag == "template" || node.Tag == "field" && (kind == "xml" || kind == "html"):
		r.markup(node)
	case node.Tag == "record":
		model = node.Get("model")
		r.record(node, model)
		fallthrough
	default:
		for _, child := range node.Children {
			// A field in a field is markup whose type has been forgotten.
			if loaderAttributes[child.Tag] != nil && (node.Tag != "field" || child.Tag != "field") {
				r.instruction(child, model, optional && node.Tag == "record")
			}
		}
	}
	isView := node.Tag == "record" && strings.HasSuffix(model, "ir.ui.view")
	if node.Tag == "template" {
		r.template(node, r.reportVariables(node))
	}
	if r.addon != nil && (isView || node.Tag == "template" && r.filter == "") {
		r.view(index.Qualify(r.addon.Name, cmp.Or(node.Get("id"), node.Get("t-name"))), node)
	}
}

func isUnforced(node *xml.Node) bool {
	return slices.Contains([]string{"0", "false", "off"}, strings.ToLower(node.Get("forcecreate")))
}

// noteExact is note for a name that the loader looks up just as it is written, with any blanks and signs in it.
func (r *reader) noteExact(ref Reference, name phrase) {
	if isPlainName(name.text) || r.cursor >= 0 || r.filter != "" || ref.Guess {
		r.note(ref, name)
		return
	}
	ref.Name, ref.Span = name.text, name.span()
	if ref.Kind == XMLID && r.addon != nil {
		ref.Name = index.Qualify(r.addon.Name, ref.Name)
	}
	if !r.rehearsing && (ref.Kind != Field && ref.Kind != Method || ref.Owner.Model != "") {
		r.References = append(r.References, ref)
	}
}

// loaderGroups reads the attribute groups. In all but a template, "-" before a group takes that away.
func (r *reader) loaderGroups(node *xml.Node, attr xml.Attr) {
	for group := range r.attributeText(attr.Span).split(",") {
		if node.Tag != "template" {
			group, _ = group.after("-")
		}
		r.noteExact(Reference{Kind: XMLID, Use: Data, Owner: aGroup}, group)
	}
}

func (r *reader) loaderAttribute(node *xml.Node, attr xml.Attr, model string, optional bool) {
	switch kind := loaderAttributes[node.Tag][attr.Name]; {
	case kind != 0:
		expected := expectedBy[attr.Name]
		if attr.Name == "ref" {
			expected = Owner{model, []string{node.Get("name")}}
		}
		ref := Reference{Kind: kind, Use: Data, Owner: expected, Optional: optional && kind == XMLID}
		r.noteExact(ref, r.attributeText(attr.Span))
	case attr.Name == "id" && datafile.Declares(node.Tag):
		mayUpdate := node.Attr("forcecreate") != nil || node.Tag == "menuitem"
		r.add(Reference{Kind: XMLID, Use: Declaration, Optional: mayUpdate}, attr.Span)
	case attr.Name == "groups":
		r.loaderGroups(node, attr)
	case attr.Name == "eval" || attr.Name == "search" || attr.Name == "context":
		r.loaderCode(node, attr, model)
	case attr.Name == "use" && node.Attr("model") != nil:
		r.add(Reference{Kind: Field, Use: Data, Owner: Owner{Model: node.Get("model")}, Optional: true}, attr.Span)
	case attr.Name == "name" && node.Tag == "function":
		r.noteExact(Reference{Kind: Method, Use: Data, Owner: Owner{Model: node.Get("model")}}, r.verbatim(attr.Span))
	case attr.Name == "name" && node.Tag == "report":
		r.add(Reference{Kind: XMLID, Use: Data, Guess: true}, attr.Span)
	case attr.Name == "name" && node.Tag == "field":
		r.noteExact(Reference{Kind: Field, Use: Data, Owner: Owner{Model: model}}, r.verbatim(attr.Span).before("@"))
		r.namedInText(node, model)
	}
}

// loaderCode reads an attribute that the loader evaluates.
func (r *reader) loaderCode(node *xml.Node, attr xml.Attr, model string) {
	if r.parsed[attr.Span] {
		return
	}
	field := Reference{Kind: Field, Use: Data, Optional: node.Tag == "delete"}
	comodel := recordsOf(model).then(node.Get("name"))
	var purposes []purpose
	switch {
	case attr.Name == "search" && node.Attr("model") != nil:
		purposes = []purpose{{aDomain, recordsOf(node.Get("model")), field}}
	case attr.Name == "search":
		purposes = []purpose{{aDomain, comodel, field}}
	case attr.Name == "eval" && node.Tag == "field":
		purposes = []purpose{{commands, comodel, field}}
	case attr.Name == "eval":
		call := node
		if node.Tag == "value" {
			call = node.Parent
		}
		if method := call.Get("name"); call.Tag == "function" && (method == "write" || method == "create") {
			purposes = []purpose{{someValues, recordsOf(call.Get("model")), field}}
		}
	}
	r.parsed[attr.Span] = true
	first := len(r.References)
	r.evaluate(r.inLoader(attr, node.Tag == "delete"), purposes...)
	// Without a dict or a model in which to look something up, each record in an eval is one for the field.
	if node.Tag == "field" && attr.Name == "eval" && node.Attr("model") == nil && !strings.Contains(attr.Value, "{") {
		for i := first; i < len(r.References); i++ {
			if r.References[i].Kind == XMLID {
				r.References[i].Owner = Owner{model, []string{node.Get("name")}}
			}
		}
	}
}

// inLoader is an attribute as the loader evaluates it. Its variables, such as ref and time, are no recordsets.
func (r *reader) inLoader(attr xml.Attr, optional bool) snippet {
	return snippet{
		code: r.attributeText(attr.Span), place: Reference{Use: Data, Optional: optional},
		free: func(phrase) value { return value{} },
	}
}

// namingFields are the fields, in XML or CSV, whose text may be one name.
var namingFields = map[string]Kind{"model": Model, "res_model": Model, "src_model": Model, "report_name": XMLID}

// naming is what the text of a record's field refers to; its Kind is 0 if nothing.
func naming(model, field string) Reference {
	isReport := model == "ir.actions.report"
	sure := model == "ir.ui.view" || model == "ir.actions.act_window" || isReport && field == "model"
	return Reference{Kind: namingFields[field], Use: Data, Guess: !sure, Optional: isReport}
}

// namedInText reads a field whose text is the name of a model or a template.
func (r *reader) namedInText(field *xml.Node, model string) {
	name := field.Get("name")
	ref := naming(model, name)
	if ref.Kind == 0 || field.Attr("eval") != nil || field.Attr("ref") != nil {
		return
	}
	// Reports of other types than QWeb have names that are no templates.
	if name == "report_name" && model == "ir.actions.report" {
		reportType := textOfField(field.Parent, "report_type")
		if reportType == "" || strings.HasPrefix(reportType, "qweb-") {
			ref = Reference{Kind: XMLID, Use: Template}
		}
	}
	isValidated := model == "ir.actions.act_window" && name == "res_model"
	if isValidated && !strings.Contains(r.verbatim(field.Span).text, "<!--") {
		r.noteExact(ref, r.elementText(field))
	} else {
		r.add(ref, field.TextSpan)
	}
}

// fieldOf returns nil if a record does not give that field.
func fieldOf(record *xml.Node, name string) *xml.Node {
	for _, field := range record.Children {
		if field.Get("name") == name {
			return field
		}
	}
	return nil
}

func textOfField(record *xml.Node, name string) string {
	if field := fieldOf(record, name); field != nil {
		return strings.TrimSpace(field.Text)
	}
	return ""
}
