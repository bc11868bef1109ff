package check

import (
	"cmp"
	"slices"

	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/xml"
)

// Rule is one kind of problem: what it means, and how it is found. It sets the hooks for what it looks at, and leaves
// the others nil.
type Rule struct {
	// Code names the rule in problems, settings and comments. A released code never changes.
	Code string
	// Severity is the gravest that the rule gives. A problem that Odoo puts up with is a warning all the same.
	Severity string
	// Series are those in which the rule runs. The zero value means all.
	Series series.Range
	// Summary is one sentence, and Explanation is paragraphs of Markdown.
	Summary, Explanation string
	Example              Example
	// Fix says what fixes the rule offers for some or all of its problems.
	Fix FixKind

	// InTests makes the hooks File and Python see the tests too, of an addon that is written for an earlier series.
	InTests bool

	// Addon is called once for the addon. Its file is the manifest, which may be unreadable.
	Addon func(*Pass)
	// Manifest is called after Addon, if the manifest is a dict.
	Manifest func(*Pass)
	// Unloaded is called for each file of the addon that Odoo does not load with it, such as a test or a script.
	Unloaded func(*Pass)
	// File is called for each file of code or data that Odoo loads. It is the only hook for a damaged data file.
	File func(*Pass)

	// Static is called for each script, style sheet and file of templates under static/src, and for those elsewhere
	// under static that a bundle holds. Tests and libraries are passed over.
	Static func(*Pass)

	// Python holds the hooks for the nodes of Python code. On makes one.
	Python []NodeHook
	// Element is called for each element of an XML data file.
	Element func(*Pass, *xml.Node)
	// Record is called for each record with an id, in XML and in CSV.
	Record func(*Pass, *Record)
	// ViewElement is called for each element in the arch of a view or in a template.
	ViewElement func(*Pass, ViewElement)
	// Row is called for each row of a CSV file that is not empty, and Header once after them.
	Row    func(*Pass, Row)
	Header func(*Pass, *Header)

	// The hooks below judge names. They are not called while a dependency is missing, since any name may exist then.

	// Class is called for each class of a model, and Field for each field in its body.
	Class func(*Pass, *Class)
	Field func(*Pass, *Field)
	// Bundled is called after Static for a file that is in a bundle, other than one of tests.
	Bundled func(*Pass)
	// Reference is called for each place that names a model, a field, a method, an XML id or a part of the front end.
	Reference func(*Pass, *refs.Reference)
	// View is called for each view that Odoo applies when it loads the file.
	View func(*Pass, *View)
}

// Example is a file with the problem, and the same file without it.
type Example struct {
	// File is the path in the addon, such as models/book.py. Its extension tells the language.
	// If it is empty, Bad and Good are names for the addon's folder.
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
