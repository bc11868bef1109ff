package sql

import "fmt"

// Fault is a place at which PostgreSQL refuses a statement.
type Fault struct {
	At      Token
	Message string
}

func faultAt(at Token, format string, args ...any) *Fault {
	return &Fault{At: at, Message: fmt.Sprintf(format, args...)}
}

// Fault gives one fault of the statement, or nil.
func (s Statement) Fault() *Fault {
	if s.at(0).Kind == Name {
		return faultAt(s[0], "no statement of SQL starts with %s", s[0].Text)
	}
	isClosed := s.isClosed()
	if isClosed {
		if fault := s.faultOfBrackets(); fault != nil {
			return fault
		}
	}
	for i := range s {
		if fault := s.faultOfComma(i); fault != nil {
			return fault
		}
	}
	if !s.isQuery() {
		return nil
	}
	for i := range s {
		if fault := s.faultOfNeighbours(i); fault != nil {
			return fault
		}
	}
	if !isClosed {
		return nil
	} else if fault := s.repeatedClause(); fault != nil {
		return fault
	}
	return s.unknownAlias()
}

func (s Statement) faultOfBrackets() *Fault {
	var open []Token
	for _, token := range s {
		switch {
		case token.is(`' "`):
			return faultAt(token, "this quote in the SQL is never closed")
		case token.is("("):
			open = append(open, token)
		case token.is(")") && len(open) == 0:
			return faultAt(token, "this bracket in the SQL closes none")
		case token.is(")"):
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return faultAt(open[0], "this bracket in the SQL is never closed")
	}
	return nil
}

func (s Statement) faultOfComma(i int) *Fault {
	if s[i].is(",") && (i == len(s)-1 || s[i+1].is(", ) from where")) {
		return faultAt(s[i], "in SQL, an item must follow this comma")
	} else if s[i].is(",") && s.at(i-1).is("(") {
		return faultAt(s[i], "in SQL, an item must stand before this comma")
	}
	return nil
}

// isPlain reports whether a token has the meaning of its word. After a dot or AS, any word is a name.
func (s Statement) isPlain(i int) bool { return !s.at(i - 1).is(". as") }

func (s Statement) faultOfNeighbours(i int) *Fault {
	token, next, third := s[i], s.at(i+1), s.at(i+2)
	// A name may have an alias after it, but an alias has nothing more, and is not the start of a path.
	startsPath := next.Kind == Name && third.is(".")
	needsOperand := token.is("where and or on when then else = set join") && s.isPlain(i)
	switch {
	case token.Kind == Name && (startsPath || next.Kind == Name && third.Kind == Name),
		token.Kind == Name && next.Kind == Name && (third.is("as =") || s.at(i-1).is("as")):
		return faultAt(next, "in SQL, %s cannot follow %s: a comma, an operator or a keyword is missing or misspelt",
			next.Text, token.Text)
	case needsOperand && (i == len(s)-1 || next.is("where and or from then else end ) ,")),
		token.is("( ,") && next.is("= and or"), token.is("where and or on when set") && s.isPlain(i) && next.is("="):
		return faultAt(token, "in SQL, something is missing after %s", token.Text)
	case token.is(".") && next.Kind == Mark && !next.is("*"):
		return faultAt(token, "in SQL, a name must follow this dot")
	case token.is(".") && next.is("from where else then when and or") && next.Start > token.End && third.isWord() &&
		third.Kind != Keyword:
		return faultAt(token, "in SQL, a name must follow this dot")
	case token.is(".") && s.at(i-1).Kind == Mark && !s.at(i-1).is(") ]") && next.isWord():
		return faultAt(token, "in SQL, a name must stand before this dot")
	}
	return nil
}

// repeatedClause finds a second FROM or WHERE of one query.
func (s Statement) repeatedClause() *Fault {
	type clauses struct{ from, where bool }
	levels := []clauses{{}}
	for i, token := range s {
		seen := &levels[len(levels)-1]
		switch {
		case token.is("("):
			levels = append(levels, clauses{})
		case token.is(")"):
			levels = levels[:max(1, len(levels)-1)]
		case token.is("select conflict do"):
			*seen = clauses{}
		case !s.isPlain(i) || s.at(i-1).is("distinct rows"):
		case token.is("from") && seen.from || token.is("where") && seen.where:
			return faultAt(token, "the query has a second %s", token.Text)
		case token.is("from"):
			seen.from = true
		case token.is("where"):
			seen.where = true
		}
	}
	return nil
}

// isQualifier reports whether a token is the table or the alias before a column.
func (s Statement) isQualifier(i int) bool {
	return s[i].Kind == Name && s.at(i+1).is(".") && !s.at(i+3).is("( .") &&
		!s.at(i-1).is(". : from join update into view only using collate") &&
		!s[i].is("excluded public information_schema pg_catalog")
}

// unknownAlias finds a name before a column that stands nowhere else.
func (s Statement) unknownAlias() *Fault {
	declared := map[string]bool{}
	for i, token := range s {
		if !s.at(i + 1).is(".") {
			declared[token.Text] = true
		}
	}
	for i, token := range s {
		// In a list of tables, it may be a schema, and an alias may follow.
		mayBeSchema := s.at(i-1).is(",") && !s.at(i+3).is(", from =")
		if s.isQualifier(i) && !mayBeSchema && !declared[token.Text] && !declared[`"`+token.Text+`"`] {
			return faultAt(token, "the query has no table or alias %s", token.Text)
		}
	}
	return nil
}
