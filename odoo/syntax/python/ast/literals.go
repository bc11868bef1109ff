package ast

// StringValue returns what a plain string stands for. It is false for anything else, such as an f-string or nil.
func StringValue(e Expr) (string, bool) {
	if constant, ok := e.(*Constant); ok && constant.Kind == String {
		return constant.Value, true
	}
	return "", false
}

// Items returns the elements of a list, a tuple or a set. It is false for anything else.
func Items(e Expr) ([]Expr, bool) {
	switch e := e.(type) {
	case *List:
		return e.Elts, true
	case *Tuple:
		return e.Elts, true
	case *Set:
		return e.Elts, true
	}
	return nil, false
}

// Get returns the value of a key that is written as a plain string, or nil. As in Python, the last one wins.
func (d *Dict) Get(key string) Expr {
	for i := len(d.Keys) - 1; i >= 0; i-- {
		if written, isString := StringValue(d.Keys[i]); isString && written == key {
			return d.Values[i]
		}
	}
	return nil
}

// LastName is "c" for both c and a.b.c, and empty for an expression that ends in no name.
func LastName(e Expr) string {
	switch e := e.(type) {
	case *Name:
		return e.ID
	case *Attribute:
		return e.Attr.Name
	}
	return ""
}

// Argument returns what a call passes by keyword, or else at a position, which is -1 for a parameter that has
// none. It is nil if the call passes neither.
func (c *Call) Argument(keyword string, position int) Expr {
	for _, given := range c.Keywords {
		if given.Arg.Name == keyword && keyword != "" {
			return given.Value
		}
	}
	for i, given := range c.Args {
		if _, unpacks := given.(*Starred); unpacks {
			break
		} else if i == position {
			return given
		}
	}
	return nil
}
