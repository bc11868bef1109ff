package rename

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

// rivals says what else has a member's name, in the addons that can see the member and in their dependencies.
type rivals struct {
	member    bool // a field or a method of another model
	attribute bool // a member of a class that is no model, or a function
	parameter bool
	choice    bool // a value of a selection, which a database holds
	filter    bool // a filter of a search view
}

func (m *member) findRivals() *rivals {
	reach := m.reach(m.addons)
	var names []string
	for name := range reach {
		names = append(names, name)
	}
	r, near := new(rivals), scope.Of(m.Snapshot, m.Graph().Closure(names...))
	for _, addon := range near.Members() {
		for _, class := range m.Code(addon).Classes {
			r.member = r.member || m.family[class.Model] == nil && defines(class, m.old)
		}
		if reach[addon.Name] && m.isOwn[addon.Name] {
			m.findRivalsIn(addon, r)
		}
	}
	return r
}

func defines(class *index.Class, name string) bool {
	return class.Assignment(name) != nil || class.Field(name) != nil ||
		slices.ContainsFunc(class.Methods, func(method python.Function) bool { return method.Name == name })
}

func (m *member) findRivalsIn(addon *index.Addon, r *rivals) {
	filter := lazyregexp.Compile(`<filter\b[^<]*?\bname=["']` + m.old + `["']`)
	modelClasses := map[scope.Place]bool{}
	for _, class := range m.Code(addon).Classes {
		modelClasses[scope.Place{Path: class.Path, Span: class.NameSpan}] = true
	}
	for _, relative := range addon.Files(".") {
		isPython, path := strings.HasSuffix(relative, ".py"), addon.Path(relative)
		if !isPython && !strings.HasSuffix(relative, ".xml") {
			continue
		}
		switch src, _ := m.Text(path); {
		case !bytes.Contains(src, []byte(m.old)):
		case isPython:
			tree, _ := python.Parse(src)
			r.readPython(tree, m.old, func(class *ast.ClassDef) bool {
				// The classes of a test are reached through self alone, which the resolver knows to be no record.
				return modelClasses[scope.Place{Path: path, Span: class.Name.Span}] || strings.HasPrefix(relative, "tests/")
			})
		default:
			r.filter = r.filter || filter.Match(src)
		}
	}
}

func (r *rivals) readPython(tree *ast.Module, name string, isNoRival func(*ast.ClassDef) bool) {
	r.attribute = r.attribute || binds(tree.Body, name)
	ast.Walk(tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ClassDef:
			r.attribute = r.attribute || !isNoRival(n) && (binds(n.Body, name) || setsOnSelf(n, name))
		case *ast.FunctionDef:
			r.parameter = r.parameter || slices.ContainsFunc(n.Args, func(arg *ast.Arg) bool { return arg.Name.Name == name })
		case *ast.Tuple:
			if len(n.Elts) == 2 {
				key, _ := ast.StringValue(n.Elts[0])
				label := ast.Strings(n.Elts[1])
				r.choice = r.choice || key == name && len(label) == 1 && strings.ToLower(label[0]) != label[0]
			}
		}
		return true
	})
}

func binds(body []ast.Stmt, name string) bool {
	return slices.ContainsFunc(body, func(statement ast.Stmt) bool {
		switch s := statement.(type) {
		case *ast.FunctionDef:
			return s.Name.Name == name
		case *ast.Assign:
			return ast.LastName(s.Targets[0]) == name
		case *ast.AnnAssign:
			return ast.LastName(s.Target) == name
		}
		return false
	})
}

func setsOnSelf(class *ast.ClassDef, name string) (sets bool) {
	ast.Walk(class, func(node ast.Node) bool {
		if assignment, isOne := node.(*ast.Assign); isOne {
			target, isAttribute := assignment.Targets[0].(*ast.Attribute)
			sets = sets || isAttribute && target.Attr.Name == name && ast.LastName(target.Value) == "self"
		}
		return !sets
	})
	return sets
}

func (m *member) judge(o *occurrence) Fate {
	usage := o.usage
	if o.old != m.old && o.isInReach && o.extension() == ".py" {
		return InString
	} else if o.old != m.old {
		return Unrelated
	}
	if usage == nil {
		// The resolver has put it down to a model that lacks the name, and that may get it while Odoo runs.
		if o.isInReach && !m.rivals.member && !m.rivals.attribute && o.extension() == ".py" && lastOf(o.head()) == '.' && !o.isInString() {
			return UnknownValue
		}
		return o.fallback()
	}
	if usage.Certainty == refs.Certain {
		if !m.isField && (usage.Use == refs.View || usage.Use == refs.Script) {
			m.calledFromOutside = o.path
		}
		return Certain
	}
	// A name of one word may well be an attribute of a library's object, or a key of another program.
	isUnique := o.isInReach && !m.rivals.member && strings.Contains(strings.Trim(m.old, "_"), "_")
	switch {
	case o.prefix == "search_default_" && m.rivals.filter:
		return Unrelated
	case o.prefix == "search_default_" && usage.Certainty == refs.Possible:
		return Certain
	case usage.Use == refs.SQL && m.isOwnConstraint(usage.Class):
		return Certain
	case !o.isInReach && usage.Certainty == refs.Unknown:
		return Unrelated
	case usage.Use == refs.SQL && isUnique && m.isField && !m.CertainOnly:
		return Inferred
	case usage.Use == refs.SQL:
		return InSQL
	case usage.Use == refs.Text && isUnique && m.isNameInString(o):
		return Inferred
	case usage.Use == refs.Text:
		return InString
	case isUnique && !m.rivals.attribute && !m.CertainOnly:
		return Inferred
	}
	return UnknownValue
}

// isOwnConstraint reports whether SQL is in the body of a class that has the field, where it is a constraint or an index.
func (m *member) isOwnConstraint(class *index.Class) bool {
	return m.isField && class != nil && m.family[class.Model] != nil && class.Setting("_table_query").Kind == python.Absent
}

var (
	pathOfFields = lazyregexp.Compile(`(?:_ids?|\bparent)\.$`)
	fileName     = lazyregexp.Compile(`^\.(?:xml|py|csv|js|json|png|pdf|xlsx?|txt)\b`)
)

// isNameInString reports whether a word in a string stands there as code would write a name.
func (m *member) isNameInString(o *occurrence) bool {
	head, tail := o.head(), o.tail()
	before, after := lastOf(head), firstOf(tail)
	switch isKeyword := o.extension() == ".py" && after == '=' && isAmong(before, " (\t\n"); {
	case isKeyword:
		return !m.rivals.parameter
	case m.rivals.choice || fileName.Match(tail[:min(len(tail), 10)]):
		return false
	case before != '.':
		return isAmong(before, `"'{(>,`) && isAmong(after, `"'.:/)}(,<[ `)
	}
	// A whole string such as "my_addon.old_name" is rather an XML id, or the key of a parameter that a database holds.
	start := len(bytes.TrimRightFunc(head, func(c rune) bool { return c == '.' || c < 128 && python.IsNameByte(byte(c)) }))
	isInAttribute := o.extension() == ".xml" && lastOf(bytes.TrimSpace(head[:start])) != '>'
	isPatched := !m.isField && strings.ToLower(string(head[start:])) != string(head[start:])
	return !o.isWholeString(start) || isInAttribute || isPatched || pathOfFields.Match(head[start:])
}
