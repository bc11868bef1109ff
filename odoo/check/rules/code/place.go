package code

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
	"oduit-ls/odoo/text"
)

// whenItFails is a paragraph in the explanation of each rule that uses grade.
const whenItFails = "Code outside functions stops the install, and so does a hook or a model's `init`. Other " +
	"functions fail when they run. It is a warning where `except Exception` swallows the failure, and outside " +
	"functions under an `if`. Code that catches this very error, or stands under a test of the platform or " +
	"of a version, is not judged."

// maxSuspects bounds the searches in other files that one file can cause, each of which is for one wrong name.
const maxSuspects = 2 * check.MaxPerFile

// forPython makes a hook for the files whose names are known.
func forPython(hook func(*check.Pass, *pymodules.File)) func(*check.Pass) {
	return func(p *check.Pass) {
		if file := facts.PythonFile(p); file != nil {
			hook(p, file)
		}
	}
}

// expects reports whether the code is written to do without what may be absent.
func expects(place *names.Place, failure names.Errors) bool {
	return place.Doubtful || place.Caught&failure != 0
}

// isJudged is for a use that would fail in this way.
func isJudged(p *check.Pass, use *names.Use, failure names.Errors) bool {
	const lazyAnnotationsSince = 14
	if isForPython2(use.Scope.Function) {
		return false
	}
	return !expects(&use.Place, failure) && (!use.Annotation || p.Project.PythonMinor < lazyAnnotationsSince)
}

// isForPython2 is for a special method that Python 3 never calls.
func isForPython2(function ast.Node) bool {
	method, isNamed := function.(*ast.FunctionDef)
	return isNamed && slices.Contains(specialInPython2, method.Name.Name)
}

var specialInPython2 = []string{
	"__div__", "__rdiv__", "__idiv__", "__unicode__", "__nonzero__", "__cmp__", "__long__", "__getslice__",
}

// grade says what a failure at a place stops.
func grade(p *check.Pass, report *check.Report, place *names.Place) *check.Report {
	report.WarningIf(place.Caught&names.AnyError != 0 || place.OnImport() && place.Conditional)
	if place.OnImport() {
		return report
	}
	isInHook := !place.Conditional && runOnInstall(p)[place.Scope.Function.Where()]
	return report.OnUseIf(!isInHook && !facts.RunsAtInstall(p, report.Span()))
}

// runOnInstall holds the spans of the file's functions that Odoo calls in every install.
var runOnInstall = check.PerFile(func(p *check.Pass) map[text.Span]bool {
	spans := map[text.Span]bool{}
	for _, hook := range facts.Hooks(p) {
		if hook.IsIn(p) && hook.Key != "uninstall_hook" {
			spans[hook.Value.Node.Where()] = true
		}
	}
	for _, statement := range p.File.Python().Body {
		class, isClass := statement.(*ast.ClassDef)
		if !isClass || !p.IsModel(class) {
			continue
		}
		for _, member := range class.Body {
			method, isMethod := member.(*ast.FunctionDef)
			if isMethod && slices.Contains([]string{"init", "_auto_init", "_register_hook"}, method.Name.Name) {
				spans[method.Span] = true
			}
		}
	}
	return spans
})

// gravestFirst orders a file's uses so that those which run on import come first. A name that is wrong in many places
// is reported once, and should then be reported where it stops the install.
func gravestFirst(uses []*names.Use) []*names.Use {
	rank := func(use *names.Use) int {
		switch {
		case use.Caught&names.AnyError != 0 || use.OnImport() && use.Conditional:
			return 2
		case !use.OnImport():
			return 1
		}
		return 0
	}
	slices.SortStableFunc(uses, func(a, b *names.Use) int { return rank(a) - rank(b) })
	return uses
}
