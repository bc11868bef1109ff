package explain

import (
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/loaded/views"
)

// clientTemplate combines a template of the web client, as the backend has it, or else the first page that holds it.
// The combination is nil if no addon of the scope has such a template. The bundle is empty if none holds it.
func clientTemplate(within *scope.Scope, name string) (combined *views.Combination, bundle string, err error) {
	declared := assets.Find(assets.Tables(within, assets.TemplateNames), name)
	if len(declared) == 0 {
		return nil, "", nil
	}
	catalog := assets.In(within)
	set := catalog.TemplatesOf([]*assets.File{declared[0].File})
	for _, page := range catalog.Pages(declared[0].File) {
		if bundle == "" || page.Bundle.Name == "web.assets_web" || page.Bundle.Name == "web.assets_backend" {
			set, bundle = page.Templates(), page.Bundle.Name
		}
	}
	template := set.Named(name)
	if combined = set.Combined(template); combined == nil || combined.Arch == nil {
		return nil, "", op.Fail("NotFoundError", "%s inherits from a template that is missing, or that inherits from it in turn", name).
			Remedy("check-addon %s may say why.", template.File.Addon.Name)
	}
	return combined, bundle, nil
}
