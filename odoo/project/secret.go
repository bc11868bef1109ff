package project

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

// Redacted stands in for a secret wherever one is shown.
const Redacted = "***redacted***"

// Secret is a value that formatting, logging and encoding cannot reveal.
type Secret struct {
	// fmt prints unexported fields without asking them, but not what a
	// function would return.
	reveal func() string
}

// NewSecret hides value.
func NewSecret(value string) Secret {
	if value == "" {
		return Secret{}
	}
	return Secret{func() string { return value }}
}

// Reveal returns the value, for the one who has to send it.
func (s Secret) Reveal() string {
	if s.IsZero() {
		return ""
	}
	return s.reveal()
}

// IsZero reports whether the secret is empty.
func (s Secret) IsZero() bool { return s.reveal == nil }

func (s Secret) String() string {
	if s.IsZero() {
		return ""
	}
	return Redacted
}

// Format hides the value from every verb.
func (s Secret) Format(f fmt.State, _ rune) { io.WriteString(f, s.String()) }

// MarshalText hides the value from JSON, TOML and YAML.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// secretKey matches the name of a key whose value is a secret.
var secretKey = lazyregexp.Compile(`(?i)passw|pwd|secret|token|key|dsn`)

// secretInText matches a password in a URL, and one that is assigned to a name, as in a URL's query, in libpq's
// keywords or in a command's environment. Its groups are what surrounds the password.
var secretInText = lazyregexp.Compile(`(?i)(://[^/\s:]*:)\S*(@)|(passw(?:or)?d=)(?:'[^']*'|[^\s"]+)`)

// Redact hides the passwords in a text that is otherwise fit to be shown.
func Redact(text string) string {
	return secretInText.ReplaceAllString(text, "${1}${3}"+Redacted+"${2}")
}

// secretValue matches a value that may hold a password. It errs further on the safe side than secretInText can.
var secretValue = lazyregexp.Compile(`(?i)://[^/]*:.*@|://.*[?&][^=]*%|(pass|passwd|password|pwd|secret|token|_key)\s*=`)

// isSecret reports whether a configured value must never be shown.
func isSecret(key, value string) bool {
	return secretKey.MatchString(key) || secretValue.MatchString(value) || key == "db_name" && IsConnectionString(value)
}

// passwordFlag matches an option whose next argument is a password.
var passwordFlag = lazyregexp.Compile(`(?i)^--?[\w-]*(passw(or)?d|secret|token)$`)

// assignedName matches the start of a word such as PGPASSWORD=x, which may be shown.
var assignedName = lazyregexp.Compile(`^[\w-]+=`)

// redactCommand hides the passwords in the words of a command.
func redactCommand(words []string) (shown []string) {
	for i, word := range words {
		afterFlag := i > 0 && passwordFlag.MatchString(words[i-1])
		afterSSHPass := i > 1 && words[i-1] == "-p" && filepath.Base(words[i-2]) == "sshpass"
		inSSHPassFlag := i > 0 && len(word) > 2 && strings.HasPrefix(word, "-p") && filepath.Base(words[i-1]) == "sshpass"
		if afterFlag || afterSSHPass || inSSHPassFlag {
			word = Redacted
		} else if secretValue.MatchString(word) {
			word = assignedName.FindString(word) + Redacted
		}
		shown = append(shown, word)
	}
	return shown
}
