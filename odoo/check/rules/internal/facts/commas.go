package facts

import (
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/syntax/python/ast"
)

// Joined is an entry of a manifest's list that Python has made of several strings, for want of commas.
type Joined struct {
	Parts []string
	// Line is that of the first string.
	Line int
	// Fix adds the commas. It is safe if each part is a name by itself.
	Fix edit.Fix
}

// JoinedEntries holds the entries that lack commas, by their joined text. A name that is split over lines on purpose
// is not among them.
var JoinedEntries = check.PerAddon(func(p *check.Pass) map[string]*Joined {
	isFile := func(name string) bool {
		return slices.Contains([]string{".xml", ".csv", ".sql"}, strings.ToLower(path.Ext(name)))
	}
	exists := func(name string) bool { return p.Exists(p.Addon.Path(name)) }
	byText := map[string]*Joined{}
	for _, key := range []string{"data", "demo", "init_xml", "update_xml", "demo_xml"} {
		noteJoined(p, key, byText, exists, isFile)
	}
	for _, key := range []string{"depends", "auto_install"} {
		noteJoined(p, key, byText, p.Graph().Has, p.Graph().Has)
	}
	return byText
})

func noteJoined(p *check.Pass, key string, byText map[string]*Joined, exists, isName func(string) bool) {
	file, list := p.Open(p.Addon.ManifestPath), Manifest(p).List(key)
	if list == nil {
		return
	}
	_, value := Manifest(p).Pair(key)
	ast.Children(value, func(item ast.Node) {
		entry, isConstant := item.(*ast.Constant)
		if !isConstant || len(entry.Pieces) < 2 || exists(entry.Value) {
			return
		}
		joined, names := &Joined{Line: file.Line(entry.Span.Start)}, 0
		for _, piece := range entry.Pieces {
			joined.Parts = append(joined.Parts, file.Written(piece))
			if isName(file.Written(piece)) {
				names++
			}
		}
		startsWithFolder := strings.Contains(joined.Parts[0], "/") && path.Ext(joined.Parts[0]) == ""
		if names == 0 || startsWithFolder {
			return
		}
		joined.Fix = edit.Fix{
			Title: "Add the missing comma", Safe: names == len(joined.Parts),
			Edits: fix.In(file.Path, list.Separate(entry.Pieces)...),
		}
		byText[entry.Value] = joined
	})
}

// JoinedFiles maps the files that the manifest would list, but for a comma, to their entries.
var JoinedFiles = check.PerAddon(func(p *check.Pass) map[string]*Joined {
	byFile := map[string]*Joined{}
	for _, joined := range JoinedEntries(p) {
		for _, part := range joined.Parts {
			if other := byFile[path.Clean(part)]; other == nil || joined.Line < other.Line {
				byFile[path.Clean(part)] = joined
			}
		}
	}
	return byFile
})
