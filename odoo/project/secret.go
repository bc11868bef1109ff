package project

import (
	"fmt"
	"io"

	"oduit-ls/odoo/lazy"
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

// What marks a secret: a word in the key, or a password in a URL.
var (
	secretKey   = lazy.Compile(`(?i)passw|pwd|secret|token|key|dsn`)
	secretValue = lazy.Compile(`://[^/\s]*:[^\s]*@`)
)
