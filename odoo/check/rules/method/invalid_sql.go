package method

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/sql"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-sql",
	Severity: check.Error,
	Summary:  "A cursor executes SQL that PostgreSQL refuses.",
	Explanation: "It is about a text that is given to `execute`, directly or by way of a variable that is set just " +
		"before. Only plain slips are found: a bracket or a quote that is not closed, a comma too many or " +
		"too few, a misspelt keyword, a second FROM or WHERE, and an alias that the query does not have. In a " +
		"hook or a model's `init`, they stop the install. There, a column is also judged, if it is written " +
		"after the table of a model or its alias.\n\n" +
		"SQL that is put together from several texts is not judged, nor is SQL under a `try`.",
	Example: example(`    def action_count(self):
        self.env.cr.execute("SELECT id, FROM library_book")
`, `    def action_count(self):
        self.env.cr.execute("SELECT id FROM library_book")
`),
	Fix:    check.UnsafeFix,
	Python: []check.NodeHook{check.On(checkSQL)},
})

func checkSQL(p *check.Pass, call *ast.Call) {
	method, isMethod := call.Func.(*ast.Attribute)
	if !isMethod || method.Attr.Name != "execute" || len(call.Args) == 0 || !isOdoosCursor(p, method.Value) ||
		slices.ContainsFunc(p.Ancestors(), isTry) {
		return
	}
	query, isKnown := queryOf(p, writtenQuery(p, call.Args[0]))
	if !isKnown {
		return
	}
	for _, statement := range sql.Read(query.text) {
		if fault := statement.Fault(); fault != nil {
			p.Report(query.spanOf(fault.At), "%s", fault.Message).OnUseIf(!facts.RunsAtInstall(p, call.Span)).
				Remedy("Mend the statement, and try it in psql.")
			return
		}
		for _, column := range statement.Columns() {
			checkColumn(p, call, query, column)
		}
	}
}

func isOdoosCursor(p *check.Pass, cursor ast.Expr) bool {
	name := ast.LastName(cursor)
	return name == "_cr" || name == "cr" && !connectsElsewhere(p)
}

// connectsElsewhere reports whether the file may have a cursor of another database, with another dialect.
var connectsElsewhere = check.PerFile(func(p *check.Pass) bool {
	return bytes.Contains(p.File.Source(), []byte("connect("))
})

func isTry(node ast.Node) bool {
	_, tries := node.(*ast.Try)
	return tries
}

// writtenQuery looks through a variable that the statement before the call sets.
func writtenQuery(p *check.Pass, argument ast.Expr) ast.Expr {
	variable, isName := argument.(*ast.Name)
	ancestors := p.Ancestors()
	if !isName || len(ancestors) < 2 {
		return argument
	}
	function, isFunction := ancestors[len(ancestors)-2].(*ast.FunctionDef)
	if !isFunction {
		return argument
	}
	at, _ := slices.BinarySearchFunc(function.Body, argument.Where().Start, func(s ast.Stmt, start int32) int {
		return int(s.Where().End - start)
	})
	if at > 0 {
		if assignment, assigns := function.Body[at-1].(*ast.Assign); assigns {
			if target, isName := assignment.Targets[0].(*ast.Name); isName && target.ID == variable.ID {
				return assignment.Value
			}
		}
	}
	return argument
}

// query is the text of some SQL. What Python fills in is written as the driver's placeholders are, or in braces.
type query struct {
	text  string
	whole text.Span
	// start is where the text stands in the file, or -1 if it is not written there in one piece.
	start int32
}

func queryOf(p *check.Pass, written ast.Expr) (q query, isKnown bool) {
	switch e := written.(type) {
	case *ast.BinOp:
		if e.Op == "%" {
			written = e.Left
		}
	case *ast.Call:
		if method, isMethod := e.Func.(*ast.Attribute); isMethod && method.Attr.Name == "format" {
			written = method.Value
		}
	}
	if formatted, isFormatted := written.(*ast.JoinedStr); isFormatted {
		var joined strings.Builder
		for _, part := range formatted.Values {
			if piece, isText := ast.StringValue(part); isText {
				joined.WriteString(piece)
			} else {
				joined.WriteString("{}")
			}
		}
		return query{joined.String(), written.Where(), -1}, true
	}
	q.whole = written.Where()
	q.text, isKnown = ast.StringValue(written)
	if q.start = int32(strings.Index(p.File.Written(q.whole), q.text)); q.start >= 0 {
		q.start += q.whole.Start
	}
	return q, isKnown
}

func (q query) spanOf(token sql.Token) text.Span {
	if q.start < 0 {
		return q.whole
	}
	return text.Span{Start: q.start + int32(token.Start), End: q.start + int32(token.End)}
}

// systemColumns are in every table of PostgreSQL.
var systemColumns = []string{"ctid", "tableoid", "xmin", "xmax", "cmin", "cmax"}

func checkColumn(p *check.Pass, call *ast.Call, q query, column sql.Column) {
	model := p.Schema().Model(strings.ReplaceAll(column.Table, "_", "."))
	if model == nil || !p.Whole() || model.Table() != column.Table || model.Field(column.Text) != nil ||
		slices.Contains(systemColumns, column.Text) {
		return
	}
	// Elsewhere, the code may run only in a database that has more addons, or a column of an earlier version.
	if !facts.RunsAtInstall(p, call.Span) || facts.MayHave(p, model, column.Text) || mayAddColumn(p, column.Text) {
		return
	}
	at := q.spanOf(column.Token)
	report := p.Report(at, "the table %s has no column %s", column.Table, column.Text).
		Remedy("Name a stored field of " + model.Name + ".")
	if q.start < 0 {
		at = text.Span{}
	}
	report.Nearest(column.Text, at, func() []string { return slices.Sorted(maps.Keys(model.Fields())) })
}

// mayAddColumn reports whether the file has a name also without a dot before it, as it would to make such a column.
func mayAddColumn(p *check.Pass, name string) bool {
	src := p.File.Source()
	return bytes.Count(src, []byte(name)) > bytes.Count(src, []byte("."+name)) &&
		(bytes.Contains(bytes.ToLower(src), []byte("alter table")) || bytes.Contains(src, []byte("_column(")))
}
