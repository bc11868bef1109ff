package project

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"oduit-ls/odoo/paths"
)

func composeFile(dir string) string {
	return firstFile(dir, "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
}

// widenToCompose moves the root up to a compose file that mounts it, as when
// one starts in a repository of addons inside such a project.
func (l *loader) widenToCompose(levels []string) {
	for _, level := range levels[:min(len(levels), maxAscent+1)] {
		mounts := l.mountsIn(composeFile(level))
		if slices.ContainsFunc(mounts, func(m Mount) bool { return paths.Within(m.Host, l.Root) || paths.Within(l.Root, m.Host) }) {
			l.Root, l.Layout, l.Mounts = level, Compose, mounts
			return
		}
	}
}

func (l *loader) readCompose() {
	if l.Root == "" {
		return
	}
	if l.Mounts = l.mountsIn(composeFile(l.Root)); l.Mounts != nil {
		l.Layout = Compose
	}
}

type composeService struct {
	Image   string
	Volumes []yaml.Node
}

// mountsIn lists the bind mounts of Odoo's service, the most specific first.
func (l *loader) mountsIn(file string) (mounts []Mount) {
	if file == "" {
		return nil
	}
	var compose struct{ Services map[string]composeService }
	src, err := readSmallFile(file)
	if err != nil {
		l.warn("%v", err)
		return nil
	} else if err := yaml.Unmarshal(src, &compose); err != nil {
		problem := yamlProblem(err)
		l.warn("%s: %s", place(file, problem.Line), problem.Message)
		return nil
	}
	l.Files = append(l.Files, file)
	for _, volume := range odooService(compose.Services).Volumes {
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
	slices.SortStableFunc(mounts, func(a, b Mount) int { return len(b.Container) - len(a.Container) })
	return mounts
}

func odooService(services map[string]composeService) composeService {
	for _, name := range slices.Concat([]string{"odoo"}, slices.Sorted(maps.Keys(services)), []string{"web"}) {
		if service, exists := services[name]; exists && (name == "web" || strings.Contains(cmp.Or(service.Image, name), "odoo") || name == "odoo") {
			return service
		}
	}
	return composeService{}
}

// HostPath returns where a path of Odoo's container is on this machine, or "".
func (p *Project) HostPath(inContainer string) string {
	for _, mount := range p.Mounts {
		if rest, under := strings.CutPrefix(path.Clean(inContainer)+"/", mount.Container+"/"); under {
			return filepath.Join(mount.Host, rest)
		}
	}
	return ""
}
