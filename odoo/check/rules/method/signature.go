package method

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/syntax/python/ast"
)

// signature holds the parameters of a method.
type signature struct {
	whole pymodules.Signature
	// lenient requires nothing. It is for a call that unpacks arguments, which may supply whatever is missing.
	lenient               pymodules.Signature
	positional            []*ast.Arg // without self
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
	s := &signature{whole: pymodules.Signature{Parameters: parameters, Bound: true}}
	s.lenient = pymodules.Signature{Parameters: []*ast.Arg{parameters[0]}, Bound: true}
	for _, parameter := range parameters[1:] {
		if parameter.Kind <= ast.PositionalOnly {
			s.positional = append(s.positional, parameter)
		}
		optional := *parameter
		optional.Default = &ast.Constant{Kind: ast.None}
		s.lenient.Parameters = append(s.lenient.Parameters, &optional)
		s.takesMore = s.takesMore || parameter.Kind == ast.VarArg
		s.takesOther = s.takesOther || parameter.Kind == ast.KwArg
	}
	return s
}

// mismatch says why a call fails.
type mismatch struct {
	reason  string       // follows the name of the method
	keyword *ast.Keyword // that is at fault, if any
}

// refuses gives the zero value if Python may bind the arguments of a call to the parameters.
func (s *signature) refuses(call *ast.Call) (found mismatch) {
	given, unpacks := len(call.Args), false
	for _, argument := range call.Args {
		if _, isStarred := argument.(*ast.Starred); isStarred {
			given, unpacks = given-1, true
		}
	}
	var keywords []string
	for _, keyword := range call.Keywords {
		if keyword.Arg.Name == "" {
			unpacks = true
		} else {
			keywords = append(keywords, keyword.Arg.Name)
		}
	}
	taken := s.whole
	if unpacks {
		taken = s.lenient
	}
	reason, atFault := taken.Refusal(given, keywords)
	for _, keyword := range call.Keywords {
		if atFault != "" && keyword.Arg.Name == atFault {
			found.keyword = keyword
		}
	}
	found.reason = reason
	return found
}

// required counts the positional parameters that have no default.
func (s *signature) required() int {
	isOptional := func(parameter *ast.Arg) bool { return parameter.Default != nil }
	if at := slices.IndexFunc(s.positional, isOptional); at >= 0 {
		return at
	}
	return len(s.positional)
}

// definedAs words a definition for a remedy.
func definedAs(method orm.Method) string {
	owner := "Odoo"
	if method.Addon != "" {
		owner = method.Addon
	}
	header := strings.Join(strings.Fields(method.Header), " ")
	header = strings.NewReplacer("( ", "(", ", )", ")", " )", ")").Replace(header)
	return fmt.Sprintf("In %s it is `%s%s`.", owner, method.Function.Name, header)
}

// withHistory is definedAs, with what the method took in the Odoo that a port starts from.
func withHistory(p *check.Pass, model *orm.Model, method orm.Method) string {
	if p.Project.Earlier == nil {
		return definedAs(method)
	}
	return strings.TrimSpace(definedAs(method) + " " + facts.Finder(p).Signature(model, method.Function.Name))
}
