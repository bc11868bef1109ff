package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	const root = "../.."
	files, err := generated()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join(root, name)); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run make generate", name)
		}
	}
	for _, name := range schemasIn(root) {
		if files[name] == nil {
			t.Errorf("%s belongs to no operation: run make generate", name)
		}
	}
}
