package project

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"oduit-ls/odoo/support/paths"
)

func composeFile(dir string) string {
	return firstFile(dir, "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
}

// widenToCompose moves the root up to a compose file that mounts it, as when
// one starts in a repository of addons inside such a project.
func (l *loader) widenToCompose(levels []string) {
	for _, level := range levels[:min(len(levels), maxAscent+1)] {
		service, mounts := l.mountsIn(composeFile(level))
		if slices.ContainsFunc(mounts, func(m Mount) bool { return paths.Within(m.Host, l.Root) || paths.Within(l.Root, m.Host) }) {
			l.Root = level
			l.discoveredMounts(Compose, service, mounts)
			return
		}
	}
}

func (l *loader) readCompose() {
	if l.Root == "" {
		return
	}
	if service, mounts := l.mountsIn(composeFile(l.Root)); mounts != nil {
		l.discoveredMounts(Compose, service, mounts)
	}
}

type composeService struct {
	Image   string
	Volumes []yaml.Node
}

// mountsIn gives Odoo's service and its bind mounts.
func (l *loader) mountsIn(file string) (service string, mounts []Mount) {
	if file == "" {
		return "", nil
	}
	var compose struct{ Services map[string]composeService }
	src, err := readSmallFile(file)
	if err != nil {
		l.warn("%v", err)
		return "", nil
	} else if err := yaml.Unmarshal(src, &compose); err != nil {
		problem := yamlProblem(err)
		l.warn("%s: %s", place(file, problem.Line), problem.Message)
		return "", nil
	}
	l.Files = append(l.Files, file)
	service = odooService(compose.Services)
	for _, volume := range compose.Services[service].Volumes {
		var long struct{ Source, Target string }
		if volume.Decode(&long) != nil {
			long.Source, long.Target, _ = strings.Cut(volume.Value, ":")
			long.Target, _, _ = strings.Cut(long.Target, ":")
		}
		// Any other source is the name of a volume.
		if strings.IndexAny(long.Source, "./~") == 0 && path.IsAbs(long.Target) {
			mounts = append(mounts, Mount{l.host.absolute(filepath.Dir(file), long.Source), path.Clean(long.Target)})
		}
	}
	return service, mounts
}

func odooService(services map[string]composeService) string {
	for _, name := range slices.Concat([]string{"odoo"}, slices.Sorted(maps.Keys(services)), []string{"web"}) {
		if service, exists := services[name]; exists && (name == "web" || strings.Contains(cmp.Or(service.Image, name), "odoo") || name == "odoo") {
			return name
		}
	}
	return ""
}
