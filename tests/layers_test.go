package tests_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the top-level folders so that imports point to later ones.
var layers = []string{"cmd", "proxy", "extensions", "runtime", "odoo", "schemas"}

// forbidden holds what a layer must not import from outside the module.
var forbidden = map[string][]string{
	"odoo":       {"os/exec", "net", "net/http", "database/sql", "go.lsp.dev/", "github.com/jackc/", "github.com/modelcontextprotocol/"},
	"runtime":    {"github.com/modelcontextprotocol/", "github.com/spf13/"},
	"extensions": {"net", "os/exec", "go.lsp.dev/jsonrpc2", "github.com/modelcontextprotocol/", "github.com/spf13/"},
	"proxy":      {"github.com/spf13/"},
}

func TestImportsPointDownTheLayers(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "oduit-ls/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layerOf := func(path string) string {
		rest, ours := strings.CutPrefix(path, "oduit-ls/")
		layer, _, _ := strings.Cut(rest, "/")
		if !ours {
			return ""
		}
		return layer
	}
	checked := map[string]bool{}
	for line := range strings.Lines(string(listed)) {
		words := strings.Fields(line)
		layer := layerOf(words[0])
		if layer == "tests" || layer == "examples" {
			continue
		} else if checked[layer] = true; !slices.Contains(layers, layer) {
			t.Errorf("%s is outside the layout", words[0])
		}
		for _, imported := range words[1:] {
			upward := layerOf(imported) != "" && slices.Index(layers, layerOf(imported)) < slices.Index(layers, layer)
			if upward || imported == "C" || slices.ContainsFunc(forbidden[layer], func(name string) bool {
				return imported == name || strings.HasSuffix(name, "/") && strings.HasPrefix(imported, name)
			}) {
				t.Errorf("%s imports %s", words[0], imported)
			}
		}
	}
	if len(checked) != len(layers) {
		t.Errorf("only these layers were found: %v", checked)
	}
}
