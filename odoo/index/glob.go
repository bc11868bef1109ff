package index

import (
	"path"
	"slices"
	"strings"
)

// Glob lists, sorted, the addon's files that a relative pattern matches, as Python's glob does with recursive=True.
// Unsaved files count.
func (a *Addon) Glob(pattern string) []string { return globbed(a, path.Clean(pattern)) }

var globbed = PerAddonKey(func(a *Addon, pattern string) (files []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	type place struct {
		folder string
		step   int
	}
	steps, visited := strings.Split(pattern, "/"), map[place]bool{}
	var visit func(folder string, step int)
	visit = func(folder string, step int) {
		if visited[place{folder, step}] {
			return
		}
		visited[place{folder, step}] = true
		isLast, isDeep := step == len(steps)-1, steps[step] == "**"
		if isDeep && !isLast {
			visit(folder, step+1)
		}
		for name, isFolder := range a.listing(folder) {
			switch {
			case !matchesName(steps[step], name):
			case isFolder && isDeep:
				visit(path.Join(folder, name), step)
			case isFolder && !isLast:
				visit(path.Join(folder, name), step+1)
			case !isFolder && isLast:
				files = append(files, path.Join(folder, name))
			}
		}
	}
	visit(".", 0)
	slices.Sort(files)
	return slices.Compact(files)
})

// matchesName follows Python, in which a wildcard passes over hidden names, and "[!" negates.
func matchesName(pattern, name string) bool {
	switch {
	case !strings.ContainsAny(pattern, "*?["):
		return pattern == name
	case name[0] == '.' && pattern[0] != '.':
		return false
	}
	matches, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return matches
}
