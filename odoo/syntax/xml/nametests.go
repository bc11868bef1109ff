package xml

import (
	"fmt"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

// xpathToken matches a literal, a number, a name with its optional {namespace} or prefix, or else one sign.
var xpathToken = lazyregexp.Compile(`'[^']*'|"[^"]*"|[\d.]+` +
	`|(?:\{([^{}]+)\}|([\pL_][\pL\pN_.-]*):)?([\pL_][\pL\pN_.-]*|\*)|::|\S`)

// bindNameTests gives each name test of an expression a prefix of our own, and returns what those stand for.
//
// Odoo evaluates with lxml's ETXPath and declares no prefix. There, a plain name means an element in no namespace,
// {namespace}name means one in that namespace, and any prefix but xml is an error. The library that we evaluate
// with compares namespaces only for a name with a prefix.
func bindNameTests(expression string) (bound string, namespaces map[string]string, err error) {
	var out strings.Builder
	namespaces = map[string]string{"none": "", "xml": xmlNamespace}
	copied, predicates := 0, 0
	afterOperand := false // if so, a name or "*" is an operator
	for _, match := range xpathToken.FindAllStringSubmatchIndex(expression, -1) {
		group := func(number int) string { return expression[max(match[2*number], 0):max(match[2*number+1], 0)] }
		token, namespace, prefix, local := group(0), group(1), group(2), group(3)
		following := strings.TrimLeft(expression[match[1]:], " \t\r\n")
		switch {
		case token == "[":
			predicates, afterOperand = predicates+1, false
			continue
		case token == "]":
			predicates, afterOperand = predicates-1, true
			continue
		case local == "":
			afterOperand = strings.ContainsAny(token[:1], `)'".0123456789`)
			continue
		case afterOperand || strings.HasPrefix(following, "(") || strings.HasPrefix(following, "::"):
			afterOperand = false
			continue
		}
		afterOperand = true
		out.WriteString(expression[copied:match[0]])
		copied = match[1]
		switch {
		case prefix == "xml" || token == "*":
			out.WriteString(token)
		case prefix != "" && predicates == 0:
			return "", nil, fmt.Errorf("%w; write *[local-name()='%s'] for %s", ErrPrefix, local, token)
		case prefix != "" || strings.Contains(namespace, "'"):
			// lxml fails on a prefix in a predicate only if it comes to evaluate that.
			return "", nil, ErrUnsupported
		case local == "*":
			out.WriteString("*[namespace-uri()='" + namespace + "']")
		case namespace == "":
			out.WriteString("none:" + local)
		default:
			prefix = fmt.Sprint("space", len(namespaces))
			namespaces[prefix] = namespace
			out.WriteString(prefix + ":" + local)
		}
	}
	return out.String() + expression[copied:], namespaces, nil
}
