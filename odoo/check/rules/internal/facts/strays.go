package facts

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
)

// notForData are the folders whose XML and CSV files are not meant to be in the manifest.
var notForData = []string{"static/", "tests/", "migrations/", "upgrades/", "data/template/"}

// Stray gives what a file of the addon declares, if it has records and nothing loads it. Otherwise it gives nil.
var Stray = check.PerKey(func(p *check.Pass, relative string) *datafile.File {
	isAside := slices.ContainsFunc(notForData, func(folder string) bool { return strings.HasPrefix(relative, folder) })
	if isAside || !isDataFile(relative) {
		return nil
	}
	var declared *datafile.File
	switch file := p.Open(p.Addon.Path(relative)); {
	case file.Role != check.Unloaded:
		return nil
	case file.Extension == ".xml":
		declared = datafile.ScanXML(file.Source())
	case p.Schema().Model(datafile.ModelOfCSV(relative)) != nil:
		declared = datafile.ScanCSV(relative, file.Source())
	}
	if declared == nil || len(declared.Records) == 0 || filesNamedInCode(p, p.Addon)[path.Base(relative)] {
		return nil
	}
	return declared
})

// StraysByID maps the XML ids in stray files to the first such file that has each.
var StraysByID = check.PerAddon(func(p *check.Pass) map[string]string {
	byID := map[string]string{}
	for _, relative := range slices.Backward(p.Files()) {
		if declared := Stray(p, relative); declared != nil {
			for _, record := range declared.Records {
				byID[index.Qualify(p.Addon.Name, record.ID)] = relative
			}
		}
	}
	return byID
})

var namedAsDemo = lazyregexp.Compile(`(?:^|[/_.-])demo(?:$|[/_.-])`)

// ListingOf is the fix that lists a stray file in the manifest. It is for a file that declares what loaded code or
// data refers to, and is safe unless something shows that the file was left out on purpose, or would not load.
var ListingOf = check.PerKey(func(p *check.Pass, relative string) edit.Fix {
	if joined := JoinedFiles(p)[relative]; joined != nil {
		return joined.Fix
	}
	key := "data"
	if namedAsDemo.MatchString(relative) {
		key = "demo"
	}
	sound := len(Stray(p, relative).Problems) == 0 && fitsTheAddon(p, relative)
	return edit.Fix{
		Title: fmt.Sprintf("List %q under %s", relative, key), Edits: Manifest(p).Add(key, relative),
		Safe: sound && !filesInManifest(p)[path.Base(relative)],
	}
})

var fileName = lazyregexp.Compile(`(?i)[\pL\pN_.-]+\.(?:xml|csv)\b`)

// filesInManifest holds the names of the files that the manifest mentions in any comment or string. A stray file among
// them has been commented out, is meant for another key, or has a namesake that is loaded.
var filesInManifest = check.PerAddon(func(p *check.Pass) map[string]bool {
	manifest, names := p.Open(p.Addon.ManifestPath), map[string]bool{}
	note := func(written string) {
		for _, name := range fileName.FindAllString(written, -1) {
			names[name] = true
		}
	}
	for _, comment := range manifest.Python().Comments {
		note(manifest.Written(comment))
	}
	ast.Walk(manifest.Python(), func(node ast.Node) bool {
		value, _ := StringOf(node)
		note(value)
		return true
	})
	return names
})

// fitsTheAddon reports whether a stray file overwrites no record of the addon's, and names only what there is.
func fitsTheAddon(p *check.Pass, relative string) bool {
	for _, record := range Stray(p, relative).Records {
		if p.Declarations(p.Addon)[index.Qualify(p.Addon.Name, record.ID)] != nil {
			return false
		}
	}
	exists := func(ref *refs.Reference) bool {
		switch owner := ref.Owner.In(p.Schema()); ref.Kind {
		case refs.Model:
			return p.Schema().Model(ref.Name) != nil
		case refs.Field, refs.Method:
			return owner == nil || Has(owner, ref)
		case refs.XMLID:
			addon := p.Owner(ref.Name)
			declared := len(p.Records(ref.Name, nil)) > 0 || IsImplied(p, ref.Name)
			return addon != nil && p.Has(addon.Name) && declared || addon == p.Addon && StraysByID(p)[ref.Name] != ""
		}
		return true
	}
	isBroken := func(ref refs.Reference) bool { return ref.MustExist() && !exists(&ref) }
	return p.Whole() && !slices.ContainsFunc(p.Open(p.Addon.Path(relative)).References(), isBroken)
}
