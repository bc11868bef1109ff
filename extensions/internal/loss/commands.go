package loss

import (
	"fmt"
	"strings"

	"oduit-ls/extensions/internal/drift"
	"oduit-ls/extensions/internal/live"
)

// copyCommand copies restored columns into those that they were probably renamed to. It is a step
// of its own, since that is a guess, and it is empty if there is none.
func (a *Assessment) copyCommand(after live.Layout) string {
	var arguments []string
	for _, item := range a.Items {
		old, renamed := a.layout[item.Table].Columns[item.Column], after[item.Table].Columns[item.ProbableRename]
		if item.Kind == drift.Column && item.Outcome == Lost && item.Values > 0 && old.Type != "" && old.Type == renamed.Type {
			const update = "UPDATE %s SET %s = %s WHERE %[3]s IS NOT NULL"
			arguments = append(arguments, "-c", fmt.Sprintf(update, quote(item.Table), quote(item.ProbableRename), quote(item.Column)))
		}
	}
	if arguments == nil {
		return ""
	}
	return a.psql(arguments...)
}

// psql is a line for a POSIX shell. It has no password, which psql asks for.
func (a *Assessment) psql(arguments ...string) string {
	words := []string{"psql", "-q", "-v", "ON_ERROR_STOP=1"}
	connection := a.db.Config.Database
	if connection.Host != "" {
		words = append(words, "-h", connection.Host)
	}
	if connection.Port != 0 {
		words = append(words, "-p", fmt.Sprint(connection.Port))
	}
	if connection.User != "" {
		words = append(words, "-U", connection.User)
	}
	words = append(append(words, "-d", a.db.Name), arguments...)
	for i, word := range words {
		if strings.ContainsFunc(word, needsShellQuotes) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func needsShellQuotes(r rune) bool {
	return !('a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("-_=./", r))
}
