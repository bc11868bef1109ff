package migration

import (
	"slices"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

// Removal is an SQL statement in a script that names what it deletes.
type Removal struct {
	Table  string
	Column string // empty if the statement deletes the table, or rows of it
}

const identifier = `\\?"?([a-z_]\w*)\\?"?`

var (
	alterTable = lazyregexp.Compile(`(?i)\bALTER\s+TABLE\s+(?:IF\s+EXISTS\s+)?(?:ONLY\s+)?` + identifier)
	dropColumn = lazyregexp.Compile(`(?i)\bDROP\s+(?:COLUMN\s+)?(?:IF\s+EXISTS\s+)?` + identifier)
	deleteRows = lazyregexp.Compile(`(?i)\b(?:DROP\s+TABLE(?:\s+IF\s+EXISTS)?|DELETE\s+FROM|TRUNCATE(?:\s+TABLE)?)\s+` + identifier)
	word       = lazyregexp.Compile(`\w+(?:\.\w+)*`)
)

// Removals finds the statements whose table is written out. It is a search of the text, so
// the caller keeps only the tables and columns that exist.
func Removals(script string) (found []Removal) {
	add := func(table, column string) {
		if removal := (Removal{strings.ToLower(table), strings.ToLower(column)}); !slices.Contains(found, removal) {
			found = append(found, removal)
		}
	}
	for _, match := range deleteRows.FindAllStringSubmatch(script, -1) {
		add(match[1], "")
	}
	alterations := alterTable.FindAllStringSubmatchIndex(script, -1)
	for i, at := range alterations {
		end := len(script)
		if i+1 < len(alterations) {
			end = alterations[i+1][0]
		}
		for _, match := range dropColumn.FindAllStringSubmatch(script[at[1]:end], -1) {
			add(script[at[2]:at[3]], match[1])
		}
	}
	return found
}

// Words holds the names that a script mentions: each dotted name, and each of its parts.
func Words(script string) map[string]bool {
	words := map[string]bool{}
	for _, dotted := range word.FindAllString(script, -1) {
		words[dotted] = true
		for part := range strings.SplitSeq(dotted, ".") {
			words[part] = true
		}
	}
	return words
}
