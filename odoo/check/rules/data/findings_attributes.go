package data

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// inAttributes judges the attributes that the loader reads for itself, and to which the schema allows any text.
func (f *findings) inAttributes() {
	for _, node := range facts.Instructions(f.Pass, f.File) {
		if isMisfit(f.Pass, f.File, node) || facts.IsActionShortcut(node) && !f.On(series.ActionShortcuts) {
			continue
		}
		for i := range node.Attrs {
			f.inAttribute(node, &node.Attrs[i])
		}
		switch {
		case node.Tag == "field" || node.Tag == "value":
			f.inTypedValue(node)
		case node.Tag == "template" && node.Attr("id") == nil && node.Attr("t-name") == nil:
			f.refuse(node.TagSpan, "a <template> needs an id").mend("Give it one.")
		}
	}
}

func (f *findings) inAttribute(node *xml.Node, attr *xml.Attr) {
	switch attr.Name {
	case "id":
		if datafile.Declares(node.Tag) {
			f.asID(attr)
		}
	case "model", "name":
		isNeeded := node.Tag == "function" || node.Tag == "field" && attr.Name == "name" ||
			(node.Tag == "record" || node.Tag == "delete") && attr.Name == "model"
		if attr.Value == "" && isNeeded {
			f.refuse(attr.NameSpan, "the %s of this <%s> is empty", attr.Name, node.Tag).mend("Write it.")
		}
	case "groups":
		// Only a menu passes over an empty item.
		if attr.Value != "" && node.Tag != "menuitem" && slices.Contains(strings.Split(attr.Value, ","), "") {
			f.refuse(attr.Span, "Odoo seeks a group without a name, since groups has a comma too many").
				mend("Remove the comma.")
		}
	case "noupdate", "forcecreate", "auto_sequence":
		f.asSwitch(attr)
	case "active", "customize_show", "track", "website_id":
		f.asSetting(node, attr)
	case "web_icon":
		f.asIcon(attr)
	}
}

func (f *findings) asID(id *xml.Attr) {
	trimmed := strings.TrimSpace(id.Value)
	switch {
	case strings.Count(id.Value, ".") > 1:
		f.refuse(id.Span, "an XML id has at most one dot, which follows the name of its addon").
			mend("Write underscores for the others.")
	case strings.Contains(id.Value, " "):
		found := f.refuse(id.Span, "an XML id cannot hold a blank, as %.60q does", id.Value).mend("Remove the blank.")
		if plainID.MatchString(trimmed) {
			found.offer("Write "+trimmed, true, fix.Replace(id.Span, trimmed))
		}
	}
}

// asSwitch is for an attribute that is on unless it is 0, false or off.
func (f *findings) asSwitch(attr *xml.Attr) {
	written := strings.ToLower(strings.TrimSpace(attr.Value))
	if written != "" && facts.IsOn(written) && !isYes(written) && written != "on" {
		f.ignore(attr.Span, "Odoo takes %s=%.60q for true, as it does any text but 0, false and off",
			attr.Name, attr.Value).
			mend("Write 1 or 0.")
	}
}

// asSetting is for the attributes that become fields of a view, an asset or a menu.
func (f *findings) asSetting(node *xml.Node, attr *xml.Attr) {
	isExact := attr.Name == "active" || attr.Name == "customize_show"
	switch {
	case node.Tag == "menuitem":
		f.asSwitch(attr)
	case isExact && attr.Value != "True" && attr.Value != "False":
		// To ignore a value changes nothing if it is the default.
		if meansYes := facts.IsOn(attr.Value); isBoolean(attr.Value) && meansYes == (attr.Name == "active") {
			return
		}
		found := f.ignore(attr.Span, "Odoo ignores %s unless it is exactly True or False", attr.Name).
			mend("Write one of those.")
		if meant := pythonBoolean(isYes(attr.Value)); isBoolean(attr.Value) {
			found.offer("Write "+meant, false, fix.Replace(attr.Span, meant))
		}
	case attr.Name != "active" && f.Whole() && !strings.HasPrefix(f.Addon.Name, "theme_"):
		view := f.Schema().Model("ir.ui.view")
		if view != nil && view.Field(attr.Name) == nil && !view.Unsure(attr.Name) {
			f.refuse(attr.NameSpan, "a view has the field %s only with the addon website", attr.Name).
				mend(`Remove the attribute, or add "website" to depends in the manifest.`).
				tolerated = facts.LoadedFirst(f.Pass)["website"]
		}
	}
}

// asIcon is for the icon of a menu, which is an addon and a path in it with a comma between.
func (f *findings) asIcon(attr *xml.Attr) {
	addon, relative, isFile := strings.Cut(attr.Value, ",")
	if !isFile || strings.Contains(relative, ",") {
		return
	}
	extension := strings.ToLower(path.Ext(relative))
	if allowed := iconExtensions(f.Pass); len(allowed) > 0 && !slices.Contains(allowed, extension) {
		f.refuse(attr.Span, "Odoo takes no icon whose name ends in %q", extension).mend(choicesRemedy(allowed))
	} else if !isOnAddonsPath(f.Pass, addon+"/"+relative) {
		f.suggestFiles(f.ignore(attr.Span, "there is no file %s in %s, so the menu has no icon", relative, addon),
			addon, relative, attr.Span)
	}
}

// iconExtensions are the only ones that this Odoo reads an icon with. It is empty if Odoo reads any.
var iconExtensions = check.PerAddon(func(p *check.Pass) (extensions []string) {
	for _, function := range methodsOf(p, p.Schema().Model("ir.ui.menu"), "_read_image") {
		for _, word := range ast.Strings(function) {
			if strings.HasPrefix(word, ".") {
				extensions = append(extensions, word)
			}
		}
	}
	return extensions
})

// inTypedValue judges the attributes type, file and search of a <field> or a <value>.
func (f *findings) inTypedValue(node *xml.Node) {
	kind, file, written := node.Get("type"), node.Attr("file"), strings.TrimSpace(node.Text)
	switch {
	case node.Get("search") != "":
		f.inSearch(node)
	case kind == "xml" || kind == "html":
		field, at := f.fieldOf(node), node.Attr("type").Span
		if kind == "xml" && field != nil && field.Kind() == "html" && f.On(series.XMLInHTMLIsLogged) {
			f.ignore(at, "Odoo logs a warning, and stores an XML declaration in the HTML of %s", field.Name).
				mend(`Write type="html".`).offer(`Write type="html"`, false, fix.Replace(at, "html"))
		}
	case file != nil && file.Value != "":
		if !isOnAddonsPath(f.Pass, file.Value) {
			addon, relative, _ := strings.Cut(file.Value, "/")
			f.suggestFiles(f.refuse(file.Span, "there is no file %s", file.Value), addon, relative, file.Span)
		}
	case kind == "base64":
		f.refuse(node.Attr("type").Span, `type="base64" is for a file, which Odoo encodes`).
			mend("Name the file in the attribute file. For a text that is encoded already, remove the type.")
	case kind == "file":
		if !f.Exists(f.Addon.Path(written)) {
			f.suggestFiles(f.refuse(node.TextSpan, "there is no file %s in the addon", written), f.Addon.Name, written,
				node.TextSpan)
		}
	case node.Tag == "field": // The schema judges the other types of a field.
	case kind == "int" && written != "None" && !wholeNumber.MatchString(written),
		kind == "float" && !anyNumber.MatchString(written):
		f.refuse(node.TagSpan, "%.60q is no %s", written, kind).mend("Write a number, or remove the type.")
	}
}

// fieldOf is the field that a <field> sets, or nil.
func (f *findings) fieldOf(node *xml.Node) *orm.Field {
	if node.Tag != "field" || !f.Whole() {
		return nil
	}
	if model := f.Schema().Model(node.Parent.Get("model")); model != nil {
		return model.Field(node.Get("name"))
	}
	return nil
}

func (f *findings) inSearch(node *xml.Node) {
	field, search := f.fieldOf(node), node.Attr("search")
	switch name := scope.ModelSought(search.Value); {
	case name != "" && field != nil && field.Comodel() == "ir.model":
		if f.Schema().Model(name) == nil && len(f.Schema().Unnamed) == 0 && facts.IsNotNull(f.Pass, ownerOf(field)) {
			found := f.refuse(search.Span, "there is no model %s, so the required field %s stays empty",
				name, field.Name).
				mend("Correct the name, or depend on the addon that has the model.")
			found.wrong, found.known, found.written = name, f.Schema().Models(), spanOf(f.Pass, name, search.Span)
		}
	case node.Get("model") != "":
	case node.Tag == "value" || field != nil && field.Kind() != "" && !field.Relational():
		f.refuse(search.NameSpan, "Odoo does not know in which model to search").mend("Add the attribute model.")
	}
}

// isOnAddonsPath reports whether Odoo may find a file by a path that starts with the name of an addon.
func isOnAddonsPath(p *check.Pass, written string) bool {
	if filepath.IsAbs(written) || p.OdooPath("") == "" {
		return true
	}
	name, relative, _ := strings.Cut(strings.TrimPrefix(path.Clean(written), "addons/"), "/")
	if addon := p.Snapshot.Addon(name); addon != nil {
		return p.Exists(addon.Path(relative))
	}
	return !p.Whole() || p.Exists(p.OdooPath(written)) || p.Exists(filepath.Join(p.Addon.Root, written))
}

func (f *findings) suggestFiles(found *finding, addon, relative string, within text.Span) {
	found.mend("Correct the path, which starts with the name of an addon, or add the file.")
	if addon == f.Addon.Name {
		found.mend("Correct the path, or add the file.")
		found.wrong, found.known, found.written = relative, f.Files(), spanOf(f.Pass, relative, within)
	}
}
