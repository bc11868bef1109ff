package port

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports what only tests do, above all their use of the classes that Odoo's own tests are built on.

var earlierModules = index.PerSnapshot(func(earlier *index.Snapshot) *pymodules.Loader { return pymodules.New(earlier, nil) })

func portTestClass(p *check.Pass, class *ast.ClassDef) {
	file := facts.PythonFile(p)
	if !p.File.IsPortedTest || file == nil {
		return
	}
	portEuro(p, class)
	ancestors, isWhole := pymodules.Value{Node: class, In: *file}.Ancestors()
	if len(ancestors) < 2 {
		return
	}
	setUp := callOfSuperIn(class, "setUpClass")
	if setUp != nil {
		portChartOfTest(p, ancestors[1:], setUp)
	}
	if p.Project.Earlier == nil || !isWhole && !derivesFromTestCase(ancestors) {
		return
	}
	has, had := fixturesOf(p.Snapshot, ancestors), fixturesOf(p.Project.Earlier, earlierAncestors(p, ancestors))
	ast.Walk(class, func(node ast.Node) bool {
		use, isAttribute := node.(*ast.Attribute)
		if !isAttribute || !isOfTest(use) || had[use.Attr.Name] == nil || has[use.Attr.Name] != nil || !p.First("fixture "+use.Attr.Name) {
			return true
		}
		report := p.Report(use.Attr.Span, "the classes that this test is built on no longer have %s", use.Attr.Name).
			Remedy("In the earlier Odoo, " + had[use.Attr.Name].Name.Name + " has it. Set it up in this test.")
		if maker := fixtureMakers[use.Attr.Name]; setUp != nil && maker != "" && has["setup_other_company"] != nil {
			src := p.File.Source()
			report.PortFix("Set it up", fix.Insert(fix.LineEnd(src, setUp.Span.End), "\n"+fix.Indentation(src, setUp.Span.Start)+"cls."+use.Attr.Name+" = "+maker))
		}
		return true
	})
}

// fixtureMakers make what the tests of accounting once got unasked.
var fixtureMakers = map[string]string{
	"company_data_2": "cls.setup_other_company()",
	"currency_data":  `{"currency": cls.setup_other_currency("EUR")}`,
}

func derivesFromTestCase(ancestors []pymodules.Value) bool {
	return slices.ContainsFunc(ancestors, func(class pymodules.Value) bool { return class.Class().Name.Name == "BaseCase" })
}

func isOfTest(attribute *ast.Attribute) bool {
	return facts.IsName(attribute.Value, "self") || facts.IsName(attribute.Value, "cls")
}

// earlierAncestors lists what the same classes are in the earlier Odoo, with their ancestors there.
func earlierAncestors(p *check.Pass, ancestors []pymodules.Value) (earlier []pymodules.Value) {
	for _, class := range ancestors {
		if module, presence := earlierModules(p.Project.Earlier).Import(class.In.Name); presence == pymodules.Present {
			same, _ := pymodules.Value{Module: module}.Member(class.Class().Name.Name)
			theirs, _ := same.Ancestors()
			earlier = append(earlier, theirs...)
		}
	}
	return earlier
}

// fixturesOf holds the members of some classes, and what those set on the test, each with the class that has it.
func fixturesOf(snapshot *index.Snapshot, classes []pymodules.Value) map[string]*ast.ClassDef {
	fixtures := map[string]*ast.ClassDef{}
	for _, class := range classes {
		if byClass := fixturesIn(snapshot, class.In.Path); byClass != nil {
			for _, name := range (*byClass)[class.Class().Name.Name] {
				fixtures[name] = class.Class()
			}
		}
	}
	return fixtures
}

var fixturesIn = index.Derived(func(src []byte) *map[string][]string {
	byClass := map[string][]string{}
	module, _ := python.Parse(src)
	for _, statement := range module.Body {
		if class, isClass := statement.(*ast.ClassDef); isClass {
			byClass[class.Name.Name] = fixturesOfClass(class)
		}
	}
	return &byClass
})

func fixturesOfClass(class *ast.ClassDef) (names []string) {
	for _, statement := range class.Body {
		if method, isMethod := statement.(*ast.FunctionDef); isMethod {
			names = append(names, method.Name.Name)
		} else if assignment, assigns := statement.(*ast.Assign); assigns {
			names = append(names, ast.LastName(assignment.Targets[0]))
		}
	}
	ast.Walk(class, func(node ast.Node) bool {
		assignment, assigns := node.(*ast.Assign)
		for i := 0; assigns && i < len(assignment.Targets); i++ {
			for _, target := range append(slices.Clone(itemsOf(assignment.Targets[i])), assignment.Targets[i]) {
				if attribute, isAttribute := target.(*ast.Attribute); isAttribute && isOfTest(attribute) {
					names = append(names, attribute.Attr.Name)
				}
			}
		}
		return !assigns
	})
	return names
}

// callOfSuperIn is the statement by which a method of a class calls super, or nil.
func callOfSuperIn(class *ast.ClassDef, name string) *ast.Call {
	for _, member := range class.Body {
		if method, isMethod := member.(*ast.FunctionDef); isMethod && method.Name.Name == name {
			for _, statement := range method.Body {
				if callee, isMethod := calleeOfStatement(statement).(*ast.Attribute); isMethod && isSuper(callee.Value) {
					return statement.(*ast.ExprStmt).Value.(*ast.Call)
				}
			}
		}
	}
	return nil
}

// portChartOfTest rewrites the chart of accounts that a test gives to the class that it is built on.
func portChartOfTest(p *check.Pass, bases []pymodules.Value, setUp *ast.Call) {
	chart := setUp.Argument("chart_template_ref", 0)
	if chart == nil {
		return
	}
	for _, base := range bases {
		for _, statement := range base.Class().Body {
			method, isMethod := statement.(*ast.FunctionDef)
			if !isMethod || method.Name.Name != "setUpClass" {
				continue
			} else if len(method.Args) > 1 {
				return
			}
			src, code := p.File.Source(), chartCodeIn(p, chart)
			edits := []edit.Edit{fix.Replace(text.Span{Start: setUp.Func.Where().End, End: setUp.Span.End}, "()")}
			if code != "" {
				edits = append(edits, fix.Insert(setUp.Span.Start, `cls.chart_template = "`+code+"\"\n"+fix.Indentation(src, setUp.Span.Start)))
			}
			p.Report(chart.Where(), "setUpClass of %s no longer takes a chart of accounts", base.Class().Name.Name).
				Remedy("Set chart_template on the class, if the test needs a certain one.").PortFix("Leave the argument out", edits...)
			return
		}
	}
}

var chartParameter = lazyregexp.Compile(`chart_template_ref\s*=\s*["']([\w.]+)["']`)

// chartCodeIn is the code of the chart that a string names, or the default of a parameter.
func chartCodeIn(p *check.Pass, chart ast.Expr) string {
	name, isString := ast.StringValue(chart)
	if match := chartParameter.FindSubmatch(p.File.Source()); !isString && match != nil {
		name = string(match[1])
	}
	return cmp.Or(codeOfChart(name), name)
}

var viewModes = lazyregexp.Compile(`^(?:\w+,)*tree(?:,\w+)+$|^(?:\w+,)+tree$`)

// portString rewrites the strings that a test compares with, or names a chart of accounts by.
func portString(p *check.Pass, constant *ast.Constant) {
	if constant.Kind != ast.String || len(constant.Pieces) != 1 {
		return
	}
	portRenamedModel(p, constant)
	portProductDomain(p, constant.Pieces[0])
	if !p.File.IsPortedTest {
		return
	}
	portStepsOfRoute(p, constant)
	src, at := p.File.Source(), constant.Pieces[0]
	before := string(src[fix.LineStart(src, at.Start):at.Start])
	isViewType := constant.Value == "tree" && (strings.Contains(before, "view_mode") || strings.Contains(before, "view_type") || strings.Contains(before, "views"))
	if viewModes.MatchString(constant.Value) || isViewType {
		successor := strings.Replace(constant.Value, "tree", "list", 1)
		rewrite(p, series.TreeViews, ast.Ident{Name: "the view type tree", Span: at}, successor, fix.Replace(at, successor))
	} else if code := codeOfChart(constant.Value); code != "" && strings.Contains(before, "chart_template_ref") {
		rewrite(p, series.ChartsAreRecords, ast.Ident{Name: "the XML id of a chart of accounts", Span: at}, code, fix.Replace(at, code))
	}
}

// testsHaveModels reports whether the addon's tests declare or extend models, whose members are in no index.
var testsHaveModels = check.PerAddon(func(p *check.Pass) bool {
	return slices.ContainsFunc(p.Addon.Files("tests"), func(relative string) bool {
		src := p.Open(p.Addon.Path(path.Join("tests", strings.TrimPrefix(relative, "tests/")))).Source()
		return bytes.Contains(src, []byte("(models.")) || bytes.Contains(src, []byte(`"ir.model`))
	})
})
