package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// scope resolves the names of one file against the addons it depends on.
type scope struct {
	file    *source
	visible []*source
}

var (
	envLookup   = regexp.MustCompile(`\benv\[["']([\w.]+)["']\]$`)
	nameBinding = regexp.MustCompile(`(?m)\bfor +(\w+) +in +([\w.]+(?:\[["'][\w.]+["']\])?)|^\s*(\w+) *= *([\w.]+(?:\[["'][\w.]+["']\])?)\r?$`)
)

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// widen grows an offset into the run of word bytes and extra bytes around it.
func widen(text string, offset int, extra string) span {
	belongs := func(c byte) bool { return isWordByte(c) || strings.IndexByte(extra, c) >= 0 }
	s := span{offset, offset}
	for s.start > 0 && belongs(text[s.start-1]) {
		s.start--
	}
	for s.end < len(text) && belongs(text[s.end]) {
		s.end++
	}
	return s
}

// resolve finds the declarations of the model string, attribute or name at an offset.
func (c scope) resolve(offset int) (origin span, targets []*symbol) {
	text := c.file.text
	if strings.HasPrefix(text, "{") {
		return origin, nil // a manifest names no model
	}
	if dotted := widen(text, offset, "."); dotted.start > 0 && dotted.end < len(text) && strings.IndexByte(`"'`, text[dotted.start-1]) >= 0 && text[dotted.end] == text[dotted.start-1] {
		return span{dotted.start - 1, dotted.end + 1}, c.classesOf(text[dotted.start:dotted.end])
	}
	origin = widen(text, offset, "")
	return origin, named(c.candidates(origin.start), text[origin.start:origin.end])
}

// candidates lists what a word starting at the offset could name.
func (c scope) candidates(offset int) []*symbol {
	if offset > 0 && c.file.text[offset-1] == '.' {
		return c.membersOf(offset-1, 0)
	}
	if class := enclosing(c.file.symbols, offset); class != nil {
		if member := enclosing(class.children, offset); member != nil && member.nameAt.start == offset {
			return []*symbol{member}
		}
	}
	return c.file.symbols
}

func enclosing(symbols []*symbol, offset int) *symbol {
	if i := slices.IndexFunc(symbols, func(s *symbol) bool { return s.whole.touches(offset) }); i >= 0 {
		return symbols[i]
	}
	return nil
}

func named(symbols []*symbol, name string) []*symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(s *symbol) bool { return s.name != name })
}

func (c scope) classesOf(model string) (classes []*symbol) {
	for _, file := range c.visible {
		for _, class := range file.symbols {
			if model != "" && class.model == model {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

// modelMembers includes those of the models it inherits.
func (c scope) modelMembers(model string) (members []*symbol) {
	models := []string{model}
	for i := 0; i < len(models); i++ {
		for _, class := range c.classesOf(models[i]) {
			members = append(members, class.children...)
			for _, parent := range class.inherits {
				if !slices.Contains(models, parent) {
					models = append(models, parent)
				}
			}
		}
	}
	return members
}

// membersOf lists the attributes of the expression that ends at an offset.
func (c scope) membersOf(end, depth int) []*symbol {
	const deepest = 16 // names may be bound to each other
	text := c.file.text
	if lookup := envLookup.FindStringSubmatch(text[strings.LastIndexByte(text[:end], '\n')+1 : end]); lookup != nil {
		return c.modelMembers(lookup[1])
	}
	start := widen(text, end, "").start
	name, top := text[start:end], enclosing(c.file.symbols, end)
	switch {
	case top == nil || depth > deepest:
		return nil
	case start > 0 && text[start-1] == '.':
		for _, field := range named(c.membersOf(start-1, depth+1), name) {
			if field.comodel != "" {
				return c.modelMembers(field.comodel)
			}
		}
		return nil
	case name == "self" && top.model == "":
		return top.children
	case name == "self":
		return c.modelMembers(top.model)
	}
	body := cmp.Or(enclosing(top.children, end), top).whole
	for _, match := range nameBinding.FindAllStringSubmatchIndex(text[body.start:body.end], -1) {
		bound, valueEnd := span{max(match[2], match[6]), max(match[3], match[7])}, max(match[5], match[9])
		if text[body.start+bound.start:body.start+bound.end] == name {
			return c.membersOf(body.start+valueEnd, depth+1)
		}
	}
	return nil
}
