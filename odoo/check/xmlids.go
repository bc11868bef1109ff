package check

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/lazyregexp"
)

// madeByOdoo matches the ids that Odoo makes up by rules that the index does not follow.
var madeByOdoo = lazyregexp.Compile(`^base\.module_|^__|^\w+\.(selection__|constraint_|model_inherit__|\d+_)`)

func (c *Checker) xmlID(m refs.Reference) {
	owner := c.Owner(m.Name)
	name, local, _ := strings.Cut(m.Name, ".")
	if m.Optional || m.Use == refs.Declaration && owner == c.addon || madeByOdoo.MatchString(m.Name) {
		return
	}
	// These are looked up when they are used, which is after every file has loaded.
	later := c.order < 0 || slices.Contains([]refs.Use{refs.Python, refs.Groups, refs.Template, refs.Context}, m.Use)
	records := c.Records(m.Name, c.addon)
	if m.Use == refs.Declaration {
		records = c.Records(m.Name, nil)
	}
	_, implied := c.Implied(m.Name)
	switch expected := c.expectedBy(m); {
	case len(records) > 0 && records[0].Model != "" && !strings.HasPrefix(strings.TrimPrefix(records[0].Model, "theme."), expected):
		c.report(m.Span, !later, "wrong-xmlid", "Name a record of "+strings.TrimSuffix(expected, ".")+".", "%s is a record of %s", m.Name, records[0].Model)
	case owner != nil && !c.Has(name) && (implied || len(records) > 0):
		if !later || !c.Closure(name)[c.addon.Name] && !c.guarded(m) {
			c.notADependency(m.Span, !later, "the XML id "+m.Name, []string{name})
		}
	case implied || len(records) > 0 && later:
	case len(records) > 0:
		c.loadOrder(m, records)
	case later && (owner == nil || c.guarded(m)) || c.madeElsewhere(m, owner, local):
	default:
		c.report(m.Span, !later, "unknown-xmlid", c.nearIDs(owner, m.Name, local), "there is no XML id %s", m.Name)
	}
}

// expectedBy is how the model of a record must start. Other models' records may stand in for each other.
func (c *Checker) expectedBy(m refs.Reference) string {
	if model := m.Owner.In(c.Schema()); model != nil && model.Name == "ir.actions.actions" {
		return "ir.actions."
	} else if model != nil && slices.Contains([]string{"ir.ui.view", "ir.ui.menu", "res.groups"}, model.Name) {
		return model.Name
	}
	return ""
}

func (c *Checker) loadOrder(m refs.Reference, records []scope.Declaration) {
	first := records[0]
	relative, _ := c.Addon(first.Addon).Relative(first.Path)
	switch {
	case first.Demo && !c.demo:
		c.report(m.Span, true, "demo-xmlid", "Move the record out of the demo data, or this into it.", "%s is demo data of %s, so it is missing without that", m.Name, first.Addon)
	case first.Addon != c.addon.Name || first.File < c.order:
	case first.File == c.order && (first.Span.Start <= m.Span.Start || first.Kind == datafile.KindRow):
	case c.madeElsewhere(m, c.addon, strings.TrimPrefix(m.Name, c.addon.Name+".")):
	case first.File > c.order:
		c.report(m.Span, true, "xmlid-order", "List "+relative+" before this file in the manifest.", "%s is used before its file %s is loaded", m.Name, relative)
	default:
		c.report(m.Span, true, "xmlid-order", "Move that record above this one.", "%s is used before it is declared, on line %d", m.Name, first.Line)
	}
}

// madeElsewhere looks for an id that no record of its owner declares: that
// of a delegated record, or one that code, SQL or another addon may make.
func (c *Checker) madeElsewhere(m refs.Reference, owner *index.Addon, local string) bool {
	if owner == nil {
		owner = c.addon
	}
	if (strings.HasPrefix(local, "model_") || strings.HasPrefix(local, "field_")) &&
		slices.ContainsFunc(c.Code(owner).Classes, func(class *index.Class) bool { return class.Model == "" }) {
		return true
	}
	for at, character := range m.Name {
		if character != '_' {
			continue
		}
		for _, record := range c.Declarations(owner)[m.Name[:at]] {
			if parent := m.Name[at+1:]; slices.ContainsFunc(c.Schema().Parts(record.Model), func(part index.Part) bool {
				return part.Delegated() && strings.ReplaceAll(part.Class.Model, ".", "_") == parent
			}) {
				return true
			}
		}
	}
	for _, addon := range c.Members() {
		if addon != owner && addon != c.addon && c.Declarations(addon)[m.Name] != nil {
			return true
		}
	}
	return slices.ContainsFunc([]*index.Addon{owner, c.addon}, func(addon *index.Addon) bool {
		return c.makers(addon)[local] || c.makers(addon)[m.Name]
	})
}

var (
	quoted   = lazyregexp.Compile(`['">][\w.-]+['"<]`)
	lookups  = lazyregexp.Compile(`(?:ref\(\s*|ref=)['"][\w.-]+['"]`)
	makesIDs = []string{"_update_xmlids", "_load_records", "ir.model.data", "ir_model_data", "convert_file"}
)

// makers holds the quoted words of an addon's files that may make XML ids by themselves, less their plain lookups.
func (c *Checker) makers(addon *index.Addon) map[string]bool {
	if _, known := c.searched[addon]; known {
		return c.searched[addon]
	}
	var all []byte
	for _, relative := range addon.Files(".") {
		extension := filepath.Ext(relative)
		if strings.HasPrefix(relative, "static/") || strings.HasPrefix(relative, "tests/") || extension != ".py" && extension != ".xml" && extension != ".sql" {
			continue
		}
		src, _ := c.Text(addon.Path(relative))
		switch {
		case extension != ".xml":
			if slices.ContainsFunc(makesIDs, func(word string) bool { return bytes.Contains(src, []byte(word)) }) {
				all = append(all, src...)
			}
		case !slices.ContainsFunc(addon.Data().Files, func(file index.DataFile) bool { return file.Path == addon.Path(relative) }):
			if c.namedInCode(addon, relative) {
				all = append(all, src...)
			}
		case bytes.Contains(src, []byte("ir.model.data")):
			for node := range c.Tree(addon.Path(relative)).All() {
				if node.Get("model") == "ir.model.data" && int(node.Span.End) <= len(src) {
					all = append(all, src[node.Span.Start:node.Span.End]...)
				}
			}
		}
	}
	c.searched[addon] = map[string]bool{}
	for _, word := range quoted.FindAll(lookups.ReplaceAll(all, nil), -1) {
		c.searched[addon][string(word[1:len(word)-1])] = true
	}
	return c.searched[addon]
}

func (c *Checker) nearIDs(owner *index.Addon, id, local string) string {
	var known []string
	for _, addon := range c.Members() {
		if other := addon.Name + "." + local; c.Declarations(addon)[other] != nil {
			return "Did you mean `" + other + "`?"
		} else if _, implied := c.Implied(other); implied && owner == c.addon {
			return "Did you mean `" + other + "`?"
		}
	}
	if joined := strings.ReplaceAll(id, ".", "_"); owner == nil && c.ModelOfID(c.addon.Name+"."+joined) != "" {
		return "Did you mean `" + joined + "`?"
	} else if owner == nil {
		return "No addon of the project has that prefix."
	}
	for _, stray := range c.strayData(c.addon.Files(".")) {
		for _, record := range stray.Records {
			if index.Qualify(c.addon.Name, record.ID) == id {
				return "It is in " + c.within(stray.Path) + ": list that file in the manifest."
			}
		}
	}
	for other := range c.Declarations(owner) {
		known = append(known, other)
	}
	for _, class := range c.Code(owner).Classes {
		known = append(known, scope.ModelID(owner.Name, class.Model))
	}
	return suggest(id, known, "Declare it, or correct the name.")
}
