package project

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"oduit-ls/odoo/text"
)

// readOdooConf returns the [options] of an odoo.conf, in which False means unset.
func readOdooConf(src []byte) ([]entry, *text.Problem) {
	sections, problem := parseINI(string(src))
	if problem != nil {
		return nil, problem
	}
	options, found := sections["options"]
	if !found {
		return nil, &text.Problem{Message: "there is no [options] section, in lower case"}
	}
	var entries []entry
	for _, option := range slices.Concat(sections["DEFAULT"], options) {
		found := entry{key: []string{odooParams, option.name}, line: option.line}
		if value := option.value(); value != "False" && value != "false" && value != "None" {
			found.items = []string{value}
		}
		entries = append(entries, found)
	}
	return entries, nil
}

type iniOption struct {
	name  string
	lines []string
	line  int
}

func (o *iniOption) value() string {
	return strings.TrimRightFunc(strings.Join(o.lines, "\n"), unicode.IsSpace)
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parseINI follows Python's RawConfigParser, which Odoo uses: no comments after
// a value, no quoting, no interpolation. INI libraries for Go differ there,
// and would cut a password short.
func parseINI(src string) (map[string][]*iniOption, *text.Problem) {
	sections := map[string][]*iniOption{}
	seen := map[[2]string]bool{}
	var section string
	var open *iniOption
	var openIndent int
	for index, raw := range strings.Split(lineEndings.Replace(src), "\n") {
		fail := func(format string, args ...any) *text.Problem {
			return &text.Problem{Line: index + 1, Message: fmt.Sprintf(format, args...)}
		}
		line := strings.TrimSpace(raw)
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";") {
			continue
		}
		indent := strings.Index(raw, line)
		if open != nil && (line == "" || indent > openIndent) {
			open.lines = append(open.lines, line)
			continue
		}
		if line == "" {
			continue
		}
		if end := strings.LastIndexByte(line, ']'); line[0] == '[' && end > 1 {
			section, open = line[1:end], nil
			if _, repeated := sections[section]; !repeated {
				sections[section] = nil
			} else if section != "DEFAULT" {
				return nil, fail("the section [%s] comes twice", section)
			}
			continue
		}
		separator := strings.IndexAny(line, "=:")
		if section == "" {
			return nil, fail("this line comes before any section; the file must start with [options]")
		}
		if separator < 1 {
			return nil, fail("this line is not of the form key = value")
		}
		name := strings.ToLower(strings.TrimSpace(line[:separator]))
		if seen[[2]string{section, name}] {
			return nil, fail("%s is set twice", name)
		}
		seen[[2]string{section, name}] = true
		open, openIndent = &iniOption{name, []string{strings.TrimSpace(line[separator+1:])}, index + 1}, indent
		sections[section] = append(sections[section], open)
	}
	return sections, nil
}
