package echoes

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

// plain gives one name for a model and for its XML id: that of the model, with underscores for its dots.
func plain(name check.Name) check.Name {
	_, local, _ := strings.Cut(name.Text, ".")
	if table, ofModel := strings.CutPrefix(local, "model_"); ofModel && name.Kind == refs.XMLID {
		return check.Name{Kind: refs.Model, Text: table}
	} else if name.Kind == refs.Model {
		name.Text = underscored(name.Text)
	}
	return name
}

func underscored(model string) string { return strings.ReplaceAll(model, ".", "_") }

// wordFor gives a lacking name as the file that declares it would have it, and says whether that file is Python.
func wordFor(name check.Name) (word string, inPython bool) {
	if name = plain(name); name.Kind != refs.XMLID {
		return name.Text, true
	}
	_, local, _ := strings.Cut(name.Text, ".")
	if _, field, found := strings.Cut(local, "__"); found && strings.HasPrefix(local, "field_") {
		return field, true
	}
	return local, false
}

// suspect is a problem with a file, because of which the names in that file are not known.
type suspect struct {
	at       int // among the findings
	inPython bool
	// words are those that the file may declare. It is nil for a file that is not there, which may have had any.
	words func() map[string]bool
}

// blameFiles finds the causes that are faults of a whole file.
func (f *folder) blameFiles() {
	suspects := f.suspects()
	if len(suspects) == 0 {
		return
	}
	for i, finding := range f.findings {
		if finding.Lacks.Text == "" || finding.Hides != check.HidesNothing && finding.Hides != check.LostClass {
			continue
		}
		word, inPython := wordFor(finding.Lacks)
		explains := func(s suspect) bool {
			addon := f.findings[s.at].Addon
			isOwner := inPython || f.Owner(finding.Lacks.Text) == addon
			return s.inPython == inPython && isOwner && s.at != i && f.Closure(finding.Addon.Name)[addon.Name] &&
				(s.words == nil && finding.Addon == addon || s.words != nil && s.words()[word])
		}
		if at := slices.IndexFunc(suspects, explains); at >= 0 {
			f.causes[i] = suspects[at].at
		}
	}
	f.blameLoaders(suspects)
}

// suspects lists the surer ones first.
func (f *folder) suspects() []suspect {
	var unloaded, damaged, absent []suspect
	seen := map[string]bool{}
	for i, finding := range f.findings {
		inPython := strings.EqualFold(filepath.Ext(finding.Path), ".py")
		switch {
		case finding.Hides == check.AbsentCode || finding.Hides == check.AbsentData:
			absent = append(absent, suspect{i, finding.Hides == check.AbsentCode, nil})
		case seen[finding.Path]:
		case finding.Hides == check.UnloadedFile:
			seen[finding.Path] = true
			words := sync.OnceValue(func() map[string]bool { return f.declaredIn(finding.Addon, finding.Path) })
			unloaded = append(unloaded, suspect{i, inPython, words})
		case finding.Hides == check.DamagedFile:
			seen[finding.Path] = true
			damaged = append(damaged, suspect{i, inPython, sync.OnceValue(func() map[string]bool {
				return f.wordsIn(finding.Path)
			})})
		}
	}
	return slices.Concat(unloaded, damaged, absent)
}

// blameLoaders finds why a file is not loaded: a fault in an __init__.py above it, or in the manifest's list of files.
func (f *folder) blameLoaders(suspects []suspect) {
	needed := map[int]bool{}
	for _, cause := range f.causes {
		needed[cause] = true
	}
	loaders := map[*index.Addon][]int{}
	for i, finding := range f.findings {
		isOfManifest := finding.Path == finding.Addon.ManifestPath && finding.Hides != check.HidesNothing
		if !f.isEcho(i) && (isOfManifest || finding.Hides == check.BrokenPackage || f.isFailingImportOfPackage(finding)) {
			loaders[finding.Addon] = append(loaders[finding.Addon], i)
		}
	}
	for _, unloaded := range suspects {
		file := f.findings[unloaded.at]
		if file.Hides != check.UnloadedFile {
			continue
		}
		for _, i := range loaders[file.Addon] {
			loader := f.findings[i]
			isInit := loader.Path != file.Addon.ManifestPath || loader.Hides == check.BrokenPackage
			isList := loader.Hides == check.AbsentData && needed[unloaded.at] ||
				loader.Hides == check.DamagedFile && loader.Path == file.Addon.ManifestPath
			if unloaded.inPython && isInit && paths.Within(filepath.Dir(loader.Path), file.Path) ||
				!unloaded.inPython && isList {
				f.causes[unloaded.at] = i
				break
			}
		}
	}
}

// blameSharedFixes puts a problem down to one of the manifest, or to a file that is not loaded, if one fix mends both.
func (f *folder) blameSharedFixes() {
	isAboutLoading := func(finding Finding) bool {
		return finding.Path == finding.Addon.ManifestPath || finding.Hides == check.UnloadedFile
	}
	causes := map[string]int{}
	for i, finding := range f.findings {
		if len(finding.Fixes) > 0 && isAboutLoading(finding) && !f.isEcho(i) {
			causes[fmt.Sprint(finding.Fixes[0].Edits)] = i
		}
	}
	for i, finding := range f.findings {
		if len(causes) == 0 || len(finding.Fixes) == 0 || isAboutLoading(finding) || f.isEcho(i) {
			continue
		}
		if cause, isShared := causes[fmt.Sprint(finding.Fixes[0].Edits)]; isShared {
			f.causes[i] = cause
		}
	}
}

// isFailingImportOfPackage is for an error in an __init__.py that may have been meant to import a file.
func (f *folder) isFailingImportOfPackage(finding Finding) bool {
	if filepath.Base(finding.Path) != "__init__.py" || finding.Severity != check.Error {
		return false
	}
	src, _ := f.Text(finding.Path)
	return finding.Hides != check.HidesNothing || bytes.Contains(text.NewMapper(src).LineText(finding.Line), []byte("import"))
}

func (f *folder) declaredIn(addon *index.Addon, path string) map[string]bool {
	words := map[string]bool{}
	var records []datafile.Record
	switch src, _ := f.Text(path); strings.ToLower(filepath.Ext(path)) {
	case ".xml":
		records = datafile.ScanXML(src).Records
	case ".csv":
		records = datafile.ScanCSV(path, src).Records
	}
	for _, record := range records {
		words[strings.TrimPrefix(record.ID, addon.Name+".")] = true
	}
	for _, class := range f.Unimported(addon) {
		if class.Path != path {
			continue
		}
		words[underscored(class.Model)] = true
		for _, field := range class.Fields {
			words[field.Name] = true
		}
		for _, method := range class.Methods {
			words[method.Name] = true
		}
	}
	return words
}

var dottedWord = lazyregexp.Compile(`[\pL\pN_.-]+`)

// wordsIn is for a file that cannot be parsed. It has each word whole, with underscores for dots, and in its parts.
func (f *folder) wordsIn(path string) map[string]bool {
	src, _ := f.Text(path)
	words := map[string]bool{}
	for _, word := range dottedWord.FindAllString(string(src), -1) {
		words[underscored(word)] = true
		for part := range strings.SplitSeq(word, ".") {
			words[part] = true
		}
	}
	return words
}
