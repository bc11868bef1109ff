package facts

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// RunsAtInstall reports whether the code at a place in the pass's file surely runs when Odoo installs the addon. It is
// for a place with a fault, and too slow to ask of every place.
func RunsAtInstall(p *check.Pass, at text.Span) bool {
	if p.File.Role != check.Code {
		return isRenderedAtInstall(p, at)
	}
	for _, statement := range p.File.Python().Body {
		if !holds(statement, at) {
			continue
		}
		switch s := statement.(type) {
		case *ast.FunctionDef:
			return isInstallHook(p, s) && surelyReaches(s.Body, at, "")
		case *ast.ClassDef:
			for _, member := range s.Body {
				if method, isMethod := member.(*ast.FunctionDef); isMethod && holds(method, at) {
					return methodRunsAtInstall(p, s, method, at)
				} else if assignment, assigns := member.(*ast.Assign); assigns && holds(assignment, at) {
					return defaultRunsAtInstall(p, s, assignment, at)
				}
			}
		}
	}
	return false
}

func holds(node ast.Node, at text.Span) bool {
	return node != nil && node.Where().Start <= at.Start && at.End <= node.Where().End
}

func isInstallHook(p *check.Pass, function *ast.FunctionDef) bool {
	manifest := p.Addon.Manifest().Value
	return manifest.Get("pre_init_hook").AsString() == function.Name.Name ||
		manifest.Get("post_init_hook").AsString() == function.Name.Name
}

func methodRunsAtInstall(p *check.Pass, class *ast.ClassDef, method *ast.FunctionDef, at text.Span) bool {
	model := ModelOfClass(p, class)
	if model == nil || len(method.Args) == 0 {
		return false
	}
	name, self := method.Name.Name, method.Args[0].Name.Name
	// Another class of the addon may override the method, and not go on to it.
	if chain := model.Chain(name); len(chain) == 0 || chain[0].Function.NameSpan != method.Name.Span {
		return false
	}
	switch {
	case name == "init", name == "_auto_init", name == "_register_hook", calledByData(p)[[2]string{model.Name, name}]:
		return surelyReaches(method.Body, at, "")
	case name == "create" && len(method.Args) > 1:
		return modelsWithRecords(p, p.Addon)[model.Name] && surelyReaches(method.Body, at, method.Args[1].Name.Name)
	}
	if isDefaultAtInstall(p, class, model, name) {
		return surelyReaches(method.Body, at, "")
	}
	// Odoo computes a new column for the rows that there are.
	isNewColumn := func(field *orm.Field) bool {
		stored, known := field.InDatabase()
		return stored && known && len(field.Definitions) == 1 && field.Definitions[0].Class.Addon == p.Addon.Name
	}
	return slices.ContainsFunc(fieldsByCompute(p, model)[name], isNewColumn) && HasRows(p, model.Name) &&
		surelyReaches(method.Body, at, self)
}

// defaultAtInstall gives the default of the field that an assignment makes, if the install surely asks it for a value.
func defaultAtInstall(p *check.Pass, model *orm.Model, assignment *ast.Assign) ast.Expr {
	call, isCall := assignment.Value.(*ast.Call)
	if model == nil || !isCall {
		return nil
	}
	field := model.Field(ast.LastName(assignment.Targets[0]))
	if field == nil || len(field.Definitions) != 1 || field.IsGiven("related") || !FillsRows(p, field) {
		return nil
	}
	return call.Argument("default", -1)
}

// defaultRunsAtInstall is for a place in the definition of a field.
func defaultRunsAtInstall(p *check.Pass, class *ast.ClassDef, assignment *ast.Assign, at text.Span) bool {
	function, isLambda := defaultAtInstall(p, ModelOfClass(p, class), assignment).(*ast.Lambda)
	return isLambda && holds(function.Body, at) && surelyEvaluates(function.Body, at)
}

// isDefaultAtInstall reports whether a method is such a default, or is all that the lambda of one calls.
func isDefaultAtInstall(p *check.Pass, class *ast.ClassDef, model *orm.Model, method string) bool {
	return slices.ContainsFunc(class.Body, func(member ast.Stmt) bool {
		assignment, assigns := member.(*ast.Assign)
		if !assigns {
			return false
		}
		switch given := defaultAtInstall(p, model, assignment).(type) {
		case *ast.Name:
			return given.ID == method
		case *ast.Lambda:
			call, isCall := given.Body.(*ast.Call)
			return isCall && len(given.Args) == 1 &&
				p.File.Written(call.Func.Where()) == given.Args[0].Name.Name+"."+method
		}
		return false
	})
}

// ModelOfClass is the model that a class statement of the pass's file is a part of, or nil.
func ModelOfClass(p *check.Pass, statement *ast.ClassDef) *orm.Model {
	for _, class := range p.Code(p.Addon).Classes {
		if class.NameSpan == statement.Name.Span && class.Path == p.File.Path {
			return p.Schema().Model(class.Model)
		}
	}
	return nil
}

// surelyReaches reports whether a block cannot end before a place, or pass it by. A loop over the variable named
// filled runs at least once.
func surelyReaches(block []ast.Stmt, at text.Span, filled string) bool {
	for _, statement := range block {
		if !holds(statement, at) {
			if mayLeave(statement) {
				return false
			}
			continue
		}
		switch s := statement.(type) {
		case *ast.For:
			if holds(s.Iter, at) {
				return surelyEvaluates(s.Iter, at)
			}
			over, isName := s.Iter.(*ast.Name)
			return isName && over.ID == filled && surelyReaches(s.Body, at, filled)
		case *ast.If:
			return holds(s.Test, at) && surelyEvaluates(s.Test, at)
		case *ast.ExprStmt, *ast.Assign, *ast.AugAssign, *ast.AnnAssign, *ast.Return:
			return surelyEvaluates(s, at)
		}
		return false
	}
	return false
}

func mayLeave(statement ast.Stmt) (leaves bool) {
	ast.Walk(statement, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.Return, *ast.Continue, *ast.Break:
			leaves = true
		}
		return !leaves
	})
	return leaves
}

// surelyEvaluates reports whether a place in an expression is outside its parts that Python may pass over.
func surelyEvaluates(top ast.Node, at text.Span) bool {
	surely := true
	ast.Walk(top, func(node ast.Node) bool {
		if !holds(node, at) {
			return false
		}
		switch n := node.(type) {
		case *ast.Lambda:
			surely = false
		case *ast.IfExp:
			surely = holds(n.Test, at)
		case *ast.BoolOp:
			surely = holds(n.Values[0], at)
		case *ast.Comprehension:
			surely = len(n.Generators) > 0 && holds(n.Generators[0].Iter, at)
		}
		return surely
	})
	return surely
}

// calledByData holds the models and methods of the addon's <function> elements, outside its demo data.
var calledByData = check.PerAddon(func(p *check.Pass) map[[2]string]bool {
	called := map[[2]string]bool{}
	for _, file := range p.Addon.Data().Files {
		if file.Demo || !strings.HasSuffix(file.Path, ".xml") || !mayHold(p, file.Path, "<function") {
			continue
		}
		for node := range p.Tree(file.Path).All() {
			if node.Tag == "function" {
				called[[2]string{node.Get("model"), node.Get("name")}] = true
			}
		}
	}
	return called
})

// modelsWithRecords holds the models of which an addon makes records, outside its demo data.
var modelsWithRecords = check.PerKey(func(_ *check.Pass, addon *index.Addon) map[string]bool {
	models := map[string]bool{}
	for _, file := range addon.Data().Files {
		for i := 0; i < len(file.Records) && !file.Demo; i++ {
			record := &file.Records[i]
			isOwn := !strings.Contains(record.ID, ".") || strings.HasPrefix(record.ID, addon.Name+".")
			models[record.Model] = models[record.Model] || isOwn
		}
	}
	return models
})

// HasRows reports whether the dependencies leave records of a model in any database.
func HasRows(p *check.Pass, model string) bool {
	return slices.ContainsFunc(Members(p), func(addon *index.Addon) bool {
		return addon != p.Addon && modelsWithRecords(p, addon)[model]
	})
}

// IsTriedOnSave reports whether Odoo renders a record when it loads it. Some series do that with a mail template, if
// its model has a record to try it on.
func IsTriedOnSave(p *check.Pass, record *xml.Node) bool {
	templates := p.Schema().Model("mail.template")
	if record.Get("model") != "mail.template" || templates == nil || templates.Chain("_check_can_be_rendered") == nil {
		return false
	}
	return HasRows(p, SubjectOf(p, record))
}

// SubjectOf is the model that a record names in its field model_id, or "".
func SubjectOf(p *check.Pass, record *xml.Node) string {
	for _, field := range record.Children {
		if field.Get("name") == "model_id" {
			return p.ModelOfID(index.Qualify(p.Addon.Name, field.Get("ref")))
		}
	}
	return ""
}

// isRenderedAtInstall is for a place in a mail template that no condition or loop stands before.
func isRenderedAtInstall(p *check.Pass, at text.Span) bool {
	if p.File.Extension != ".xml" {
		return false
	}
	var record *xml.Node
	for node := p.File.XML().Top; node != nil; {
		parent := node
		if node = childAt(parent, at); node != nil && node.Tag == "record" && record == nil {
			record = node
		} else if node != nil && isConditional(node) {
			return false
		} else if node == nil && record != nil {
			return !hasCondition(p.File.Written(parent.StartTag)+parent.Text) && IsTriedOnSave(p, record)
		}
	}
	return false
}

func childAt(parent *xml.Node, at text.Span) *xml.Node {
	i, _ := slices.BinarySearchFunc(parent.Children, at.Start, func(child *xml.Node, start int32) int {
		return int(child.Span.End - 1 - start)
	})
	if i < len(parent.Children) && parent.Children[i].Span.Start <= at.Start {
		return parent.Children[i]
	}
	return nil
}

func isConditional(node *xml.Node) bool {
	return slices.ContainsFunc([]string{"t-if", "t-elif", "t-else", "t-foreach", "groups", "t-groups"},
		func(name string) bool { return node.Attr(name) != nil })
}

func hasCondition(code string) bool {
	return slices.ContainsFunc(strings.Fields(code), func(word string) bool {
		return slices.Contains([]string{"if", "or", "and", "for", "lambda"}, word)
	})
}
