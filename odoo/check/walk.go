package check

import (
	"slices"

	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python/ast"
)

// walk takes all the rules through one file.
type walk struct {
	*Checker
	file      *File
	passes    []*Pass // one for each rule
	own       *Pass   // for the facts that the walk needs itself
	ancestors []ast.Node
	reference *refs.Reference // the one that the rules are looking at
}

func newWalk(c *Checker, file *File) *walk {
	w := &walk{Checker: c, file: file, own: c.pass(nil, file)}
	passes := make([]Pass, len(c.rules))
	w.passes = make([]*Pass, len(c.rules))
	for i, rule := range c.rules {
		passes[i] = *w.own
		passes[i].rule, passes[i].walk, w.passes[i] = rule, w, &passes[i]
	}
	return w
}

// each calls one hook of every rule that has it.
func (w *walk) each(hookOf func(*Rule) func(*Pass)) {
	for _, pass := range w.passes {
		if hook := hookOf(pass.rule); hook != nil {
			hook(pass)
		}
	}
}

// visitor returns a function that shows a thing to one hook of every rule that has it, until the file is full.
func visitor[T any](w *walk, hookOf func(*Rule) func(*Pass, T)) func(T) {
	var hooks []func(*Pass, T)
	var passes []*Pass
	for _, pass := range w.passes {
		if hook := hookOf(pass.rule); hook != nil {
			hooks, passes = append(hooks, hook), append(passes, pass)
		}
	}
	return func(thing T) {
		for i, hook := range hooks {
			if !w.file.full() {
				hook(passes[i], thing)
			}
		}
	}
}

func (w *walk) manifest() {
	w.each(func(rule *Rule) func(*Pass) { return rule.Addon })
	if w.addon.Manifest().Readable() {
		w.each(func(rule *Rule) func(*Pass) { return rule.Manifest })
	}
}

func (w *walk) code() {
	if w.whole {
		w.file.resolve() // it parses the file, so that nothing else need
	}
	w.each(func(rule *Rule) func(*Pass) { return rule.File })
	statements := w.python()
	if w.whole {
		w.classes(statements)
		w.references()
	}
}

func (w *walk) test() {
	if !w.file.IsPortedTest {
		return
	}
	if w.whole {
		w.file.resolve()
	}
	w.passes = slices.DeleteFunc(w.passes, func(pass *Pass) bool { return !pass.rule.InTests })
	w.each(func(rule *Rule) func(*Pass) { return rule.File })
	w.python()
}

func (w *walk) data() {
	w.each(func(rule *Rule) func(*Pass) { return rule.File })
	if w.file.Order < 0 {
		return // it cannot be read
	}
	if len(w.file.Damage()) > 0 {
		w.Skipped.Damaged = append(w.Skipped.Damaged, w.file.Path)
		return
	}
	var records []*Record
	if w.file.Extension == ".csv" {
		w.table()
	} else {
		records = w.elements()
	}
	if w.whole {
		w.references()
		w.views(records)
	}
}

func (w *walk) references() {
	show := visitor(w, func(rule *Rule) func(*Pass, *refs.Reference) { return rule.Reference })
	visit := func(ref *refs.Reference) {
		w.file.settle()
		before := len(w.file.reports)
		w.reference = ref
		show(ref)
		w.reference = nil
		w.file.settle()
		w.count(ref, len(w.file.reports) > before)
	}
	if w.file.Extension == ".csv" {
		// The file's name is a reference too. It has no span.
		visit(&refs.Reference{Kind: refs.Model, Use: refs.CSV, Name: datafile.ModelOfCSV(w.file.Path)})
	}
	references := w.file.References()
	for i := range references {
		visit(&references[i])
	}
}
