package refs

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/syntax/scss"
	"oduit-ls/odoo/text"
)

// static reads a script, a file of client templates or a style sheet.
func (r *reader) static(file *assets.File) {
	switch {
	case file.Language == assets.Script:
		r.IsUnparsed = !file.Script().IsParsed
		r.modules(file)
		r.mentions(file.Script())
	case file.Language == assets.Templates:
		r.clientTemplates(file)
	case strings.HasSuffix(file.Relative, ".scss"):
		for _, step := range file.Style().Steps {
			if step.Action == scss.Define {
				r.named(Reference{Kind: StyleName, Use: Declaration}, step.Named)
			} else if step.Action == scss.Use {
				r.named(Reference{Kind: StyleName, Use: Style}, step.Named)
			}
		}
	}
}

// named notes a name of the front end, which may have any form.
func (r *reader) named(ref Reference, name text.Named) {
	if !r.rehearsing && int(name.Span.End) <= len(r.Source) && name.Span.End > 0 {
		ref.Name, ref.Span = name.Text, name.Span
		r.References = append(r.References, ref)
	}
}

func (p phrase) named() text.Named { return text.Named{Text: p.text, Span: p.span()} }

// modules notes what a script imports, exports and patches. The name of a module is given in full.
func (r *reader) modules(file *assets.File) {
	outline := file.Script()
	for _, name := range file.Provides(r.Series()) {
		r.named(Reference{Kind: Module, Use: Declaration}, name)
	}
	for _, taken := range outline.Imports {
		module := file.Imported(taken.From.Text)
		r.named(Reference{Kind: Module, Use: Import}, text.Named{Text: module, Span: taken.From.Span})
		for _, name := range taken.Names {
			r.named(Reference{Kind: Export, Use: Import, Within: module, Optional: !name.IsUsed}, name.Name)
		}
	}
	for _, name := range outline.Exports {
		r.named(Reference{Kind: Export, Use: Declaration, Within: file.ModuleName()}, name)
	}
	for _, patch := range outline.Patches {
		ref, bound := Reference{Kind: Export, Use: Patch, Guess: true}, outline.Bindings[patch.Target.Text]
		if ref.Within = file.Imported(bound.Module); bound.Export == "" {
			r.named(ref, patch.Member)
		} else {
			r.named(ref, text.Named{Text: bound.Export, Span: patch.Target.Span})
		}
	}
}

var kindsOfMentions = map[script.Subject]Kind{
	script.Template: ClientTemplate, script.Bundle: Bundle, script.Model: Model, script.Method: Method, script.Key: Entry,
	script.Route: Route,
}

func (r *reader) mentions(outline *script.File) {
	for _, entry := range outline.Entries {
		if entry.Category != "" {
			r.named(Reference{Kind: Entry, Use: Declaration, Within: entry.Category}, entry.Key)
		}
	}
	for _, mention := range outline.Mentions {
		ref := Reference{Kind: kindsOfMentions[mention.Subject], Use: Script, Guess: mention.IsGuess, InBody: true}
		switch mention.Subject {
		case script.Field:
			if mention.IsKey {
				ref.Notation = AsKey
			}
			r.notePath(ref, recordsOf(mention.Within), r.verbatim(mention.Span), ".")
		case script.Model, script.Method:
			ref.Owner.Model = mention.Within
			r.add(ref, mention.Span)
		case script.Link:
			r.link(Script, r.verbatim(mention.Span))
		default:
			ref.Within = mention.Within
			r.named(ref, mention.Name)
		}
	}
}

func (r *reader) clientTemplates(file *assets.File) {
	for node := range r.Tree(r.path).All() {
		for _, attr := range attributesOf(node) {
			ref, value := Reference{Kind: ClientTemplate, Use: Template}, r.verbatim(attr.Span)
			switch {
			case attr.Name == "t-name" && node.Get("t-inherit-mode") != "extension":
				ref.Use = Declaration
			case attr.Name == "t-inherit" || attr.Name == "t-extend":
				ref.Use, ref.Guess = Inherit, true // Which template that is depends on the bundle.
			case attr.Name != "t-call" || !isPlainName(value.text):
				r.linkIn(attr.Name, value)
				continue
			}
			r.named(ref, value.named())
		}
	}
	if r.cursor >= 0 {
		r.clientLocators(file)
	}
}

// clientLocators notes what the xpath at the cursor finds.
func (r *reader) clientLocators(file *assets.File) {
	pages := assets.For(r.Snapshot, file.Addon).Pages(file)
	if len(pages) == 0 {
		return
	}
	set := pages[0].Templates()
	own := set.In(file)
	after := slices.IndexFunc(own, func(template *assets.Template) bool { return int(template.Start) > r.cursor })
	if after >= 0 {
		own = own[:after]
	}
	if len(own) > 0 && own[len(own)-1].Inherited != nil {
		for _, locator := range set.Locators(own[len(own)-1]) {
			r.element(locator)
		}
	}
}
