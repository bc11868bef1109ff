package assets

import (
	"slices"
	"strings"

	"oduit-ls/odoo/series"
)

// Page is the scripts and templates that a browser has at one time.
type Page struct {
	// Bundle is the one that the page is known by.
	Bundle *Bundle
	// IsWhole is false for a bundle that is loaded into another page, of which we guess that it is the web client's.
	IsWhole bool
	Entries []Entry

	catalog   *Catalog
	parts     []*Bundle
	modules   map[string]*File
	templates *TemplateSet
}

const (
	webClient = "web.assets_backend"
	website   = "web.assets_frontend"
)

// Holds reports whether a file is in the page.
func (p *Page) Holds(file *File) bool {
	return slices.ContainsFunc(p.parts, func(part *Bundle) bool { return part.Holds(file) })
}

// Pages lists the whole pages that hold a file. If there are none, it gives a guess for each bundle that holds it.
func (c *Catalog) Pages(file *File) (pages []*Page) {
	holders := c.Holders(file)
	for _, bundle := range holders {
		if page := c.Page(bundle.Name); page.IsWhole {
			pages = append(pages, page)
		}
	}
	if pages != nil {
		return pages
	}
	for _, bundle := range holders {
		isIncluded := func(other *Bundle) bool { return other != bundle && other.Included[bundle.Name] }
		if !slices.ContainsFunc(holders, isIncluded) {
			pages = append(pages, c.Page(bundle.Name))
		}
	}
	return pages
}

// Page gives what the browser has once it has loaded a bundle.
func (c *Catalog) Page(bundle string) *Page {
	if c.pages[bundle] != nil {
		return c.pages[bundle]
	}
	page := &Page{Bundle: c.Bundle(bundle), catalog: c}
	var parts []string
	if parts, page.IsWhole = c.partsOfPage(bundle); !page.IsWhole {
		parts, _ = c.partsOfPage(webClient)
		parts = append(parts, bundle)
	}
	for _, name := range parts {
		for _, entry := range c.Bundle(name).Entries {
			if entry.Language != Style && !page.Holds(entry.File) {
				page.Entries = append(page.Entries, entry)
			}
		}
		page.parts = append(page.parts, c.Bundle(name))
	}
	c.pages[bundle] = page
	return page
}

func (c *Catalog) partsOfPage(bundle string) (parts []string, isWhole bool) {
	switch {
	case series.BundlesHoldTheirLoader.In(c.Series()):
		return []string{bundle}, c.startsPage(c.Bundle(bundle))
	case bundle == webClient || bundle == TemplatesBundle:
		return []string{"web.assets_common", webClient, webClient + "_prod_only", TemplatesBundle}, true
	}
	return []string{"web.assets_common", bundle}, bundle == website
}

// startsPage reports whether a bundle has the module loader, and is not a part of a larger one that has. A bundle
// that only adds styles to another, as for the dark mode, is no page of its own. Nor is one that is named for its CSS.
func (c *Catalog) startsPage(bundle *Bundle) bool {
	if !c.HasLoader(bundle) || !bringsScripts(bundle.Name) {
		return false
	}
	for _, name := range c.Around(bundle.Name)[1:] {
		if bringsScripts(name) && c.HasLoader(c.Bundle(name)) && c.Bundle(name).codeFiles() != bundle.codeFiles() {
			return false
		}
	}
	for name := range bundle.Included {
		if name != bundle.Name && c.Bundle(name).codeFiles() == bundle.codeFiles() {
			return false
		}
	}
	return true
}

func bringsScripts(bundle string) bool {
	return !IsTestBundle(bundle) && !strings.Contains(bundle, "css")
}

// HasLoader reports whether a bundle holds the module loader of Odoo 17 and later.
func (c *Catalog) HasLoader(bundle *Bundle) bool {
	web := c.Addon("web")
	return web != nil && bundle.Holds(FileOf(web, loader))
}

const loader = "static/src/module_loader.js"

// IsLoader reports whether the file is that loader.
func (f *File) IsLoader() bool {
	return f.Relative == loader && f.Addon != nil && f.Addon.Name == "web"
}

func (b *Bundle) codeFiles() (count int) {
	for _, entry := range b.Entries {
		if entry.Language != Style {
			count++
		}
	}
	return count
}
