package assets

import (
	"slices"
)

// Bundle is the list of files that Odoo makes of a bundle's commands. It goes on past a fault.
type Bundle struct {
	Name    string
	Entries []Entry
	// Faults are the commands at which Odoo would raise an exception.
	Faults []Fault
	// Removed holds the command that took a file out, unless a later one has put it back.
	Removed map[*File]*Command
	// Included holds the bundles whose commands were taken, this one too.
	Included map[string]bool

	holds map[*File]bool
}

// Entry is a file, with the command that put it into the bundle.
type Entry struct {
	*File
	Command *Command
}

// Cause is why a command fails.
type Cause uint8

// The causes.
const (
	// AbsentTarget means that the file which the command removes, or places others by, is not in the bundle by then.
	AbsentTarget Cause = iota
	// NotInstalled means that a path starts with an addon that is not in the scope.
	NotInstalled
	// Circle means that the included bundle includes this one.
	Circle
	// TooMany means that includes have passed MaxCommands.
	TooMany
)

// Fault is a command that fails. Written is the path or the target that is at fault.
type Fault struct {
	Command *Command
	Cause   Cause
	Written string
}

// MaxCommands bounds the commands that one bundle takes. Bundles that each include the next twice would double them.
const MaxCommands = 100_000

// Holds reports whether a file is in the bundle.
func (b *Bundle) Holds(file *File) bool { return b.holds[file] }

// Bundle builds one. It is empty for a name that no addon of the scope knows.
func (c *Catalog) Bundle(name string) *Bundle {
	if c.bundles[name] == nil {
		b := &builder{Catalog: c, open: map[string]bool{}, result: &Bundle{
			Name: name, Removed: map[*File]*Command{}, Included: map[string]bool{}, holds: map[*File]bool{},
		}}
		b.fill(name)
		c.bundles[name] = b.result
	}
	return c.bundles[name]
}

type builder struct {
	*Catalog
	result *Bundle
	open   map[string]bool // the bundles that are being filled
	taken  int
}

// fill follows ir_asset.py. To prepend is to put at the start of the bundle whose command it is.
func (b *builder) fill(bundle string) {
	b.open[bundle], b.result.Included[bundle] = true, true
	defer delete(b.open, bundle)
	start := len(b.result.Entries)
	for _, command := range b.commands[bundle] {
		if b.taken++; b.taken == MaxCommands {
			b.fail(command, TooMany, command.Path.Text)
		}
		switch directive, written := command.Directive.Text, command.Path.Text; {
		case b.taken >= MaxCommands:
			return
		case command.IsInactive || command.IsMalformed:
		case directive == Include && b.open[written]:
			b.fail(command, Circle, written)
		case directive == Include:
			b.fill(written)
		case !b.isInstalled(command, written):
		case directive == Append:
			b.insert(len(b.result.Entries), command)
		case directive == Prepend:
			b.insert(min(start, len(b.result.Entries)), command)
		case directive == Remove:
			b.remove(command, written)
		case TakesTarget(directive) && b.isInstalled(command, command.Target.Text):
			b.placeByTarget(command)
		}
	}
}

func (b *builder) fail(command *Command, cause Cause, written string) {
	b.result.Faults = append(b.result.Faults, Fault{command, cause, written})
}

func (b *builder) isInstalled(command *Command, written string) bool {
	addon, _ := Split(written)
	if b.Addon(addon) != nil && !b.Has(addon) && !IsURL(written) {
		b.fail(command, NotInstalled, written)
		return false
	}
	return true
}

func (b *builder) insert(at int, command *Command) {
	var added []Entry
	for _, file := range b.resolve(command.Path.Text) {
		if !b.result.holds[file] {
			b.result.holds[file], added = true, append(added, Entry{file, command})
			delete(b.result.Removed, file)
		}
	}
	b.result.Entries = slices.Insert(b.result.Entries, at, added...)
}

func (b *builder) remove(command *Command, written string) {
	files, anyHeld := b.resolve(written), false
	for _, file := range files {
		if b.result.holds[file] {
			anyHeld, b.result.Removed[file] = true, command
			delete(b.result.holds, file)
		}
	}
	if anyHeld {
		b.result.Entries = slices.DeleteFunc(b.result.Entries, func(entry Entry) bool { return !b.result.holds[entry.File] })
	} else if len(files) > 0 {
		b.fail(command, AbsentTarget, written)
	}
}

func (b *builder) placeByTarget(command *Command) {
	target := command.Target.Text
	files := b.resolve(target)
	if len(files) == 0 && LanguageOf(target) == NoAsset {
		return
	}
	at := slices.IndexFunc(b.result.Entries, func(entry Entry) bool { return len(files) > 0 && entry.File == files[0] })
	switch {
	case at < 0:
		b.fail(command, AbsentTarget, target)
	case command.Directive.Text == After:
		b.insert(at+1, command)
	case command.Directive.Text == Before:
		b.insert(at, command)
	default:
		b.insert(at, command)
		b.remove(command, target)
	}
}

// Around lists a bundle, and all those that include it directly or through others.
func (c *Catalog) Around(bundles ...string) (names []string) {
	seen := map[string]bool{}
	for queue := slices.Clone(bundles); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name], names, queue = true, append(names, name), append(queue, c.includers[name]...)
		}
	}
	return names
}

// Holders lists the bundles that hold a file of an addon, other than those of tests.
func (c *Catalog) Holders(file *File) (bundles []*Bundle) {
	var direct []string
	for _, command := range c.Placing(file) {
		direct = append(direct, command.Bundle.Text)
	}
	for _, name := range c.Around(direct...) {
		if !IsTestBundle(name) && c.Bundle(name).Holds(file) {
			bundles = append(bundles, c.Bundle(name))
		}
	}
	return bundles
}
