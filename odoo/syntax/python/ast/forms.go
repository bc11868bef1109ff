package ast

import "oduit-ls/odoo/text"

// Form is a kind of syntax that Python 3.7 does not have.
type Form struct {
	Name  string // for a message
	Since int    // the first Python that takes it: 12 stands for 3.12
}

// The forms, in the order in which Python gained them.
var (
	Walrus              = &Form{"the operator :=", 8}
	PositionalOnlySlash = &Form{"a / among the parameters", 8}
	FieldWithEquals     = &Form{"an = after the expression in an f-string", 8}
	StarInResult        = &Form{"a * without brackets after return or yield", 8}
	BareAnnotatedValue  = &Form{"a tuple or a yield without brackets in an annotated assignment", 8}
	ContinueInFinally   = &Form{"continue in a finally block", 8}

	FreeDecorator     = &Form{"a decorator that is not a dotted name or a call of one", 9}
	BracketedWith     = &Form{"a with that has its items in brackets", 9}
	StarInIterable    = &Form{"a * without brackets in what a for loops over", 9}
	StarInAugmented   = &Form{"a * without brackets in an augmented assignment", 9}
	WalrusInSet       = &Form{"a := without brackets in a set", 9}
	WalrusInGenerator = &Form{"a := without brackets in a generator that is an argument", 9}

	MatchStatement    = &Form{"the match statement", 10}
	WalrusInSubscript = &Form{"a := without brackets in a subscript", 10}

	ExceptStar       = &Form{"except*", 11}
	StarInSubscript  = &Form{"a * in a subscript", 11}
	StarInAnnotation = &Form{"a * in an annotation", 11}

	TypeParameters       = &Form{"a list of type parameters", 12}
	TypeStatement        = &Form{"the type statement", 12}
	OwnQuoteInField      = &Form{"an f-string's own quote between its braces", 12}
	BackslashInField     = &Form{"a backslash between the braces of an f-string", 12}
	CommentInField       = &Form{"a comment between the braces of an f-string", 12}
	LineBreakInField     = &Form{"a line break between the braces of an f-string without triple quotes", 12}
	BlankAfterConversion = &Form{"a blank after the conversion in an f-string", 12}
	DeepFormatSpec       = &Form{"a third level of braces in an f-string", 12}

	TypeParameterDefault = &Form{"a default for a type parameter", 13}

	TemplateString = &Form{"a t-string", 14}
	BareExceptions = &Form{"a list of exceptions without brackets", 14}
)

// FormUse is one place where a file has a form.
type FormUse struct {
	*Form
	Span text.Span
	// Node is the tuple of BareExceptions. For OwnQuoteInField it is the field, unless that lies in another f-string
	// or shows its own source. It is nil otherwise.
	Node Node
}
