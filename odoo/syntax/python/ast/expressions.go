package ast

import "oduit-ls/odoo/text"

// BadExpr stands where an expression is missing or cannot be read.
type BadExpr struct{ expr }

// Name is a variable.
type Name struct {
	expr
	ID string
}

// ConstantKind is the type of a Constant.
type ConstantKind uint8

// The types of constant.
const (
	String ConstantKind = iota + 1
	Bytes
	Number
	True
	False
	None
	Ellipsis
)

// Constant is a literal without parts.
type Constant struct {
	expr
	Kind ConstantKind
	// Value is what a string stands for, with its escapes read, or a number as written.
	Value string
	// Pieces are the texts between the quotes of a string. Adjacent strings are one Constant with several.
	Pieces []text.Span
	// Styles says how each piece is written. It is nil if all are plain.
	Styles []Style
}

// Style is a set of flags that say how to read a piece of a string.
type Style uint8

// The flags of a Style.
const (
	Raw           Style = 1 << iota // a backslash starts no escape
	Binary                          // an escape stands for a byte, not for a character
	DoubledBraces                   // two braces stand for one
)

// JoinedStr is an f-string or, if Template is set, a t-string.
type JoinedStr struct {
	expr
	Template bool
	Values   []Expr // each a Constant or a FormattedValue
}

// FormattedValue is a part of a JoinedStr in braces.
type FormattedValue struct {
	expr
	Value      Expr
	Conversion byte // 'r', 's', 'a' or 0
	FormatSpec *JoinedStr
}

// Attribute is value.attr. While only the dot is typed, Attr has no name and an empty span after the dot.
type Attribute struct {
	expr
	Value Expr
	Attr  Ident
}

// Subscript is value[slice].
type Subscript struct {
	expr
	Value, Slice Expr
}

// Slice is lower:upper:step.
type Slice struct {
	expr
	Lower, Upper, Step Expr
}

// Call is func(args, keywords).
type Call struct {
	expr
	Func     Expr
	Args     []Expr
	Keywords []*Keyword
}

// Keyword is an argument name=value, or **value if Arg has no name.
type Keyword struct {
	node
	Arg   Ident
	Value Expr
}

// Starred is *value.
type Starred struct {
	expr
	Value Expr
}

// List is [elts].
type List struct {
	expr
	Elts []Expr
}

// Tuple is (elts), or the same without brackets.
type Tuple struct {
	expr
	Elts []Expr
}

// Set is {elts}.
type Set struct {
	expr
	Elts []Expr
}

// Dict is {key: value}. The key of **value is nil.
type Dict struct {
	expr
	Keys, Values []Expr
}

// ComprehensionKind says which of CPython's four nodes a Comprehension is.
type ComprehensionKind uint8

// The kinds of comprehension.
const (
	ListComp ComprehensionKind = iota + 1
	SetComp
	DictComp
	GeneratorExp
)

// Comprehension is [elt for target in iter] and its kin. Only a DictComp has a Key.
type Comprehension struct {
	expr
	Kind       ComprehensionKind
	Key, Elt   Expr
	Generators []*Generator
}

// Generator is one "for" of a comprehension, with its conditions.
type Generator struct {
	node
	Target, Iter Expr
	Ifs          []Expr
	Async        bool
}

// BoolOp is values joined by Op, which is "and" or "or".
type BoolOp struct {
	expr
	Op     string
	Values []Expr
}

// BinOp is left op right, with Op as written.
type BinOp struct {
	expr
	Left  Expr
	Op    string
	Right Expr
}

// UnaryOp is "not", "-", "+" or "~" before an operand.
type UnaryOp struct {
	expr
	Op      string
	Operand Expr
}

// Compare is a chain of comparisons, with Ops such as "==" and "not in".
type Compare struct {
	expr
	Left        Expr
	Ops         []string
	Comparators []Expr
}

// IfExp is body if test else orelse.
type IfExp struct {
	expr
	Body, Test, OrElse Expr
}

// NamedExpr is target := value.
type NamedExpr struct {
	expr
	Target *Name
	Value  Expr
}

// Lambda is lambda args: body.
type Lambda struct {
	expr
	Args []*Arg
	Body Expr
}

// ArgKind is how a parameter gets its value.
type ArgKind uint8

// The kinds of parameter.
const (
	Positional ArgKind = iota
	PositionalOnly
	KeywordOnly
	VarArg // *args
	KwArg  // **kwargs
)

// Arg is a parameter. Its span covers its name and annotation, and not its default.
type Arg struct {
	node
	Name                Ident
	Kind                ArgKind
	Annotation, Default Expr
}

// Await is await value.
type Await struct {
	expr
	Value Expr
}

// Yield is yield value or, if From is set, yield from value.
type Yield struct {
	expr
	From  bool
	Value Expr
}
