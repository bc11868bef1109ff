package refs

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
)

// body is block for that of a module, a class or a function, whose docstring is prose.
func (w *walker) body(statements []ast.Stmt) {
	if ast.Docstring(statements) != nil {
		statements = statements[1:]
	}
	w.block(statements)
}

// block reports whether the statements leave by return, raise, break or continue.
func (w *walker) block(statements []ast.Stmt) (leaves bool) {
	for _, statement := range statements {
		leaves = w.statement(statement) || leaves
	}
	return leaves
}

func (w *walker) branch(statements []ast.Stmt) outcome {
	return w.frame.branch(func() bool { return w.block(statements) })
}

func (w *walker) statement(statement ast.Stmt) (leaves bool) {
	switch s := statement.(type) {
	case *ast.ExprStmt:
		w.expr(s.Value)
	case *ast.Assign:
		w.assignment(s.Targets, s.Value)
	case *ast.AnnAssign:
		if s.Value != nil {
			w.assignment([]ast.Expr{s.Target}, s.Value)
		}
	case *ast.AugAssign:
		w.augment(s)
	case *ast.FunctionDef:
		w.function(s, nil)
	case *ast.ClassDef:
		w.class(s)
	case *ast.If:
		return w.choice(s)
	case *ast.For:
		item := w.expr(s.Iter).item()
		w.loop(func() { w.assign(s.Target, item) }, s.Body, s.OrElse)
	case *ast.While:
		w.loop(func() { w.expr(s.Test) }, s.Body, s.OrElse)
	case *ast.Try:
		return w.try(s)
	case *ast.With:
		return w.with(s)
	case *ast.Match:
		w.match(s)
	case *ast.Import:
		w.imports(s.Names)
	case *ast.ImportFrom:
		w.imports(s.Names)
	case *ast.BadStmt:
		w.frame.merge(w.branch(s.Body), outcome{})
	case *ast.Return, *ast.Raise, *ast.Break, *ast.Continue:
		w.children(s)
		return true
	default:
		w.children(s)
	}
	return false
}

// choice walks an if. One that asks what a value is guards its branches, and what follows if one of them leaves.
func (w *walker) choice(s *ast.If) (leaves bool) {
	w.expr(s.Test)
	w.accountFor(s.Test)
	before := w.place.Guarded
	w.place.Guarded = before || asksWhatItIs(s.Test)
	body, orElse := w.branch(s.Body), w.branch(s.OrElse)
	if !body.leaves && !orElse.leaves || w.place.Member == "" && w.frame.outer == nil {
		w.place.Guarded = before
	}
	return w.frame.merge(body, orElse)
}

func (w *walker) assignment(targets []ast.Expr, source ast.Expr) {
	assigned := w.keepLiteral(source, w.expr(source))
	for _, target := range targets {
		if name, plain := target.(*ast.Name); plain {
			w.setting(name.ID, source, unknown)
		} else if entry, isEntry := target.(*ast.Subscript); isEntry {
			w.store(entry, source, assigned)
			continue
		}
		w.assign(target, assigned)
	}
}

// assign binds the names in a target, and notes the fields that it writes.
func (w *walker) assign(target ast.Expr, assigned value) {
	if items, unpacks := ast.Items(target); unpacks {
		for i, item := range items {
			w.assign(item, assigned.part(i, len(items)))
		}
	} else if rest, starred := target.(*ast.Starred); starred {
		w.assign(rest.Value, unknown)
	} else if name := w.variableName(target); name != "" {
		w.frame.bind(name, assigned)
	} else {
		w.target = target
		w.expr(target)
	}
}

// variableName is empty unless an expression is a variable. An attribute of a test's self counts as one.
func (w *walker) variableName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Name:
		return e.ID
	case *ast.Attribute:
		if holder, plain := e.Value.(*ast.Name); plain {
			if v, _ := w.frame.lookup(holder.ID); v.form == instance {
				return instancePrefix + e.Attr.Name
			}
		}
	}
	return ""
}

// instancePrefix starts the name of the variable that stands for an attribute of a test's self.
const instancePrefix = "self."

func (w *walker) augment(s *ast.AugAssign) {
	before := w.expr(s.Target)
	after := combine(before, s.Op, w.expr(s.Value))
	w.extend(before, s.Value)
	w.accountFor(s.Target)
	if name := w.variableName(s.Target); name != "" {
		w.frame.bind(name, after)
	}
}

// maxRehearsals bounds the search for what a loop's variables hold when a round starts.
const maxRehearsals = 3

// repeat walks the body of a loop. Each round starts with whatever an earlier round may have assigned.
func (r *reader) repeat(variables *frame, body func()) {
	round := func() assignments {
		return variables.record(func() {
			variables.branch(func() bool {
				body()
				return false
			})
		})
	}
	// A loop inside one that is rehearsed has a single round, or nested loops would take exponential time.
	for i, grew := 0, !r.rehearsing; i < maxRehearsals && grew; i++ {
		r.rehearsing = true
		grew = variables.widen(round())
		r.rehearsing = false
	}
	variables.widen(round())
}

func (w *walker) loop(start func(), body, orElse []ast.Stmt) {
	w.repeat(w.frame, func() {
		start()
		w.block(body)
	})
	w.frame.merge(w.branch(orElse), outcome{})
}

// caughtAbsence are the exceptions that the lack of a model, a field or a record raises.
var caughtAbsence = []string{"KeyError", "ValueError", "LookupError", "AttributeError", "Exception"}

func catchesAbsence(exceptions ...ast.Expr) bool {
	return slices.ContainsFunc(exceptions, func(exception ast.Expr) bool {
		several, _ := ast.Items(exception)
		return exception == nil || slices.Contains(caughtAbsence, ast.LastName(exception)) || catchesAbsence(several...)
	})
}

// guarded walks a block in which the lack of a name may be caught.
func (w *walker) guarded(catches bool, statements []ast.Stmt) (leaves bool) {
	before := w.place.Guarded
	w.place.Guarded = before || catches
	leaves = w.block(statements)
	w.place.Guarded = before
	return leaves
}

func (w *walker) try(s *ast.Try) (leaves bool) {
	catches := slices.ContainsFunc(s.Handlers, func(handler *ast.ExceptHandler) bool { return catchesAbsence(handler.Type) })
	var attempted assignments
	outcomes := []outcome{w.frame.branch(func() (leaves bool) {
		attempted = w.frame.record(func() { leaves = w.guarded(catches, s.Body) })
		return w.block(s.OrElse) || leaves
	})}
	// A handler may start at any point of the body.
	w.frame.widen(attempted)
	for _, handler := range s.Handlers {
		outcomes = append(outcomes, w.frame.branch(func() bool {
			w.expr(handler.Type)
			w.frame.bind(handler.Name.Name, scalar)
			return w.block(handler.Body)
		}))
	}
	leaves = w.frame.merge(outcomes...)
	return w.block(s.Final) || leaves
}

func (w *walker) with(s *ast.With) (leaves bool) {
	catches := false
	for _, item := range s.Items {
		// Only the Form of tests is both a context and something with fields. Any other may give anything.
		entered := w.expr(item.Context)
		if !entered.isRecords() {
			entered = unknown
		}
		if item.Target != nil {
			w.assign(item.Target, entered)
		}
		if call, ok := item.Context.(*ast.Call); ok {
			callee := ast.LastName(call.Func)
			suppresses := callee == "suppress" && catchesAbsence(call.Args...)
			catches = catches || suppresses || strings.HasPrefix(callee, "assertRaises")
		}
	}
	return w.guarded(catches, s.Body) && !catches
}

func (w *walker) match(s *ast.Match) {
	w.expr(s.Subject)
	outcomes := []outcome{{}}
	for _, option := range s.Cases {
		outcomes = append(outcomes, w.frame.branch(func() bool {
			w.pattern(option.Pattern)
			w.expr(option.Guard)
			return w.block(option.Body)
		}))
	}
	w.frame.merge(outcomes...)
}

func (w *walker) pattern(pattern ast.Pattern) {
	if pattern == nil {
		return
	}
	ast.Walk(pattern, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.MatchAs:
			w.frame.bind(n.Name.Name, unknown)
		case *ast.MatchStar:
			w.frame.bind(n.Name.Name, unknown)
		case *ast.MatchMapping:
			w.frame.bind(n.Rest.Name, unknown)
		case ast.Expr:
			w.expr(n)
			return false
		}
		return true
	})
}

// imports binds names that are no recordsets. Only request leads to some.
func (w *walker) imports(names []*ast.Alias) {
	for _, alias := range names {
		name, _, _ := strings.Cut(alias.Name.Name, ".")
		if alias.AsName.Name != "" {
			name = alias.AsName.Name
		}
		w.frame.bind(name, value{})
	}
}
