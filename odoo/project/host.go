package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"oduit-ls/odoo/support/paths"
)

// environ is the caller's environment.
type environ []string

const windows = runtime.GOOS == "windows"

func (e environ) get(name string) string {
	for _, pair := range slices.Backward(e) {
		if key, value, _ := strings.Cut(pair, "="); key == name || windows && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// home is empty if the environment names no absolute one.
func (e environ) home() string {
	home := e.get("HOME")
	if windows {
		home = e.get("USERPROFILE")
	}
	if !filepath.IsAbs(home) {
		return ""
	}
	return filepath.Clean(home)
}

// absolute resolves a path that a user wrote, which may start with ~.
func (e environ) absolute(base, path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && e.home() != "" && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(e.home(), rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// lookPath stands in for exec.LookPath, which would search our own PATH.
func (e environ) lookPath(names ...string) string {
	for _, name := range names {
		for _, dir := range filepath.SplitList(e.get("PATH")) {
			if path := program(dir, name); filepath.IsAbs(dir) && IsExecutable(path) {
				return path
			}
		}
	}
	return ""
}

func program(dir, name string) string {
	if windows && filepath.Ext(name) == "" {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}

// IsExecutable reports whether path is a file that is marked as a program.
func IsExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (windows || info.Mode()&0o111 != 0)
}

func isFile(path ...string) bool {
	info, err := os.Stat(filepath.Join(path...))
	return err == nil && info.Mode().IsRegular()
}

// firstFile returns the first of the names that is a file in dir, or "".
func firstFile(dir string, names ...string) string {
	for _, name := range names {
		if isFile(dir, name) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

func isDir(path ...string) bool {
	info, err := os.Stat(filepath.Join(path...))
	return err == nil && info.IsDir()
}

// isShared tells a folder like /tmp, where anybody may put anything.
func isShared(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&fs.ModeSticky != 0 && info.Mode()&0o002 != 0
}

// lineage lists dir and its ancestors, nearest first.
func lineage(dir string) []string {
	dirs := []string{dir}
	for parent := filepath.Dir(dir); parent != dir; parent = filepath.Dir(dir) {
		dir = parent
		dirs = append(dirs, dir)
	}
	return dirs
}

// distinct keeps the first spelling of each folder.
func distinct(dirs []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, dir := range dirs {
		if real := paths.Real(dir); !seen[real] {
			seen[real] = true
			kept = append(kept, dir)
		}
	}
	return kept
}

// LookPath finds a program on the PATH of a caller's environment, or returns "".
func LookPath(callersEnviron []string, name string) string {
	return environ(callersEnviron).lookPath(name)
}
