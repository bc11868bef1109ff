package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// profile is the part of a [[config]] table that the stand-in acts on.
type profile struct {
	Name        string   `toml:"name"`
	OdooPath    string   `toml:"odoo_path"`
	PythonPath  string   `toml:"python_path"`
	Stdlib      string   `toml:"stdlib"`
	AddonsPaths []string `toml:"addons_paths"`
	NoJS        bool     `toml:"disable_javascript"`
}

// start is everything between setPid and the first answer.
func (s *server) start() {
	watcher := object{"globPattern": "**", "kind": 2}
	if s.switches.modern() {
		watcher = object{"globPattern": "**/*.{py,pyi,xml,csv,js,ts}", "kind": 7}
	}
	const watched = "workspace/didChangeWatchedFiles"
	registrations := []object{{"id": watched, "method": watched, "registerOptions": object{"watchers": []object{watcher}}}}
	for _, method := range []string{"workspace/didChangeConfiguration", "textDocument/didOpen", "textDocument/didChange", "textDocument/didClose"} {
		registrations = append(registrations, object{"id": method, "method": method})
	}
	if s.ask("client/registerCapability", object{"registrations": registrations}).Error != nil {
		s.crash("the client refused a registration")
	}

	chosen, err := s.configure()
	if err != nil {
		s.notify("window/showMessage", object{"type": levelError, "message": "Unable to load config: " + err.Error()})
		if s.switches.modern() {
			s.notify("$Odoo/diagnostic_config", object{"action": "replace", "messages": []object{{"level": 2, "message": err.Error()}}})
		}
	}
	if chosen == nil {
		return
	}
	s.notify("$Odoo/loadingStatusUpdate", "start")
	s.build(chosen)
	if s.switches.modern() {
		s.notify("$Odoo/jsLsStatus", !chosen.NoJS)
	}
	s.notify("$Odoo/loadingStatusUpdate", "stop")
}

// configure returns no profile and no error when the client chose Disabled.
func (s *server) configure() (*profile, error) {
	names := map[string]bool{}
	for _, f := range s.folders {
		names[f.Name] = true
	}
	if len(names) < len(s.folders) {
		return nil, errors.New("two workspace folders have one name")
	}
	profiles, loadErr := s.loadProfiles()
	if loadErr == nil {
		s.announce(profiles)
	}
	var answer []struct{ SelectedProfile string }
	response := s.ask("workspace/configuration", object{"items": []object{{"section": "Odoo"}}})
	if json.Unmarshal(response.Result, &answer) != nil || len(answer) == 0 {
		return nil, errors.New("the client gave no configuration")
	}
	name := cmp.Or(s.options.selectedConfig, answer[0].SelectedProfile, "default")
	switch {
	case name == "Disabled":
		return nil, nil
	case loadErr != nil:
		return nil, loadErr
	case profiles[name] == nil:
		return nil, fmt.Errorf("no profile %q", name)
	}
	return profiles[name], nil
}

func (s *server) announce(profiles map[string]*profile) {
	value := func(v string) object {
		return object{"value": v, "sources": []string{s.options.configPath}, "info": ""}
	}
	var list []object
	for _, name := range slices.Sorted(maps.Keys(profiles)) {
		p, addons := profiles[name], []object{}
		for _, path := range p.AddonsPaths {
			addons = append(addons, value(path))
		}
		list = append(list, object{"name": name, "odoo_path": value(p.OdooPath), "python_path": value(p.PythonPath), "stdlib": value(p.Stdlib), "addons_paths": addons})
	}
	params := object{"html": object{}, "configFile": object{"config": list}}
	if s.switches.modern() {
		params["diagnostics"] = []object{}
	}
	s.notify("$Odoo/setConfiguration", params)
}

// loadProfiles adds --config-path to the nearest odools.toml values of each workspace folder.
func (s *server) loadProfiles() (map[string]*profile, error) {
	profiles := map[string]*profile{"default": {}}
	for _, f := range s.folders {
		for dir := pathOf(f.URI); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if path := filepath.Join(dir, "odools.toml"); exists(path) {
				if err := mergeFile(profiles, path, false); err != nil {
					return nil, err
				}
			}
		}
	}
	if s.options.configPath == "" {
		return profiles, nil
	}
	return profiles, mergeFile(profiles, s.options.configPath, true)
}

func mergeFile(profiles map[string]*profile, path string, mustAgree bool) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var file struct{ Config []profile }
	if err := toml.Unmarshal(content, &file); err != nil {
		return err
	}
	resolve := func(value string) string {
		if value == "" || filepath.IsAbs(value) {
			return value
		}
		return filepath.Join(filepath.Dir(path), value)
	}
	for _, added := range file.Config {
		name := cmp.Or(added.Name, "default")
		merged := cmp.Or(profiles[name], &profile{})
		profiles[name] = merged
		for held, value := range map[*string]string{&merged.OdooPath: resolve(added.OdooPath), &merged.Stdlib: resolve(added.Stdlib), &merged.PythonPath: added.PythonPath} {
			if mustAgree && *held != "" && value != "" && *held != value {
				return fmt.Errorf("profile %q has both %s and %s", name, *held, value)
			}
			*held = cmp.Or(*held, value)
		}
		for _, addons := range added.AddonsPaths {
			merged.AddonsPaths = append(merged.AddonsPaths, resolve(addons))
		}
		merged.NoJS = merged.NoJS || added.NoJS
	}
	return nil
}

// build reports its faults as faintly as OdooLS does: stop follows in every case.
func (s *server) build(p *profile) {
	if s.index.modules = importableModules(p.PythonPath); s.index.modules == nil {
		s.notify("$Odoo/invalid_python_path", nil)
	}
	if p.Stdlib != "" && !exists(filepath.Join(p.Stdlib, "builtins.pyi")) {
		s.log(levelError, "Unable to find builtins.pyi")
		return
	}
	s.indexed = true
	s.progress(func() {})
	roots := p.AddonsPaths
	for _, f := range s.folders {
		path := pathOf(f.URI)
		roots = append(roots, path)
		if p.OdooPath == "" && exists(filepath.Join(path, "odoo", "release.py")) {
			p.OdooPath = path
		}
	}
	if p.OdooPath == "" || !exists(filepath.Join(p.OdooPath, "odoo", "release.py")) {
		awaitFile(s.switches.holdIndex)
		return
	}
	s.progress(func() {
		s.index.addRoots(filepath.Join(p.OdooPath, "odoo", "addons"), filepath.Join(p.OdooPath, "addons"))
	})
	s.progress(func() {
		s.index.addRoots(roots...)
		for _, doc := range s.index.sorted() {
			s.publish(doc, true)
		}
	})
	awaitFile(s.switches.holdIndex) // the end of progress is not readiness
	s.log(levelInfo, "End building modules. %d modules loaded", len(s.index.addons))
	s.ready = true
}

// importableModules falls back to python3 without a word.
func importableModules(python string) []string {
	const script = "import pkgutil, sys; print('odoo', *sys.builtin_module_names, *(m.name for m in pkgutil.iter_modules()))"
	for _, program := range []string{python, "python3"} {
		if output, err := exec.Command(program, "-c", script).Output(); err == nil {
			return strings.Fields(string(output))
		}
	}
	return nil
}

func (s *server) progress(work func()) {
	token := s.nextID - 1
	s.ask("window/workDoneProgress/create", object{"token": token})
	report := func(value object) { s.notify("$/progress", object{"token": token, "value": value}) }
	report(object{"kind": "begin", "title": "Odoo: Indexing", "cancellable": false})
	report(object{"kind": "report", "message": "1 items remaining", "cancellable": false})
	work()
	report(object{"kind": "end"})
}
