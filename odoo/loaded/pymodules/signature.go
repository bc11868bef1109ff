package pymodules

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
)

// Signature is the parameters that a caller must fit.
type Signature struct {
	Parameters []*ast.Arg
	// Bound is set if Python itself fills the first parameter, with the instance or the class.
	Bound bool
}

// Signature tells how a function or a class is called. It is not known if a decorator or a metaclass may change that.
func (v Value) Signature() (signature Signature, known bool) {
	if v.Class() != nil {
		return v.constructor()
	}
	function := v.Function()
	if function == nil {
		return Signature{}, false
	}
	signature.Parameters = function.Args
	for _, decorator := range function.Decorators {
		switch name := ast.LastName(decorator); {
		case v.Owner != nil && name == "classmethod":
			signature.Bound = true
		case v.Owner == nil || name != "staticmethod":
			return Signature{}, false
		}
	}
	return signature, true
}

func (v Value) constructor() (Signature, bool) {
	ancestors, _ := v.Ancestors()
	for _, class := range ancestors {
		if len(class.Class().Keywords) > 0 || class.Scope().Bindings("__new__") != nil {
			return Signature{}, false
		}
	}
	init, _ := v.Member("__init__")
	signature, known := init.Signature()
	signature.Bound = true
	return signature, known && init.Function() != nil
}

// Refusal says why Python refuses a call with so many positional arguments and with these keywords, as in "takes no
// argument named x". It is empty if the call fits. The keyword is the one at fault, if any.
func (s Signature) Refusal(positional int, keywords []string) (reason, keyword string) {
	var takes int
	var takesMore, takesAnyKeyword bool
	for _, parameter := range s.Parameters {
		switch parameter.Kind {
		case ast.Positional, ast.PositionalOnly:
			takes++
		case ast.VarArg:
			takesMore = true
		case ast.KwArg:
			takesAnyKeyword = true
		}
	}
	implicit := 0
	if s.Bound {
		implicit = 1
	}
	filled := min(positional+implicit, takes)
	if positional+implicit > takes && !takesMore {
		return fmt.Sprintf("takes %s by position, and gets %d", countOf(max(takes-implicit, 0)), positional), ""
	}
	given := map[string]bool{}
	places := s.keywordPlaces()
	for _, keyword := range keywords {
		switch place, exists := places[keyword]; {
		case !exists && !takesAnyKeyword:
			return "takes no argument named " + keyword, keyword
		case exists && place < filled:
			return "gets its argument " + keyword + " twice", keyword
		}
		given[keyword] = true
	}
	var missing []string
	for _, parameter := range s.Parameters[filled:] {
		isRequired := parameter.Default == nil && parameter.Kind != ast.VarArg && parameter.Kind != ast.KwArg
		if isRequired && (!given[parameter.Name.Name] || parameter.Kind == ast.PositionalOnly) {
			missing = append(missing, parameter.Name.Name)
		}
	}
	if len(missing) > 0 {
		return "gets no value for " + strings.Join(missing, ", "), ""
	}
	return "", ""
}

func (s Signature) keywordPlaces() map[string]int {
	places := map[string]int{}
	for i, parameter := range s.Parameters {
		if parameter.Kind == ast.Positional || parameter.Kind == ast.KeywordOnly {
			places[parameter.Name.Name] = i
		}
	}
	return places
}

// Keywords lists the parameters that can be given by name.
func (s Signature) Keywords() (found []string) {
	for name, place := range s.keywordPlaces() {
		if place > 0 || !s.Bound {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return found
}

func countOf(arguments int) string {
	switch arguments {
	case 0:
		return "no argument"
	case 1:
		return "at most 1 argument"
	}
	return fmt.Sprintf("at most %d arguments", arguments)
}
