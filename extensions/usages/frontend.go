package usages

import (
	"strings"
	"sync"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
)

// kinds holds a target without a name for each word that the operations have for a kind.
var kinds = map[string]navigate.Target{
	"model": {Kind: refs.Model}, "field": {Kind: refs.Field}, "method": {Kind: refs.Method},
	"xmlid": {Kind: refs.XMLID}, "addon": {Kind: refs.Addon},
	"widget": {Kind: refs.Entry, Within: script.Fields}, "js_class": {Kind: refs.Entry, Within: script.Views},
	"view_widget": {Kind: refs.Entry, Within: script.ViewWidgets}, "service": {Kind: refs.Entry, Within: script.Services},
	"client_action": {Kind: refs.Entry, Within: script.Actions}, "template": {Kind: refs.ClientTemplate},
	"js_module": {Kind: refs.Module}, "js_export": {Kind: refs.Export}, "route": {Kind: refs.Route},
	"bundle": {Kind: refs.Bundle}, "scss": {Kind: refs.StyleName},
}

// words is the opposite of kinds.
var words = sync.OnceValue(func() map[navigate.Target]string {
	byKind := map[navigate.Target]string{}
	for word, kind := range kinds {
		byKind[kind] = word
	}
	return byKind
})

func kindOf(target navigate.Target) string {
	kind := navigate.Target{Kind: target.Kind}
	if target.Kind == refs.Entry {
		kind.Within = target.Within
	}
	return words()[kind]
}

// frontEndTarget reads such targets as widget:priority, @web/core/registry:registry and /web/login.
func frontEndTarget(written string) (target navigate.Target, isOne bool) {
	first, rest, hasColon := strings.Cut(written, ":")
	switch kind := kinds[first]; {
	case strings.HasPrefix(written, "/"):
		return navigate.Target{Kind: refs.Route, Name: written}, true
	case strings.HasPrefix(written, "@") && hasColon:
		return navigate.Target{Kind: refs.Export, Within: first, Name: rest}, true
	case strings.HasPrefix(written, "@"):
		return navigate.Target{Kind: refs.Module, Name: written}, true
	case kind.Kind == refs.Export:
		kind.Within, kind.Name, _ = strings.Cut(rest, ":")
		return kind, hasColon
	default:
		kind.Name = rest
		return kind, hasColon && kind.Kind.IsFrontEnd()
	}
}

func declaredInFrontEnd(s *lookup.Source, everyone *scope.Scope, target navigate.Target) error {
	if len(navigate.Declared(everyone, target)) > 0 {
		return nil
	}
	s.NoteMissingCore()
	noun := refs.Reference{Kind: target.Kind, Within: target.Within}.Noun()
	return op.Fail("NotFoundError", "no addon has the %s %q", noun, target.Name).
		Remedy("search-symbols with the kind %s finds one by a part of its name.", kindOf(target))
}
