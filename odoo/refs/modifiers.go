package refs

import (
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
)

var (
	// namesAField are the attributes of an arch whose value, if it is a name at all, is a field of the view's model.
	namesAField = strings.Fields(`date date_start date_stop date_delay default_group_by for filename color all_day
		field sum_field create_name_field progress dependency_field dependency_inverted_field parent_field child_field`)
	// neededByClient holds, for such attributes, the tags on which the web client fails if they name no field.
	neededByClient = map[string][]string{
		"date": {"filter"}, "field": {"progressbar"}, "sum_field": {"progressbar"},
		"default_group_by": {"kanban", "list"}, "default_order": {"kanban", "list", "tree"},
	}
	// clientVariables are what the web client gives to an expression besides the fields.
	clientVariables = strings.Fields(`true false self context uid id today now time datetime relativedelta current_date
		current_time allowed_company_ids current_company_id companies active_id active_ids active_model
		context_today abs len bool float str unicode set`)
	// inKanban finds a field in the JavaScript of a card's template.
	inKanban = lazyregexp.Compile(`\brecord\.(\w+)\.(?:raw_)?value\b`)
)

// attribute reads one attribute of an element that has landed in a view of the owner.
func (r *reader) attribute(node *xml.Node, attr xml.Attr, owner Owner) {
	ref, records, parent := Reference{Kind: Field, Use: View, Owner: owner}, ownedBy(owner), unknown
	if len(owner.Via) > 0 {
		parent = ownedBy(Owner{owner.Model, owner.Via[:len(owner.Via)-1]})
	}
	// The records that the element is about.
	subject := unknown
	if node.Tag == "field" {
		subject = records.then(node.Get("name"))
	} else if node.Tag == "filter" {
		subject = records
	}
	evaluate := func(mayBeNoField bool, purposes ...purpose) {
		r.parsed[attr.Span] = true
		variable := Reference{Kind: Field, Use: Condition, Guess: mayBeNoField}
		r.evaluate(r.inView(r.attributeText(attr.Span), variable, records, parent), purposes...)
	}
	switch name := attr.Name; {
	case r.widget(node, attr, owner):
	case name == "name" && (node.Tag == "field" || node.Tag == "groupby"):
		r.add(ref, attr.Span)
	case name == "name" && node.Get("type") == "object" && node.Get("special") == "":
		ref.Kind, ref.Optional = Method, node.Tag != "button"
		r.add(ref, attr.Span)
	case node.Tag == "calendar" && slices.Contains(views.CalendarFields, name):
		r.note(ref, r.verbatim(attr.Span).before("."))
	case slices.Contains(namesAField, name):
		ref.Guess, ref.OnUse = !slices.Contains(neededByClient[name], node.Tag), true
		for field := range r.verbatim(attr.Span).split(",") {
			r.note(ref, field.before(":"))
		}
	case name == "default_order":
		ref.Guess, ref.OnUse = !slices.Contains(neededByClient[name], node.Tag), true
		r.noteOrder(ref, records, r.verbatim(attr.Span))
	case name == "domain":
		r.domainInView(attr, subject, records, parent)
	case name == "filter_domain":
		evaluate(true, purpose{aDomain, records, Reference{Use: Domain, OnUse: true}})
	case name == "attrs":
		r.attrs(attr, records, parent)
	case name == "context" && node.Tag == "filter":
		evaluate(true, purpose{aContext, subject, Reference{Kind: Field, Use: Context}})
	case name == "context":
		evaluate(true, purpose{aContext, subject, Reference{Kind: Field, Use: Context, Guess: true}})
	case name == "options":
		r.options(attr, records, subject)
	case views.IsCondition(name):
		evaluate(!series.ModifierExpressions.In(r.Series()))
	case strings.HasPrefix(name, "t-"):
		ref.Guess = true
		r.addMatches(ref, attr.Span, inKanban)
	}
}

// inView is code that the web client evaluates. Its variables are the fields of a record, and parent.
func (r *reader) inView(code phrase, variable Reference, records, parent value) snippet {
	place := variable
	place.Guess = false
	return snippet{code: code, place: place, free: func(name phrase) value {
		if name.text == "parent" {
			return parent
		} else if !slices.Contains(clientVariables, name.text) {
			r.noteMember(variable, records, name)
		}
		return value{}
	}}
}

// domainInView reads the attribute domain. Odoo's validator looks at only some of its conditions.
func (r *reader) domainInView(attr xml.Attr, subject, records, parent value) {
	r.parsed[attr.Span] = true
	code, first := r.attributeText(attr.Span), len(r.References)
	w := r.walkerOf(r.inView(code, Reference{Kind: Field, Use: Condition, Guess: true}, records, parent))
	domain, faults := python.ParseExpression(w.src)
	w.expr(domain)
	w.read(domain, purpose{aDomain, subject, Reference{Use: Domain}})
	w.finish()
	if len(faults) > 0 {
		r.leaveOver(code, w.place)
	}
	validated := map[int32]bool{}
	for _, path := range views.ReadDomain(domain, r.Series()).Paths {
		for _, step := range views.Steps(path) {
			validated[code.locate(step.Span).Start] = true
		}
	}
	for i := first; i < len(r.References); i++ {
		r.References[i].OnUse = !validated[r.References[i].Span.Start]
	}
}

// attrs reads the domains in {"invisible": […]}, in which "parent." leads to the record around an embedded view.
func (r *reader) attrs(attr xml.Attr, records, parent value) {
	r.parsed[attr.Span] = true
	w := r.walkerOf(snippet{code: r.attributeText(attr.Span), place: Reference{Use: Domain}})
	modifiers, _ := python.ParseExpression(w.src)
	w.expr(modifiers)
	for _, condition := range w.entries(modifiers) {
		w.read(condition, w.purpose(aDomain, records))
	}
	ast.Walk(modifiers, func(node ast.Node) bool {
		expr, _ := node.(ast.Expr)
		written, _ := w.text(expr)
		if field, ok := written.after("parent."); ok {
			r.noteMember(w.guess(Field), parent, field)
		}
		return true
	})
}

// options reads those of a widget. By convention, a key that ends in _field names a field: mostly of the view's
// model, and sometimes of the widget's comodel.
func (r *reader) options(attr xml.Attr, records, comodel value) {
	w := r.walkerOf(snippet{code: r.attributeText(attr.Span), place: Reference{Use: View}})
	options, _ := python.ParseExpression(w.src)
	for key, entry := range w.entries(options) {
		name, isText := w.text(entry)
		switch {
		case !isText || !strings.HasSuffix(key.text, "_field"):
		case key.text == "currency_field" || strings.HasSuffix(key.text, "_date_field"):
			r.noteMember(w.guess(Field), records, name)
		default:
			r.noteMember(w.guess(Field), join(records, comodel).doubted(), name)
		}
	}
}
