package check

import (
	"cmp"
	"fmt"
	"slices"
)

// Rule is one kind of problem: what it means, and how it is found.
type Rule struct {
	// Code names the rule in problems, settings and comments. A released code never changes.
	Code string
	// Severity is the gravest that the rule gives. A problem that Odoo puts up with is a warning all the same.
	Severity string
	// Series are those in which the rule runs. The zero value means all.
	Series Series
	// Summary is one sentence, and Explanation is paragraphs of Markdown.
	Summary, Explanation string
	Example              Example
	// Fix says what fixes the rule offers for some or all of its problems.
	Fix FixKind
}

// Series is a range of series of Odoo that includes its ends. An end that is 0 is open.
type Series struct{ First, Last int }

// Has reports whether a series is in the range. An unknown series, 0, is the newest.
func (s Series) Has(series int) bool {
	if series == 0 {
		return s.Last == 0
	}
	return series >= s.First && (s.Last == 0 || series <= s.Last)
}

// String words the range for people.
func (s Series) String() string {
	switch {
	case s.First == 0 && s.Last == 0:
		return "all"
	case s.Last == 0:
		return fmt.Sprintf("%d and later", s.First)
	case s.First == 0:
		return fmt.Sprintf("%d and earlier", s.Last)
	}
	return fmt.Sprintf("%d to %d", s.First, s.Last)
}

// Example is a file with the problem, and the same file without it.
type Example struct {
	// File is the path in the addon, such as models/book.py. Its extension tells the language.
	File      string
	Bad, Good string
}

// FixKind says which fixes a rule offers.
type FixKind string

// The kinds of fix.
const (
	NoFix            FixKind = ""
	SafeFix          FixKind = "safe"
	UnsafeFix        FixKind = "unsafe"
	SafeAndUnsafeFix FixKind = "safe and unsafe"
)

var registered = map[string]*Rule{}

// Register makes a rule known. Each rule's file calls it once, as its package starts.
func Register(rule *Rule) *Rule {
	if registered[rule.Code] != nil {
		panic("two rules have the code " + rule.Code)
	}
	registered[rule.Code] = rule
	return rule
}

// Registered lists the rules of the packages that are linked in, sorted by code. Use rules.All, which links them all.
func Registered() []*Rule {
	all := make([]*Rule, 0, len(registered))
	for _, rule := range registered {
		all = append(all, rule)
	}
	slices.SortFunc(all, func(a, b *Rule) int { return cmp.Compare(a.Code, b.Code) })
	return all
}
