// Package adapter turns the arguments of odools-mcp's serve command into what
// a backend and an agent's scope are made from.
package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"oduit-ls/extensions/semantic"
	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/project"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
	"oduit-ls/runtime/managed"
	"oduit-ls/runtime/odools"
)

// Setup is what one server works with.
type Setup struct {
	Request project.Request
	Options workspace.Options
	Scope   semantic.Scope
}

// file is the adapter's JSON. Unknown keys are ignored.
type file struct {
	Workspace          string   `json:"workspace"`
	Config             string   `json:"config"`
	Profile            string   `json:"profile"`
	RuntimeDir         string   `json:"runtimeDir"`
	Binary             string   `json:"binary"`
	TSServer           string   `json:"tsserver"`
	AllowedRoots       []string `json:"allowedRoots"`
	LogsDirectory      string   `json:"logsDirectory"`
	RequestTimeoutMs   int      `json:"requestTimeoutMs"`
	StartupTimeoutMs   int      `json:"startupTimeoutMs"`
	MaxLocations       int      `json:"maxLocations"`
	RestartMaxAttempts int      `json:"restartMaxAttempts"`
	RestartWindowMs    int      `json:"restartWindowMs"`
	RestartBackoffMs   int      `json:"restartBackoffMs"`
}

// FromFile reads an adapter's JSON. Its relative paths start from the caller's folder.
func (s *Setup) FromFile(path string) error {
	limits := odools.DefaultLimits()
	f := file{
		RequestTimeoutMs: 15_000, StartupTimeoutMs: int(limits.Startup.Milliseconds()), MaxLocations: 100,
		RestartMaxAttempts: limits.Restarts, RestartWindowMs: 60_000, RestartBackoffMs: 250,
	}
	content, err := text.ReadFile(s.absolute(path))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, &f); err != nil {
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
			err = fmt.Errorf("%s has the wrong type", strings.TrimPrefix(string(wrong.JSONPointer), "/"))
		}
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := cmp.Or(f.checkNumbers(), f.resolvePaths(s.absolute)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	f.Profile = cmp.Or(f.Profile, "default")
	stated, err := project.ReadOdooLSProfile(f.Config, f.Profile)
	if err != nil {
		return err
	}

	limits.Startup, limits.Restarts = time.Duration(f.StartupTimeoutMs)*time.Millisecond, f.RestartMaxAttempts
	limits.RestartWindow, limits.Backoff = time.Duration(f.RestartWindowMs)*time.Millisecond, time.Duration(f.RestartBackoffMs)*time.Millisecond
	s.Request.Dir, s.Request.Stated = f.Workspace, stated
	s.Options = workspace.Options{
		OdooLS: f.Binary, TSServer: f.TSServer, RuntimeDir: f.RuntimeDir,
		ConfigFile: f.Config, Profile: f.Profile, LogsDir: f.LogsDirectory, Limits: &limits,
	}
	s.Scope = semantic.Scope{Workspace: f.Workspace, AllowedRoots: f.AllowedRoots, OnlyTheseRoots: true, MaxLocations: &f.MaxLocations, RequestTimeoutMs: f.RequestTimeoutMs}
	if f.RuntimeDir != "" {
		_, err = managed.Pinned.Verify(f.RuntimeDir)
	}
	return err
}

func (s *Setup) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Request.Dir, path)
}

func (f *file) checkNumbers() error {
	within := func(key string, value, least, most int) error {
		if value < least || value > most {
			return fmt.Errorf("%s must be from %d to %d", key, least, most)
		}
		return nil
	}
	return cmp.Or(
		within("requestTimeoutMs", f.RequestTimeoutMs, 100, 120_000),
		within("startupTimeoutMs", f.StartupTimeoutMs, 1000, 3_600_000),
		within("maxLocations", f.MaxLocations, 0, 1000),
		within("restartMaxAttempts", f.RestartMaxAttempts, 0, 10),
		within("restartWindowMs", f.RestartWindowMs, 0, 3_600_000),
		within("restartBackoffMs", f.RestartBackoffMs, 0, 30_000),
	)
}

func (f *file) resolvePaths(absolute func(string) string) error {
	switch {
	case f.Workspace == "" || f.Config == "":
		return errors.New("workspace and config are required")
	case (f.RuntimeDir == "") == (f.Binary == ""):
		return errors.New("exactly one of runtimeDir and binary is required")
	case f.TSServer != "" && f.Binary == "":
		return errors.New("tsserver goes only with binary")
	}
	all := []*string{&f.Workspace, &f.Config, &f.RuntimeDir, &f.Binary, &f.TSServer, &f.LogsDirectory}
	for i := range f.AllowedRoots {
		all = append(all, &f.AllowedRoots[i])
	}
	for _, path := range all {
		if *path == "" {
			continue
		}
		*path = paths.Real(absolute(*path))
		if _, err := os.Stat(*path); err != nil {
			return fmt.Errorf("%s does not exist", *path)
		}
	}
	// A log in the runtime would make it invalid.
	if f.RuntimeDir != "" && f.LogsDirectory != "" && paths.Within(f.RuntimeDir, f.LogsDirectory) {
		return errors.New("logsDirectory must be outside runtimeDir")
	}
	return nil
}

// Discover takes the flags of --discover-workspace, of which any may be empty.
func (s *Setup) Discover(folder, python, runtimeDir string) {
	if runtimeDir != "" {
		s.Options.OdooLS, s.Options.RuntimeDir = "", s.absolute(runtimeDir)
	}
	s.Request.Dir = s.absolute(folder)
	s.Scope = semantic.Scope{Workspace: s.Request.Dir, Discovered: true}
	// Paths are relative to the folder that odools-mcp would have chosen.
	switch loaded, err := project.Load(s.Request); {
	case err != nil:
	case loaded.Layout == project.Doodba:
		s.Scope.Workspace = project.DoodbaSource(loaded.Root)
	case filepath.Dir(loaded.OdooRoot) == s.Request.Dir && filepath.Base(loaded.OdooRoot) != "odoo":
		s.Scope.Workspace = loaded.OdooRoot
	}
	if python != "" && !filepath.IsAbs(python) {
		python = filepath.Join(s.Scope.Workspace, python)
	}
	s.Request.Stated.Python = python
}
