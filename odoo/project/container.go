package project

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/paths"
)

// Container says how to run a program where Odoo is.
type Container struct {
	// Prefix is the command as it may be shown, without passwords. It is empty if Odoo runs on this machine.
	Prefix []string
	words  []Secret
	Python string
	// Proposed is the prefix that the layout suggests.
	Proposed []string
	// Candidates are the Compose services that may be Odoo's. With more than one, no prefix is proposed.
	Candidates []string
	// CopyFolder is where a copy of the container's Odoo is kept. CopiedFrom is its folder in the container, if the copy is in use.
	CopyFolder, CopiedFrom string
}

// Command is the prefix as it is run.
func (c Container) Command() (words []string) {
	for _, word := range c.words {
		words = append(words, word.Reveal())
	}
	return words
}

// Contained reports whether Odoo is reached through a command prefix.
func (p *Project) Contained() bool { return len(p.Container.Prefix) > 0 }

// ComposePrefix is the command that runs a program in a service of a Compose project.
func ComposePrefix(service string) []string {
	return []string{"docker", "compose", "exec", "-T", service}
}

func (l *loader) readPrefix() {
	words := l.lists[keyPrefix]
	if len(words) == 1 {
		words = strings.Fields(words[0])
	}
	for _, word := range words {
		l.Container.words = append(l.Container.words, NewSecret(word))
	}
	l.Container.Prefix = redactCommand(words)
	if !slices.Equal(l.Container.Prefix, words) {
		delete(l.Options, keyPrefix)
		l.Secrets[keyPrefix] = NewSecret(strings.Join(words, ","))
		l.warnAt(keyPrefix, "command_prefix seems to hold a secret, which other users can read in the list of processes; "+
			"a database's password is safe in db_password")
	}
}

func (l *loader) readContainer() error {
	l.readPrefix()
	l.Container.Python = cmp.Or(l.Options[keyContainerPython], "python3")
	var stated []Mount
	for _, pair := range l.lists[keyPathMap] {
		at := strings.LastIndex(pair, ":/")
		if at < 1 {
			return l.invalidOption(keyPathMap, `Write each item as in "./addons:/mnt/extra-addons".`, "%q is not HOST:CONTAINER", pair)
		}
		stated = append(stated, Mount{l.path(pair[:at]), path.Clean(pair[at+1:])})
	}
	l.statedMounts, l.Mounts = stated, stated
	return nil
}

// discoveredMounts yield to those of path_map.
func (l *loader) discoveredMounts(layout Layout, services []string, mounts []Mount) {
	if l.Container.Candidates = services; len(services) == 1 {
		l.Container.Proposed = ComposePrefix(services[0])
	}
	if l.Layout = layout; l.statedMounts == nil {
		l.Mounts = mounts
	}
}

// HostPath returns where a path of Odoo's container is on this machine, or "".
func (p *Project) HostPath(inContainer string) (found string) {
	longest, mounts := -1, p.Mounts
	if p.Container.CopiedFrom != "" {
		for _, folder := range []string{"odoo", "addons"} {
			mounts = append(slices.Clip(mounts), Mount{filepath.Join(p.OdooRoot, folder), path.Join(p.Container.CopiedFrom, folder)})
		}
	}
	for _, mount := range mounts {
		rest, under := strings.CutPrefix(path.Clean(inContainer)+"/", strings.TrimSuffix(mount.Container, "/")+"/")
		if under && len(mount.Container) > longest {
			found, longest = filepath.Join(mount.Host, rest), len(mount.Container)
		}
	}
	return found
}

// OdooPath returns a path of this machine as Odoo sees it, or "" if its container does not.
func (p *Project) OdooPath(onHost string) (found string) {
	if !p.Contained() || onHost == "" {
		return onHost
	}
	longest := -1
	for _, mount := range p.Mounts {
		if rest, err := filepath.Rel(mount.Host, onHost); err == nil && paths.Within(mount.Host, onHost) && len(mount.Host) > longest {
			found, longest = path.Join(mount.Container, filepath.ToSlash(rest)), len(mount.Host)
		}
	}
	return found
}

// OdooAddonsPath lists the folders to tell Odoo of. Doodba's container has its own.
func (p *Project) OdooAddonsPath() (folders []string) {
	if p.Layout == Doodba && p.Contained() {
		return nil
	}
	for _, root := range p.AddonRoots {
		folders = append(folders, p.OdooPath(root))
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
}

// readDataDir takes a path that is not the host's to be the container's own.
func (l *loader) readDataDir() {
	if written := l.Options["data_dir"]; written != "" {
		l.DataDir = cmp.Or(l.OdooPath(l.path(written)), written)
	}
}

var absolutePath = lazyregexp.Compile(`/[^\s"':,()]+`)

// HostPaths rewrites the container's paths in a message from Odoo.
func (p *Project) HostPaths(message string) string {
	if !p.Contained() {
		return message
	}
	return absolutePath.ReplaceAllStringFunc(message, func(found string) string { return cmp.Or(p.HostPath(found), found) })
}

// PathMap is the mounts as path_map is written.
func (p *Project) PathMap() (pairs []string) {
	for _, mount := range p.Mounts {
		pairs = append(pairs, p.portable(mount.Host)+":"+mount.Container)
	}
	return pairs
}
