package refs

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

// enclosing is the class that a method is in.
type enclosing struct {
	self value
	// attributes gives what the class's setUp methods assign to self.
	attributes func() assignments
}

func (w *walker) class(s *ast.ClassDef) {
	for _, e := range slices.Concat(s.Decorators, s.Bases) {
		w.expr(e)
	}
	w.frame.bind(s.Name.Name, value{})
	if w.rehearsing {
		return
	}
	outerPlace, outerFrame := w.place, w.frame
	defer func() { w.place, w.frame = outerPlace, outerFrame }()
	w.place.Class, w.place.Member = w.classes[s.Name.Span.Start], ""
	w.frame = newFrame(classFrame, outerFrame)
	class := &enclosing{self: w.selfOf(s)}
	if class.self.form == instance {
		class.attributes = w.attributesOf(s, outerFrame)
	}
	w.classBody(s.Body, class)
}

// selfOf is what the methods of a class get as their first argument.
func (w *walker) selfOf(s *ast.ClassDef) value {
	if w.place.Class != nil {
		return recordsOf(w.place.Class.Model)
	}
	// A class that Odoo does not load may still be written as a model, as in a test or a file that is never imported.
	for _, setting := range []string{"_name", "_inherit"} {
		for _, statement := range s.Body {
			if assignment, ok := statement.(*ast.Assign); ok && ast.LastName(assignment.Targets[0]) == setting {
				if model, written := ast.StringValue(assignment.Value); written {
					return recordsOf(model).doubted()
				}
				return unknown
			}
		}
	}
	isController := slices.ContainsFunc(s.Bases, func(base ast.Expr) bool { return ast.LastName(base) == "Controller" })
	if isController || w.isIn("tests/") || w.isIn("controllers/") {
		return value{form: instance}
	}
	return unknown // It may be a base class of models.
}

func (w *walker) isIn(folder string) bool {
	if w.addon == nil {
		return false
	}
	relative, _ := w.addon.Relative(w.path)
	return strings.HasPrefix(relative, folder)
}

func (w *walker) classBody(statements []ast.Stmt, class *enclosing) {
	if ast.Docstring(statements) != nil {
		statements = statements[1:]
	}
	for _, statement := range statements {
		w.place.Member = ""
		switch s := statement.(type) {
		case *ast.FunctionDef:
			w.place.Member = s.Name.Name
			w.function(s, class)
		case *ast.Assign:
			w.classAttribute(s.Targets, s.Value, class.self)
		case *ast.AnnAssign:
			w.classAttribute([]ast.Expr{s.Target}, s.Value, class.self)
		case *ast.If:
			w.expr(s.Test)
			w.classBody(slices.Concat(s.Body, s.OrElse), class)
		default:
			w.statement(s)
		}
	}
}

func (w *walker) classAttribute(targets []ast.Expr, source ast.Expr, self value) {
	name, plain := targets[0].(*ast.Name)
	if source == nil {
		return
	} else if call, isCall := source.(*ast.Call); plain && isCall && w.definesField(name, call) {
		w.place.Member = name.ID
		for _, target := range targets {
			w.noteMember(w.reference(Field, Declaration), self, w.code.at(target.Where()))
		}
		first := len(w.References)
		w.fieldDefinition(name.ID, call, self)
		if len(targets) == 1 && w.isReplaced(name) {
			for i := first; i < len(w.References); i++ {
				w.References[i].Guess = true
			}
		}
		return
	}
	assigned := w.keepLiteral(source, w.expr(source))
	for _, target := range targets {
		w.assign(target, assigned)
	}
	if plain {
		w.setting(name.ID, source, self)
	}
}

// isReplaced reports whether a later field of the class takes the place of this one. Odoo never sets this one up, and
// so looks up none of its names.
func (w *walker) isReplaced(name *ast.Name) bool {
	if w.place.Class == nil {
		return false
	}
	last := w.place.Class.Assignment(name.ID)
	return last != nil && last.NameSpan.Start > name.Span.Start && !last.Nested && last.Value.Kind == python.Call &&
		index.TypeCalled(last.Value.Text) != ""
}

// function reads the header of a def now, and its body when the frame around it has come to its end.
func (w *walker) function(s *ast.FunctionDef, class *enclosing) {
	first := unknown
	if class != nil {
		first = class.self
		w.noteMember(w.reference(Method, Declaration), first.records(), w.ident(s.Name))
	}
	for _, decorator := range s.Decorators {
		w.expr(decorator)
		if ast.LastName(decorator) == "staticmethod" {
			first = unknown
		} else if call, ok := decorator.(*ast.Call); ok {
			w.decorator(call, first.records())
		}
	}
	for _, parameter := range s.Args {
		w.expr(parameter.Default)
	}
	w.frame.bind(s.Name.Name, value{})
	outer := w.frame
	for outer.kind == classFrame {
		outer = outer.outer
	}
	if outer.outer != nil {
		outer.markVolatile(s)
	}
	if w.rehearsing || w.toFileIsDirect() && !w.matters(s.Span) {
		return
	}
	place := w.place
	outer.later = append(outer.later, func() {
		w.place, w.frame = place, newFrame(functionFrame, outer)
		if first.form == instance {
			w.frame.outer = &frame{variables: class.attributes(), outer: outer}
		}
		w.parameters(s.Args, first)
		if class != nil {
			w.frame.bind(superVariable, first.records())
			w.override(s, first)
		}
		own := w.frame
		w.body(s.Body)
		own.finish()
	})
}

// superVariable holds the model that super() gives records of. No variable of the code can have that name.
const superVariable = "super()"

// toFileIsDirect reports whether the spans of the tree are spans of the file.
func (w *walker) toFileIsDirect() bool { return w.code.toFile == nil && w.code.offset == 0 }

// markVolatile finds the variables of a function that an inner one declares nonlocal.
func (f *frame) markVolatile(inner *ast.FunctionDef) {
	for _, statement := range inner.Body {
		if declared, ok := statement.(*ast.Global); ok {
			if f.volatile == nil {
				f.volatile = map[string]bool{}
			}
			for _, name := range declared.Names {
				f.volatile[name.Name] = true
			}
		}
	}
}

// parameters binds those of a function. All but the first are unknown, except that env is taken at its word.
func (w *walker) parameters(parameters []*ast.Arg, first value) {
	for i, parameter := range parameters {
		given := unknown
		if parameter.Name.Name == "env" {
			given = value{form: environment}
		} else if i == 0 && parameter.Kind <= ast.PositionalOnly {
			given = first
		}
		w.frame.bind(parameter.Name.Name, given)
	}
}

// override knows that the second parameter of write or create holds values for the model.
func (w *walker) override(s *ast.FunctionDef, self value) {
	takesValues := slices.Contains([]string{"write", "_write", "create", "copy", "copy_data", "new"}, s.Name.Name)
	if takesValues && self.isRecords() && len(s.Args) > 1 && s.Args[1].Kind <= ast.PositionalOnly {
		w.frame.bind(s.Args[1].Name.Name, w.valuesFor(s.Args[1], self))
	}
}
