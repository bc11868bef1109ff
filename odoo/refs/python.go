package refs

import (
	"bytes"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// walker goes through one piece of Python in the order in which it runs: a file, or code in an attribute or a string.
type walker struct {
	*reader
	code phrase
	src  []byte // the text of code
	// place has what all references at this point share, such as their Use and Class.
	place Reference
	frame *frame
	// free gives the value of a name that no frame binds. Without it, such a name is unknown.
	free func(name phrase) value
	// isSandboxed is set for the code of a record, which can give its records no methods of its own.
	isSandboxed bool
	// isFile is set for a Python file, as opposed to a snippet.
	isFile bool
	// target is the attribute that the statement at hand assigns to.
	target ast.Expr
	// search says how the domain that is being read is used.
	search search

	classes map[int32]*index.Class // the file's model classes, by the start of their name
	// instances holds what the setUp methods of a class give to self, by the name of the class.
	instances map[string]func() assignments
	// imported holds the same for each file beside this one that has been read.
	imported map[string]map[string]func() assignments
	literals literals
}

func (r *reader) newWalker(code phrase, src []byte, place Reference) *walker {
	return &walker{reader: r, code: code, src: src, place: place, frame: newFrame(functionFrame, nil)}
}

func (r *reader) python() *walker {
	r.Python, r.SyntaxErrors = python.Parse(r.Source)
	w := r.newWalker(phrase{text: string(r.Source)}, r.Source, Reference{Use: Python})
	w.isFile = true
	if r.addon != nil {
		w.classes = map[int32]*index.Class{}
		for _, class := range r.Code(r.addon).Classes {
			if class.Path == r.path {
				w.classes[class.NameSpan.Start] = class
			}
		}
	}
	w.body(r.Python.Body)
	w.finish()
	return w
}

// idNumber is an XML id that Odoo's loader replaces with the number of its record.
var idNumber = lazyregexp.Compile(`%\([\w.-]*\)[ds]`)

// snippet is Python that stands in an attribute, an element or a string.
type snippet struct {
	code phrase
	// place has the Use of the names in it, and whether they are Optional.
	place Reference
	// variables are those that Odoo gives to the code.
	variables *frame
	free      func(name phrase) value
}

func (r *reader) walkerOf(s snippet) *walker {
	// A digit and blanks of the same width keep the spans as they are.
	src := idNumber.ReplaceAllFunc([]byte(s.code.text), func(written []byte) []byte {
		return append([]byte("0"), bytes.Repeat([]byte(" "), len(written)-1)...)
	})
	w := r.newWalker(s.code, src, s.place)
	w.frame.outer, w.free = s.variables, s.free
	return w
}

// evaluate walks a snippet that is one expression. If a purpose is given, the expression is read for it, as
// a domain or a context is.
func (r *reader) evaluate(s snippet, purposes ...purpose) value {
	w := r.walkerOf(s)
	expr, faults := python.ParseExpression(w.src)
	result := w.expr(expr)
	for _, meant := range purposes {
		w.read(expr, meant)
	}
	w.finish()
	if len(faults) > 0 {
		r.leaveOver(s.code, s.place)
	}
	return result
}

// run walks a snippet of statements, such as the code of a server action.
func (r *reader) run(s snippet) {
	s.code = s.code.trimmed()
	w := r.walkerOf(s)
	w.isSandboxed = true
	module, _ := python.Parse(w.src)
	w.body(module.Body)
	w.finish()
}

func (w *walker) finish() {
	w.frame.finish()
	w.readLiterals()
}

// variablesOf makes the frame of a snippet.
func variablesOf(given assignments) *frame { return &frame{variables: given} }

func (w *walker) ident(name ast.Ident) phrase { return w.code.at(name.Span) }

// text is the value of a plain string. It is false for any other expression.
func (w *walker) text(e ast.Expr) (phrase, bool) {
	constant, ok := e.(*ast.Constant)
	if !ok || constant.Kind != ast.String {
		return phrase{}, false
	}
	if len(constant.Pieces) == 1 && w.code.at(constant.Pieces[0]).text == constant.Value {
		return w.code.at(constant.Pieces[0]), true
	}
	content, code := python.Content(w.src, constant), w.code
	return phrase{
		text:   string(content.Text),
		toFile: func(s text.Span) text.Span { return code.locate(content.Source(s)) },
	}, true
}

// reference starts one at the place that the walk has reached.
func (w *walker) reference(kind Kind, use Use) Reference {
	ref := w.place
	ref.Kind, ref.Use, ref.InBody = kind, use, w.frame.kind != classFrame
	return ref
}

// guess is reference for a text that is a name only if there is such a thing.
func (w *walker) guess(kind Kind) Reference {
	ref := w.reference(kind, w.place.Use)
	ref.Guess = true
	return ref
}
