package script

import (
	"cmp"
	"slices"

	ast "github.com/tdewolff/parse/v2/js"

	"oduit-ls/odoo/syntax/js"
)

// legacyRegistries gives the categories of the registries that were modules of their own before Odoo 17.
var legacyRegistries = map[string]string{
	"web.field_registry": Fields, "web.field_registry_owl": Fields, "web.view_registry": Views,
	"web.widget_registry": ViewWidgets, "web.widgetRegistry": ViewWidgets,
}

// categoryOf is empty unless an expression stands for a registry.
func (s *scanner) categoryOf(expression ast.IExpr) string {
	if module, isRequire := s.required(expression); isRequire {
		return legacyRegistries[module.Text]
	}
	if call, isCall := expression.(*ast.CallExpr); isCall {
		switch owner, method := s.tree.Member(call.X); method.Text {
		case "category":
			name, _ := s.tree.String(js.Argument(call, 0))
			if outer := s.categoryOf(owner); outer != "" {
				return outer + "/" + name.Text
			}
			return name.Text
		case "add":
			return s.categoryOf(owner)
		}
	}
	switch s.tree.LastName(expression) {
	case "action_registry":
		return Actions
	case "serviceRegistry":
		return Services
	}
	name := js.Variable(expression)
	return cmp.Or(s.categories[name], legacyRegistries[s.Bindings[name].Module])
}

func (s *scanner) declaration(element *ast.BindingElement) {
	name := js.Variable(element.Binding)
	if name == "" || element.Default == nil {
		return
	}
	if category := s.categoryOf(element.Default); category != "" {
		s.categories[name] = category
	} else if s.depth == 0 {
		s.noteValue(name, s.valueOf(element.Default))
	}
}

func (s *scanner) noteValue(variable string, value Value) {
	if value.Types != nil || value.Like != "" {
		s.Values[variable] = value
	}
}

const supportedTypes = "supportedTypes"

// valueOf reads the definition of a field widget: an object from Odoo 17, and a class in 16.
func (s *scanner) valueOf(expression ast.IExpr) (value Value) {
	switch e := expression.(type) {
	case *ast.Var:
		value.Like = js.Variable(e)
	case *ast.ClassDecl:
		value.Like = js.Variable(e.Extends)
		for _, element := range e.List {
			if element.Static && string(element.Name.Literal.Data) == supportedTypes {
				value = s.typesIn(element.Init)
			}
		}
	case *ast.ObjectExpr:
		for _, property := range e.List {
			if property.Spread {
				value = Value{Like: js.Variable(property.Value)}
			} else if s.tree.Key(property).Text == supportedTypes {
				value = s.typesIn(property.Value)
			}
		}
	}
	return value
}

func (s *scanner) typesIn(list ast.IExpr) (value Value) {
	if types, areAll := s.tree.Strings(list); areAll {
		for _, name := range types {
			value.Types = append(value.Types, name.Text)
		}
	}
	return value
}

func (s *scanner) assignment(assignment *ast.BinaryExpr) {
	switch owner, member := s.tree.Member(assignment.X); member.Text {
	case supportedTypes:
		if _, isImported := s.Bindings[js.Variable(owner)]; isImported || js.Variable(owner) == "" {
			s.amendTypes()
		} else {
			s.Values[js.Variable(owner)] = s.typesIn(assignment.Y)
		}
	case "template":
		if place, isReplaced := s.staticTemplates[js.Variable(owner)]; isReplaced && js.Variable(owner) != "" {
			s.Mentions[place].IsGuess = true
		}
		s.mention(Mention{Subject: Template, IsGuess: js.Variable(owner) == "" || s.depth > 0}, assignment.Y)
	}
}

// amendTypes notes that the script gives further types to a widget of another script. They are among its Strings.
func (s *scanner) amendTypes() { s.AmendsTypes, s.computesNames = true, true }

// registryCall reads a call of a method that a registry has.
func (s *scanner) registryCall(owner ast.IExpr, method string, call *ast.CallExpr) {
	category := s.categoryOf(owner)
	key, isLiteral := s.tree.String(js.Argument(call, 0))
	switch {
	case method != "add":
		if category != "" {
			s.mention(Mention{Subject: Key, Within: category, IsGuess: true}, js.Argument(call, 0))
		}
	case len(call.Args.List) < 2 || s.tree.LastName(owner) == "classList":
	case isLiteral:
		s.Entries = append(s.Entries, Entry{category, key, s.valueOf(js.Argument(call, 1))})
	case slices.Contains([]string{Fields, Views, ViewWidgets, Actions, Formatters}, category):
		s.computesNames = true
	}
}
