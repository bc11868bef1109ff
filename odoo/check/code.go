package check

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python"
)

// code reports what would end the import of a Python file.
func (c *Checker) code() {
	src := c.file.Source
	if slip := python.FirstSlip(src); slip != nil && c.problems == nil {
		c.report(slip.Span, true, "syntax", slip.Remedy, "%s", slip.Message)
	}
	bound := map[string]bool{}
	for words := range python.Statements(src) {
		if c.full() {
			return
		} else if words[0].Is("from") || words[0].Is("import") || len(words) > 1 && words[1].Is("=") && !words[0].Is("_inherit") {
			c.imports(words, bound)
		}
		// Only decorators and fields, which run with the import.
		at := 1
		if len(words) > 2 && words[1].Is("=") {
			at = 2
		} else if !words[0].Is("@") {
			continue
		}
		if len(words) > at+2 && words[at+1].Is(".") && (words[at].Is("api") && at == 1 || words[at].Is("fields") && words[at+2].Text[0] < 'a') {
			c.ofOdoo(words[at], words[at+2], bound)
		}
	}
}

func (c *Checker) imports(words []python.Word, bound map[string]bool) {
	if bound[words[0].Text] = true; len(words) > 1 && words[1].Is("=") {
		return
	}
	var dotted strings.Builder
	for _, word := range words {
		bound[word.Text] = true
		dotted.WriteString(word.Text + " ")
	}
	start := words[0].Span.Start
	// An import that is indented may be in a try, or never run.
	if start > 0 && c.file.Source[start-1] != '\n' {
		return
	}
	if strings.HasPrefix(dotted.String(), "from odoo . addons . ") && len(words) > 5 && c.whole {
		if name := words[5]; c.Addon(name.Text) == nil {
			c.report(name.Span, true, "unknown-addon", suggest(name.Text, c.AddonNames(), "Add it to the project and to depends."), "no addon is named %s", name.Text)
		} else if !c.Has(name.Text) {
			c.notADependency(name.Span, false, "what this imports", []string{name.Text})
		}
	} else if at := slices.IndexFunc(words, func(word python.Word) bool { return word.Is("Warning") }); at > 0 && !words[at-1].Is("as") &&
		c.Series() >= 19 && strings.HasPrefix(dotted.String(), "from odoo . exceptions import") {
		c.report(words[at].Span, true, "dropped-syntax", "Use UserError.", "odoo.exceptions no longer has Warning")
	}
}

func (c *Checker) ofOdoo(module, member python.Word, bound map[string]bool) {
	switch {
	case !bound[module.Text] && !bound["*"]:
		bound[module.Text] = true
		c.report(module.Span, true, "syntax", "Add `from odoo import "+module.Text+"`.", "%s is not imported", module.Text)
	case module.Text == "api" && (member.Text == "multi" || member.Text == "one"):
		c.report(member.Span, true, "dropped-syntax", "Remove the decorator; a method gets all its records.", "Odoo 13 has dropped api.%s", member.Text)
	case module.Text == "fields" && index.KindOfField(member.Text) == "":
		// An addon may add types of its own, so only a near miss counts.
		for _, meant := range spelling.Closest(member.Text, index.FieldTypes()) {
			if len(meant)-len(member.Text) <= 1 && len(member.Text)-len(meant) <= 1 && strings.EqualFold(meant[:min(3, len(meant))], member.Text[:min(3, len(member.Text))]) {
				c.report(member.Span, true, "invalid-field", spelling.DidYouMean([]string{meant}), "there is no type of field called %s", member.Text)
				break
			}
		}
	}
}
