package project

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
)

// safetyMarks are runs of letters that occur in attempts at a safety key, and in none of Odoo's or oduit's other keys.
var safetyMarks = []struct {
	key   safetyKey
	marks []string
}{
	{writeProtect, []string{
		"writeprotect", "protectwrite", "protectdb", "protecteddb", "protectdatabase", "dbprotect", "databaseprotect", "dbrisklevel",
	}},
	{needsFlag, []string{"mutationflag", "needsmutation", "needmutation", "requiremutation", "requiresmutation", "allowmutation"}},
	{refuseDataLoss, []string{"dataloss", "refusedata", "refuseloss"}},
	{allowedAddonDirs, []string{
		"allowedaddon", "allowaddon", "alloweddir", "allowedfolder", "documentationallow", "documentationaddon",
	}},
}

// slipsOf are the spellings that a key may be a few keystrokes away from. Each is long, so that chance matches none.
var slipsOf = map[string]safetyKey{
	"writeprotect": writeProtect, "writeprotectdb": writeProtect, "mutationflag": needsFlag, "needsmutationflag": needsFlag,
	"refusedataloss": refuseDataLoss, "allowedaddondirs": allowedAddonDirs,
}

var agentForms = map[safetyKey]safetyKey{writeProtect: agentWriteProtect, needsFlag: agentNeedsFlag}

// safetyKeyNear returns the safety key that a key, given with the tables that it is in, is or resembles.
// Letter case and all that separates words are ignored.
func safetyKeyNear(path ...string) (key safetyKey, near bool) {
	whole := lettersOf(strings.Join(path, ""))
	key, near = markedKey(whole)
	if !near {
		key, near = misspeltKey(lettersOf(path[len(path)-1]))
	}
	if forAgents, exists := agentForms[key]; exists && strings.Contains(whole, "agent") {
		key = forAgents
	}
	return key, near
}

func markedKey(letters string) (safetyKey, bool) {
	for _, candidate := range safetyMarks {
		if slices.ContainsFunc(candidate.marks, func(mark string) bool { return strings.Contains(letters, mark) }) {
			return candidate.key, true
		}
	}
	return safetyKey{}, false
}

func misspeltKey(letters string) (safetyKey, bool) {
	const maxMissingLetters = 3 // Closest also offers names that merely contain the letters
	letters = strings.TrimPrefix(strings.TrimPrefix(letters, "documentation"), "agent")
	for _, spelt := range spelling.Closest(letters, slices.Collect(maps.Keys(slipsOf))) {
		if len(spelt)-len(letters) <= maxMissingLetters {
			return slipsOf[spelt], true
		}
	}
	return safetyKey{}, false
}

func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

var (
	confKey  = lazyregexp.Compile(`^\s*(\w[\w .-]*?)\s*(?:[=:]|$)`)
	tableKey = lazyregexp.Compile(`(?:^[\s-]*|[{,]\s*)["']?(\w[\w.-]*)["']?\s*[=:]`)
)

// keysWrittenIn returns what a reader would take for keys in a line, whatever a parser makes of it.
func keysWrittenIn(line string, format Format) (names []string) {
	pattern := tableKey
	if format == FormatConf {
		pattern = confKey
	}
	line, _, _ = strings.Cut(line, "#")
	for _, match := range pattern.FindAllStringSubmatch(line, -1) {
		names = append(names, match[1])
	}
	return names
}
