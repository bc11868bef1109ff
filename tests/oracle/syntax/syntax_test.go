// Package syntax compares the Python parser with CPython's ast.parse and compile.
package syntax

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
	"oduit-ls/tests/internal/bed"
)

var (
	otherPython = flag.String("python", "", "an interpreter whose standard library is compared too")
)

// corpus is Python files, with the interpreter that judges them.
type corpus struct {
	interpreter string
	files       []string
}

func eachCorpus(t *testing.T, test func(*testing.T, corpus)) {
	run := func(name string, find func(*testing.T) (interpreter, folder string)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			interpreter, folder := find(t)
			test(t, corpus{interpreter, pythonFiles(t, folder)})
		})
	}
	for series, tree := range map[string]func(testing.TB) bed.OdooTree{"14": bed.Odoo14, "19": bed.Odoo} {
		run("Odoo"+series, func(t *testing.T) (string, string) { return tree(t).Python, tree(t).Root })
		run("OCA"+series, func(t *testing.T) (string, string) { return tree(t).Python, bed.OCA(t, tree(t)) })
	}
	if *otherPython != "" {
		run("Library", func(t *testing.T) (string, string) {
			folder, err := exec.Command(*otherPython, "-c", "import os; print(os.path.dirname(os.__file__))").Output()
			must(t, err)
			return *otherPython, strings.TrimSpace(string(folder))
		})
	}
}

func pythonFiles(t *testing.T, folder string) (files []string) {
	t.Helper()
	must(t, filepath.WalkDir(folder+"/", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && filepath.Ext(path) == ".py" {
			files = append(files, path)
		}
		return err
	}))
	if len(files) < 500 {
		t.Fatalf("%s has only %d Python files", folder, len(files))
	}
	return files
}

// outcome is how the parser and CPython compare on one text.
type outcome struct {
	verdict
	validity string // how they differ on whether the text parses or compiles
	tree     string // how they differ on the tree of a text that both parse
}

func compare(t *testing.T, oracle *cpython, src []byte) outcome {
	t.Helper()
	o := outcome{verdict: oracle.judge(t, src)}
	module, errors := python.Parse(src)
	if (len(errors) > 0) != (o.ParseError != "") {
		o.validity = fmt.Sprintf("Parse says %v, and ast.parse %q", errors, o.ParseError)
	} else if len(errors) == 0 {
		o.tree = firstDifference(src, nodesOf(module, oracle.Minor), o.Nodes)
		if errors := python.CompileErrors(module); (len(errors) > 0) != (o.CompileError != "") {
			o.validity = fmt.Sprintf("CompileErrors says %v, and compile %q", errors, o.CompileError)
		} else if problems := python.Scan(src).Problems; len(problems) > 0 && len(errors) == 0 {
			o.validity = fmt.Sprintf("Scan says %v of a valid text", problems)
		} else if form := newestForm(module); form != nil && form.Since > oracle.Minor && len(errors) == 0 {
			o.validity = fmt.Sprintf("Python 3.%d takes %s", oracle.Minor, form.Name)
		}
	}
	return o
}

func TestTreesAreThoseOfCPython(t *testing.T) {
	t.Parallel()
	eachCorpus(t, func(t *testing.T, c corpus) {
		if !bed.Thorough() {
			random := rand.New(rand.NewPCG(bed.Seed(t), 0))
			random.Shuffle(len(c.files), func(i, j int) { c.files[i], c.files[j] = c.files[j], c.files[i] })
			c.files = c.files[:60]
		}
		oracle, nodes, refused := startCPython(t, c.interpreter), 0, 0
		for _, path := range c.files {
			src, err := text.ReadFile(path)
			must(t, err)
			o := compare(t, oracle, src)
			if difference := o.validity + o.tree; difference != "" {
				t.Errorf("%s: %s", path, difference)
			}
			if nodes += len(o.Nodes); o.ParseError != "" {
				refused++
			}
		}
		t.Logf("Python 3.%d: %d files, of which it refuses %d; %d nodes", oracle.Minor, len(c.files), refused, nodes)
		if nodes == 0 {
			t.Error("no nodes were compared")
		}
	})
}

// The parser accepts what any Python from 3.7 to 3.14 accepts, so no single one agrees on every mutation.
func TestMutationsAreJudgedAsByCPython(t *testing.T) {
	t.Parallel()
	eachCorpus(t, func(t *testing.T, c corpus) {
		total := 300
		if bed.Thorough() {
			total = 5000
		}
		judgeMutations(t, c, total)
	})
}

func TestEveryFormOfTheNewestSyntax(t *testing.T) {
	t.Parallel()
	if *otherPython == "" {
		t.Skip("name a Python 3.14 with -python")
	}
	path := filepath.Join(bed.Checkout(), "odoo", "syntax", "python", "testdata", "forms.txt")
	src, err := text.ReadFile(path)
	must(t, err)
	o := compare(t, startCPython(t, *otherPython), src)
	if difference := o.ParseError + o.CompileError + o.validity + o.tree; difference != "" {
		t.Error(difference)
	}
	judgeMutations(t, corpus{*otherPython, []string{path}}, 5000)
}

func judgeMutations(t *testing.T, c corpus, total int) {
	// A larger file takes longer and shows no more.
	const largest = 10_000
	random, oracle := rand.New(rand.NewPCG(bed.Seed(t), 1)), startCPython(t, c.interpreter)
	var unparsed, uncompiled, otherValidity, otherTree int
	for done := 0; done < total; {
		path := c.files[random.IntN(len(c.files))]
		src, err := text.ReadFile(path)
		must(t, err)
		mutant, changed := mutate(random, src)
		if mutant == nil || len(src) > largest {
			continue
		}
		done++
		o := compare(t, oracle, mutant)
		if o.ParseError != "" {
			unparsed++
		} else if o.CompileError != "" {
			uncompiled++
		}
		if o.validity != "" {
			otherValidity++
		} else if o.tree != "" {
			otherTree++
		}
		if difference := o.validity + o.tree; difference != "" {
			t.Logf("%s with the line %q: %s", filepath.Base(path), changed, difference)
		}
	}
	t.Logf("Python 3.%d: of %d mutations, %d do not parse and %d more do not compile; %d are judged otherwise, "+
		"and %d get another tree", oracle.Minor, total, unparsed, uncompiled, otherValidity, otherTree)
	if (otherValidity+otherTree)*100 > total {
		t.Error("the agreement is below 99%")
	}
	if unparsed*4 < total || unparsed*10 > total*9 {
		t.Error("the mutations are too one-sided to show anything")
	}
}
