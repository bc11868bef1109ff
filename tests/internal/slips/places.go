package slips

import (
	"path"
	"regexp"
	"strings"
)

var (
	patterns = map[string]*regexp.Regexp{
		"word":      regexp.MustCompile(`\w+`),
		"mark":      regexp.MustCompile(`[^\w\s]`),
		"attribute": regexp.MustCompile(`\s?[\w-]+=(?:"[^"]*"|'[^']*'|[\w.]+),?`),
		"line":      regexp.MustCompile(`(?m)^.*\S.*\n`),
	}
	comment = regexp.MustCompile(`(?m)^\s*#.*|(?s:<!--.*?-->)`)
)

const scriptString = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

var (
	// In a script, an attribute is a simple property of an object, or an attribute in an inline template.
	scriptPatterns = map[string]*regexp.Regexp{
		"word":      regexp.MustCompile(`[\w$]+`),
		"mark":      regexp.MustCompile(`=>|\.\.\.|\?\.|[=!]==?|[-+<>]=|&&|\|\||\?\?|\+\+|--|[^\w\s$]`),
		"attribute": regexp.MustCompile(`\s?[\w$-]+(?:: |=)(?:` + scriptString + `|[\w$.]+),?`),
		"line":      patterns["line"],
	}
	// Strings and escapes are matched too, so that no comment is seen to start inside them.
	scriptStringOrComment = regexp.MustCompile(scriptString + "|(?s:`(?:\\\\.|[^`\\\\])*`)" + `|\\.|//.*|(?s:/\*.*?\*/)`)
)

// placesOf gives the start and end of each unit in the text of a file, outside its comments.
func placesOf(unit, file, text string) [][]int {
	if path.Ext(file) == ".js" {
		code := scriptStringOrComment.ReplaceAllStringFunc(text, blankIfScriptComment)
		return scriptPatterns[unit].FindAllStringIndex(code, -1)
	}
	return patterns[unit].FindAllStringIndex(comment.ReplaceAllStringFunc(text, blank), -1)
}

func blank(text string) string { return strings.Repeat("\n", len(text)) }

// blankIfScriptComment keeps the comment that marks a module, since that is read as code is.
func blankIfScriptComment(text string) string {
	if strings.HasPrefix(text, "/") && !strings.Contains(text, "@odoo-module") {
		return blank(text)
	}
	return text
}
