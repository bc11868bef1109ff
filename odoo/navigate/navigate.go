// Package navigate answers "go to definition" from the index, for the names
// that stand as literal text: models, XML ids, dependencies and data files.
// Anything that needs a Python type is OdooLS's to answer.
package navigate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/datafile"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/paths"
	"oduit-ls/odoo/text"
)

// Place is a span in a file.
type Place struct {
	Path string
	Span text.Span
}

// Definition finds all that contribute to the name at offset, its declaration
// first. Understood is false unless a name of a known kind stands there.
func Definition(snapshot *index.Snapshot, path string, offset int) (places []Place, understood bool) {
	src, err := snapshot.Text(path)
	if err != nil {
		return nil, false
	}
	f := finder{snapshot: snapshot, asker: snapshot.AddonOf(path), path: path, src: src, offset: offset}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".py":
		if f.asksInManifest() {
			return f.inManifest()
		}
		return f.inPython()
	case ".xml", ".csv":
		reference, found := datafile.ReferenceAt(path, src, offset)
		if reference.Target == datafile.TargetModel {
			return f.model(reference.Name), true
		} else if found {
			return f.xmlID(reference.Name), true
		}
	}
	return nil, false
}

// Declaration is the first of Definition's places.
func Declaration(snapshot *index.Snapshot, path string, offset int) ([]Place, bool) {
	places, understood := Definition(snapshot, path, offset)
	return places[:min(len(places), 1)], understood
}

type finder struct {
	snapshot *index.Snapshot
	asker    *index.Addon // nil for a file outside the addons
	path     string
	src      []byte
	offset   int
}

// asksInManifest is false for the manifest of an addon inside the asker's tests.
func (f finder) asksInManifest() bool {
	if f.asker == nil {
		return false
	}
	relative, _ := f.asker.Relative(f.path)
	return relative == filepath.Base(f.asker.ManifestPath)
}

func (f finder) inManifest() ([]Place, bool) {
	manifest := f.asker.Manifest()
	for _, entry := range slices.Concat(manifest.Depends, manifest.Triggers, manifest.Excludes) {
		if entry.Span.Touches(f.offset) {
			return f.addon(entry.Text), true
		}
	}
	for _, entry := range slices.Concat(manifest.Data, manifest.Demo) {
		if !entry.Span.Touches(f.offset) {
			continue
		}
		if info, err := os.Stat(f.asker.Path(entry.Text)); err != nil || info.IsDir() {
			return nil, true
		}
		return []Place{{Path: f.asker.Path(entry.Text)}}, true
	}
	return nil, false
}

func (f finder) addon(name string) []Place {
	if addon := f.snapshot.Addon(name); addon != nil {
		return []Place{{Path: addon.ManifestPath}}
	}
	return nil
}

// dependencies is what the asker can rely on; reading it is quicker than reading all.
func (f finder) dependencies() *index.Registry {
	if f.asker == nil {
		return f.snapshot.Registry()
	}
	return f.snapshot.RegistryOf(f.snapshot.Graph().Closure(f.asker.Name))
}

// model lists the classes in the asker's dependencies. If those do not declare
// the model, as when a dependency is forgotten, its declaration goes before them.
func (f finder) model(name string) []Place {
	near := f.dependencies()
	declarations := near.Declarations(name)
	if len(declarations) == 0 {
		declarations = f.snapshot.Registry().Declarations(name)
	}
	var places []Place
	for _, class := range declarations {
		places = append(places, Place{class.Path, class.NameSpan})
	}
	for _, class := range near.Classes(name) {
		// The class that the cursor is in is no place to go to.
		if class.Extends && !f.asksIn(class) {
			places = append(places, Place{class.Path, class.NameSpan})
		}
	}
	return places
}

func (f finder) asksIn(class *index.Class) bool {
	if f.asker == nil || class.Addon != f.asker.Name || paths.Real(class.Path) != paths.Real(f.path) {
		return false
	}
	line := text.NewMapper(f.src).Line(f.offset)
	return class.Lines.First <= line && line <= class.Lines.Last
}

func (f finder) xmlID(written string) []Place {
	if f.asker != nil {
		written = index.Qualify(f.asker.Name, written)
	}
	name, local, _ := strings.Cut(written, ".")
	owner := f.snapshot.Addon(name)
	var records []index.Record
	if owner != nil {
		records = owner.Records(written)
	}
	if f.asker != nil && f.asker != owner {
		records = append(records, f.asker.Records(written)...)
	}
	var places []Place
	if owner != nil {
		places = f.implied(owner, local)
	}
	for _, record := range records {
		places = append(places, Place{record.Path, record.IDSpan})
	}
	return places
}

// implied finds the ids that Odoo gives to models, fields and addons.
func (f finder) implied(owner *index.Addon, local string) []Place {
	kind, rest, _ := strings.Cut(local, "_")
	if kind == "module" && owner.Name == "base" {
		return f.addon(rest)
	} else if rest == "" || kind != "model" && kind != "field" {
		return nil
	}
	for _, class := range f.snapshot.Code(owner).Classes {
		table := strings.ReplaceAll(class.Model, ".", "_")
		if kind == "model" && table == rest {
			return []Place{{class.Path, class.NameSpan}}
		}
		if name, ofModel := strings.CutPrefix(rest, table+"__"); kind == "field" && ofModel && class.Field(name) != nil {
			return []Place{{class.Field(name).Path, class.Field(name).NameSpan}}
		}
	}
	return nil
}
