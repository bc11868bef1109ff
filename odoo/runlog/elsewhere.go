package runlog

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// This file finds here the files and lines of an Odoo that has run elsewhere.

func (r Reader) onHost(frame Frame) Frame {
	if r.Project.Contained() {
		frame.File = cmp.Or(r.Project.HostPath(frame.File), frame.File)
	}
	if r.Snapshot.AddonOf(frame.File) == nil {
		frame.File = cmp.Or(r.sameFileHere(frame.File), frame.File)
	}
	return frame
}

// sameFileHere goes by the name of an addon in a path, and by what follows that. It is empty if there is no such file.
func (r Reader) sameFileHere(path string) string {
	parts := strings.FieldsFunc(path, func(c rune) bool { return c == '/' || c == '\\' })
	if slices.Contains(parts, "..") {
		return ""
	}
	for i := len(parts) - 2; i >= 0; i-- {
		// A library may have the name of an addon.
		isLibrary := i > 0 && strings.HasSuffix(parts[i-1], "-packages")
		if addon := r.Snapshot.Addon(parts[i]); addon != nil && !isLibrary {
			here := addon.Path(filepath.Join(parts[i+1:]...))
			if _, err := r.Snapshot.Text(here); err == nil {
				return here
			}
		}
	}
	return ""
}

// Realign moves each frame in the user's addons to the nearest line that has its text, where the file has changed since
// it ran. It lists the files that have.
func (r Reader) Realign(chain []Raised) (changed []string) {
	lines := map[string][]string{}
	for _, raised := range chain {
		for i := range raised.Frames {
			frame := &raised.Frames[i]
			if *frame = r.onHost(*frame); frame.Source == "" || !r.IsOwn(frame.File) {
				continue
			}
			if lines[frame.File] == nil {
				content, _ := r.Snapshot.Text(frame.File)
				lines[frame.File] = strings.Split(string(content), "\n")
			}
			if nearest := nearestLine(lines[frame.File], frame.Line, frame.Source); nearest != frame.Line {
				frame.Line, changed = cmp.Or(nearest, frame.Line), append(changed, frame.File)
			}
		}
	}
	return slices.Compact(changed)
}

// nearestLine is 0 if no line has the text.
func nearestLine(lines []string, near int, sought string) (nearest int) {
	distance := func(line int) int { return max(line-near, near-line) }
	for i, line := range lines {
		if strings.TrimSpace(line) == sought && (nearest == 0 || distance(i+1) < distance(nearest)) {
			nearest = i + 1
		}
	}
	return nearest
}
