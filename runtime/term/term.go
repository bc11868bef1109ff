// Package term colours text for a terminal.
package term

import (
	"os"
	"strings"
	"unicode"
)

// Palette is false where colour is not wanted.
type Palette bool

// IsTerminal reports whether a person is likely to be reading.
func IsTerminal(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// For follows the conventions NO_COLOR and CLICOLOR_FORCE.
func For(file *os.File) Palette {
	forced := os.Getenv("CLICOLOR_FORCE")
	return Palette(os.Getenv("NO_COLOR") == "" && (forced != "" && forced != "0" || IsTerminal(file) && os.Getenv("TERM") != "dumb"))
}

// Plain keeps someone else's text from steering the terminal.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func (p Palette) with(code, text string) string {
	if !p {
		return Plain(text)
	}
	return "\x1b[" + code + "m" + Plain(text) + "\x1b[0m"
}

// Bold is for headings and places.
func (p Palette) Bold(text string) string { return p.with("1", text) }

// Faint is for details.
func (p Palette) Faint(text string) string { return p.with("2", text) }

// Status colours a text as ok, warning or error.
func (p Palette) Status(status, text string) string {
	return p.with(map[string]string{"ok": "32", "warning": "1;33", "error": "1;31"}[status], text)
}
