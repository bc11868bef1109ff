package project

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Stated is what the caller knows better than any configuration. Its paths are absolute.
type Stated struct {
	Python string

	// From an odools.toml, which then stands in place of oduit's file.
	File       string
	Digest     string // of that file, so that a change to any of it makes another project
	OdooRoot   string
	AddonRoots []string
}

type odooLSProfile struct {
	Name        string
	Extends     string
	OdooPath    string `toml:"odoo_path"`
	PythonPath  string `toml:"python_path"`
	Stdlib      string
	AddonsPaths []string `toml:"addons_paths"`
}

// ReadOdooLSProfile also finds the missing paths, about which OdooLS would keep quiet.
func ReadOdooLSProfile(path, name string) (Stated, error) {
	src, err := readSmallFile(path)
	if err != nil {
		return Stated{}, err
	}
	var file struct{ Config []odooLSProfile }
	if _, problem := readTOML(src); problem != nil {
		return Stated{}, invalid(path, problem.Line, "", "%s", problem.Message)
	} else if err := toml.Unmarshal(src, &file); err != nil {
		return Stated{}, invalid(path, 0, "", "%v", err)
	}
	var merged odooLSProfile
	for hops := 0; name != ""; hops++ {
		i := slices.IndexFunc(file.Config, func(p odooLSProfile) bool { return cmp.Or(p.Name, "default") == name })
		if i < 0 {
			return Stated{}, invalid(path, 0, "", "there is no profile named %q", name)
		} else if hops == len(file.Config) {
			return Stated{}, invalid(path, 0, "", "the profile %q extends itself", name)
		}
		p := file.Config[i]
		merged.OdooPath, merged.PythonPath, merged.Stdlib = cmp.Or(merged.OdooPath, p.OdooPath), cmp.Or(merged.PythonPath, p.PythonPath), cmp.Or(merged.Stdlib, p.Stdlib)
		merged.AddonsPaths, name = append(merged.AddonsPaths, p.AddonsPaths...), p.Extends
	}
	resolve := func(written string) string {
		if written == "" {
			return ""
		}
		resolved := environ(nil).absolute(filepath.Dir(path), written)
		if _, missing := os.Stat(resolved); missing != nil && err == nil {
			err = invalid(path, 0, "", "%s does not exist", resolved)
		}
		return resolved
	}
	stated := Stated{File: path, Digest: fmt.Sprintf("%x", sha256.Sum256(src)), OdooRoot: resolve(merged.OdooPath), Python: merged.PythonPath}
	if resolve(merged.Stdlib); filepath.Base(stated.Python) != stated.Python {
		stated.Python = resolve(stated.Python)
	}
	for _, root := range merged.AddonsPaths {
		stated.AddonRoots = append(stated.AddonRoots, resolve(root))
	}
	if err == nil && stated.OdooRoot != "" && !isOdooRoot(stated.OdooRoot) {
		err = invalid(path, 0, "", "odoo_path %s is not an Odoo source tree: it has no odoo/release.py", stated.OdooRoot)
	}
	return stated, err
}

func (l *loader) adoptStated(stated Stated) {
	origin := Origin{How: Configured, File: stated.File}
	if stated.File != "" {
		l.Root, l.OdooRoot = l.dir, stated.OdooRoot
		l.Environment = Environment{Name: stated.Digest, Source: SourceEnv, ConfigPath: stated.File, Format: FormatTOML}
	}
	for key, value := range map[string]string{KeyPython: stated.Python, KeyAddonsPath: strings.Join(stated.AddonRoots, ",")} {
		if value != "" {
			l.Options[key], l.Origins[key] = value, origin
		}
	}
}
