package addondoc

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/docgen/markdown"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

type route struct {
	path   string
	method python.Function
	call   python.Value
}

// mark is a line that a reviewer would stop at.
type mark struct {
	kind, path, text string
	line             int
}

const (
	unfinished = "unfinished"
	elevated   = "sudo()"
	rawSQL     = "raw SQL"
)

// noteOfWork is searched in all the text, since people leave such notes in docstrings too.
var noteOfWork = lazyregexp.Compile(`#.*?\b((?:TODO|FIXME|HACK|XXX)\b.*)`)

func (d *Dossier) readCode() {
	for _, path := range d.Code(d.addon).Files {
		src := d.source(path)
		if bytes.Contains(src, []byte("route(")) {
			d.readRoutes(path, src)
		}
		d.readMarks(path, src)
	}
}

func (d *Dossier) readMarks(path string, src []byte) {
	module, _ := python.Parse(src) // the checks report the errors
	lines, first := text.NewMapper(src), len(d.marks)
	ast.Walk(module, func(n ast.Node) bool {
		if kind, where := markAt(n); kind != "" {
			d.marks = append(d.marks, mark{kind, path, "", lines.Line(int(where.Start))})
		}
		return true
	})
	for _, match := range noteOfWork.FindAllSubmatchIndex(src, -1) {
		d.marks = append(d.marks, mark{unfinished, path, string(src[match[2]:match[3]]), lines.Line(match[2])})
	}
	// In a chain of calls, the walk meets the last call first.
	slices.SortStableFunc(d.marks[first:], func(a, b mark) int { return a.line - b.line })
}

// markAt returns the kind of mark that a node deserves, or "", and the name that shows it.
func markAt(n ast.Node) (kind string, where text.Span) {
	switch n := n.(type) {
	case *ast.Call:
		if method, isMethod := n.Func.(*ast.Attribute); isMethod && method.Attr.Name == "sudo" {
			return elevated, method.Attr.Span
		}
	case *ast.Attribute:
		owner := ast.LastName(n.Value)
		if n.Attr.Name == "execute" && (owner == "cr" || owner == "_cr") || n.Attr.Name == "execute_query" {
			return rawSQL, n.Attr.Span
		}
	}
	return "", text.Span{}
}

func (d *Dossier) readRoutes(path string, src []byte) {
	for _, class := range python.Scan(src).Classes {
		for _, method := range class.Methods {
			for _, decorator := range method.Decorators {
				if decorator.Kind == python.Call && (decorator.Text == "route" || strings.HasSuffix(decorator.Text, ".route")) {
					d.routes = append(d.routes, route{path, method, decorator})
				}
			}
		}
	}
}

// stringsIn lists a value's own string, or those of its items that have no keyword.
func stringsIn(value python.Value) (all []string) {
	if value.Kind == python.String {
		return []string{value.Text}
	}
	for _, item := range value.Items {
		if item.Kind == python.String && item.Keyword == "" {
			all = append(all, item.Text)
		}
	}
	return all
}

var endOfSummary = lazyregexp.Compile(`\.\s|\n\s*\n|\n\s*:\w`)

// purpose is the first sentence of a docstring.
func purpose(src []byte, method *python.Function) string {
	docstring := ast.Docstring(method.Body(src))
	if docstring == nil {
		return ""
	}
	return markdown.Text(shortened(endOfSummary.Split(strings.TrimSpace(docstring.Value), 2)[0]))
}

func (r route) urls() []string { return stringsIn(r.call.Argument("route", 0)) }

func (d *Dossier) routeTable() string {
	table := markdown.NewTable("URL", "Handler", "Type", "Auth", "Methods", "Where", "Purpose")
	for _, r := range d.routes {
		urls, kind, auth := markdown.Codes(r.urls()), r.call.Argument("type", -1).AsString(), r.call.Argument("auth", -1).AsString()
		if r.call.Argument("route", 0).Kind == python.Absent {
			urls = "as inherited"
		} else {
			kind, auth = cmp.Or(kind, "http"), cmp.Or(auth, "user")
		}
		if r.call.Argument("csrf", -1).Kind == python.False {
			auth += ", no CSRF check"
		}
		table.Add(cmp.Or(urls, "computed"), markdown.Code(r.method.Name), markdown.Text(kind), markdown.Text(auth), markdown.Text(strings.Join(stringsIn(r.call.Argument("methods", -1)), ", ")),
			d.where(r.path, r.method.Lines.First), purpose(d.source(r.path), &r.method))
	}
	return table.String()
}

func (d *Dossier) openRoutes() string {
	var open list
	for _, r := range d.routes {
		if auth := r.call.Argument("auth", -1).AsString(); auth == "public" || auth == "none" {
			open.add("", cmp.Or(markdown.Codes(r.urls()), markdown.Code(r.method.Name)))
		}
	}
	return open.String()
}

func (d *Dossier) testCases() []*index.TestCase {
	return slices.DeleteFunc(d.Suite(d.addon).Cases, func(class *index.TestCase) bool { return !class.Collected })
}

func (d *Dossier) tests() string {
	table := markdown.NewTable("Tag", "Tests", "Notes", "Where")
	for _, class := range d.testCases() {
		var notes []string
		if class.HTTP {
			notes = append(notes, "uses HTTP")
		}
		if !class.Standard {
			notes = append(notes, "runs only on request")
		}
		table.Add(markdown.Code(class.Tag("")), fmt.Sprint(len(class.Tests)), strings.Join(notes, ", "), d.where(class.Path, class.Lines.First))
	}
	return table.String()
}

func (d *Dossier) scenarios() string {
	const most = 10
	var all list
	for _, class := range d.testCases() {
		var names []string
		for _, test := range cut(class.Tests, most) {
			names = append(names, cmp.Or(purpose(d.source(test.Path), test.Function), markdown.Text(strings.ReplaceAll(strings.TrimPrefix(test.Name, "test"), "_", " "))))
		}
		if len(class.Tests) > most {
			names = append(names, fmt.Sprintf("and %d more", len(class.Tests)-most))
		}
		all.add(markdown.Code(class.Name), strings.Join(names, "; "))
	}
	return all.String()
}

// quotedName finds a name in the XML or the code that a string holds.
var quotedName = lazyregexp.Compile(`"[\w.]+"|'[\w.]+'`)

// namesInTests is the strings of the addon's tests, and the names that are quoted within them.
func (d *Dossier) namesInTests() map[string]bool {
	names := map[string]bool{}
	for _, file := range d.files {
		if !strings.HasPrefix(file, "tests/") || !strings.HasSuffix(file, ".py") {
			continue
		}
		module, _ := python.Parse(d.source(d.addon.Path(file)))
		for _, value := range ast.Strings(module) {
			names[value] = true
			for _, quoted := range quotedName.FindAllString(value, -1) {
				names[quoted[1:len(quoted)-1]] = true
			}
		}
	}
	return names
}

func (d *Dossier) testedModels() string {
	var named, unnamed []string
	inTests := d.namesInTests()
	for _, model := range d.ModelNames() {
		if inTests[model] {
			named = append(named, model)
		} else {
			unnamed = append(unnamed, model)
		}
	}
	var facts list
	facts.add("Named in a test", markdown.Codes(named))
	facts.add("Named in none", markdown.Codes(unnamed))
	return facts.String()
}

func (d *Dossier) risks() string {
	var faults, notes list
	for _, problem := range d.problems {
		faults.add(d.where(problem.Path, problem.Line), markdown.Text(problem.Message))
	}
	counts := map[string]map[string][]int{}
	for _, found := range d.marks {
		if found.kind == unfinished {
			notes.add(d.where(found.path, found.line), markdown.Text(shortened(found.text)))
			continue
		} else if counts[found.path] == nil {
			counts[found.path] = map[string][]int{}
		}
		counts[found.path][found.kind] = append(counts[found.path][found.kind], found.line)
	}
	table := markdown.NewTable("File", "Lines with sudo()", "Lines with raw SQL")
	for _, path := range slices.Sorted(maps.Keys(counts)) {
		lines := func(kind string) string {
			return strings.ReplaceAll(strings.Trim(fmt.Sprint(slices.Compact(counts[path][kind])), "[]"), " ", ", ")
		}
		table.Add(d.where(path, 0), lines(elevated), lines(rawSQL))
	}
	return markdown.Paragraphs(titled("Faults", faults), titled("Code that goes round access rights", table), titled("Unfinished work", notes))
}

// Problems are the files that could not be read in full.
func (d *Dossier) Problems() []index.Problem {
	return slices.Concat(d.addon.ManifestProblems(), d.Code(d.addon).Problems, d.addon.Data().Problems)
}

func (d *Dossier) unread() string {
	var all list
	for _, problem := range d.Problems() {
		all.add(d.where(problem.Path, problem.Line), markdown.Text(problem.Message))
	}
	all.add("Dependencies that are not in the project", markdown.Codes(slices.DeleteFunc(d.Graph().Missing(d.Set), func(name string) bool { return name == d.addon.Name })))
	return all.String()
}

func (d *Dossier) remedies() string {
	var all list
	for _, problem := range d.problems {
		all.add(d.where(problem.Path, problem.Line), markdown.Text(problem.Remedy))
	}
	return all.String()
}
