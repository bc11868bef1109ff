package ast

// Walk calls enter for n and, wherever enter returns true, for the nodes below, in source order.
func Walk(n Node, enter func(Node) bool) {
	var visit func(Node)
	visit = func(n Node) {
		if enter(n) {
			Children(n, visit)
		}
	}
	one(visit, n)
}

// Strings lists the values of the strings in n, with the texts of f-strings, in source order.
func Strings(n Node) (values []string) {
	Walk(n, func(n Node) bool {
		if constant, isConstant := n.(*Constant); isConstant && constant.Kind == String {
			values = append(values, constant.Value)
		}
		return true
	})
	return values
}

// Children calls visit for each direct child of n, in source order, and never with nil. As in CPython, decorators
// lie before the span of their definition, and a default lies after the span of its Arg.
func Children(n Node, visit func(Node)) {
	switch n := n.(type) {
	case *Module:
		each(visit, n.Body)
	case *BadStmt:
		each(visit, n.Body)
	case *ExprStmt:
		one(visit, n.Value)
	case *Assign:
		each(visit, n.Targets)
		one(visit, n.Value)
	case *AugAssign:
		one(visit, n.Target)
		one(visit, n.Value)
	case *AnnAssign:
		one(visit, n.Target)
		one(visit, n.Annotation)
		one(visit, n.Value)
	case *FunctionDef:
		each(visit, n.Decorators)
		each(visit, n.TypeParams)
		each(visit, n.Args)
		one(visit, n.Returns)
		each(visit, n.Body)
	case *TypeParam:
		one(visit, n.Bound)
		one(visit, n.Default)
	case *TypeAlias:
		one(visit, n.Name)
		each(visit, n.TypeParams)
		one(visit, n.Value)
	case *Return:
		one(visit, n.Value)
	case *Delete:
		each(visit, n.Targets)
	case *For:
		one(visit, n.Target)
		one(visit, n.Iter)
		each(visit, n.Body)
		each(visit, n.OrElse)
	case *While:
		one(visit, n.Test)
		each(visit, n.Body)
		each(visit, n.OrElse)
	case *If:
		one(visit, n.Test)
		each(visit, n.Body)
		each(visit, n.OrElse)
	case *With:
		each(visit, n.Items)
		each(visit, n.Body)
	case *WithItem:
		one(visit, n.Context)
		one(visit, n.Target)
	case *Try:
		each(visit, n.Body)
		each(visit, n.Handlers)
		each(visit, n.OrElse)
		each(visit, n.Final)
	case *ExceptHandler:
		one(visit, n.Type)
		each(visit, n.Body)
	case *Raise:
		one(visit, n.Exc)
		one(visit, n.Cause)
	case *Assert:
		one(visit, n.Test)
		one(visit, n.Msg)
	case *Import:
		each(visit, n.Names)
	case *ImportFrom:
		each(visit, n.Names)
	case *Match:
		one(visit, n.Subject)
		each(visit, n.Cases)
	case *MatchCase:
		one(visit, n.Pattern)
		one(visit, n.Guard)
		each(visit, n.Body)
	case *MatchValue:
		one(visit, n.Value)
	case *MatchSequence:
		each(visit, n.Patterns)
	case *MatchAs:
		one(visit, n.Pattern)
	case *MatchOr:
		each(visit, n.Patterns)
	case *JoinedStr:
		each(visit, n.Values)
	case *Attribute:
		one(visit, n.Value)
	case *Subscript:
		one(visit, n.Value)
		one(visit, n.Slice)
	case *Slice:
		one(visit, n.Lower)
		one(visit, n.Upper)
		one(visit, n.Step)
	case *Keyword:
		one(visit, n.Value)
	case *Starred:
		one(visit, n.Value)
	case *List:
		each(visit, n.Elts)
	case *Tuple:
		each(visit, n.Elts)
	case *Set:
		each(visit, n.Elts)
	case *Comprehension:
		one(visit, n.Key)
		one(visit, n.Elt)
		each(visit, n.Generators)
	case *Generator:
		one(visit, n.Target)
		one(visit, n.Iter)
		each(visit, n.Ifs)
	case *BoolOp:
		each(visit, n.Values)
	case *BinOp:
		one(visit, n.Left)
		one(visit, n.Right)
	case *UnaryOp:
		one(visit, n.Operand)
	case *Compare:
		one(visit, n.Left)
		each(visit, n.Comparators)
	case *IfExp:
		one(visit, n.Body)
		one(visit, n.Test)
		one(visit, n.OrElse)
	case *NamedExpr:
		one(visit, n.Target)
		one(visit, n.Value)
	case *Lambda:
		each(visit, n.Args)
		one(visit, n.Body)
	case *Arg:
		one(visit, n.Annotation)
		one(visit, n.Default)
	case *Await:
		one(visit, n.Value)
	case *Yield:
		one(visit, n.Value)
	case *Call:
		one(visit, n.Func)
		merged(visit, n.Args, n.Keywords)
	case *ClassDef:
		each(visit, n.Decorators)
		each(visit, n.TypeParams)
		merged(visit, n.Bases, n.Keywords)
		each(visit, n.Body)
	case *Dict:
		pairs(visit, n.Keys, n.Values)
	case *MatchMapping:
		pairs(visit, n.Keys, n.Patterns)
	case *MatchClass:
		one(visit, n.Class)
		merged(visit, n.Patterns, n.KwdPatterns)
	case *FormattedValue:
		one(visit, n.Value)
		if n.FormatSpec != nil {
			visit(n.FormatSpec)
		}
	}
}

func one(visit func(Node), child Node) {
	if child != nil {
		visit(child)
	}
}

func each[N Node](visit func(Node), children []N) {
	for _, child := range children {
		visit(child)
	}
}

func pairs[N Node](visit func(Node), keys []Expr, values []N) {
	for i, value := range values {
		one(visit, keys[i])
		visit(value)
	}
}

// merged visits two lists whose nodes may alternate in the source, as in f(a=1, *b).
func merged[A, B Node](visit func(Node), first []A, second []B) {
	for _, child := range first {
		for len(second) > 0 && second[0].Where().Start < child.Where().Start {
			visit(second[0])
			second = second[1:]
		}
		visit(child)
	}
	each(visit, second)
}
