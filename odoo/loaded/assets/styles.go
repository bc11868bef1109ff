package assets

import (
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/support/parallel"
	"oduit-ls/odoo/syntax/scss"
)

// Styles is what the compiler of SCSS meets in a bundle, whose style sheets it is given as one text.
type Styles struct {
	// Defined holds the first definition of each variable and mixin, by its scss.Key.
	Defined map[string]Declaration
	// Undefined holds, for each file, the uses that no definition comes before.
	Undefined map[*File][]scss.Step
	// IsPartial is set if a file or an import was not found, which may define anything.
	IsPartial bool

	catalog  *Catalog
	imported map[*File]bool
}

// bootstrapFolder is where the compiler seeks what a style sheet imports.
const bootstrapFolder = "web/static/lib/bootstrap/scss/"

// Styles reads the SCSS of a bundle.
func (c *Catalog) Styles(bundle *Bundle) *Styles {
	s := &Styles{
		Defined: map[string]Declaration{}, Undefined: map[*File][]scss.Step{}, catalog: c, imported: map[*File]bool{},
	}
	sheets := slices.DeleteFunc(slices.Clone(bundle.Entries), func(entry Entry) bool {
		return path.Ext(entry.Relative) != ".scss"
	})
	parallel.Each(sheets, func(entry Entry) *scss.File { return entry.Style() })
	for _, entry := range sheets {
		s.IsPartial = s.IsPartial || !entry.Exists()
		s.read(entry.File)
	}
	return s
}

// Has reports whether the bundle defines a variable or a mixin anywhere.
func (s *Styles) Has(name string) bool { return s.Defined[scss.Key(name)].File != nil }

func (s *Styles) read(file *File) {
	for _, step := range file.Style().Steps {
		switch isDefined := step.Action != scss.Import && s.Has(step.Text); {
		case isDefined:
		case step.Action == scss.Import:
			s.readImport(file, step.Text)
		case step.Action == scss.Define:
			s.Defined[scss.Key(step.Text)] = Declaration{Named: step.Named, File: file}
		default:
			step.IsUnsure = step.IsUnsure || step.Fallback != "" && s.Has(step.Fallback)
			s.Undefined[file] = append(s.Undefined[file], step)
		}
	}
}

func (s *Styles) readImport(from *File, written string) {
	if IsURL(written) || strings.HasSuffix(written, ".css") {
		return
	}
	folder, name := path.Split(strings.TrimSuffix(written, ".scss"))
	for _, base := range []string{path.Dir(from.URL()) + "/", bootstrapFolder} {
		for _, prefix := range []string{"_", ""} {
			files := Existing(s.catalog.Snapshot, base+folder+prefix+name+".scss")
			if len(files) == 0 {
				continue
			}
			if !s.imported[files[0]] {
				s.imported[files[0]] = true
				s.read(files[0])
			}
			return
		}
	}
	s.IsPartial = true
}
