package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// document is a file as last told to the server, which need not be what the disk holds.
type document struct {
	path, text  string
	version     *int32
	open, stale bool
	scanned     *source // made on first use, since a full Odoo has thousands of files
}

func (d *document) scan() {
	d.scanned, d.stale = &source{path: d.path, text: d.text}, false
	if filepath.Ext(d.path) == ".py" {
		d.scanned = scanPython(d.path, d.text)
	}
}

func (d *document) source() *source {
	if d.scanned == nil {
		d.scan()
	}
	return d.scanned
}

type index struct {
	roots     []string
	modules   []string          // what Python can import; nil without Python
	addons    map[string]string // folder by name
	documents map[string]*document
}

func newIndex() *index {
	return &index{addons: map[string]string{}, documents: map[string]*document{}}
}

func isSource(path string) bool {
	return slices.Contains([]string{".py", ".xml", ".csv"}, filepath.Ext(path))
}

func within(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, folder+string(filepath.Separator))
}

func (x *index) add(path, text string) *document {
	x.documents[path] = &document{path: path, text: text}
	return x.documents[path]
}

func (x *index) sorted() []*document {
	return slices.SortedFunc(maps.Values(x.documents), func(a, b *document) int { return strings.Compare(a.path, b.path) })
}

func (x *index) addRoots(roots ...string) {
	for _, root := range roots {
		x.roots = append(x.roots, filepath.Clean(root))
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			x.discover(filepath.Join(root, entry.Name()))
		}
	}
}

// discover reads the files not yet known of the addon that holds the path. An addon that is
// a symbolic link is not entered.
func (x *index) discover(path string) (found []*document) {
	folder := path
	for !slices.Contains(x.roots, filepath.Dir(folder)) || !exists(filepath.Join(folder, "__manifest__.py")) {
		if folder == filepath.Dir(folder) {
			return nil
		}
		folder = filepath.Dir(folder)
	}
	name := filepath.Base(folder)
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() || x.addons[name] != "" && x.addons[name] != folder {
		return nil
	}
	x.addons[name] = folder
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // unreadable files are left out
		if err == nil && entry.IsDir() && slices.Contains([]string{"static", "i18n", "tests"}, entry.Name()) {
			return filepath.SkipDir
		}
		if isSource(path) && x.documents[path] == nil {
			if content, err := os.ReadFile(path); err == nil {
				found = append(found, x.add(path, string(content)))
			}
		}
		return nil
	})
	return found
}

func (x *index) remove(path string) (removed []*document) {
	maps.DeleteFunc(x.addons, func(_, folder string) bool { return within(folder, path) })
	for _, doc := range x.sorted() {
		if within(doc.path, path) && !doc.open {
			delete(x.documents, doc.path)
			removed = append(removed, doc)
		}
	}
	return removed
}

var (
	dependsList  = regexp.MustCompile(`["']depends["']\s*:\s*\[[^]]*`)
	addonImport  = regexp.MustCompile(`(?m)^(?:from|import) +(odoo\.addons\.(\w+))`)
	moduleImport = regexp.MustCompile(`(?m)^(?:import +(\w+)|from +(\w+)[\w.]* +import)`)
)

// visibleFrom lists the files of the addon that holds the path, of its dependencies and of base.
func (x *index) visibleFrom(path string) (files []*source) {
	names := []string{"base"}
	for name, folder := range x.addons {
		if within(path, folder) && name != "base" {
			names = append(names, name)
		}
	}
	for i := 0; i < len(names); i++ {
		if manifest := x.documents[filepath.Join(x.addons[names[i]], "__manifest__.py")]; manifest != nil {
			_, list, _ := strings.Cut(dependsList.FindString(manifest.text), "[")
			for _, match := range quotedName.FindAllStringSubmatch(list, -1) {
				if !slices.Contains(names, match[1]) {
					names = append(names, match[1])
				}
			}
		}
	}
	for _, doc := range x.sorted() {
		if doc.path == path || slices.ContainsFunc(names, func(name string) bool { return x.addons[name] != "" && within(doc.path, x.addons[name]) }) {
			files = append(files, doc.source())
		}
	}
	return files
}

// unresolvedImports finds top-level imports of unknown addons, and of modules that Python lacks.
func (x *index) unresolvedImports(doc *document) (spans []span) {
	for _, match := range addonImport.FindAllStringSubmatchIndex(doc.text, -1) {
		if x.addons[doc.text[match[4]:match[5]]] == "" {
			spans = append(spans, span{match[2], match[3]})
		}
	}
	for _, match := range moduleImport.FindAllStringSubmatchIndex(doc.text, -1) {
		name := span{max(match[2], match[4]), max(match[3], match[5])}
		if x.modules != nil && !slices.Contains(x.modules, doc.text[name.start:name.end]) {
			spans = append(spans, name)
		}
	}
	return spans
}
