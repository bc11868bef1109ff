package template

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/support/lazyregexp"
)

// directiveInSource matches a method that compiles a directive, and a string that names one.
var directiveInSource = lazyregexp.Compile(`def _compile_directive_(\w+)|['"](t-[a-z][a-z.-]*)['"]`)

var directivesInFile = index.Derived(func(src []byte) *[]string {
	var names []string
	for _, match := range directiveInSource.FindAllStringSubmatch(string(src), -1) {
		if match[1] != "" {
			match[2] = "t-" + strings.ReplaceAll(match[1], "_", "-")
		}
		names = append(names, match[2])
	}
	return &names
})

// directiveSet holds the attributes that QWeb knows. One that ends in "-" is a prefix.
type directiveSet map[string]bool

var directivesOf = check.PerKey(func(p *check.Pass, engine *orm.Model) directiveSet {
	if engine == nil {
		return nil
	}
	known, read := directiveSet{}, map[string]bool{}
	for _, part := range engine.Parts {
		isOfEveryModel := part.Addon == "" || part.Declared != nil && part.Declared.Model == "base"
		if isOfEveryModel || read[part.Path] {
			continue
		}
		read[part.Path] = true
		if names := directivesInFile(p.Snapshot, part.Path); names != nil {
			for _, name := range *names {
				known[name] = true
			}
		}
	}
	// These are read where templates are loaded and translated.
	known["t-name"], known["t-translation"], known["t-ignore"] = true, true, true
	return known
})

func (known directiveSet) has(name string) bool {
	if known[name] {
		return true
	}
	next := strings.IndexByte(name[len("t-"):], '-')
	return next > 0 && known[name[:len("t-")+next+1]]
}

// isDirective reports whether QWeb knows an attribute that starts with "t-", with any addon of the project.
func isDirective(p *check.Pass, name string) bool {
	own := directivesOf(p, p.Schema().Model("ir.qweb"))
	return !own["t-foreach"] || own.has(name) || directivesOf(p, p.Everyone().Schema().Model("ir.qweb")).has(name)
}

// directivesLike lists what an unknown directive is compared with. A prefix is completed from it.
func directivesLike(p *check.Pass, name string) []string {
	names := slices.Sorted(maps.Keys(directivesOf(p, p.Schema().Model("ir.qweb"))))
	_, rest, _ := strings.Cut(name[len("t-"):], "-")
	for i, known := range names {
		if strings.HasSuffix(known, "-") {
			names[i] += rest
		}
	}
	return slices.DeleteFunc(names, func(known string) bool { return strings.HasSuffix(known, "-") })
}
