package model

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

// fieldClass is one of Odoo's classes of fields, as the project's source has it.
type fieldClass struct {
	bases []string
	// positionals are the parameters of __init__ after self. They are nil if the class has no __init__.
	positionals []string
	// keywords holds the class's attributes, each of which a keyword argument may set, and those arguments that the
	// class reads by itself. The value is false for a method.
	keywords map[string]bool
}

// fieldSource is what one of Odoo's files says about fields.
type fieldSource struct {
	classes map[string]fieldClass
	// constants are the lists of strings at the top of the file, such as IR_MODELS.
	constants map[string][]string
}

var (
	poppedArgument = lazyregexp.Compile(`attrs\.pop\(['"](\w+)['"]`)
	readFields     = index.Derived(scanFields)
)

func scanFields(src []byte) *fieldSource {
	outline := python.Scan(src)
	found := &fieldSource{map[string]fieldClass{}, map[string][]string{}}
	for _, constant := range outline.Assignments {
		for _, item := range constant.Value.Items {
			found.constants[constant.Name] = append(found.constants[constant.Name], item.AsString())
		}
	}
	for _, declared := range outline.Classes {
		class := fieldClass{keywords: map[string]bool{}}
		for _, base := range declared.Bases {
			name, _, _ := strings.Cut(string(src[base.Span.Start:base.Span.End]), "[")
			class.bases = append(class.bases, name)
		}
		for _, attribute := range declared.Assignments {
			class.keywords[attribute.Name] = true
		}
		for _, method := range declared.Methods {
			class.keywords[method.Name] = false
			class.readMethod(method.Name, src[method.Span.Start:method.Span.End])
		}
		found.classes[declared.Name] = class
	}
	return found
}

func (c *fieldClass) readMethod(name string, src []byte) {
	switch name {
	case "__init__":
		tree, _ := python.Parse(src)
		if method, ok := firstFunction(tree); ok {
			c.positionals = []string{}
			for i, parameter := range method.Args {
				if i > 0 && parameter.Kind == ast.Positional {
					c.positionals, c.keywords[parameter.Name.Name] = append(c.positionals, parameter.Name.Name), true
				}
			}
		}
	case "_get_attrs":
		for _, match := range poppedArgument.FindAllSubmatch(src, -1) {
			c.keywords[string(match[1])] = true
		}
	}
}

func firstFunction(tree *ast.Module) (*ast.FunctionDef, bool) {
	if len(tree.Body) == 0 {
		return nil, false
	}
	function, ok := tree.Body[0].(*ast.FunctionDef)
	return function, ok
}

// odoosFields joins Odoo's files about fields. Each class has what its bases have.
var odoosFields = check.PerProject(func(snapshot *index.Snapshot) fieldSource {
	own := fieldSource{map[string]fieldClass{}, map[string][]string{}}
	paths, _ := filepath.Glob(snapshot.OdooPath("orm/fields*.py"))
	for _, path := range append(paths, snapshot.OdooPath("fields.py")) {
		if found := readFields(snapshot, path); found != nil {
			maps.Copy(own.classes, found.classes)
			maps.Copy(own.constants, found.constants)
		}
	}
	joined := fieldSource{map[string]fieldClass{}, own.constants}
	for _, name := range index.FieldTypes() {
		class := fieldClass{keywords: map[string]bool{}}
		const maxAncestors = 20
		for line := []string{name}; len(class.bases) < maxAncestors && len(line) > 0; line = line[1:] {
			ancestor := own.classes[line[0]]
			class.bases, line = append(class.bases, line[0]), append(line, ancestor.bases...)
			for keyword, isAttribute := range ancestor.keywords {
				class.keywords[keyword] = class.keywords[keyword] || isAttribute
			}
			if class.positionals == nil {
				class.positionals = ancestor.positionals
			}
		}
		if slices.Contains(class.bases, "Field") && class.positionals != nil {
			joined.classes[name] = class
		}
	}
	return joined
})
