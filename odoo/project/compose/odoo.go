package compose

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compose-spec/compose-go/v2/types"

	"oduit-ls/odoo/support/lazyregexp"
)

var (
	// otherSoftware is what runs beside Odoo, often with its name and its mounts.
	otherSoftware = lazyregexp.Compile(`(?i)postgres|postgis|pgvector|pgbouncer|pgadmin|pgweb|adminer|nginx|traefik|caddy|haproxy|httpd|redis|mail|smtp|backup|proxy|busybox|wdb`)
	odooCommand   = lazyregexp.Compile(`(^|[/ ])odoo(-bin)?( |$)`)
	baseImage     = lazyregexp.Compile(`(?im)^\s*FROM\s+(?:--\S+\s+)*(\S+)`)
	odooFolders   = []string{"/mnt/extra-addons", "/etc/odoo", "/var/lib/odoo", "/opt/odoo", "/bitnami/odoo"}
)

// Odoo gives the service that most signs point to. If it gives several, the user must choose.
func (p *Project) Odoo() (likeliest []Service) {
	best := 2 // a name alone, or a port alone, is too little
	for _, s := range p.Services {
		switch signs := s.signsOfOdoo(); {
		case signs > best:
			best, likeliest = signs, []Service{s}
		case signs == best:
			likeliest = append(likeliest, s)
		}
	}
	return likeliest
}

func (s Service) signsOfOdoo() (signs int) {
	image := softwareOf(s.config.Image)
	if s.config.Build != nil {
		image += " " + softwareOf(s.builtFrom())
	}
	if otherSoftware.MatchString(image) {
		return 0
	}
	mountsOdooFolder := slices.ContainsFunc(s.config.Volumes, func(volume types.ServiceVolumeConfig) bool {
		return slices.ContainsFunc(odooFolders, func(folder string) bool { return strings.HasPrefix(volume.Target+"/", folder+"/") })
	})
	for _, sign := range []struct {
		holds  bool
		weight int
	}{
		{strings.Contains(image, "odoo") || strings.Contains(image, "doodba"), 4},
		{odooCommand.MatchString(strings.Join(slices.Concat(s.config.Entrypoint, s.config.Command), " ")), 2},
		{mountsOdooFolder, 2},
		{slices.ContainsFunc(s.Mounts, holdsAddons), 2},
		{slices.ContainsFunc(s.config.Ports, func(port types.ServicePortConfig) bool { return port.Target == 8069 }), 1},
		{s.Name == "odoo", 2},
		{len(s.config.Profiles) > 0, -1}, // it does not start with the others
	} {
		if sign.holds {
			signs += sign.weight
		}
	}
	return signs
}

// softwareOf drops an image's registry, owner and tag.
func softwareOf(image string) string {
	name, _, _ := strings.Cut(path.Base(strings.ToLower(image)), ":")
	return name
}

// builtFrom is the image of the last stage of the service's Dockerfile.
func (s Service) builtFrom() string {
	build := s.config.Build
	recipe := []byte(build.DockerfileInline)
	file := build.Dockerfile
	if !filepath.IsAbs(file) {
		file = filepath.Join(build.Context, file)
	}
	if len(recipe) == 0 && isFile(file) && checkSize(file) == nil {
		recipe, _ = os.ReadFile(file)
	}
	stages := baseImage.FindAllSubmatch(recipe, -1)
	if len(stages) == 0 {
		return ""
	}
	return string(stages[len(stages)-1][1])
}

// holdsAddons reports whether a mount is an addon or a folder of them.
func holdsAddons(m Mount) bool {
	entries, _ := os.ReadDir(m.Host)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return entry.Name() == "__manifest__.py" || isFile(filepath.Join(m.Host, entry.Name(), "__manifest__.py"))
	})
}
