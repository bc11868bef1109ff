package sql_test

import (
	"fmt"
	"testing"

	"oduit-ls/odoo/syntax/sql"
)

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT a.x, b.* FROM one a, public.two b WHERE a.y IS DISTINCT FROM b.end -- it's so\n;":   "",
		"SELECT count(*) FILTER (WHERE x) n FROM one WHERE y = %(y)s UNION SELECT 1 FROM t WHERE z": "",
		"INSERT INTO t SELECT 1 WHERE x ON CONFLICT (a) DO UPDATE SET a = excluded.a WHERE t.b":     "",
		"SELECT a.x FROM {} WHERE (%s": "",
		"DO $$ BEGIN x y z; END $$":    "",

		"SELCT 1":                     "no statement of SQL starts with selct",
		"SELECT (1":                   "this bracket in the SQL is never closed",
		"SELECT 1)":                   "this bracket in the SQL closes none",
		"SELECT 'a":                   "this quote in the SQL is never closed",
		"SELECT x, FROM t":            "in SQL, an item must follow this comma",
		"SELECT f(, x)":               "in SQL, an item must stand before this comma",
		"SELECT x FROM t WHERE AND y": "in SQL, something is missing after where",
		"SELECT t., y FROM t":         "in SQL, a name must follow this dot",
		"SELECT CASE WHEN x THEN t. ELSE y END FROM t":  "in SQL, a name must follow this dot",
		"SELECT x, .y FROM t":                           "in SQL, a name must stand before this dot",
		"UPDATE t SET x = 1 FROM u FROM u":              "the query has a second from",
		"CREATE VIEW %s AS (SELECT b.x AS y FROM t a) ": "the query has no table or alias b",
		"SELECT x FORM t":                               "in SQL, form cannot follow x: a comma, an operator or a keyword is missing or misspelt",
	} {
		got := ""
		for _, statement := range sql.Read(text) {
			if fault := statement.Fault(); fault != nil {
				got += fault.Message
			}
		}
		if got != want {
			t.Errorf("%s\ngot  %q\nwant %q", text, got, want)
		}
	}
}

func TestColumnsOfOwnQueriesAndOfReusedAliasesAreLeftOut(t *testing.T) {
	const text = "WITH w AS (SELECT r.a FROM one r) SELECT w.b, r.c, p.d, four.e FROM w JOIN two r JOIN three AS p JOIN four"
	got := ""
	for _, column := range sql.Read(text)[0].Columns() {
		got += fmt.Sprintf("%s.%s ", column.Table, column.Text)
	}
	if want := "three.d four.e "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
