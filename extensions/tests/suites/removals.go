package suites

import (
	"path"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/runtime/git"
)

// definitions matches, for each kind of data file, a line that gives something the name by which others use it.
var definitions = map[string]*lazyregexp.Regexp{
	".xml": lazyregexp.Compile(`\s(?:id|t-name)\s*=\s*['"]([\w.-]+)`),
	".csv": lazyregexp.Compile(`^"?([\w.-]+)`),
}

// removedNames lists what a change has removed or renamed: what its old lines defined, and its new lines do not.
func (p *picker) removedNames(c change) []string {
	if path.Ext(c.relative) == ".py" {
		return p.removedFromPython(c, namesOf)
	}
	pattern := definitions[path.Ext(c.relative)]
	if pattern == nil {
		return nil
	}
	definedBy := func(line string) (names []string) {
		for _, match := range pattern.FindAllStringSubmatch(line, -1) {
			names = append(names, match[1])
		}
		return names
	}
	removed := words{}
	for _, hunk := range c.hunks {
		for _, line := range hunk.Removed {
			removed.add(definedBy(line)...)
		}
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

// removedFromPython lists the names that a file declares less often than before the change.
func (p *picker) removedFromPython(c change, declared func(*python.File) []string) []string {
	present := p.texts.file(c.path())
	left := map[string]int{}
	for _, name := range declared(python.Scan(present)) {
		left[name]++
	}
	removed := words{}
	for _, name := range declared(python.Scan(git.Undo(present, c.hunks))) {
		if left[name]--; left[name] < 0 {
			removed.add(name)
		}
	}
	return removed.sorted()
}

// membersOf lists the methods and the fields of a file's classes. What a call gives may be a field.
func membersOf(file *python.File) (names []string) {
	for _, class := range file.Classes {
		for _, method := range class.Methods {
			names = append(names, method.Name)
		}
		for _, assignment := range class.Assignments {
			if assignment.Value.Kind == python.Call {
				names = append(names, assignment.Name)
			}
		}
	}
	return names
}

// namesOf lists all that other files can use of a file by name.
func namesOf(file *python.File) []string {
	names := membersOf(file)
	for _, class := range file.Classes {
		names = append(names, class.Name)
		for _, assignment := range class.Assignments {
			if assignment.Name == "_name" {
				names = append(names, assignment.Value.AsString())
			}
		}
	}
	for _, function := range file.Functions {
		names = append(names, function.Name)
	}
	for _, assignment := range file.Assignments {
		names = append(names, assignment.Name)
	}
	return names
}
