package method

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python/ast"
)

// signature holds the parameters of a method, without self.
type signature struct {
	positional, named     []*ast.Arg // a parameter may be in both
	takesMore, takesOther bool       // *args and **kwargs
}

// signaturesByHeader spares the parsing of a header that has been seen before. Most are the same few.
var signaturesByHeader = check.PerProject(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

// signatureOf is nil if the source does not show what a method takes.
func signatureOf(p *check.Pass, method orm.Method) *signature {
	for _, decorator := range method.Function.Decorators {
		if !keepsSignature(decorator.Text) {
			return nil
		}
	}
	known, found := signaturesByHeader(p).Load(method.Header)
	if !found {
		parameters, _ := method.Parameters()
		known, _ = signaturesByHeader(p).LoadOrStore(method.Header, newSignature(parameters))
	}
	return known.(*signature)
}

func keepsSignature(decorator string) bool {
	name := decorator[strings.LastIndexByte(decorator, '.')+1:]
	return strings.HasPrefix(decorator, "api.") || strings.HasPrefix(name, "ormcache") ||
		slices.Contains([]string{"classmethod", "final", "override", "deprecated"}, name)
}

func newSignature(parameters []*ast.Arg) *signature {
	if len(parameters) == 0 || parameters[0].Kind > ast.PositionalOnly {
		return nil
	}
	s := &signature{}
	for _, parameter := range parameters[1:] {
		if parameter.Kind <= ast.PositionalOnly {
			s.positional = append(s.positional, parameter)
		}
		if parameter.Kind == ast.Positional || parameter.Kind == ast.KeywordOnly {
			s.named = append(s.named, parameter)
		}
		s.takesMore = s.takesMore || parameter.Kind == ast.VarArg
		s.takesOther = s.takesOther || parameter.Kind == ast.KwArg
	}
	return s
}

// mismatch says why a call fails.
type mismatch struct {
	reason  string       // follows the name of the method
	keyword *ast.Keyword // that the method does not take, if that is the reason
}

// refuses gives the zero value if Python may bind the arguments of a call to the parameters.
func (s *signature) refuses(call *ast.Call) mismatch {
	given, unpacks := 0, false
	for _, argument := range call.Args {
		if _, isStarred := argument.(*ast.Starred); isStarred {
			unpacks = true
		} else {
			given++
		}
	}
	if given > len(s.positional) && !s.takesMore {
		return mismatch{reason: fmt.Sprintf("takes %s, and is given %d", positionals(len(s.positional)), given)}
	}
	bound := map[*ast.Arg]bool{}
	for _, parameter := range s.positional[:min(given, len(s.positional))] {
		bound[parameter] = true
	}
	for _, keyword := range call.Keywords {
		at := slices.IndexFunc(s.named, func(parameter *ast.Arg) bool { return parameter.Name.Name == keyword.Arg.Name })
		switch {
		case keyword.Arg.Name == "":
			unpacks = true
		case at < 0 && !s.takesOther:
			return mismatch{"takes no argument " + keyword.Arg.Name, keyword}
		case at >= 0 && bound[s.named[at]]:
			return mismatch{reason: "is given its argument " + keyword.Arg.Name + " twice"}
		case at >= 0:
			bound[s.named[at]] = true
		}
	}
	for _, parameter := range slices.Concat(s.positional, s.named) {
		if parameter.Default == nil && !bound[parameter] && !unpacks {
			return mismatch{reason: "is not given its argument " + parameter.Name.Name}
		}
	}
	return mismatch{}
}

func positionals(count int) string {
	switch count {
	case 0:
		return "no positional argument"
	case 1:
		return "one positional argument"
	}
	return fmt.Sprintf("%d positional arguments", count)
}

// required counts the positional parameters that have no default.
func (s *signature) required() int {
	if at := slices.IndexFunc(s.positional, func(parameter *ast.Arg) bool { return parameter.Default != nil }); at >= 0 {
		return at
	}
	return len(s.positional)
}

func (s *signature) names() (names []string) {
	for _, parameter := range s.named {
		names = append(names, parameter.Name.Name)
	}
	return names
}

// definedAs words a definition for a remedy.
func definedAs(method orm.Method) string {
	owner := "Odoo"
	if method.Addon != "" {
		owner = method.Addon
	}
	header := strings.NewReplacer("( ", "(", ", )", ")", " )", ")").Replace(strings.Join(strings.Fields(method.Header), " "))
	return fmt.Sprintf("In %s it is `%s%s`.", owner, method.Function.Name, header)
}
