package pymodules

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

// Interpreter is where a Python looks for modules, as its files tell. PYTHONPATH is not known.
type Interpreter struct {
	standard string   // the folder of the standard library
	sites    []string // those of installed libraries
	// changed holds the time at which each folder of packages last changed.
	changed map[string]time.Time
	// finders is the code by which editable installs are found.
	finders string
	// Distributions are the keys of the libraries that are installed.
	Distributions []string
}

// IsOutOfDate reports whether a library has been installed or removed since the interpreter was read.
func (i *Interpreter) IsOutOfDate() bool {
	if i == nil {
		return false
	}
	for site, known := range i.changed {
		if !changeOf(site).Equal(known) {
			return true
		}
	}
	return false
}

func changeOf(folder string) time.Time {
	if info, err := os.Stat(folder); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

var (
	venvHome      = lazyregexp.Compile(`(?m)^home\s*=\s*(.*\S)`)
	venvIsShutOff = lazyregexp.Compile(`(?mi)^include-system-site-packages\s*=\s*false`)
)

// FindInterpreter takes the path of a Python 3, and its minor version. It is nil if the standard library is not found.
func FindInterpreter(program string, minor int) *Interpreter {
	if !filepath.IsAbs(program) {
		return nil
	}
	version, prefix := fmt.Sprintf("python3.%d", minor), filepath.Dir(filepath.Dir(program))
	libraries := func(prefix string) []string {
		return []string{
			filepath.Join(prefix, "lib", version), filepath.Join(prefix, "lib64", version),
			filepath.Join(prefix, "Lib"),
		}
	}
	base := filepath.Dir(filepath.Dir(paths.Real(program)))
	venv, _ := text.ReadFile(filepath.Join(prefix, "pyvenv.cfg"))
	candidates := libraries(base)
	if home := venvHome.FindSubmatch(venv); home != nil {
		candidates = slices.Concat(candidates, libraries(filepath.Dir(string(home[1]))), libraries(string(home[1])))
	}
	at := slices.IndexFunc(candidates, func(folder string) bool { return isFile(filepath.Join(folder, "os.py")) })
	if at < 0 {
		return nil
	}
	found, homes := &Interpreter{standard: candidates[at], changed: map[string]time.Time{}}, libraries(prefix)
	if !venvIsShutOff.Match(venv) {
		user, _ := os.UserHomeDir()
		homes = slices.Concat(homes, libraries(filepath.Join(user, ".local")), libraries(filepath.Join(base, "local")),
			candidates, []string{filepath.Join(base, "lib", "python3")})
	}
	for _, home := range homes {
		found.addSite(filepath.Join(home, "site-packages"))
		found.addSite(filepath.Join(home, "dist-packages"))
	}
	return found
}

// addSite takes a folder of libraries, and those that its .pth files name.
func (i *Interpreter) addSite(site string) {
	entries := entriesOf(site)
	if site = paths.Real(site); len(entries) == 0 || slices.Contains(i.sites, site) {
		return
	}
	i.sites, i.changed[site] = append(i.sites, site), changeOf(site)
	slices.Sort(entries)
	for _, entry := range entries {
		switch extension := filepath.Ext(entry); extension {
		case ".pth":
			i.addListed(site, entry)
		case ".py":
			if strings.HasPrefix(entry, "__editable__") {
				finder, _ := text.ReadFile(filepath.Join(site, entry))
				i.finders += string(finder)
			}
		case ".dist-info", ".egg-info", ".egg-link", ".egg":
			name, _, _ := strings.Cut(strings.TrimSuffix(entry, extension), "-")
			i.Distributions = append(i.Distributions, DistributionKey(name))
		}
	}
}

func (i *Interpreter) addListed(site, file string) {
	content, _ := text.ReadFile(filepath.Join(site, file))
	for line := range strings.Lines(string(content)) {
		folder := strings.TrimSpace(line)
		if folder == "" || folder[0] == '#' || strings.HasPrefix(folder, "import ") {
			continue
		}
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(site, folder)
		}
		i.sites = append(i.sites, folder)
	}
}

func (i *Interpreter) find(l *Loader, name string) *Module {
	if i == nil {
		return nil
	}
	if IsStandard(name) {
		if module := l.findIn(i.standard, name, name, OfPython); module != nil {
			return module
		}
	}
	for _, site := range i.sites {
		if module := l.findIn(site, name, name, OfLibrary); module != nil {
			return module
		}
	}
	return nil
}

// lacks is for a module that has no file. It is false if Python has it built in, or an editable install may have it.
func (i *Interpreter) lacks(name string) bool {
	if i == nil || IsStandard(name) && !slices.Contains(removedModules, name) {
		return false
	}
	return !strings.Contains(i.finders, "'"+name+"'")
}

// TopNames lists the modules that can be imported by a name without a dot, as far as they are known.
func (l *Loader) TopNames() []string {
	found := append([]string{"odoo"}, standardModules...)
	if l.Interpreter != nil {
		for _, site := range l.Interpreter.sites {
			found = append(found, modulesIn(site)...)
		}
	}
	return found
}

var separators = lazyregexp.Compile(`[-_.]+`)

// DistributionKey is the form in which two names of a library on PyPI are equal.
func DistributionKey(name string) string {
	return strings.ToLower(separators.ReplaceAllString(name, "-"))
}

var requirement = lazyregexp.Compile(
	`^\s*([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)\s*(?:\[[\w\s,.-]*\]\s*)?(?:$|[;@(]|(?:[=!~]=|[<>]=?|===)\s*[\w*])`)

// DistributionOf is the key of the library in a requirement such as "xlrd>=2". It is empty if that is malformed.
func DistributionOf(written string) string {
	if match := requirement.FindStringSubmatch(written); match != nil {
		return DistributionKey(match[1])
	}
	return ""
}
