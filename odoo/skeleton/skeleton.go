// Package skeleton holds the text of a new addon.
package skeleton

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed addon.txtar
var archive string

// Files gives the content by relative path. The name must be one that needs no escaping.
func Files(name, kind string, series int) (map[string][]byte, error) {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
	model := strings.Join(words, ".") + ".item"
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	parsed, err := template.New("").Parse(archive)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = parsed.Execute(&text, struct {
		Name, Title, Class, Model, Table string
		Series                           int
		Website, Theme                   bool
	}{name, strings.Join(words, " "), strings.Join(words, ""), model, strings.ReplaceAll(model, ".", "_"), series, kind == "website", kind == "theme"})
	files := map[string][]byte{}
	for _, file := range txtar.Parse([]byte(text.String())).Files {
		files[file.Name] = file.Data
	}
	return files, err
}
