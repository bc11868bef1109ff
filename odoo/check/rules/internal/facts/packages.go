package facts

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
)

// MisspeltInits maps each folder that has no __init__.py to the file in it that seems to be meant for one.
var MisspeltInits = check.PerAddon(func(p *check.Pass) map[string]string {
	byFolder := map[string]string{}
	for _, relative := range p.Files() {
		folder := path.Dir(relative)
		if looksLikeInit(path.Base(relative)) && !strings.HasPrefix(relative, "static/") &&
			!hasInit(p, folder) {
			byFolder[folder] = relative
		}
	}
	return byFolder
})

func looksLikeInit(file string) bool {
	stem, extensions, _ := strings.Cut(strings.ToLower(file), ".")
	word := strings.Trim(stem, "_- ")
	if word == "init" {
		return stem == "__init__" && extensions != "pyc" && extensions != "pyi" || extensions == "py"
	}
	return strings.HasPrefix(stem, "_") && extensions == "py" && spelling.IsOneSlipFrom(word, "init") ||
		spelling.IsOneSlipFrom(strings.ToLower(file), "__init__.py")
}

func hasInit(p *check.Pass, folder string) bool {
	init := path.Join(folder, "__init__.py")
	_, isListed := slices.BinarySearch(p.Files(), init)
	return isListed || p.Open(p.Addon.Path(init)).Role == check.Code
}

var routeDecorator = lazyregexp.Compile(`(?m)^[ \t]+@(?:http\.)?route\(`)

// UnimportedRoutes maps each file with routes that the addon never imports to the line of the first.
var UnimportedRoutes = check.PerAddon(func(p *check.Pass) map[string]int {
	lines := map[string]int{}
	for _, relative := range p.Files() {
		top, _, _ := strings.Cut(relative, "/")
		isCandidate := path.Ext(relative) == ".py" && (top == relative || strings.HasPrefix(top, "controller"))
		if !isCandidate || p.Open(p.Addon.Path(relative)).Role != check.Unloaded {
			continue
		}
		src := p.Open(p.Addon.Path(relative)).Source()
		if at := routeDecorator.FindIndex(src); at != nil && bytes.Contains(src, []byte("odoo")) {
			lines[relative] = bytes.Count(src[:at[0]], []byte("\n")) + 1
		}
	}
	return lines
})

// BrokenPackage is a folder whose files are lost because of its __init__.py.
type BrokenPackage struct {
	Folder string // relative, and "." for the addon
	Fault  InitFault
	// Place is the file at which to report it: the one that is misspelt or empty. For one that is missing, it is the
	// manifest or the first file that is lost.
	Place string
	// Lost are the files in it with models or routes, relative and sorted.
	Lost []string
}

// InitFault is what is wrong with an __init__.py.
type InitFault uint8

// The faults of an __init__.py.
const (
	InitMisspelt InitFault = iota + 1
	InitMissing
	InitEmpty
)

// BrokenPackages holds them by their places. One within another is left out.
var BrokenPackages = check.PerAddon(func(p *check.Pass) map[string]*BrokenPackage {
	broken := map[string]*BrokenPackage{}
	for folder, file := range MisspeltInits(p) {
		if folder == "." || folder == "tests" || strings.EqualFold(path.Base(file), "__init__.py") {
			broken[folder] = &BrokenPackage{Folder: folder, Fault: InitMisspelt, Place: file}
		}
	}
	for _, relative := range p.Files() {
		if path.Ext(relative) != ".py" ||
			Unimported(p)[p.Addon.Path(relative)] == nil && UnimportedRoutes(p)[relative] == 0 {
			continue
		}
		for _, folder := range foldersOf(relative) {
			if broken[folder] == nil {
				if fault, place := faultOfInit(p, folder); fault != 0 {
					broken[folder] = &BrokenPackage{Folder: folder, Fault: fault, Place: cmp.Or(place, relative)}
				}
			}
			if broken[folder] != nil {
				broken[folder].Lost = append(broken[folder].Lost, relative)
				break
			}
		}
	}
	byPlace := map[string]*BrokenPackage{}
	for _, found := range broken {
		byPlace[found.Place] = found
	}
	return byPlace
})

// foldersOf lists the folders around a file, from the addon's own.
func foldersOf(relative string) []string {
	folders := []string{"."}
	for at := range relative {
		if relative[at] == '/' {
			folders = append(folders, relative[:at])
		}
	}
	return folders
}

// loadedFolders holds those from which any file other than their own __init__.py is imported.
var loadedFolders = check.PerAddon(func(p *check.Pass) map[string]bool {
	folders := map[string]bool{}
	for _, file := range p.Code(p.Addon).Files {
		for _, folder := range foldersOf(strings.TrimSuffix(p.Within(file), "/__init__.py")) {
			folders[folder] = folders[folder] || p.Within(file) != "__init__.py"
		}
	}
	return folders
})

func faultOfInit(p *check.Pass, folder string) (fault InitFault, place string) {
	init := p.Open(p.Addon.Path(path.Join(folder, "__init__.py")))
	switch {
	case MisspeltInits(p)[folder] != "":
		return InitMisspelt, MisspeltInits(p)[folder]
	case loadedFolders(p)[folder]:
	case init.Role == check.Code:
		if len(init.Python().Body) == 0 && len(init.IndexProblems) == 0 {
			return InitEmpty, init.Relative
		}
	case hasInit(p, folder):
	case folder == ".":
		return InitMissing, p.Within(p.Addon.ManifestPath)
	default:
		parent := p.Open(p.Addon.Path(path.Join(path.Dir(folder), "__init__.py")))
		if parent.Role == check.Code && importsIn(p, parent).live[path.Base(folder)] {
			return InitMissing, ""
		}
	}
	return 0, ""
}
