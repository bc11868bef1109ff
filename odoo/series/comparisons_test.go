package series

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// mentionsSeries reports whether an expression is a variable, a field or a call with "series" in its last name.
func mentionsSeries(expression ast.Expr) bool {
	switch e := expression.(type) {
	case *ast.Ident:
		return strings.Contains(strings.ToLower(e.Name), "series")
	case *ast.SelectorExpr:
		return mentionsSeries(e.Sel) || e.Sel.Name == "Applied"
	case *ast.CallExpr:
		return mentionsSeries(e.Fun)
	case *ast.ParenExpr:
		return mentionsSeries(e.X)
	}
	return false
}

// isNumber is false for 0, with which code may ask whether the series is known.
func isNumber(expression ast.Expr) bool {
	literal, ok := expression.(*ast.BasicLit)
	return ok && literal.Kind == token.INT && literal.Value != "0"
}

// judgesBySeries reports whether a node decides something by a series without the table.
func judgesBySeries(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		isEquality := n.Op == token.EQL || n.Op == token.NEQ
		isOrdering := slices.Contains([]token.Token{token.LSS, token.LEQ, token.GTR, token.GEQ}, n.Op)
		one, other := mentionsSeries(n.X), mentionsSeries(n.Y)
		// Two series may be compared with each other.
		return isOrdering && one != other || isEquality && (one && isNumber(n.Y) || other && isNumber(n.X))
	case *ast.SwitchStmt:
		return n.Tag != nil && mentionsSeries(n.Tag)
	case *ast.CallExpr:
		// A range that is made on the spot is a comparison too.
		method, ok := n.Fun.(*ast.SelectorExpr)
		if !ok || method.Sel.Name != "In" {
			return false
		}
		maker, ok := method.X.(*ast.CallExpr)
		return ok && slices.ContainsFunc(maker.Args, isNumber)
	}
	return false
}

func TestWhatCountsAsAComparison(t *testing.T) {
	for code, want := range map[string]bool{
		"c.Series() >= 19": true, "17 > p.Series": true, "series == 14": true, "series >= since": true,
		"series.Since(18).In(n)": true, "series.Applied(n) < 18": true,
		"c.Series() == 0": false, "series != wanted": false, "series.ListViews.In(n)": false, "count > 19": false,
	} {
		if expression, err := parser.ParseExpr(code); err != nil || judgesBySeries(expression) != want {
			t.Errorf("%s: want %t; error %v", code, want, err)
		}
	}
}

// inOtherLanguages finds a comparison in our Python, or in a template.
var inOtherLanguages = regexp.MustCompile(`(?i)series(\(\))? *[<>=!]=? *[1-9]\d|\b(lt|le|gt|ge|eq|ne) \.Series \d`)

func TestNoSeriesIsComparedOutsideTheTable(t *testing.T) {
	files, read := token.NewFileSet(), 0
	inspect := func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if entry.Name() == "testdata" || filepath.ToSlash(path) == "../../odoo/series" {
			return fs.SkipDir
		}
		switch extension := filepath.Ext(path); {
		case extension == ".go" && !strings.HasSuffix(path, "_test.go"):
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			read++
			for node := range ast.Preorder(file) {
				if judgesBySeries(node) {
					t.Errorf("%s: give this a row in the table of odoo/series", files.Position(node.Pos()))
				}
			}
		case extension == ".py" || extension == ".txtar":
			content, err := os.ReadFile(path)
			if found := inOtherLanguages.Find(content); found != nil {
				t.Errorf("%s: give %q a row in the table of odoo/series", path, found)
			}
			return err
		}
		return nil
	}
	for _, layer := range []string{"cmd", "proxy", "extensions", "runtime", "odoo"} {
		if err := filepath.WalkDir(filepath.Join("..", "..", layer), inspect); err != nil {
			t.Fatal(err)
		}
	}
	if read < 100 {
		t.Errorf("only %d files of Go were found", read)
	}
}
