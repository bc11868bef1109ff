package project

import (
	"slices"

	"oduit-ls/odoo/project/compose"
	"oduit-ls/odoo/support/paths"
)

// widenToCompose moves the root up to a Compose project that mounts it, as when
// one starts in a repository of addons inside such a project.
func (l *loader) widenToCompose(levels []string) {
	for _, level := range levels[:min(len(levels), maxAscent+1)] {
		services, mounts := l.odooInCompose(level)
		if slices.ContainsFunc(mounts, func(m Mount) bool { return paths.Within(m.Host, l.Root) || paths.Within(l.Root, m.Host) }) {
			l.Root = level
			l.discoveredMounts(Compose, services, mounts)
			return
		}
	}
}

// adoptBareCompose takes a folder without addons for a project, if its Compose project has an Odoo.
func (l *loader) adoptBareCompose(dir string) bool {
	services, mounts := l.odooInCompose(dir)
	if services != nil {
		l.Root = dir
		l.discoveredMounts(Compose, services, mounts)
	}
	return services != nil
}

func (l *loader) readCompose() {
	if l.Root == "" {
		return
	}
	if services, mounts := l.odooInCompose(l.Root); mounts != nil || services != nil && l.Contained() {
		l.discoveredMounts(Compose, services, mounts)
	}
}

// odooInCompose gives the services that may be Odoo's, and the mounts that they all have. One that command_prefix names is Odoo's.
func (l *loader) odooInCompose(dir string) (names []string, mounts []Mount) {
	found, err := compose.Read(dir, l.host)
	if l.Files = append(l.Files, found.Files...); err != nil {
		l.warn("%v", err)
		return nil, nil
	}
	services := found.Odoo()
	for _, word := range l.Container.Prefix {
		if at := slices.IndexFunc(found.Services, func(s compose.Service) bool { return s.Name == word }); at >= 0 {
			services = found.Services[at : at+1] // the last one counts, since `-u odoo` may come before it
		}
	}
	if services == nil {
		return nil, nil
	}
	for _, service := range services {
		names = append(names, service.Name)
	}
	for _, mount := range services[0].Mounts {
		if variable := mount.Lacks(); variable != "" {
			l.warn("%s: a mount of %s is left out, since neither the environment nor .env sets %s", found.Files[0], names[0], variable)
		} else if !slices.ContainsFunc(services, func(s compose.Service) bool { return !slices.Contains(s.Mounts, mount) }) {
			mounts = append(mounts, Mount(mount))
		}
	}
	return names, mounts
}
