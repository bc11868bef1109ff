package postgres

import "strings"

// Identifier quotes a name for SQL.
func Identifier(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

var inLiteral = strings.NewReplacer(`'`, `''`, `\`, `\\`)

// Literal quotes a text for SQL that cannot take arguments, such as that of a file.
// It means the same whatever standard_conforming_strings is.
func Literal(text string) string { return "E'" + inLiteral.Replace(text) + "'" }
