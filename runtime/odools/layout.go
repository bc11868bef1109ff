package odools

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"oduit-ls/odoo/support/paths"
)

// layout is the project as OdooLS is shown it. OdooLS skips an addon that is a
// symbolic link and picks among duplicates at random, so a folder that holds
// addons which Odoo would not load is left out. The ones that Odoo would load
// from it are shown in a private mirror: real folders of links.
type layout struct {
	odooPath    string
	addonsPaths []string
	folders     []string // the workspace: what OdooLS validates
	mirror      string
	aliases     map[string]string // real folder to mirrored folder
}

func planLayout(launch *Launch, private string) *layout {
	l := &layout{odooPath: launch.OdooRoot, mirror: filepath.Join(private, "mirror"), aliases: map[string]string{}}
	if launch.ConfigFile != "" {
		l.folders = []string{launch.Dir}
		return l
	}
	byParent := map[string][]string{}
	for _, root := range launch.AddonRoots {
		byParent[root] = nil
	}
	for name, folder := range launch.Addons {
		byParent[filepath.Dir(folder)] = append(byParent[filepath.Dir(folder)], name)
	}

	// OdooLS adds these two by itself, ahead of all others.
	builtIn, community := filepath.Join(launch.OdooRoot, "odoo", "addons"), filepath.Join(launch.OdooRoot, "addons")
	delete(byParent, builtIn)
	overridden := slices.ContainsFunc(addonsIn(community), func(name string) bool {
		winner, known := launch.Addons[name]
		return known && filepath.Dir(winner) != community && filepath.Dir(winner) != builtIn
	})
	if overridden {
		l.odooPath = filepath.Join(l.mirror, "core")
		l.aliases[filepath.Join(launch.OdooRoot, "odoo")] = filepath.Join(l.odooPath, "odoo")
	} else {
		delete(byParent, community)
	}

	for _, parent := range slices.Sorted(maps.Keys(byParent)) {
		names := slices.Sorted(slices.Values(byParent[parent]))
		own := parent != community && filepath.Base(filepath.Dir(filepath.Dir(parent))) != "site-packages"
		l.addParent(launch, parent, names, own)
	}
	return l
}

func (l *layout) addParent(launch *Launch, parent string, names []string, own bool) {
	shown := parent
	plain := slices.Equal(addonsIn(parent), names) &&
		!slices.ContainsFunc(names, func(name string) bool { return filepath.Base(launch.Addons[name]) != name })
	if !plain {
		shown = filepath.Join(l.mirror, "other")
		if own {
			shown = filepath.Join(l.mirror, "own")
		}
		for _, name := range names {
			l.aliases[launch.Addons[name]] = filepath.Join(shown, name)
		}
	}
	if len(names) == 0 || slices.Contains(l.addonsPaths, shown) {
		return
	}
	l.addonsPaths = append(l.addonsPaths, shown)
	switch {
	case !own:
	case paths.Within(shown, launch.OdooRoot):
		// As a workspace, it would have OdooLS validate all of Odoo.
		for _, name := range names {
			l.folders = append(l.folders, filepath.Join(shown, name))
		}
	default:
		l.folders = append(l.folders, shown)
	}
}

// addonsIn lists, sorted, the addons that OdooLS would find in a folder.
func addonsIn(folder string) []string {
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(folder, entry.Name(), "__manifest__.py")); err == nil && entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (l *layout) equal(other *layout) bool {
	return l.odooPath == other.odooPath && slices.Equal(l.addonsPaths, other.addonsPaths) &&
		slices.Equal(l.folders, other.folders) && maps.Equal(l.aliases, other.aliases)
}

// link makes the mirror. Run again, it adds what is new in the real folders.
func (l *layout) link() error {
	for real, mirrored := range l.aliases {
		entries, _ := os.ReadDir(real)
		if err := os.MkdirAll(mirrored, 0o700); err != nil {
			return err
		}
		for _, entry := range entries {
			err := os.Symlink(filepath.Join(real, entry.Name()), filepath.Join(mirrored, entry.Name()))
			if err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
	}
	return nil
}

// shown is the path by which OdooLS knows a file.
func (l *layout) shown(path string) string {
	for folder := path; len(l.aliases) > 0 && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if mirrored, ok := l.aliases[folder]; ok {
			return mirrored + path[len(folder):]
		}
	}
	return path
}

func (l *layout) uri(path string) string { return uri.File(l.shown(path)).String() }

// owns reports whether a file belongs to the project and not to Odoo.
func (l *layout) owns(path string) bool {
	path = l.shown(path)
	return slices.ContainsFunc(l.folders, func(folder string) bool { return paths.Within(folder, path) }) &&
		!paths.Within(filepath.Join(l.odooPath, "odoo"), path) && !paths.Within(filepath.Join(l.odooPath, "addons"), path)
}

// unmirror puts the real folders into the URIs of a message from OdooLS. The
// mirror's path is random, so nothing else in a message can look like it.
func (l *layout) unmirror(message []byte) []byte {
	if len(l.aliases) == 0 || !bytes.Contains(message, []byte(uri.File(l.mirror).String())) {
		return message
	}
	var pairs []string
	for real, mirrored := range l.aliases {
		for _, end := range []string{"/", `"`} {
			pairs = append(pairs, uri.File(mirrored).String()+end, uri.File(real).String()+end)
		}
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(message)))
}
