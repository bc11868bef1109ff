// Package scaffold holds the text of a new addon.
package scaffold

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/series"
)

//go:embed addon.txtar
var archive string

// Names are those of an addon that all the addons of a database have to share.
type Names struct {
	Name  string // the addon's, which must need no escaping
	Model string
	Route string
}

// NamesOf returns the names that an addon gets if they are free.
func NamesOf(addon string) Names {
	return Names{Name: addon, Model: strings.Join(wordsOf(addon), ".") + ".item", Route: "/" + addon}
}

// Table is the one that Odoo makes for the model.
func (n Names) Table() string { return strings.ReplaceAll(n.Model, ".", "_") }

func wordsOf(addon string) []string {
	return strings.FieldsFunc(addon, func(r rune) bool { return r == '_' })
}

// Files gives the content by relative path.
func Files(names Names, kind string, seriesNumber int) (map[string][]byte, error) {
	words := wordsOf(names.Name)
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	parsed, err := template.New("").Parse(archive)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = parsed.Execute(&text, struct {
		Names
		Title, Class              string
		Series                    int
		Website, Theme            bool
		ListViews, ManifestAssets bool
		OneAccessModel            bool
	}{
		Names: names, Title: strings.Join(words, " "), Class: strings.Join(words, ""), Series: seriesNumber,
		Website: kind == "website", Theme: kind == "theme",
		ListViews: series.ListViews.In(seriesNumber), ManifestAssets: series.ManifestAssets.In(seriesNumber),
		OneAccessModel: series.OneAccessModel.In(seriesNumber),
	})
	files := map[string][]byte{}
	for _, file := range txtar.Parse([]byte(text.String())).Files {
		files[file.Name] = file.Data
	}
	return files, err
}
