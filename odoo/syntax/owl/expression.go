package owl

import (
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/js"
)

var (
	// token is what OWL's tokenizer takes next: a string, a number, an operator, a symbol or a bracket.
	token = lazyregexp.Compile(`^(?s:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`(?:[^`\\\\]|\\\\.)*`" + `|[0-9][0-9.]*|` +
		`typeof |in |new |[-.=+!|&><?*/%;^~]|[a-zA-Z_$]\w*|[{}\[\]:,()])`)
	substitution  = lazyregexp.Compile(`\$\{(.*?)\}`)
	wordOperators = map[string]string{"and": "&&", "or": "||", "gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
	// keptWords are the keywords that OWL leaves as they are. It takes any other word for a variable.
	keptWords = map[string]bool{"in": true, "instanceof": true, "function": true, "return": true, "void": true}
)

// expressionFault says why OWL cannot compile an expression, or is empty.
func expressionFault(expression string) string {
	var code strings.Builder
	for rest := strings.TrimSpace(expression); rest != ""; {
		word := token.FindString(rest)
		switch isSymbol := word != "" && strings.IndexFunc(word[:1], startsSymbol) == 0 && !strings.HasSuffix(word, " "); {
		case word == "" && strings.IndexByte("'\"`", rest[0]) >= 0:
			return "a string is not closed"
		case word == "":
			return "OWL does not know the character " + string([]rune(rest)[0])
		case word[0] == '`':
			for _, inner := range substitution.FindAllStringSubmatch(word, -1) {
				if reason := expressionFault(inner[1]); reason != "" {
					return reason
				}
			}
			code.WriteString("``")
		case wordOperators[word] != "":
			code.WriteString(wordOperators[word])
		case keptWords[word]:
			code.WriteString(" " + word + " ")
		case isSymbol:
			code.WriteString(" $" + strings.TrimPrefix(word, "$") + " ")
		default:
			code.WriteString(word)
		}
		rest = strings.TrimSpace(rest[len(word):])
	}
	// OWL writes the expression into brackets, after an equals sign, or into a list.
	_, fault := js.Parse([]byte("(" + code.String() + ")"))
	if fault != nil {
		for _, statement := range []string{"let v = " + code.String() + ";", "f(" + code.String() + ")"} {
			if _, other := js.Parse([]byte(statement)); other == nil && code.Len() > 0 {
				return ""
			}
		}
		return "it is not JavaScript"
	}
	return ""
}

func startsSymbol(c rune) bool { return c == '_' || c == '$' || c|0x20 >= 'a' && c|0x20 <= 'z' }

var placeholder = lazyregexp.Compile(`\{\{(.*?)\}\}|#\{(.*?)\}`)

// placeholders lists the expressions in a text such as the value of t-attf-class.
func placeholders(format string) (expressions []string) {
	for _, match := range placeholder.FindAllStringSubmatch(format, -1) {
		expressions = append(expressions, match[1]+match[2])
	}
	return expressions
}
