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

// listImports gives a line for each package of the module: its path, and then those of its imports.
func listImports(t *testing.T) string {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "oduit-ls/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(listed)
}

func TestImportsPointDownTheLayers(t *testing.T) {
	layerOf := func(path string) string {
		rest, ours := strings.CutPrefix(path, "oduit-ls/")
		layer, _, _ := strings.Cut(rest, "/")
		if !ours {
			return ""
		}
		return layer
	}
	checked := map[string]bool{}
	for line := range strings.Lines(listImports(t)) {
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

// flow lists the folders of odoo so that each imports only its own packages and those of earlier rows.
var flow = [][]string{
	{"support", "series"},
	{"text"},
	{"syntax", "i18n", "scaffold"},
	{"project", "edit"},
	{"index"},
	{"loaded"},
	{"refs", "runlog"},
	{"check", "navigate"},
	{"rename", "compare", "docgen"},
}

// folderIn is the folder directly under one of the layers that holds a package, or "" if it is not in that layer.
func folderIn(layer, path string) string {
	rest, inside := strings.CutPrefix(path, "oduit-ls/"+layer+"/")
	if !inside {
		return ""
	}
	folder, _, _ := strings.Cut(rest, "/")
	return folder
}

func TestImportsFollowTheFlowInsideOdoo(t *testing.T) {
	rowOf := func(folder string) int {
		return slices.IndexFunc(flow, func(row []string) bool { return slices.Contains(row, folder) })
	}
	for line := range strings.Lines(listImports(t)) {
		words := strings.Fields(line)
		own := folderIn("odoo", words[0])
		if own == "" {
			continue
		} else if rowOf(own) < 0 {
			t.Errorf("%s has no place in the flow", words[0])
		}
		for _, imported := range words[1:] {
			if other := folderIn("odoo", imported); other != "" && other != own && rowOf(other) >= rowOf(own) {
				t.Errorf("%s imports %s", words[0], imported)
			}
		}
	}
}

func TestTheWorkspaceNeedsNoFamilyOfOperations(t *testing.T) {
	needed, err := exec.Command("go", "list", "-deps", "oduit-ls/extensions/workspace").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(needed)) {
		if !slices.Contains([]string{"", "op", "internal", "workspace"}, folderIn("extensions", path)) {
			t.Errorf("extensions/workspace needs %s", path)
		}
	}
}
