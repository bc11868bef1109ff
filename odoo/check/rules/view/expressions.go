package view

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// role is what an expression is to Odoo.
type role uint8

const (
	noRole       role = iota
	condition         // a decoration, or a modifier from Odoo 17
	oldModifier       // invisible, readonly or required before that, which the server evaluates
	attrsDict         // the attribute attrs
	contextDict       // the attribute context
	searchDomain      // the attribute domain
	filterDomain      // which only the client reads
	optionsDict       // of a widget, which only the client reads
	fieldsDomain      // that the field has in Python, where the element has none
)

// expression is Python in a view.
type expression struct {
	*element
	role role
	// label names it in a message.
	label string
	// attr is nil for a fieldsDomain.
	attr *xml.Attr
	// tree is nil if the text is blank or has a syntax error.
	tree        ast.Expr
	syntaxError string
	// place is where the view causes the expression. If written has a text, the tree's spans count in that.
	place   text.Span
	written text.Embedded
	reading views.Reading

	faults   []facts.DomainFault
	isJudged bool
}

// at is the place in the file of a part of the tree.
func (x *expression) at(part text.Span) text.Span {
	if !x.isWritten() {
		return x.place
	}
	return x.written.Source(part)
}

func (x *expression) isWritten() bool { return len(x.written.Text) > 0 }

// editable is at for a fix. It is empty unless the part is written in the file.
func (x *expression) editable(part text.Span) text.Span {
	if !x.isWritten() {
		return text.Span{}
	}
	return x.at(part)
}

// searched is the model whose records a domain is about, or nil.
func (x *expression) searched(p *check.Pass) *orm.Model {
	if x.role == filterDomain || x.Tag != "field" && x.Tag != "groupby" {
		return x.scope.model
	}
	return comodelOf(p, x.field)
}

func roleOf(p *check.Pass, e *element, attr *xml.Attr) role {
	switch name := attr.Name; {
	case name == "context":
		return contextDict
	case name == "attrs" && p.On(series.AttrsAndStates):
		return attrsDict
	case strings.HasPrefix(name, "decoration-"):
		return condition
	case attr.Value == "":
	case name == "domain" && (e.Tag == "filter" || e.field != nil && e.field.Relational()):
		return searchDomain
	case name == "domain" && e.Tag != "field" && !p.On(series.PartialViewValidation):
		return searchDomain
	case name == "filter_domain":
		return filterDomain
	case name == "options" && (e.Tag == "field" || e.Tag == "widget") && e.Attr("t-att-options") == nil:
		return optionsDict
	case !views.IsCondition(name) || isPlainTruth(p, attr.Value):
	case p.On(series.ModifierExpressions):
		return condition
	case name != "column_invisible":
		return oldModifier
	}
	return noRole
}

// isPlainTruth reports whether Odoo takes a modifier for true or false without reading it as Python.
func isPlainTruth(p *check.Pass, value string) bool {
	switch lower := strings.ToLower(value); {
	case value == "1" || value == "0" || value == "True" || value == "False":
		return true
	case p.On(series.YesAndNoInModifiers):
		return slices.Contains(strings.Fields("y yes true t on n no false f off"), lower)
	default:
		return p.On(series.ModifierExpressions) && (lower == "true" || lower == "false")
	}
}

// ownExpressions lists those that the view writes, and the domains of fields that it shows or makes editable.
func (s *share) ownExpressions() []*expression {
	if s.isParsed {
		return s.expressions
	}
	s.isParsed = true
	// An addon can give <attribute> operations of its own, whose text is then not the value.
	isCustom := map[text.Span]bool{}
	for _, change := range s.combined.ChangesOf(s.View.View) {
		if change.Attr("operation") != nil {
			isCustom[change.TextSpan] = true
		}
	}
	for _, e := range s.elements {
		for i := range e.Attrs {
			if attr := &e.Attrs[i]; s.set(e.Node, attr) && !isCustom[attr.Span] {
				s.expressions = s.appendAttribute(s.expressions, e, attr, valueSpan(attr))
			}
		}
		if name := s.own(e, "name"); name != nil {
			s.expressions = s.appendFieldsDomain(s.expressions, e, valueSpan(name))
			continue
		}
		for _, name := range []string{"editable", "multi_edit", "readonly"} {
			cause := s.own(e, name)
			if cause == nil || s.wrote(e.Node) {
				continue
			}
			for node := range e.All() {
				if !s.wrote(node) {
					s.expressions = s.appendFieldsDomain(s.expressions, s.place(node), cause.NameSpan)
				}
			}
			break
		}
	}
	return s.expressions
}

// appendAttribute adds the expression of an attribute, if that holds one.
func (s *share) appendAttribute(list []*expression, e *element, attr *xml.Attr, place text.Span) []*expression {
	role := roleOf(s.pass, e, attr)
	if role == noRole {
		return list
	}
	x := &expression{element: e, role: role, label: attr.Name, attr: attr, place: place}
	source, src := attr.Value, s.pass.File.Source()
	if s.set(e.Node, attr) && place == attr.Span && int(place.End) <= len(src) &&
		!bytes.Contains(src[place.Start:place.End], []byte("<!")) {
		x.written = xml.AttributeText(src, place)
		source = string(x.written.Text)
	}
	x.parse(s.pass, facts.WithoutSubstitutions(source))
	return append(list, x)
}

// appendFieldsDomain adds the domain that Odoo gives to an editable field without one in the view.
func (s *share) appendFieldsDomain(list []*expression, e *element, place text.Span) []*expression {
	if e.field == nil || !e.isEditable || !e.field.Relational() || e.Get("domain") != "" {
		return list
	}
	p, field := s.pass, e.field
	add := func(label, source string) {
		x := &expression{element: e, role: fieldsDomain, label: label, place: place}
		x.parse(p, source)
		list = append(list, x)
	}
	holder := field
	for holder.Delegate != nil {
		holder = holder.Delegate
	}
	checksCompany := field.Attribute("check_company").Truthy() && field.IsPlain()
	if source := holder.Attribute("domain").AsString(); source != "" {
		if checksCompany && p.On(series.CompanyJoinsAnyDomain) {
			source = "[] + (" + source + ")"
		}
		add("the domain that "+field.Name+" has in Python", source)
	}
	isOfRecord := checksCompany && !field.IsGiven("company_dependent") && field.Model.Name != "res.company"
	if isOfRecord && p.On(series.ViewsMustHoldTheirFields) &&
		(p.On(series.CompanyJoinsAnyDomain) || !field.IsGiven("domain") && !field.IsGiven("related")) {
		add("check_company of "+field.Name, "company_id")
	}
	return list
}

func (x *expression) parse(p *check.Pass, source string) {
	if strings.TrimSpace(source) == "" {
		return
	}
	tree, faults := python.ParseExpression([]byte(source))
	if len(faults) > 0 {
		x.syntaxError = faults[0].Message
		return
	}
	switch x.tree = tree; x.role {
	case condition, contextDict, oldModifier:
		x.reading = views.ReadValue(tree, p.Series())
	case searchDomain, fieldsDomain:
		x.reading = views.ReadDomain(tree, p.Series())
	case attrsDict:
		for _, domain := range valuesOf(tree) {
			part := views.ReadDomain(domain, p.Series())
			x.reading.Variables = append(x.reading.Variables, part.Variables...)
			x.reading.Paths = append(x.reading.Paths, part.Paths...)
			if x.reading.Refused == nil {
				x.reading.Refused, x.reading.Reason = part.Refused, part.Reason
			}
		}
	}
}

func valuesOf(e ast.Expr) []ast.Expr {
	if dict, isDict := e.(*ast.Dict); isDict {
		return dict.Values
	}
	return nil
}

// use is a name in an expression that Odoo takes for a field.
type use struct {
	ast.Ident
	// in is the scope that must have the field.
	in *scope
	// beyond is the attribute that follows the field where Odoo allows none, or nil.
	beyond *ast.Ident
}

// uses lists the fields that Odoo's validator finds in an expression.
func (x *expression) uses(p *check.Pass) (uses []use) {
	given := clientNames(p)
	if x.role == oldModifier || x.reading.Refused != nil || given == nil {
		return nil
	}
	add := func(parts []ast.Ident) {
		in, mayGoOn := x.scope, p.On(series.ModifierExpressions)
		for ; in != nil && len(parts) > 1 && parts[0].Name == "parent"; parts = parts[1:] {
			in, mayGoOn = in.outer, false
		}
		// A view that is not embedded here may be embedded elsewhere, so Odoo lets its parent be.
		if in == nil || in.model == nil || parts[0].Name == "id" || parts[0].Name == "parent" && mayGoOn {
			return
		}
		found := use{Ident: parts[0], in: in}
		if len(parts) > 1 && !mayGoOn {
			found.beyond = &parts[1]
		}
		uses = append(uses, found)
	}
	for _, parts := range x.reading.Variables {
		if !slices.Contains(*given, parts[0].Name) {
			add(parts)
		}
	}
	if x.role == attrsDict {
		for _, path := range x.reading.Paths {
			add(views.Steps(path))
		}
	}
	return uses
}

// clientNames lists the names that Odoo's validator does not take for fields.
var clientNames = check.FromOdoo(func(src []byte) (names *[]string) {
	module, _ := python.Parse(src)
	for _, statement := range module.Body {
		switch node := statement.(type) {
		case *ast.Assign:
			if ast.LastName(node.Targets[0]) == "IGNORED_IN_EXPRESSION" {
				names = new(ast.Strings(node.Value))
			}
		case *ast.FunctionDef:
			if node.Name.Name == "_get_attrs_symbols" && len(node.Body) > 0 {
				names = new(ast.Strings(node.Body[len(node.Body)-1]))
			}
		}
	}
	return names
}, "tools/view_validation.py")
