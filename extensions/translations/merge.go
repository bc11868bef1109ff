package translations

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/i18n"
	"oduit-ls/odoo/text"
	"oduit-ls/runtime/atomicfile"
	"oduit-ls/runtime/odoobin"
)

// merging is embedded in the input of an export.
type merging struct {
	Prefer string `json:"prefer" default:"file" enum:"file,database" jsonschema:"Whose translation is written where the two differ."`
	op.Page
}

func (m merging) prefersDatabase() bool { return m.Prefer == "database" }

// Merged says what an export does to its files.
type Merged struct {
	Merges        []Merge        `json:"merges" jsonschema:"One for each file. Empty if a dry run could not ask Odoo."`
	Disagreements []Disagreement `json:"disagreements" page:"true" jsonschema:"The terms that the file and the database translate differently."`
	Obsolete      []Obsolete     `json:"obsolete_terms" page:"true" jsonschema:"The translated terms that have left the export, and are now marked with #~."`
}

// Merge is what happens to one file.
type Merge struct {
	File    string `json:"file"`
	Existed bool   `json:"existed"`
	Changed bool   `json:"changed" jsonschema:"If not, the file is not touched."`
	i18n.Counts
}

// Disagreement is a term with two translations, of which one is written.
type Disagreement struct {
	File string `json:"file"`
	i18n.Disagreement
	Winner string `json:"winner" jsonschema:"file or database."`
}

// Obsolete is a term whose translation stays in the file, but is no longer loaded.
type Obsolete struct {
	File string `json:"file"`
	i18n.Retired
}

// target is a file to export into.
type target struct {
	odoobin.File
	iso                string
	namedAfterLanguage bool
}

func (t target) stem() string { return strings.TrimSuffix(filepath.Base(t.Name), filepath.Ext(t.Name)) }

// read returns nil for a file that does not exist.
func (t target) read() ([]byte, error) {
	info, err := os.Stat(t.Name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > text.MaxFileSize:
		return nil, text.ErrTooLarge
	}
	return os.ReadFile(t.Name)
}

// merge returns the file's content as it is, and as it is to be.
func (t target) merge(merger *i18n.Merger, exported []byte) (existing, merged []byte, err error) {
	if existing, err = t.read(); err != nil {
		return nil, nil, err
	}
	if t.namedAfterLanguage && len(existing) > 0 {
		if err := merger.CheckLanguage(t.stem()); err != nil {
			return nil, nil, err
		}
	}
	merged, err = merger.Merge(t.Format, existing, exported)
	return existing, merged, err
}

func (e *Exported) merger(t target, input exportInput) *i18n.Merger {
	return &i18n.Merger{
		Language: t.Language, ISO: t.iso, StateLanguage: !t.namedAfterLanguage && t.Format == "po",
		PreferDatabase: input.prefersDatabase(), Unseen: unseenBy(e.source, t.Modules),
	}
}

// refusals gathers the files that cannot be merged, so that one does not keep the others from being written.
type refusals []string

func (r *refusals) add(t target, cause error) {
	*r = append(*r, t.Name+" is left as it is, since it cannot be merged: "+cause.Error())
}

func (r refusals) failure(e *Exported) error {
	if r == nil {
		return nil
	}
	return op.Fail("ValidationError", "%s", strings.Join(r, "; ")).
		Remedy("Correct the file, move it away, or export into another with i18n-export --output.").WithData(e)
}

// checkAll fails for the files that no export could be merged into.
func (e *Exported) checkAll(input exportInput) error {
	var refused refusals
	for _, t := range e.targets {
		if _, _, err := t.merge(e.merger(t, input), nil); err != nil {
			refused.add(t, err)
		}
	}
	return refused.failure(e)
}

// mergeAll merges what Odoo has exported into each target. In a dry run it writes nothing.
func (e *Exported) mergeAll(call *op.Call, input exportInput, contents [][]byte) (*Exported, error) {
	var refused refusals
	written := map[string][]byte{}
	for i, t := range e.targets {
		if len(contents[i]) == 0 {
			call.Warn("there is no term to translate for %s", t.Name)
			continue
		} else if t.Name == noFile {
			e.Content = string(contents[i])
			continue
		}
		merger := e.merger(t, input)
		existing, merged, err := t.merge(merger, contents[i])
		if err != nil {
			refused.add(t, err)
			continue
		}
		changed := !bytes.Equal(existing, merged)
		if changed && !input.DryRun {
			if err := atomicfile.Write(t.Name, merged); err != nil {
				return nil, op.AsFailure(err).WithData(e)
			}
		}
		written[t.Name] = merged
		e.Files = append(e.Files, t.Name)
		e.Merges = append(e.Merges, Merge{t.Name, existing != nil, changed, merger.Counts})
		e.report(call, t, input, merger)
	}
	for _, t := range e.targets {
		warnOfTemplate(call, t, written)
	}
	return e, refused.failure(e)
}

// report lists what a merge has decided, and warns of what the user may have wanted otherwise.
func (e *Exported) report(call *op.Call, t target, input exportInput, merger *i18n.Merger) {
	for _, found := range merger.Disagreements {
		e.Disagreements = append(e.Disagreements, Disagreement{t.Name, found, input.Prefer})
	}
	for _, found := range merger.Retired {
		e.Obsolete = append(e.Obsolete, Obsolete{t.Name, found})
	}
	if count := len(merger.Disagreements); count > 0 && input.prefersDatabase() {
		call.Warn("the database's translation replaces the one in %s for %d of its terms; data.disagreements has both",
			t.Name, count)
	} else if count > 0 {
		call.Warn("%s keeps its own translation for %d of its terms, where the database has another", t.Name, count)
		call.Remedy("See data.disagreements. --prefer database takes the database's; " +
			"i18n-import --overwrite loads the file's.")
	}
	if count := len(merger.Retired); count > 0 {
		call.Warn("the export lacks %d of the translated terms of %s; they stay in it as obsolete entries", count, t.Name)
		call.Remedy("If the source still has a term of data.obsolete_terms, " +
			"update the addon and export again: that brings it back.")
	}
	if t.Language == "" && merger.Kept > 0 && formatOf(t.Name) != template {
		call.Warn("no language was given, so %s gets the template's terms, and none of the database's translations", t.Name)
	}
}

// warnOfTemplate warns of translations that Odoo will pass over because the addon's .pot file is out of date.
func warnOfTemplate(call *op.Call, t target, written map[string][]byte) {
	if formatOf(t.Name) != "po" {
		return
	}
	folder := filepath.Dir(t.Name)
	addon := filepath.Base(filepath.Dir(folder))
	path := filepath.Join(folder, addon+".pot")
	content, found := written[path]
	if !found {
		var err error
		if content, err = text.ReadFile(path); err != nil {
			return // without a template, Odoo loads every term
		}
	}
	if ignored, _ := i18n.IgnoredBeside(written[t.Name], content); len(ignored) > 0 {
		call.Warn("Odoo will not load %d of the translations in %s, such as that of %.60q, since %s lacks their terms",
			len(ignored), t.Name, ignored[0], path)
		call.Remedy("Renew the template with i18n-export %s.", addon)
	}
}
