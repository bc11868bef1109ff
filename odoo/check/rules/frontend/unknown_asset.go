package frontend

import (
	"path"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-asset",
	Severity: check.Error,
	Summary:  "The path of an asset matches no file.",
	Explanation: "Odoo installs the addon, and the bundle then fails with \"Could not get content\". A path starts with " +
		"the addon's name, and its letter case matters.\n\n" +
		"A glob that matches nothing is a warning, since Odoo only logs it. So is a file that is no script, style " +
		"sheet or XML, a missing file of templates in Odoo 14 and 17, and any fault in a bundle of tests.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad:  manifestWith(`"web.assets_backend": ["static/src/shelf.js"]`),
		Good: manifestWith(`"web.assets_backend": ["library/static/src/**/*"]`),
	},
	Fix:      check.SafeAndUnsafeFix,
	Manifest: checkPaths,
	File:     checkPaths,
})

func manifestWith(bundle string) string {
	return "{\n    \"name\": \"Library\",\n    \"license\": \"LGPL-3\",\n    \"depends\": [\"mail\", \"web\"],\n" +
		"    \"assets\": {\n        " + bundle + ",\n    },\n}\n"
}

func checkPaths(p *check.Pass) {
	for _, command := range commandsOf(p) {
		if command.Places() {
			checkPath(p, command)
		}
	}
}

func checkPath(p *check.Pass, command *assets.Command) {
	written := command.Path
	name, relative := assets.Split(written.Text)
	addon, isGlob := p.Snapshot.Addon(name), assets.IsGlob(written.Text)
	// Any other path may be the URL of an attachment or of a route.
	isFileOfAddon := name == "static" || strings.HasPrefix(relative, "static/") || !strings.HasPrefix(written.Text, "/")
	if assets.IsURL(written.Text) || !isFileOfAddon {
		return
	}
	if files := assets.Existing(p.Snapshot, written.Text); len(files) > 0 {
		if !isGlob && !p.Exists(files[0].Path()) {
			p.Report(written.Span, "%s is a link to a file that is not there", written.Text).OnUse().
				WarningIf(isHarmless(command)).Remedy("Install what the link leads to.")
		}
		return
	}
	if addon == nil && !p.Whole() && name != "static" || isURLOfAttachment(p, written.Text) {
		return
	}
	isNoAsset := assets.LanguageOf(written.Text) == assets.NoAsset
	message := "there is no file %s"
	switch {
	case isGlob:
		message = "%s matches no script, style sheet or template"
	case addon != nil && p.Exists(addon.Path(relative)) && isNoAsset:
		message = "a bundle ignores %s, which is no script, style sheet or template"
	case addon != nil && p.Exists(addon.Path(relative)):
		message = "a bundle takes no file from outside static, such as %s"
	}
	isPassedOver := isGlob || isNoAsset || assets.LanguageOf(written.Text) == assets.Templates &&
		(!p.On(series.ManifestAssets) || p.On(series.MissingTemplatesAreIgnored))
	report := p.Report(written.Span, message, written.Text).OnUse().WarningIf(isPassedOver || isHarmless(command)).
		Remedy("Correct the path, or remove it.")
	if !report.Hidden() && p.File.Written(written.Span) == written.Text {
		offerPath(p, report, written)
	}
}

// isURLOfAttachment reports whether a record of the addon has the path as its URL. Odoo falls back on such an attachment.
func isURLOfAttachment(p *check.Pass, written string) bool {
	for _, file := range p.Addon.Data().Files {
		for i := range file.Records {
			if file.Records[i].Model != "ir.attachment" {
				continue
			}
			element := p.Element(index.Record{Record: &file.Records[i], Addon: p.Addon.Name, Path: file.Path})
			if element != nil && strings.TrimLeft(assets.FieldsOf(element)["url"].Text, "/") == strings.TrimLeft(written, "/") {
				return true
			}
		}
	}
	return false
}

func offerPath(p *check.Pass, report *check.Report, written text.Named) {
	name, relative := assets.Split(written.Text)
	slash := written.Text[:len(written.Text)-len(strings.TrimLeft(written.Text, "/"))]
	if prefixed := slash + p.Addon.Name + "/" + name + "/" + relative; len(assets.Existing(p.Snapshot, prefixed)) > 0 {
		report.Remedy("Start the path with the addon's name.").SafeFix("Write "+prefixed, fix.Replace(written.Span, prefixed))
		return
	}
	owner := p.Snapshot.Addon(name)
	if owner == nil {
		owner = p.Addon
	}
	var known, namesakes []string
	for _, file := range assets.Existing(p.Snapshot, owner.Name+"/static/**") {
		if known = append(known, slash+file.URL()); strings.EqualFold(path.Base(file.Relative), path.Base(relative)) {
			namesakes = append(namesakes, slash+file.URL())
		}
	}
	if moved := slash + owner.Name + "/" + relative; len(assets.Existing(p.Snapshot, moved)) > 0 {
		namesakes = []string{moved}
	}
	if len(namesakes) == 1 {
		report.Remedy("Did you mean `"+namesakes[0]+"`?").
			UnsafeFix("Write "+namesakes[0], fix.Replace(written.Span, namesakes[0]))
	} else if !assets.IsGlob(written.Text) {
		report.Nearest(written.Text, written.Span, func() []string { return known })
	}
}
