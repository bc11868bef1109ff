package main

import (
	"bytes"
	"fmt"

	"oduit-ls/extensions/checks"
	"oduit-ls/odoo/check/rules"
)

const rulesIntro = `# Rules

<!-- Generated from the rules by "make generate". -->

These are the rules of [check](checks.md). ` + "`oduit-ls rule CODE`" + ` prints the same text. The severity is the
gravest that a rule gives. A rule with fixes may offer them for only some of its problems.

| Code | Severity | Fixes | What it finds |
|---|---|---|---|
`

func rulesPage() []byte {
	table, sections := bytes.NewBufferString(rulesIntro), &bytes.Buffer{}
	for _, rule := range rules.All() {
		described := checks.DescribeRule(rule)
		fmt.Fprintf(table, "| [%s](#%[1]s) | %s | %s | %s |\n",
			rule.Code, rule.Severity, described.Fix, cell.Replace(rule.Summary))
		fmt.Fprintf(sections, "\n## %s\n\n%s", rule.Code, described.Markdown())
	}
	return append(table.Bytes(), sections.Bytes()...)
}
