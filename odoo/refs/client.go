package refs

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/loaded/routes"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// This file reads the places where a manifest, Python or a data file names something of the web client.

// assetCommand notes the bundles and the paths of an entry in a manifest, or of a record.
func (r *reader) assetCommand(use Use, directive string, target, path text.Named) {
	if directive == assets.Include {
		r.named(Reference{Kind: Bundle, Use: use}, path)
	} else {
		r.named(Reference{Kind: Asset, Use: use}, path)
	}
	r.named(Reference{Kind: Asset, Use: use}, target)
}

func (r *reader) manifestAssets() {
	for _, bundle := range assets.ManifestBundles(r.addon) {
		if strings.HasPrefix(bundle.Text, r.addon.Name+".") {
			r.named(Reference{Kind: Bundle, Use: Declaration}, bundle)
		} else {
			r.named(Reference{Kind: Bundle, Use: Manifest}, bundle)
		}
	}
	for _, command := range slices.Concat(assets.ManifestCommands(r.addon, false), assets.ManifestCommands(r.addon, true)) {
		r.assetCommand(Manifest, command.Directive.Text, command.Target, command.Path)
	}
}

// clientRecord reads a record of ir.asset, and the tag of a client action.
func (r *reader) clientRecord(node *xml.Node) {
	switch model := node.Get("model"); {
	case node.Tag == "asset" || node.Tag == "record" && assets.IsAssetModel(model):
		fields := assets.FieldsOf(node)
		r.named(Reference{Kind: Bundle, Use: Data}, fields["bundle"])
		r.assetCommand(Data, fields["directive"].Text, fields["target"], fields["path"])
	case node.Tag == "record" && model == "ir.actions.client" && fieldOf(node, "tag") != nil:
		r.named(Reference{Kind: Entry, Use: Data, Within: script.Actions}, r.elementText(fieldOf(node, "tag")).trimmed().named())
	case node.Tag == "record" && fieldOf(node, "url") != nil:
		r.link(Data, r.elementText(fieldOf(node, "url")).trimmed())
	}
}

// clientAction reads the tag in a dict that is a client action.
func (w *walker) clientAction(dict *ast.Dict) {
	var tag phrase
	isClientAction := false
	for key, entry := range w.entries(dict) {
		if key.text == "tag" {
			tag, _ = w.text(entry)
		} else if key.text == "type" {
			kind, _ := w.text(entry)
			isClientAction = kind.text == "ir.actions.client"
		}
	}
	if isClientAction {
		w.reader.named(Reference{Kind: Entry, Use: w.place.Use, Within: script.Actions, InBody: true}, tag.named())
	}
}

// widget reads an attribute of a view that names an entry of a registry, and says whether it is one.
func (r *reader) widget(node *xml.Node, attr xml.Attr, owner Owner) bool {
	ref, root := Reference{Kind: Entry, Use: View}, node
	for root.Parent != nil {
		root = root.Parent
	}
	switch {
	case attr.Name == "widget" && node.Tag == "field":
		ref.Within, ref.Owner, ref.Member = script.Fields, owner, node.Get("name")
		// A search view has no widgets, and the chatter takes the place of its fields.
		ref.Guess = root.Tag == "search" || node.Parent != nil && strings.Contains(node.Parent.Get("class"), "oe_chatter")
	case attr.Name == "name" && node.Tag == "widget":
		ref.Within = script.ViewWidgets
	case attr.Name == "js_class":
		ref.Within, ref.Guess = script.Views, node != root
	default:
		return false
	}
	r.named(ref, r.verbatim(attr.Span).named())
	return true
}

// seeksLinks is false when a whole file is read for a check, which judges no link.
func (r *reader) seeksLinks() bool { return r.cursor >= 0 || strings.HasPrefix(r.filter, "/") }

// linkIn notes the value of an attribute such as href or t-attf-action.
func (r *reader) linkIn(attribute string, value phrase) {
	switch strings.TrimPrefix(attribute, "t-attf-") {
	case "href", "action", "src", "data-url":
		r.link(Template, value)
	}
}

// link notes a text that may be the URL of a route or of an asset.
func (r *reader) link(use Use, url phrase) {
	if !r.seeksLinks() || !strings.HasPrefix(url.text, "/") {
		return
	}
	ref := Reference{Kind: Route, Use: use, Guess: true}
	if strings.Contains(url.text, "/static/") {
		ref.Kind = Asset
	}
	r.named(ref, url.named())
}

// routeDeclarations notes the patterns of the routes in a Python file, in place of what they were taken for.
func (r *reader) routeDeclarations() {
	if r.addon == nil || !r.seeksLinks() || !bytes.Contains(r.Source, []byte("route")) {
		return
	}
	for _, method := range routes.In(r.Snapshot, r.addon) {
		for _, pattern := range method.Paths {
			if method.File == r.path {
				r.References = slices.DeleteFunc(r.References, func(ref Reference) bool { return ref.Span == pattern.Span })
				r.named(Reference{Kind: Route, Use: Declaration}, text.Named(pattern))
			}
		}
	}
}
