package suites

import (
	"cmp"
	"path"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

// definitions matches, for each kind of file, a line that gives something the name by which others use it.
var definitions = map[string]*lazyregexp.Regexp{
	".py": lazyregexp.Compile(`^\s*(?:async\s+)?(?:def|class)\s+(\w+)|^\s+(\w+)\s*=\s*fields\.` +
		`|^\s+_name\s*=\s*['"]([\w.]+)|^(\w+)\s*=`),
	".xml": lazyregexp.Compile(`\s(?:id|t-name)\s*=\s*['"]([\w.-]+)`),
	".csv": lazyregexp.Compile(`^"?([\w.-]+)`),
}

// removedNames lists what a change has removed or renamed: what its old lines defined, and its new lines do not.
func (p *picker) removedNames(c change) []string {
	pattern := definitions[path.Ext(c.relative)]
	if pattern == nil {
		return nil
	}
	definedBy := func(line string) (names []string) {
		for _, match := range pattern.FindAllStringSubmatch(line, -1) {
			names = append(names, cmp.Or(match[1:]...))
		}
		return names
	}
	removed := words{}
	for _, line := range c.removed {
		removed.add(definedBy(line)...)
	}
	for _, lines := range c.lines {
		if lines.First == 0 {
			continue // git's place for lines that were removed from the very top
		}
		for line := range strings.Lines(string(p.texts.lines(c.path(), lines))) {
			for _, name := range definedBy(line) {
				delete(removed, name)
			}
		}
	}
	return removed.sorted()
}
