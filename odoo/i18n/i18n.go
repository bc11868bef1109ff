// Package i18n merges what Odoo exports into a file of translations that
// exists already, so that the work in that file is kept. It reads no file.
package i18n

import (
	"fmt"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

// Merger merges one export into one file, and records what that did.
type Merger struct {
	// Language is Odoo's code, such as fr_FR, or empty for a template. ISO is the name of its .po files.
	Language, ISO string
	// StateLanguage writes the language into a header that has none, for a file whose name does not tell it.
	StateLanguage bool
	// PreferDatabase takes the export's translation where the file has another.
	PreferDatabase bool
	// Unseen reports whether a reference is to something that exists, although the export cannot know of it.
	// The set holds the XML ids that the export does refer to.
	Unseen func(reference string, exported map[string]bool) bool

	Counts
	Disagreements []Disagreement
	Retired       []Retired
}

// Counts says how many terms a merge treated in each way.
type Counts struct {
	Added  int `json:"added" jsonschema:"Terms that are new to the file, or that were obsolete in it."`
	Filled int `json:"filled" jsonschema:"Terms that had no translation in the file, and get the database's."`
	Kept   int `json:"kept" jsonschema:"Translations that only the file has. They stay."`
}

// Disagreement is a term that the file and the database translate differently.
type Disagreement struct {
	Term       string `json:"term"`
	InFile     string `json:"in_file"`
	InDatabase string `json:"in_database"`
}

// Retired is a translated term of the file that the export no longer has.
type Retired struct {
	Term        string `json:"term"`
	Translation string `json:"translation"`
}

// Merge returns the new content of a file in the format po, csv or tgz. The
// existing content is empty for a new file. An error names what is wrong with it.
func (m *Merger) Merge(format string, existing, exported []byte) ([]byte, error) {
	switch format {
	case "csv":
		return m.mergeCSV(existing, exported)
	case "tgz":
		return m.mergeArchive(existing, exported)
	}
	return m.mergePO(existing, exported)
}

// takesExported decides between the two translations of a term. An empty one never wins.
func (m *Merger) takesExported(term, inFile, inDatabase string) bool {
	switch {
	case inFile == inDatabase:
		return false
	case inDatabase == "":
		m.Kept++
		return false
	case inFile == "":
		m.Filled++
		return true
	}
	m.Disagreements = append(m.Disagreements, Disagreement{term, inFile, inDatabase})
	return m.PreferDatabase
}

// languageCode matches fr, pt_BR, pt-br, zh_Hans and sr@latin, and captures the language and the country.
var languageCode = lazyregexp.Compile(`^([a-z]{2,3})(?:[_-](?:([a-z]{2})|\w+))?(?:[@.].*)?$`)

// CheckLanguage fails if a file that is in the stated language cannot take this export.
func (m *Merger) CheckLanguage(stated string) error {
	theirs := languageCode.FindStringSubmatch(strings.ToLower(stated))
	if theirs == nil || m.Language == "" {
		return nil
	}
	for _, code := range []string{m.Language, m.ISO} {
		ours := languageCode.FindStringSubmatch(strings.ToLower(code))
		if ours == nil || ours[1] != theirs[1] {
			continue
		}
		if ours[2] == "" || theirs[2] == "" || ours[2] == theirs[2] {
			return nil
		}
		break // the ISO code may lack the country that has just told them apart
	}
	return fmt.Errorf("it is in the language %s, and the export is in %s", stated, m.Language)
}

var recordReference = lazyregexp.Compile(`^model(?:_terms)?:[^:]*:(\w+\..+)`)

// XMLID returns the record that a reference in a .po file names, or "" for a reference to code.
func XMLID(reference string) string {
	if match := recordReference.FindStringSubmatch(reference); match != nil {
		return match[1]
	}
	return ""
}
