package fix

import (
	"strconv"
	"strings"

	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// Manifest edits an addon's manifest. Its edits have their path.
type Manifest struct {
	path   string
	source []byte
	dict   *ast.Dict // nil if the manifest is no dict
	lists  map[string]*List
}

// NewManifest takes the text and the tree of a manifest without syntax errors, or a nil tree.
func NewManifest(path string, src []byte, tree *ast.Module) *Manifest {
	m := &Manifest{path: path, source: src, lists: map[string]*List{}}
	if tree != nil && len(tree.Body) == 1 {
		if statement, ok := tree.Body[0].(*ast.ExprStmt); ok {
			m.dict, _ = statement.Value.(*ast.Dict)
		}
	}
	return m
}

// Pair returns the nodes of a key and its value, or nil. As in Python, the last one wins.
func (m *Manifest) Pair(key string) (name, value ast.Expr) {
	for i := 0; m.dict != nil && i < len(m.dict.Keys); i++ {
		if constant, ok := m.dict.Keys[i].(*ast.Constant); ok && constant.Value == key {
			name, value = constant, m.dict.Values[i]
		}
	}
	return name, value
}

// List returns the list or tuple under a key, or nil.
func (m *Manifest) List(key string) *List {
	list, known := m.lists[key]
	if known {
		return list
	}
	var items []ast.Expr
	_, value := m.Pair(key)
	switch value := value.(type) {
	case *ast.List:
		list, items = &List{Source: m.source, Span: value.Span}, value.Elts
	case *ast.Tuple:
		list, items = &List{Source: m.source, Span: value.Span}, value.Elts
	}
	for _, item := range items {
		list.Items = append(list.Items, item.Where())
	}
	m.lists[key] = list
	return list
}

// Own puts edits in the manifest.
func (m *Manifest) Own(edits []edit.Edit) []edit.Edit { return In(m.path, edits...) }

// Add appends a string to the list under a key, and makes that list if there is none.
func (m *Manifest) Add(key, entry string) []edit.Edit {
	if name, _ := m.Pair(key); name == nil {
		return m.addPair(key, "["+m.quoted(entry, nil)+"]")
	}
	list := m.List(key)
	if list == nil {
		return nil
	}
	return m.Own(list.Append(m.quoted(entry, list)))
}

// AddKey gives the manifest a key that it lacks, with a string.
func (m *Manifest) AddKey(key, value string) []edit.Edit {
	return m.addPair(key, m.quoted(value, nil))
}

// addPair covers the closing brace with its edit, so that two fixes cannot each add the same key.
func (m *Manifest) addPair(key, value string) []edit.Edit {
	if m.dict == nil {
		return nil
	}
	pairs := List{Source: m.source, Span: m.dict.Span}
	for i, name := range m.dict.Keys {
		if name == nil {
			return nil
		}
		pairs.Items = append(pairs.Items, text.Span{Start: name.Where().Start, End: m.dict.Values[i].Where().End})
	}
	edits := pairs.Append(m.quoted(key, nil) + ": " + value)
	if len(edits) == 0 {
		return nil
	}
	final := &edits[len(edits)-1]
	final.NewText += string(m.source[final.Span.End:m.dict.Span.End])
	final.Span.End = m.dict.Span.End
	return m.Own(edits)
}

// Rewrite puts another text between the quotes of the string at a span.
func (m *Manifest) Rewrite(at text.Span, replacement string) []edit.Edit {
	if m.dict == nil || int(at.End) > len(m.source) {
		return nil
	}
	return In(m.path, Replace(at, m.quoted(replacement, &List{Items: []text.Span{at}})))
}

// quoted writes a string in the quotes of a list's last item, or else of the first key.
func (m *Manifest) quoted(value string, like *List) string {
	var model text.Span
	if like != nil && len(like.Items) > 0 {
		model = like.Items[len(like.Items)-1]
	} else if m.dict != nil && len(m.dict.Keys) > 0 && m.dict.Keys[0] != nil {
		model = m.dict.Keys[0].Where()
	}
	written := strconv.Quote(value)
	if model.End > 0 && m.source[model.End-1] == '\'' && !strings.ContainsAny(value, `'"`) {
		return "'" + written[1:len(written)-1] + "'"
	}
	return written
}
