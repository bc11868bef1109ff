package lookup

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/text"
)

// NoSuchModel is the failure for a model that a scope lacks.
func (s *Source) NoSuchModel(within *scope.Scope, name string) *op.Failure {
	s.NoteMissingCore()
	if declared := s.Registry().Declarations(name); len(declared) > 0 {
		return op.Fail("ModelNotFound", "%s is declared in %s, which is not among the addons considered", name, declared[0].Addon).
			Remedy("Name %s in module.", declared[0].Addon)
	}
	return op.Fail("ModelNotFound", "no addon declares a model named %q", name).Suggest(name, within.Schema().Models())
}

// NoSuchMember is the failure for a name that is neither a field nor a method of a model.
func NoSuchMember(model *orm.Model, name string) *op.Failure {
	return op.Fail("FieldNotFound", "%s has no field or method named %q", model.Name, name).
		Suggest(name, slices.AppendSeq(model.MethodNames(), maps.Keys(model.Fields())))
}

// Text is a file, for one who gives lines.
type Text struct {
	Source []byte
	*text.Mapper
}

// Texts reads each file once.
func (s *Source) Texts() func(path string) Text {
	read := map[string]Text{}
	return func(path string) Text {
		if read[path].Mapper == nil {
			src, _ := s.Snapshot.Text(path)
			read[path] = Text{src, text.NewMapper(src)}
		}
		return read[path]
	}
}

// Names splits a list with commas.
func Names(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}
