package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The keys of the folders whose addons may get documents and fixes. The second is oduit's spelling without a table.
const (
	KeyAllowedAddonDirs     = "documentation.allowed_addon_dirs"
	keyAllowedAddonDirsFlat = "documentation_allowed_addon_dirs"
)

// Guarded is what a safety key protects.
type Guarded string

// The things that safety keys protect.
const (
	GuardsDatabase  Guarded = "database"
	GuardsDocuments Guarded = "documents"
)

// Doubt is a line that seems to ask for a protection, but does not give it as it is written.
// What it would protect must not be changed until the line is corrected.
type Doubt struct {
	File   string  `json:"file"`
	Line   int     `json:"line"`
	Meant  string  `json:"meant" jsonschema:"The safety key that the line seems to be about."`
	Guards Guarded `json:"guards" jsonschema:"database or documents: what cannot be changed until the line is corrected."`
	Cause  string  `json:"cause"`
	Remedy string  `json:"remedy"`
}

func (d Doubt) String() string { return place(d.File, d.Line) + ": " + d.Cause }

// Warning words the doubt for a call that it does not stop.
func (d Doubt) Warning() string {
	if d.Guards == GuardsDocuments {
		return d.String() + "; until that is corrected, no document is written and no fix is applied"
	}
	return d.String() + "; until that is corrected, the database is write-protected"
}

// DoubtsAbout returns the doubts that forbid a change of this kind.
func (p *Project) DoubtsAbout(guarded Guarded) []Doubt {
	return slices.DeleteFunc(slices.Clone(p.Doubts), func(doubt Doubt) bool { return doubt.Guards != guarded })
}

// InDoubt reports whether a doubt is about the line that sets key.
func (p *Project) InDoubt(key string) bool {
	origin := p.Origins[key]
	return slices.ContainsFunc(p.Doubts, func(doubt Doubt) bool { return doubt.File == origin.File && doubt.Line == origin.Line })
}

// safetyKey is a key whose loss would allow a change that the user meant to prevent.
type safetyKey struct {
	table, name string
	guards      Guarded
}

var (
	writeProtect      = safetyKey{odooParams, "write_protect_db", GuardsDatabase}
	agentWriteProtect = safetyKey{odooParams, "agent_write_protect_db", GuardsDatabase}
	needsFlag         = safetyKey{odooParams, "needs_mutation_flag", GuardsDatabase}
	agentNeedsFlag    = safetyKey{odooParams, "agent_needs_mutation_flag", GuardsDatabase}
	refuseDataLoss    = safetyKey{ownTable, "refuse_data_loss", GuardsDatabase}
	allowedAddonDirs  = safetyKey{"documentation", "allowed_addon_dirs", GuardsDocuments}

	safetyKeys = []safetyKey{writeProtect, agentWriteProtect, needsFlag, agentNeedsFlag, refuseDataLoss, allowedAddonDirs}
)

// option is the key's name in Options.
func (k safetyKey) option() string {
	if k.table == odooParams {
		return k.name
	}
	return k.table + "." + k.name
}

// remedy says how the key is written in a file of this format.
func (k safetyKey) remedy(format Format) string {
	switch format {
	case FormatConf:
		return fmt.Sprintf("Write it as %s, unindented, in [options]; or remove the line.", k.option())
	case FormatYAML:
		return fmt.Sprintf("Write it as %s in the mapping %s; or remove the line.", k.name, k.table)
	}
	return fmt.Sprintf("Write it as %s under [%s]; or remove the line.", k.name, k.table)
}

// safetySetting is a safety key that is spelt and placed as it should be.
type safetySetting struct {
	safetyKey
	file  string
	line  int
	value string
}

func (l *loader) doubt(file string, line int, key safetyKey, remedy, format string, args ...any) {
	doubt := Doubt{File: file, Line: line, Meant: key.name, Guards: key.guards, Cause: fmt.Sprintf(format, args...), Remedy: remedy}
	if !slices.Contains(l.Doubts, doubt) {
		l.Doubts = append(l.Doubts, doubt)
	}
}

// auditEntries keeps a file's safety keys for judgeSafetySettings, and doubts those that are misplaced or misspelt.
func (l *loader) auditEntries(file string, format Format, entries []entry) {
	var others []entry
	var rightLines []int
	for _, e := range entries {
		option := e.option()
		if option == keyAllowedAddonDirsFlat {
			option = KeyAllowedAddonDirs
		}
		i := slices.IndexFunc(safetyKeys, func(key safetyKey) bool { return key.option() == option })
		if i < 0 {
			others = append(others, e)
			continue
		}
		value := strings.Join(e.items, ",")
		if format == FormatConf && e.items == nil {
			value = "false"
		}
		l.safetySettings = append(l.safetySettings, safetySetting{safetyKeys[i], file, e.line, value})
		rightLines = append(rightLines, e.line)
	}
	for _, e := range others {
		meant, near := safetyKeyNear(e.key...)
		// In YAML, such a line is in an anchor that the right mapping merges in.
		merged := format == FormatYAML && slices.Contains(rightLines, e.line) && strings.EqualFold(e.key[len(e.key)-1], meant.name)
		if near && !merged {
			l.doubt(file, e.line, meant, meant.remedy(format), "%s", whyIneffective(e, meant, format))
		}
	}
}

// whyIneffective says how an entry differs from the safety key that it resembles.
func whyIneffective(e entry, meant safetyKey, format Format) string {
	name, table := e.key[len(e.key)-1], strings.Join(e.key[:len(e.key)-1], ".")
	switch {
	case !strings.EqualFold(name, meant.name):
		if format != FormatConf && table != "" && table != meant.table {
			name = table + "." + name
		}
		return fmt.Sprintf("%s has no effect, and seems to mean %s", name, meant.name)
	case format == FormatConf:
		return fmt.Sprintf("%s has no effect in an odoo.conf, where it is %s", name, meant.option())
	case table == "":
		return fmt.Sprintf("%s has no effect at the top level; it belongs in [%s]", name, meant.table)
	}
	return fmt.Sprintf("%s has no effect in [%s]; it belongs in [%s]", name, table, meant.table)
}

// whyUnread says how a line of each format can fail to become a setting.
var whyUnread = map[Format]string{
	FormatConf: "it is outside [options], or indented so that it continues the value above",
	FormatYAML: "it is inside a list or a text, or in a second document",
	FormatTOML: "it is inside a list or a text",
}

// auditLines doubts the lines that look like safety keys and gave no entry. In a file that does not parse, none did.
func (l *loader) auditLines(file string, format Format, src []byte, entries []entry, parsed bool) {
	read := map[int]bool{}
	for _, e := range entries {
		if _, near := safetyKeyNear(e.key...); near {
			read[e.line] = true
		}
	}
	for index, line := range strings.Split(lineEndings.Replace(string(src)), "\n") {
		for _, name := range keysWrittenIn(line, format) {
			switch meant, near := safetyKeyNear(name); {
			case !near || read[index+1]:
			case parsed:
				l.doubt(file, index+1, meant, meant.remedy(format), "%s has no effect: %s", name, whyUnread[format])
			default:
				l.doubt(file, index+1, meant, "Correct the file; `oduit-ls doctor` says what is wrong with it.",
					"%s has no effect, because the file does not parse", name)
			}
		}
	}
}

// judgeSafetySettings doubts the values that mean nothing, and those that another line overrules.
func (l *loader) judgeSafetySettings() {
	for _, setting := range l.safetySettings {
		if setting.safetyKey == allowedAddonDirs {
			l.judgeFolders(setting)
		} else {
			l.judgeSwitch(setting)
		}
	}
}

func (l *loader) judgeSwitch(setting safetySetting) {
	on, understood := parseSwitch(setting.value)
	if !understood {
		l.doubt(setting.file, setting.line, setting.safetyKey, "Set "+setting.name+" to true or false, with nothing after it.",
			"the value of %s is neither true nor false", setting.name) // it is not quoted: a password may have run into it
	}
	if inForce, _ := parseSwitch(l.Options[setting.option()]); !on || inForce {
		return
	}
	for _, other := range l.safetySettings {
		if otherOn, _ := parseSwitch(other.value); other.safetyKey == setting.safetyKey && !otherOn {
			l.doubt(setting.file, setting.line, setting.safetyKey, "Remove one of the two lines.",
				"%s is true here, but %s turns it off", setting.name, place(other.file, other.line))
		}
	}
}

// judgeFolders also sets AllowedAddonDirs.
func (l *loader) judgeFolders(setting safetySetting) {
	folders := foldersIn(setting.value)
	if len(folders) == 0 {
		l.doubt(setting.file, setting.line, allowedAddonDirs, "List the folders whose addons may be changed, or remove the line.",
			"%s names no folder", setting.name)
		return
	}
	written := func(key string) string { return strings.Join(l.lists[key], ",") }
	l.AllowedAddonDirs = foldersIn(cmp.Or(written(KeyAllowedAddonDirs), written(keyAllowedAddonDirsFlat)))
	isForbiddenHere := func(folder string) bool { return !slices.Contains(folders, folder) }
	if l.AllowedAddonDirs != nil && !slices.ContainsFunc(l.AllowedAddonDirs, isForbiddenHere) {
		return
	}
	for _, other := range l.safetySettings {
		if other.safetyKey == allowedAddonDirs && slices.ContainsFunc(foldersIn(other.value), isForbiddenHere) {
			l.doubt(setting.file, setting.line, allowedAddonDirs, "Remove one of the two lines.",
				"%s is overruled by %s, which allows other folders", setting.name, place(other.file, other.line))
		}
	}
}

func foldersIn(value string) (folders []string) {
	for folder := range strings.SplitSeq(value, ",") {
		if folder = strings.TrimSpace(folder); folder != "" {
			folders = append(folders, folder)
		}
	}
	return folders
}

// parseSwitch reads a boolean as oduit does, but tells a slip from false.
func parseSwitch(written string) (on, understood bool) {
	switch strings.ToLower(strings.TrimSpace(written)) {
	case "1", "true", "yes", "on":
		return true, true
	case "0", "false", "no", "off":
		return false, true
	}
	return false, false
}
