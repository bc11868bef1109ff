package check

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
)

// strays reports the files that Odoo never reads; only one, if that is given.
func (c *Checker) strays(only string) {
	reported := map[string]bool{}
	report := func(file string, line int, code, message, remedy string) {
		if (only == "" || only == file) && !reported[file] {
			reported[file] = true
			c.reportLine(file, line, Warning, code, message, remedy)
		}
	}
	files := c.addon.Files(".")
	for _, relative := range files {
		const name = "__init__.py"
		misspelt := strings.EqualFold(path.Base(relative), name) && !slices.Contains(files, path.Join(path.Dir(relative), name))
		if file := c.addon.Path(relative); misspelt && (only == "" || only == file) {
			c.reportLine(file, 1, Error, "not-imported", "Python runs this file only under the name "+name, "Rename it.")
		}
	}
	for _, class := range c.Unimported(c.addon) {
		report(class.Path, class.Lines.First, "not-imported", "no __init__.py imports this file, so Odoo ignores its models", "Import it from the __init__.py beside it, and that folder from the addon's.")
	}
	suite := c.Suite(c.addon)
	for _, test := range suite.Cases {
		if !suite.Imported[test.Path] && strings.HasPrefix(path.Base(test.Path), "test_") {
			report(test.Path, test.Lines.First, "not-imported", "tests/__init__.py does not import this file, so its tests never run", "Import it there.")
		}
	}
	for _, stray := range c.strayData(files) {
		report(stray.Path, stray.Records[0].Line, "not-in-manifest", "the manifest does not list this file, so Odoo ignores its records", "List it under data or demo.")
	}
}

// strayData lists those of the addon's files that declare records, and that nothing loads.
func (c *Checker) strayData(files []string) (strays []index.DataFile) {
	for _, relative := range files {
		folder, _, _ := strings.Cut(relative, "/")
		extension, file := strings.ToLower(path.Ext(relative)), index.DataFile{Path: c.addon.Path(relative)}
		if extension != ".xml" && extension != ".csv" || slices.Contains([]string{"static", "tests", "migrations", "upgrades"}, folder) ||
			strings.HasPrefix(relative, "data/template/") || c.orderOf(file.Path) >= 0 {
			continue
		}
		src, _ := c.Text(file.Path)
		if extension == ".xml" {
			file.File = datafile.ScanXML(src)
		} else if file.File = datafile.ScanCSV(relative, src); c.Schema().Model(datafile.ModelOfCSV(relative)) == nil {
			continue
		}
		if len(file.Records) > 0 && !c.namedInCode(c.addon, relative) {
			strays = append(strays, file)
		}
	}
	return strays
}

// namedInCode reports whether an addon's Python may load a file by itself.
func (c *Checker) namedInCode(addon *index.Addon, relative string) bool {
	return slices.ContainsFunc(c.Code(addon).Files, func(file string) bool {
		src, _ := c.Text(file)
		return bytes.Contains(src, []byte(path.Base(relative)))
	})
}
