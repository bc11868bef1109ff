package assets

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

// The directives of a command.
const (
	Append  = "append"
	Prepend = "prepend"
	After   = "after"
	Before  = "before"
	Remove  = "remove"
	Replace = "replace"
	Include = "include"
)

// Directives lists all of them.
var Directives = []string{Append, Prepend, After, Before, Remove, Replace, Include}

// TakesTarget reports whether a directive places its files by another file.
func TakesTarget(directive string) bool {
	return directive == After || directive == Before || directive == Replace
}

// TemplatesBundle is the list of the web client's templates up to Odoo 15. In 14 it is the manifests' key qweb.
const TemplatesBundle = "web.assets_qweb"

// manifestSequence is the place of the manifests among the records of ir.asset.
const manifestSequence = 16

// Command is one entry under assets in a manifest, or one record of ir.asset. In Odoo 14 it is a <script> or a <link>.
type Command struct {
	// The spans are inside the quotes. Path is the name of a bundle if the directive is Include.
	Bundle, Directive, Target, Path text.Named

	Addon *index.Addon
	File  string    // the full path of the file that it is written in
	Span  text.Span // all of it

	// XMLID and Sequence are those of a record.
	XMLID    string
	Sequence int
	// IsInactive is set for a record that is switched off, or that is for one website, a theme or demo data.
	IsInactive bool
	// IsMalformed is set for an entry of a manifest that has not the form which its directive needs.
	IsMalformed bool
}

// Places reports whether the command puts the files of its path into its bundle.
func (c *Command) Places() bool {
	return !c.IsMalformed && c.Directive.Text != Remove && c.Directive.Text != Include
}

// ManifestCommands lists the entries under assets in an addon's manifest. With legacy set, it gives those under qweb.
func ManifestCommands(addon *index.Addon, legacy bool) []*Command { return inManifest(addon, legacy) }

var inManifest = index.PerAddonKey(func(addon *index.Addon, legacy bool) (commands []*Command) {
	manifest := addon.Manifest().Value
	if legacy {
		for _, entry := range manifest.Get("qweb").Items {
			command := commandOf(addon, text.Named{Text: TemplatesBundle}, entry)
			command.Path.Text = addon.Name + "/" + command.Path.Text
			commands = append(commands, command)
		}
		return commands
	}
	bundles := manifest.Get("assets")
	if bundles.Kind != python.Dict {
		return nil
	}
	pairs := slices.Collect(slices.Chunk(bundles.Items, 2))
	last := map[string]int{} // Of two equal keys, Python keeps the later.
	for i, pair := range pairs {
		last[pair[0].Text] = i
	}
	for i, pair := range pairs {
		if last[pair[0].Text] == i && pair[1].Kind != python.Dict {
			for _, entry := range pair[1].Items {
				commands = append(commands, commandOf(addon, unquoted(pair[0]), entry))
			}
		}
	}
	return commands
})

// ManifestBundles lists the keys under assets in an addon's manifest.
func ManifestBundles(addon *index.Addon) (names []text.Named) {
	if bundles := addon.Manifest().Value.Get("assets"); bundles.Kind == python.Dict {
		for pair := range slices.Chunk(bundles.Items, 2) {
			names = append(names, unquoted(pair[0]))
		}
	}
	return names
}

func commandOf(addon *index.Addon, bundle text.Named, entry python.Value) *Command {
	command := &Command{
		Bundle: bundle, Directive: text.Named{Text: Append}, Addon: addon, File: addon.ManifestPath, Span: entry.Span,
	}
	isNoString := func(item python.Value) bool { return item.Kind != python.String }
	switch items := entry.Items; {
	case entry.Kind == python.String:
		command.Path = unquoted(entry)
	case !entry.IsSequence() || len(items) == 0 || slices.ContainsFunc(items, isNoString):
		command.IsMalformed = true
	case TakesTarget(items[0].Text) && len(items) == 3:
		command.Directive, command.Target, command.Path = unquoted(items[0]), unquoted(items[1]), unquoted(items[2])
	default:
		command.Directive, command.Path = unquoted(items[0]), unquoted(items[len(items)-1])
		command.IsMalformed = len(items) != 2 || TakesTarget(items[0].Text) || !slices.Contains(Directives, items[0].Text)
	}
	return command
}

func unquoted(value python.Value) text.Named {
	return text.Named{Text: value.AsString(), Span: text.Span{Start: value.Span.Start + 1, End: value.Span.End - 1}}
}

// IsTestBundle goes by the names that Odoo gives to the bundles of tests and tours.
func IsTestBundle(name string) bool {
	_, local, _ := strings.Cut(name, ".")
	return strings.Contains(local, "test") || strings.Contains(local, "qunit")
}
