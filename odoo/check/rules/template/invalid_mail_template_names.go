package template

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/qweb"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// variableUse is a variable in an expression, with its span in the file.
type variableUse struct {
	ast.Ident
	// isFollowed is set if something is taken from it, or it is called.
	isFollowed bool
}

// variablesIn lists those that an expression in a text reads, and does not bind itself.
func variablesIn(content *text.Embedded, expression text.Span) (uses []variableUse) {
	written := string(content.Text[expression.Start:expression.End])
	tree, faults := python.ParseExpression([]byte("(" + written + ")"))
	if len(faults) > 0 {
		return nil
	}
	bound, followed := map[string]bool{}, map[ast.Expr]bool{}
	ast.Walk(tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Arg:
			bound[n.Name.Name] = true
		case *ast.Generator:
			ast.Walk(n.Target, func(target ast.Node) bool {
				if name, isName := target.(*ast.Name); isName {
					bound[name.ID] = true
				}
				return true
			})
		case *ast.Attribute:
			followed[n.Value] = true
		case *ast.Subscript:
			followed[n.Value] = true
		case *ast.Call:
			followed[n.Func] = true
		case *ast.Name:
			inText := text.Span{Start: expression.Start + n.Span.Start - 1, End: expression.Start + n.Span.End - 1}
			uses = append(uses, variableUse{ast.Ident{Name: n.ID, Span: content.Source(inText)}, followed[n]})
		}
		return true
	})
	return slices.DeleteFunc(uses, func(use variableUse) bool { return bound[use.Name] })
}

func checkBodyNames(p *check.Pass, body *xml.Node) {
	for _, use := range neededVariables(p, body) {
		checkVariable(p, use, false)
	}
}

// neededVariables lists the uses of those that the caller of some QWeb must give. A variable that is not there is None,
// and fails only when it is followed.
func neededVariables(p *check.Pass, body *xml.Node) []variableUse {
	var uses []variableUse
	// A variable that is set, or that is read on its own as in a test, may be there whenever it is followed.
	settled := map[string]bool{}
	for node := range body.All() {
		for _, attr := range node.Attrs {
			if attr.Name == "t-set" || attr.Name == "t-as" {
				settled[attr.Value] = true
			} else if isQWebAttribute(attr) {
				content := xml.AttributeText(p.File.Source(), attr.Span)
				for _, span := range qweb.Expressions(attr.Name, string(content.Text)) {
					uses = append(uses, variablesIn(&content, span)...)
				}
			}
		}
	}
	for _, use := range uses {
		settled[use.Name] = settled[use.Name] || !use.isFollowed
	}
	return slices.DeleteFunc(uses, func(use variableUse) bool {
		ofLoop := use.Name[:max(strings.LastIndexByte(use.Name, '_'), 0)]
		return settled[use.Name] || settled[ofLoop]
	})
}

func checkVariable(p *check.Pass, use variableUse, isInline bool) {
	if use.Name == "object" || use.Name == "user" || use.Name == "ctx" {
		return
	}
	known := mailVariables(p, isInline)
	if known == nil || slices.Contains(known, use.Name) || !p.First(use.Name) {
		return
	} else if passesVariables(p) || isAddedGlobal(p, use.Name) {
		return
	}
	report := p.Report(use.Span, "a mail template has no variable %s", use.Name).
		OnUseIf(!facts.RunsAtInstall(p, use.Span)).Remedy("The record is `object`.")
	if slices.Contains([]string{"record", "doc", "o", "self", "obj"}, use.Name) {
		report.UnsafeFix("Write object", fix.Replace(use.Span, "object"))
	} else {
		report.Nearest(use.Name, use.Span, func() []string { return known })
	}
}

// passesVariables reports whether the addon's code may render its templates with variables of its own.
var passesVariables = check.PerAddon(func(p *check.Pass) bool {
	return slices.ContainsFunc(p.Code(p.Addon).Files, func(file string) bool {
		src, _ := p.Text(file) // the index reports a file that cannot be read
		return bytes.Contains(src, []byte("add_context"))
	})
})

// globalsTable is the dict of Odoo's that every mail template gets.
const globalsTable = "template_env_globals"

// isAddedGlobal reports whether the addon or a dependency may put a name into that dict.
var isAddedGlobal = check.PerKey(func(p *check.Pass, name string) bool {
	adds := func(file string) bool {
		src, _ := p.Text(file) // the index reports a file that cannot be read
		changesIt := bytes.Contains(src, []byte(globalsTable+".update")) ||
			bytes.Contains(src, []byte(globalsTable+"["))
		return changesIt && slices.Contains(givenNames(src), name)
	}
	return slices.ContainsFunc(facts.Members(p), func(addon *index.Addon) bool {
		return slices.ContainsFunc(p.Code(addon).Files, adds)
	})
})

// givenName matches the key of a dict, one that is set, and a keyword.
var givenName = lazyregexp.Compile(`['"](\w+)['"]\s*[:\],]|(\w+)=`)

func givenNames(src []byte) (names []string) {
	for _, match := range givenName.FindAllStringSubmatch(string(src), -1) {
		names = append(names, match[1]+match[2])
	}
	return names
}

// tableIn reads the names in a table at the top of one of Odoo's files.
func tableIn(table string) func(src []byte) *[]string {
	return func(src []byte) *[]string {
		for _, assignment := range python.Scan(src).Assignments {
			if assignment.Name == table {
				return new(givenNames(src[assignment.Value.Span.Start:assignment.Value.Span.End]))
			}
		}
		return nil
	}
}

var (
	builtins = check.FromOdoo(tableIn("_BUILTINS"), "tools/safe_eval.py")
	globals  = check.FromOdoo(tableIn(globalsTable), "tools/rendering_tools.py")
)

// mailVariables lists those that Odoo gives to a placeholder, or to the body. It is nil if they cannot be read.
var mailVariables = check.PerKey(func(p *check.Pass, isInline bool) []string {
	namesIn := func(model, method string) (names []string) {
		if found := p.Schema().Model(model); found != nil {
			for _, definition := range found.Chain(method) {
				names = append(names, givenNames([]byte(p.Open(definition.Path).Written(definition.Span)))...)
			}
		}
		return names
	}
	names := namesIn("mail.template", "_render_eval_context")
	if names == nil || builtins(p) == nil || globals(p) == nil {
		return nil
	}
	if !isInline {
		names = slices.Concat(names, namesIn("ir.qweb", "_prepare_environment"), namesIn("ir.qweb", "_prepare_values"))
	}
	return slices.Concat([]string{"object"}, names, *builtins(p), *globals(p))
})
