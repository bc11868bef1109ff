package manifest

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
)

var folderName = check.Register(&check.Rule{
	Code:     "manifest-name",
	Severity: check.Error,
	Summary:  "Odoo does not take the name of the addon's folder or of its manifest.",
	Explanation: "From Odoo 19, the name of an addon's folder may hold only letters, digits and underscores. In " +
		"every series, the manifest must be called `__manifest__.py`, in lower case.",
	Example: check.Example{
		Bad:  `my-library`,
		Good: `my_library`,
	},
	Addon: checkFolderName,
})

var addonName = lazyregexp.Compile(`^[\pL\pN_]+$`)

// checkFolderName does not see a misspelt manifest, whose folder is no addon. Whoever lists the addons reports that.
func checkFolderName(p *check.Pass) {
	if name := p.Addon.Name; p.On(series.StrictAddonNames) && !addonName.MatchString(name) {
		p.ReportLine(1, "Odoo refuses the folder name %q: it may hold only letters, digits and underscores", name).
			Remedy("Rename the folder.")
	}
}
