package facts

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
)

// The model that holds XML ids, its table, and the calls that write to it.
const (
	idModel = "ir.model.data"
	idTable = "ir_model_data"
)

var makingCalls = []string{"_update_xmlids", "_load_records", "convert_file"}

// wordSet holds strings that may be XML ids, with or without their addon.
type wordSet map[string]bool

// idsMadeByCode holds what may be the XML ids that an addon makes other than by the records of its manifest's files.
var idsMadeByCode = check.OfAddon(func(p *check.Pass, addon *index.Addon) wordSet {
	listed := map[string]bool{}
	for _, file := range addon.Data().Files {
		listed[file.Path] = true
	}
	words := wordSet{}
	for _, relative := range addon.Files(".") {
		if strings.HasPrefix(relative, "static/") || strings.HasPrefix(relative, "tests/") {
			continue
		}
		switch file := addon.Path(relative); path.Ext(relative) {
		case ".py":
			if mayHold(p, file, append([]string{idModel, idTable}, makingCalls...)...) {
				words.fromPython(p.Open(file).Python())
			}
		case ".sql":
			words.fromSQL(string(p.Open(file).Source()))
		case ".xml":
			if listed[file] && mayHold(p, file, idModel) {
				words.fromElements(p.Tree(file))
			} else if !listed[file] && filesNamedInCode(p, addon)[path.Base(relative)] {
				for _, record := range datafile.ScanXML(p.Open(file).Source()).Records {
					words[record.ID] = true
				}
			}
		}
	}
	return words
})

// mayBeDerived reports whether an id goes on from that of a record, in an addon whose data calls a method that writes
// XML ids. Such a method may name new records after those that it is given.
func mayBeDerived(p *check.Pass, owner *index.Addon, id string) bool {
	for at, character := range id {
		if character == '_' && p.Declarations(owner)[id[:at]] != nil {
			return callsWriterOfIDs(p, owner)
		}
	}
	return false
}

var callsWriterOfIDs = check.PerKey(func(p *check.Pass, addon *index.Addon) bool {
	for _, file := range addon.Data().Files {
		if path.Ext(file.Path) != ".xml" || !mayHold(p, file.Path, "<function") {
			continue
		}
		for node := range p.Tree(file.Path).All() {
			if node.Tag == "function" && isWriterOfIDs(p, node.Get("model"), node.Get("name")) {
				return true
			}
		}
	}
	return false
})

// isWriterOfIDs reports whether an addon's method names the model of XML ids, and creates records.
func isWriterOfIDs(p *check.Pass, modelName, name string) bool {
	model := p.Schema().Model(modelName)
	if model == nil || modelName == idModel {
		return false
	}
	return slices.ContainsFunc(model.Chain(name), func(method orm.Method) bool {
		src, _ := p.Text(method.Path) // the index reports a file that cannot be read
		if method.Addon == "" || int(method.Span.End) > len(src) {
			return false
		}
		body := string(src[method.Span.Start:method.Span.End])
		return strings.Contains(body, idModel) &&
			(strings.Contains(body, ".create(") || strings.Contains(body, "_update_xmlids"))
	})
}

// mayHold spares the parsing of a file that has none of the words that will be sought in its tree.
func mayHold(p *check.Pass, file string, words ...string) bool {
	src, _ := p.Text(file)
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(src, []byte(word)) })
}

// fromPython takes the strings of the functions that write XML ids, of those in the file that call them or that they
// call, and of the assignments outside any function, which may be their tables.
func (words wordSet) fromPython(tree *ast.Module) {
	var functions []*ast.FunctionDef
	var tables []ast.Node
	ast.Walk(tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FunctionDef:
			functions = append(functions, node)
			return false
		case *ast.Assign:
			if _, isCall := node.Value.(*ast.Call); !isCall {
				tables = append(tables, node.Value)
			}
			return false
		}
		return true
	})
	writers, helpers := map[string]bool{}, map[string]bool{}
	for _, function := range functions {
		if writesIDs(function) {
			writers[function.Name.Name] = true
			for _, name := range calledIn(function) {
				helpers[name] = true
			}
		}
	}
	if len(writers) == 0 {
		return
	}
	for _, function := range functions {
		callsWriter := slices.ContainsFunc(calledIn(function), func(name string) bool { return writers[name] })
		if name := function.Name.Name; writers[name] || helpers[name] || callsWriter {
			words.fromStrings(function)
		}
	}
	for _, table := range tables {
		words.fromStrings(table)
	}
}

func writesIDs(function *ast.FunctionDef) (writes bool) {
	ast.Walk(function, func(node ast.Node) bool {
		if call, isCall := node.(*ast.Call); isCall {
			writes = writes || slices.Contains(makingCalls, CalleeName(call))
		} else if value, isString := StringOf(node); isString {
			writes = writes || value == idModel || changesIDTable.MatchString(value)
		}
		return !writes
	})
	return writes
}

func calledIn(top ast.Node) (names []string) {
	ast.Walk(top, func(node ast.Node) bool {
		if call, isCall := node.(*ast.Call); isCall {
			names = append(names, CalleeName(call))
		}
		return true
	})
	return names
}

// fromStrings takes the strings under a node, less those that are only looked up.
func (words wordSet) fromStrings(top ast.Node) {
	ast.Walk(top, func(node ast.Node) bool {
		if value, isString := StringOf(node); isString {
			words[value] = true
			words.fromSQL(value)
		}
		call, isCall := node.(*ast.Call)
		return !isCall || CalleeName(call) != "ref"
	})
}

var (
	changesIDTable = lazyregexp.Compile(`(?i)\b(?:insert\s+into|update)\s+"?` + idTable + `\b`)
	sqlString      = lazyregexp.Compile(`'([^']*)'`)
)

// fromSQL takes the strings of the statements that change the table of XML ids.
func (words wordSet) fromSQL(script string) {
	for statement := range strings.SplitSeq(script, ";") {
		if changesIDTable.MatchString(statement) {
			for _, match := range sqlString.FindAllStringSubmatch(statement, -1) {
				words[match[1]] = true
			}
		}
	}
}

// fromElements takes the values of the records and the function calls that are on the model of XML ids.
func (words wordSet) fromElements(parent *xml.Node) {
	for _, child := range parent.Children {
		if child.Get("model") != idModel {
			words.fromElements(child)
			continue
		}
		for node := range child.All() {
			words[strings.TrimSpace(node.Text)] = true
			if eval := node.Get("eval"); eval != "" {
				words.fromStrings(expressionOf(eval))
			}
		}
	}
}

// filesNamedInCode holds the last parts of the strings in an addon's code that end as the name of a data file does.
// The code may load such a file by itself.
var filesNamedInCode = check.PerKey(func(p *check.Pass, addon *index.Addon) map[string]bool {
	names := map[string]bool{}
	for _, file := range p.Code(addon).Files {
		if !mayHold(p, file, ".xml", ".csv", ".XML", ".CSV") {
			continue
		}
		ast.Walk(p.Open(file).Python(), func(node ast.Node) bool {
			if value, isString := StringOf(node); isString && isDataFile(value) {
				names[path.Base(value)] = true
			}
			return true
		})
	}
	return names
})

func isDataFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".xml" || extension == ".csv"
}
