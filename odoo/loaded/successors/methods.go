package successors

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/migration"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/syntax/python/ast"
)

// bodies holds the words of methods for as long as the earlier Odoo is kept, which is for one port.
var bodies = index.PerSnapshot(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

func (f Finder) wordsOf(in *scope.Scope, method orm.Method) map[string]bool {
	known := bodies(f.Earlier.Snapshot)
	if words, isKnown := known.Load(method.Function); isKnown {
		return words.(map[string]bool)
	}
	words := migration.Words(bodyOf(in, method))
	known.Store(method.Function, words)
	return words
}

func bodyOf(in *scope.Scope, method orm.Method) string {
	src, span := textOf(in, method.Path).bytes, method.Function.Span
	return string(src[min(int(span.Start), len(src)):min(int(span.End), len(src))])
}

// firstOf is the definition that all others of a method override.
func firstOf(model *orm.Model, name string) orm.Method {
	chain := model.Chain(name)
	return chain[len(chain)-1]
}

// modelOf is the model whose class has a definition. It is empty for the ORM's own.
func modelOf(method orm.Method) string {
	if method.Declared == nil {
		return ""
	}
	return method.Declared.Model
}

func parameterNames(method orm.Method) (names []string) {
	parameters, _ := method.Parameters()
	for _, parameter := range parameters {
		names = append(names, parameter.Name.Name)
	}
	return names
}

// The shares of common words, in hundredths, from which a new method may be an old one, and surely is.
const likelyShare, certainShare = 40, 75

// Method is for a method that Odoo's classes of a model no longer have. It is certain only if it takes the same parameters.
func (f Finder) Method(model *orm.Model, name string) (s Successor) {
	earlier := f.earlierHolder(model, name)
	hadIt := earlier != nil && earlier.Chain(name) != nil
	has := func(name string) bool { return model.Chain(name) != nil }
	isListed := s.fromList(model.Name+":", name, has) || hadIt && s.fromList(modelOf(firstOf(earlier, name))+":", name, has)
	if hadIt {
		old := firstOf(earlier, name)
		s.Was = placeOf(f.Earlier, old.Path, old.Function.NameSpan)
		if !isListed {
			// What the model has from other parents than that one may be as old.
			f.findByBody(&s, old, earlier, cmp.Or(f.Now.Schema().Model(earlier.Name), model))
		}
	}
	if s.Name != "" {
		new := firstOf(model, s.Name)
		s.Is = placeOf(f.Now, new.Path, new.Function.NameSpan)
	}
	return s
}

func (f Finder) findByBody(s *Successor, old orm.Method, earlier, model *orm.Model) {
	best, words := likelyShare, f.wordsOf(f.Earlier, old)
	for _, other := range model.MethodNames() {
		if other == old.Function.Name || earlier.Chain(other) != nil {
			continue
		}
		new := firstOf(model, other)
		if addon := f.Now.Addon(new.Addon); addon != nil && !f.isOfOdoo(addon) {
			continue
		}
		if share := likeness(words, f.wordsOf(f.Now, new)); share > best {
			best, s.Name = share, other
			s.Evidence = fmt.Sprintf("it is new, and the two bodies share %d%% of their words", share)
			s.IsCertain = (share >= certainShare || hasWordsOf(other, old.Function.Name)) && takesAllOf(new, old)
		}
	}
}

// hasWordsOf reports whether a name has all the words of another.
func hasWordsOf(name, other string) bool {
	words := strings.Split(name, "_")
	return !slices.ContainsFunc(strings.Split(other, "_"), func(word string) bool { return word != "" && !slices.Contains(words, word) })
}

// takesAllOf reports whether a method has the parameters of another, and needs no more.
func takesAllOf(method, other orm.Method) bool {
	own, theirs := ParametersOf(method), ParametersOf(other)
	isRequired := func(parameter Parameter) bool { return parameter.Default == "" && parameter.Kind <= ast.KeywordOnly }
	return len(own) >= len(theirs) && !slices.ContainsFunc(own[len(theirs):], isRequired) &&
		slices.EqualFunc(own[:len(theirs)], theirs, func(a, b Parameter) bool { return a.Name == b.Name })
}

// Signature says how the parameters of a method have changed. It is empty if they have not.
func (f Finder) Signature(model *orm.Model, name string) (sentence string) {
	earlier := f.earlierHolder(model, name)
	if earlier == nil || earlier.Chain(name) == nil || model.Chain(name) == nil {
		return ""
	}
	old, new := firstOf(earlier, name), firstOf(model, name)
	if slices.Equal(parameterNames(old), parameterNames(new)) {
		return ""
	}
	return fmt.Sprintf("In the earlier Odoo it takes `%s`, at %s; it is now at %s.", strings.Join(parameterNames(old), ", "),
		placeOf(f.Earlier, old.Path, old.Function.NameSpan), placeOf(f.Now, new.Path, new.Function.NameSpan))
}

// GaveSQL reports whether a method gave an SQL object in the earlier Odoo already.
func (f Finder) GaveSQL(model *orm.Model, method string) bool {
	earlier := f.earlierHolder(model, method)
	return earlier != nil && earlier.Chain(method) != nil && strings.Contains(bodyOf(f.Earlier, firstOf(earlier, method)), "SQL(")
}

// TriggerOf writes the decorator by which a method was an onchange or a constraint in the earlier Odoo, with those of its
// fields that the model still has. It is empty for any other method.
func (f Finder) TriggerOf(model *orm.Model, method string) string {
	for _, decorator := range firstOf(f.earlierHolder(model, method), method).Function.Decorators {
		var fields []string
		for _, field := range decorator.Items {
			if model.Field(field.AsString()) != nil {
				fields = append(fields, field.AsString())
			}
		}
		if (decorator.Text == "api.onchange" || decorator.Text == "api.constrains") && fields != nil {
			return "@" + decorator.Text + `("` + strings.Join(fields, `", "`) + `")`
		}
	}
	return ""
}
