package assets

import (
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// readTemplates takes the bundles of Odoo 14, which are templates. A template counts as one if its id has the word
// assets or is that of a suite of tests, since t-call-assets may name any.
func (c *Catalog) readTemplates(addons []*index.Addon) {
	for _, addon := range addons {
		for _, file := range addon.Data().Files {
			for i := range file.Records {
				record := &file.Records[i]
				isNamedSo := strings.Contains(record.ID, "assets") || strings.Contains(record.ID, "qunit")
				if isNamedSo && record.Kind == datafile.KindTemplate && record.View.InheritID == "" {
					c.readTemplate(index.Qualify(addon.Name, record.ID))
				}
			}
		}
	}
}

func (c *Catalog) readTemplate(bundle string) {
	if c.Knows(bundle) || c.Views().View(bundle) == nil {
		return
	}
	c.commands[bundle] = nil
	r := templateReader{Catalog: c, bundle: bundle, open: map[string]bool{}}
	r.call(bundle, func() {})
}

// templateReader turns the elements of one bundle's template into commands.
type templateReader struct {
	*Catalog
	bundle string
	open   map[string]bool // the templates that are being read
	calls  int
}

// maxCalls bounds the templates that are read for one bundle, since each may call the next twice.
const maxCalls = 1000

// call reads a template. The function reads what its caller has put inside the t-call.
func (r *templateReader) call(id string, body func()) {
	view := r.Views().View(id)
	if r.calls++; view == nil || r.open[id] || r.calls > maxCalls {
		return
	}
	if combined := r.Views().Combine(view, func(other *views.View) bool { return !other.Demo }); combined.Arch != nil {
		r.open[id] = true
		r.children(combined.Arch, body)
		delete(r.open, id)
	}
}

func (r *templateReader) children(parent *xml.Node, body func()) {
	for _, node := range parent.Children {
		switch call := node.Attr("t-call"); {
		case node.Get("t-raw") == "0":
			body()
		case call != nil && len(node.Children) > 0:
			r.call(call.Value, func() { r.children(node, body) })
		case call != nil:
			r.note(Include, node, call)
			r.readTemplate(call.Value)
		case linkedAsset(node) != nil:
			r.note(Append, node, linkedAsset(node))
		default:
			r.children(node, body)
		}
	}
}

func (r *templateReader) note(directive string, node *xml.Node, written *xml.Attr) {
	r.add(&Command{
		Bundle: text.Named{Text: r.bundle}, Directive: text.Named{Text: directive},
		Path:  text.Named{Text: written.Value, Span: written.Span},
		Addon: r.Addon(node.Origin.Addon), File: node.Origin.Path, Span: node.StartTag, XMLID: node.Origin.ID,
	})
}

// linkedAsset is the attribute by which an element of a page loads a script or a style sheet, or nil.
func linkedAsset(element *xml.Node) *xml.Attr {
	switch {
	case element.Tag == "script":
		return element.Attr("src")
	case element.Tag == "link" && LanguageOf(element.Get("href")) == Style:
		return element.Attr("href")
	}
	return nil
}
