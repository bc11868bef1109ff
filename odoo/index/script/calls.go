package script

import (
	"slices"
	"strings"

	ast "github.com/tdewolff/parse/v2/js"

	"oduit-ls/odoo/syntax/js"
)

// mention notes an expression if it is a literal string, and returns that.
func (s *scanner) mention(mention Mention, expression ast.IExpr) string {
	name, isLiteral := s.tree.String(expression)
	if isLiteral && len(name.Text) < maxName && !strings.ContainsAny(name.Text, "<\n") {
		mention.Name = name
		s.Mentions = append(s.Mentions, mention)
	}
	return name.Text
}

func (s *scanner) class(class *ast.ClassDecl) {
	for _, element := range class.List {
		if element.Static && string(element.Name.Literal.Data) == "template" {
			place := len(s.Mentions)
			if s.mention(Mention{Subject: Template}, element.Init); len(s.Mentions) > place {
				s.staticTemplates[js.Variable(class.Name)] = place
			}
		}
	}
	if name := js.Variable(class.Name); name != "" {
		s.noteValue(name, s.valueOf(class))
	}
}

// object reads the keys that hold a name in widgets, views and actions. Any other object may have such a key too.
func (s *scanner) object(object *ast.ObjectExpr) {
	for _, property := range object.List {
		if variable, isVariable := property.Value.(*ast.Var); isVariable {
			s.idleUses[js.Variable(variable)]++
		}
		switch string(keyOf(property)) {
		case "template", "buttonTemplate", "contentTemplate":
			s.mention(Mention{Subject: Template, IsGuess: true}, property.Value)
		case "res_model", "resModel":
			s.mention(Mention{Subject: Model, IsGuess: true}, property.Value)
		case "tag":
			s.mention(Mention{Subject: Key, Within: Actions, IsGuess: true}, property.Value)
		case "dependencies":
			services, _ := s.tree.Strings(property.Value)
			for _, name := range services {
				s.Mentions = append(s.Mentions, Mention{Subject: Key, Name: name, Within: Services, IsGuess: true})
			}
		}
	}
}

func keyOf(property ast.Property) []byte {
	if property.Name == nil {
		return nil
	}
	return property.Name.Literal.Data
}

func (s *scanner) call(call *ast.CallExpr) {
	owner, _ := s.tree.Member(call.X)
	name, receiver, first := s.tree.LastName(call.X), s.tree.LastName(owner), js.Argument(call, 0)
	if module, isRequire := s.required(call); isRequire {
		s.Imports = append(s.Imports, Import{From: module, IsRequire: true})
	}
	if receiver == "silent" {
		orm, _ := s.tree.Member(owner)
		receiver = s.tree.LastName(orm)
	}
	switch {
	case receiver == "odoo" && name == "define":
		s.define(call)
	case receiver == "orm" || receiver == "ormService" || receiver == "_orm":
		s.ormCall(name, call)
	case receiver == supportedTypes && name == "push":
		s.amendTypes()
	case owner != nil && slices.Contains([]string{"add", "get", "contains", "remove"}, name):
		s.registryCall(owner, name, call)
	case slices.Contains([]string{"rpc", "_rpc", "jsonrpc", "jsonRpc"}, name) || receiver == "rpc" && name == "query":
		s.rpcCall(first)
	case strings.HasPrefix(name, "renderTo") || name == "render" && strings.EqualFold(receiver, "qweb"):
		// A widget may have an engine of its own, for the templates in its view.
		holder, _ := s.tree.Member(owner)
		s.mention(Mention{Subject: Template, IsGuess: name == "render" && holder != nil && js.Variable(holder) != "core"}, first)
	case name == "registerTemplate" || name == "addTemplate" || name == "add_template":
		s.AddsTemplates, s.computesNames = true, true
	case name == "loadBundle" || name == "getBundle":
		s.mention(Mention{Subject: Bundle}, first)
	case name == "useService" || name == "bindService":
		s.mention(Mention{Subject: Key, Within: Services}, first)
	}
}

func (s *scanner) rpcCall(argument ast.IExpr) {
	for _, route := range []ast.IExpr{argument, s.tree.Property(argument, "route")} {
		if url, _ := s.tree.String(route); strings.HasPrefix(url.Text, "/") {
			s.mention(Mention{Subject: Route}, route)
			s.calledURL = url.Span
		}
	}
	if model := s.mention(Mention{Subject: Model}, s.tree.Property(argument, "model")); model != "" {
		s.mention(Mention{Subject: Method, Within: model}, s.tree.Property(argument, "method"))
		s.fieldList(model, s.tree.Property(argument, "fields"))
		s.domain(model, s.tree.Property(argument, "domain"))
	}
}

// ormArguments says what follows the model in the calls of the service orm: a domain, a list of fields, values, the
// name of a method, or something that is not read.
var ormArguments = map[string]string{
	"call": "m", "create": "v", "read": "-f", "write": "-v", "unlink": "", "search": "d", "searchCount": "d",
	"searchRead": "df", "readGroup": "d", "webReadGroup": "d", "formattedReadGroup": "d", "webSearchRead": "d",
	"webRead": "", "webSave": "-v", "nameGet": "",
}

func (s *scanner) ormCall(method string, call *ast.CallExpr) {
	arguments, isKnown := ormArguments[method]
	if !isKnown {
		return
	}
	model := s.mention(Mention{Subject: Model}, js.Argument(call, 0))
	for i, kind := range arguments {
		switch argument := js.Argument(call, i+1); {
		case model == "":
		case kind == 'm':
			s.mention(Mention{Subject: Method, Within: model}, argument)
		case kind == 'f':
			s.fieldList(model, argument)
		case kind == 'd':
			s.domain(model, argument)
		case kind == 'v':
			s.values(model, argument)
		}
	}
}

func (s *scanner) fieldList(model string, list ast.IExpr) {
	fields, _ := s.tree.Strings(list)
	for _, field := range fields {
		s.Mentions = append(s.Mentions, Mention{Subject: Field, Name: field, Within: model})
	}
}

func (s *scanner) domain(model string, expression ast.IExpr) {
	if list, isList := expression.(*ast.ArrayExpr); isList {
		for _, element := range list.List {
			if condition, isList := element.Value.(*ast.ArrayExpr); isList && len(condition.List) == 3 {
				s.mention(Mention{Subject: Field, Within: model}, condition.List[0].Value)
			}
		}
	}
}

// values reads an object of values, or a list of them.
func (s *scanner) values(model string, expression ast.IExpr) {
	switch e := expression.(type) {
	case *ast.ArrayExpr:
		for _, element := range e.List {
			s.values(model, element.Value)
		}
	case *ast.ObjectExpr:
		for _, property := range e.List {
			if key := s.tree.Key(property); key.Text != "" {
				s.Mentions = append(s.Mentions, Mention{Subject: Field, Name: key, Within: model, IsKey: true})
			}
		}
	}
}
