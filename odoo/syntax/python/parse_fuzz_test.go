package python

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// checkTree holds a tree to what its users rely on, whatever the text.
func checkTree(t *testing.T, src []byte, root ast.Node, errors []Error) {
	t.Helper()
	whole, nodes := span(0, len(src)), 0
	within := func(what any, inner, outer text.Span) {
		if inner.Start < outer.Start || inner.Start > inner.End || inner.End > outer.End {
			t.Fatalf("%T at %v is not within %v in %q", what, inner, outer, src)
		}
	}
	var visit func(n ast.Node, outer text.Span)
	visit = func(n ast.Node, outer text.Span) {
		nodes++
		within(n, n.Where(), outer)
		if constant, isConstant := n.(*ast.Constant); isConstant && constant.Pieces != nil {
			if content := Content(src, constant); string(content.Text) != constant.Value {
				t.Fatalf("the content %q is not the value %q in %q", content.Text, constant.Value, src)
			}
		}
		ast.Children(n, func(child ast.Node) {
			if liesOutside(n, child) {
				visit(child, whole)
			} else {
				visit(child, n.Where())
			}
		})
	}
	visit(root, whole)
	if module, isModule := root.(*ast.Module); isModule {
		errors = slices.Concat(errors, CompileErrors(module))
		for i, comment := range module.Comments {
			if src[comment.Start] != '#' || i > 0 && comment.Start < module.Comments[i-1].End {
				t.Fatalf("the comments of %q are %v", src, module.Comments)
			}
		}
	}
	for _, err := range errors {
		within(err, err.Span, whole)
	}
	// Each turn of the parser's loops makes a node or reads a token, so this bounds its time too.
	if nodes > 4*len(src)+4 || len(errors) > 2*maxProblems+1 {
		t.Fatalf("%d nodes and %d errors for %q", nodes, len(errors), src)
	}
}

// liesOutside tells the children that CPython puts outside their parent's span.
func liesOutside(parent, child ast.Node) bool {
	value, _ := child.(ast.Expr)
	switch parent := parent.(type) {
	case *ast.Arg:
		return parent.Default == value
	case *ast.FunctionDef:
		return slices.Contains(parent.Decorators, value)
	case *ast.ClassDef:
		return slices.Contains(parent.Decorators, value)
	}
	return false
}

func checkParse(t *testing.T, src []byte) {
	module, errors := Parse(src)
	checkTree(t, src, module, errors)
	ast.Walk(module, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.BadExpr, *ast.BadStmt:
			if len(errors) == 0 {
				t.Fatalf("%q has a bad node and no error", src)
			}
		}
		return true
	})
}

func checkParseExpression(t *testing.T, src []byte) {
	value, errors := ParseExpression(src)
	checkTree(t, src, value, errors)
}

func FuzzParse(f *testing.F) {
	lines := bytes.SplitAfter(forms(f), []byte("\n"))
	for i := range lines {
		f.Add(slices.Concat(lines[i:min(i+3, len(lines))]...))
	}
	f.Fuzz(checkParse)
}

func FuzzParseExpression(f *testing.F) {
	for line := range bytes.Lines(forms(f)) {
		if value, assigns := bytes.CutPrefix(line, []byte("a = ")); assigns {
			f.Add(value)
		}
	}
	f.Fuzz(checkParseExpression)
}

func TestHalfTypedFormsGiveSoundTrees(t *testing.T) {
	src, random := forms(t), rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		start := random.IntN(len(src))
		end := min(start+random.IntN(200), len(src))
		gap := start + random.IntN(end-start+1)
		damaged := slices.Concat(src[start:gap], src[min(gap+random.IntN(4), end):end])
		checkParse(t, damaged)
		checkParseExpression(t, damaged)
	}
}

// BenchmarkParse sets the whole tree beside the outline of the same text.
func BenchmarkParse(b *testing.B) {
	const class = `class Animal(models.Model):
    _name = 'zoo.animal'
    keeper_id = fields.Many2one('res.partner', string="Keeper", domain=[('active', '=', True)])

    @api.depends('keeper_id.name', 'weight')
    def _compute_label(self):
        """Name each animal after its keeper."""
        for animal in self.filtered(lambda a: a.keeper_id and a.weight > 0):
            # A heavy animal needs two keepers.
            keepers = 2 if animal.weight >= 100.0 else 1
            animal.write({'label': f"{animal.keeper_id.name} ({keepers})", 'tag_ids': [(6, 0, [])]})

`
	src := []byte(strings.Repeat(class, 100))
	run := func(name string, read func()) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			b.ReportAllocs()
			for b.Loop() {
				read()
			}
		})
	}
	module, _ := Parse(src)
	run("outline", func() { Scan(src) })
	run("tree", func() { Parse(src) })
	run("compile", func() { CompileErrors(module) })
}

// BenchmarkParseTenTimes gives how many times longer a text takes that repeats an awkward piece ten times as often.
func BenchmarkParseTenTimes(b *testing.B) {
	for _, piece := range []string{
		"a.b,", "'a' ", "f'{a}' ", "f'{", "'", "\\", "(\n", "a = (\n", "if f(\n ", "'''\n", "with (", "a = 1;",
		"@a\n", "{a,", "# a\n",
	} {
		b.Run(strings.TrimSpace(piece), func(b *testing.B) {
			small, large := bytes.Repeat([]byte(piece), 10_000), bytes.Repeat([]byte(piece), 100_000)
			var smallTime, largeTime float64
			for b.Loop() {
				start := b.Elapsed()
				for range 10 {
					Parse(small)
				}
				middle := b.Elapsed()
				Parse(large)
				smallTime, largeTime = smallTime+(middle-start).Seconds()/10, largeTime+(b.Elapsed()-middle).Seconds()
			}
			b.ReportMetric(largeTime/smallTime, "x-time")
		})
	}
}
