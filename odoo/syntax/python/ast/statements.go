package ast

// BadStmt stands for text that could not be read as a statement. Body is the block under it, if there is one.
type BadStmt struct {
	stmt
	Body []Stmt
}

// ExprStmt is an expression on its own. CPython calls it Expr.
type ExprStmt struct {
	stmt
	Value Expr
}

// Assign is target = value, with one or more targets.
type Assign struct {
	stmt
	Targets []Expr
	Value   Expr
}

// AugAssign is target += value and the like. Op has no "=".
type AugAssign struct {
	stmt
	Target Expr
	Op     string
	Value  Expr
}

// AnnAssign is target: annotation = value.
type AnnAssign struct {
	stmt
	Target, Annotation, Value Expr
}

// FunctionDef is a def statement. Its span starts after the decorators.
type FunctionDef struct {
	stmt
	Decorators []Expr
	Async      bool
	Name       Ident
	TypeParams []*TypeParam
	Args       []*Arg
	Returns    Expr
	Body       []Stmt
}

// ClassDef is a class statement. Its span starts after the decorators.
type ClassDef struct {
	stmt
	Decorators []Expr
	Name       Ident
	TypeParams []*TypeParam
	Bases      []Expr
	Keywords   []*Keyword
	Body       []Stmt
}

// TypeParam is T: bound = default, with 0, 1 or 2 stars before it.
type TypeParam struct {
	node
	Stars          int
	Name           Ident
	Bound, Default Expr
}

// TypeAlias is type name[params] = value.
type TypeAlias struct {
	stmt
	Name       *Name
	TypeParams []*TypeParam
	Value      Expr
}

// Return is return value.
type Return struct {
	stmt
	Value Expr
}

// Delete is del targets.
type Delete struct {
	stmt
	Targets []Expr
}

// For is a for loop.
type For struct {
	stmt
	Async        bool
	Target, Iter Expr
	Body, OrElse []Stmt
}

// While is a while loop.
type While struct {
	stmt
	Test         Expr
	Body, OrElse []Stmt
}

// If is an if statement. An elif is an If alone in OrElse.
type If struct {
	stmt
	Test         Expr
	Body, OrElse []Stmt
}

// With is a with statement.
type With struct {
	stmt
	Async bool
	Items []*WithItem
	Body  []Stmt
}

// WithItem is context as target.
type WithItem struct {
	node
	Context, Target Expr
}

// Try is a try statement. Star is set if its handlers are except*.
type Try struct {
	stmt
	Star          bool
	Body          []Stmt
	Handlers      []*ExceptHandler
	OrElse, Final []Stmt
}

// ExceptHandler is except type as name, with its block.
type ExceptHandler struct {
	node
	Type Expr
	Name Ident
	Body []Stmt
}

// Raise is raise exc from cause.
type Raise struct {
	stmt
	Exc, Cause Expr
}

// Assert is assert test, msg.
type Assert struct {
	stmt
	Test, Msg Expr
}

// Import is import names.
type Import struct {
	stmt
	Names []*Alias
}

// ImportFrom is from module import names, where Level counts the dots before the module.
type ImportFrom struct {
	stmt
	Level  int
	Module Ident // dotted
	Names  []*Alias
}

// Alias is name as asname in an import. Name may be dotted, or "*".
type Alias struct {
	node
	Name, AsName Ident
}

// Global is global names or, if Nonlocal is set, nonlocal names.
type Global struct {
	stmt
	Nonlocal bool
	Names    []Ident
}

// Pass is pass.
type Pass struct{ stmt }

// Break is break.
type Break struct{ stmt }

// Continue is continue.
type Continue struct{ stmt }

// Docstring returns the string that starts the body of a module, a class or a function, or nil.
func Docstring(body []Stmt) *Constant {
	if len(body) == 0 {
		return nil
	}
	if statement, isExpression := body[0].(*ExprStmt); isExpression {
		if constant, isConstant := statement.Value.(*Constant); isConstant && constant.Kind == String {
			return constant
		}
	}
	return nil
}
