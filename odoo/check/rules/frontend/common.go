package frontend

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/series"
)

// commandsOf lists the commands for bundles that are written in the pass's file.
var commandsOf = check.PerFile(func(p *check.Pass) []*assets.Command {
	if p.File.Role == check.Manifest {
		return assets.ManifestCommands(p.Addon, !p.On(series.ManifestAssets))
	}
	if p.File.Role != check.Data || p.File.Extension != ".xml" || !bytes.Contains(p.File.Source(), []byte("asset")) {
		return nil
	}
	return p.Assets().CommandsIn(p.File.Path)
})

// isHarmless reports whether a fault of a command leaves the pages of users alone.
func isHarmless(command *assets.Command) bool {
	return command.IsInactive || assets.IsTestBundle(command.Bundle.Text)
}

// namesIn lists what some tables declare.
func namesIn(tables []*assets.Table, counts func(assets.Declaration) bool) (names []string) {
	for _, table := range tables {
		for _, declared := range table.All {
			if counts == nil || counts(declared) {
				names = append(names, declared.Text)
			}
		}
	}
	return names
}

// absence words why a page lacks the file that has a name, and what to do.
func absence(p *check.Pass, verdict facts.Verdict) (where, remedy string) {
	url := verdict.Holder.URL()
	if verdict.Page == nil || len(p.Assets().Holders(verdict.Holder)) == 0 {
		return fmt.Sprintf("is in %s, which no bundle holds", url), "List that file under assets in the manifest."
	}
	bundle := verdict.Page.Bundle
	where = fmt.Sprintf("is in %s, which %s does not hold", url, bundle.Name)
	if command := bundle.Removed[verdict.Holder]; command != nil {
		return where, fmt.Sprintf("%s removes that file from %s.", command.Addon.Name, command.Bundle.Text)
	}
	return where, "Add that file to the bundle, or move this one to a bundle that has it."
}

// ownText is the text of all the addon's files that could name an asset or a bundle, other than its manifest.
var ownText = check.PerKey(func(p *check.Pass, addon string) map[string][]byte {
	owner, texts := p.Snapshot.Addon(addon), map[string][]byte{}
	for _, relative := range owner.Files(".") {
		isCode := slices.Contains([]string{".py", ".xml", ".js", ".scss", ".css", ".html"}, path.Ext(relative))
		if isCode && owner.Path(relative) != owner.ManifestPath && !strings.HasPrefix(relative, "static/lib/") {
			texts[relative], _ = p.Text(owner.Path(relative))
		}
	}
	return texts
})

// isMentioned reports whether a file of an addon, other than the pass's, holds a text.
func isMentioned(p *check.Pass, addon, sought string) bool {
	for relative, src := range ownText(p, addon) {
		if (addon != p.Addon.Name || relative != p.File.Relative) && bytes.Contains(src, []byte(sought)) {
			return true
		}
	}
	return false
}
