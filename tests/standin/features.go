package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// handler is nil for a request that this version does not know.
func (s *server) handler(method string) func(message) any {
	switch method {
	case "textDocument/definition":
		return s.definition
	case "textDocument/hover":
		return s.hover
	case "textDocument/references":
		return s.references
	case "textDocument/completion":
		return s.completion
	case "textDocument/documentSymbol":
		return s.documentSymbols
	case "workspace/symbol":
		return s.workspaceSymbols
	case "workspaceSymbol/resolve":
		return func(m message) any { return decode[object](s, m, "name", "kind", "location.uri") }
	}
	if !s.switches.modern() {
		return nil
	}
	switch method {
	case "textDocument/declaration":
		return s.definition
	case "textDocument/semanticTokens/full":
		return s.semanticTokens
	case "completionItem/resolve":
		return func(m message) any { return decode[object](s, m, "label") }
	}
	return nil
}

type documentParams struct {
	TextDocument struct{ URI string }
	Position     position
}

func (s *server) sourceOf(m message) *source {
	doc := s.index.documents[pathOf(decode[documentParams](s, m, "textDocument.uri").TextDocument.URI)]
	if doc == nil || !s.indexed {
		return nil
	}
	return doc.source()
}

// at reports false for a file that is not held and for a line past its end.
func (s *server) at(m message) (c scope, offset int, ok bool) {
	params := decode[documentParams](s, m, "position.line", "position.character")
	file := s.sourceOf(m)
	if file == nil {
		return c, 0, false
	}
	offset, ok = s.encoding.offset(file.text, params.Position)
	return scope{file, s.index.visibleFrom(file.path)}, offset, ok
}

func (s *server) location(file *source, where span) object {
	return object{"uri": uriOf(file.path), "range": s.encoding.rangeOf(file.text, where)}
}

func (s *server) definition(m message) any {
	c, offset, ok := s.at(m)
	if !ok {
		return nil
	}
	origin, targets := c.resolve(offset)
	links := []object{}
	for _, target := range targets {
		text, selection := target.file.text, target.target()
		if s.switches.modern() {
			selection.end = selection.start + strings.IndexAny(text[selection.start:selection.end]+"\n", "\r\n")
		}
		link := object{
			"targetUri":            uriOf(target.file.path),
			"targetRange":          s.encoding.rangeOf(text, target.target()),
			"targetSelectionRange": s.encoding.rangeOf(text, selection),
		}
		if !isWordByte(c.file.text[origin.start]) { // OdooLS gives the origin of strings only
			link["originSelectionRange"] = s.encoding.rangeOf(c.file.text, origin)
		}
		links = append(links, link)
	}
	return links
}

func (s *server) hover(m message) any {
	c, offset, ok := s.at(m)
	if !ok {
		return nil
	}
	origin, targets := c.resolve(offset)
	if len(targets) == 0 {
		return nil
	}
	kind := map[int]string{kindClass: "class", kindMethod: "method", kindFunction: "function", kindVariable: "variable"}[targets[0].kind]
	return object{
		"contents": object{"kind": "markdown", "value": fmt.Sprintf("```python\n(%s) %s\n```", kind, targets[0].name)},
		"range":    s.encoding.rangeOf(c.file.text, origin),
	}
}

// references finds nothing in Python before 1.3. Later, it finds the workspace's uses.
func (s *server) references(m message) any {
	decode[object](s, m, "context.includeDeclaration")
	c, offset, ok := s.at(m)
	if !ok || !s.switches.modern() {
		return nil
	}
	origin, targets := c.resolve(offset)
	locations := []object{}
	if len(targets) == 0 {
		return locations
	}
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.Trim(c.file.text[origin.start:origin.end], `"'`)) + `\b`)
	for _, doc := range s.index.sorted() {
		if !s.inWorkspace(doc.path) {
			continue
		}
		user := scope{doc.source(), s.index.visibleFrom(doc.path)}
		for _, match := range word.FindAllStringIndex(user.file.text, -1) {
			if use, found := user.resolve(match[0]); slices.ContainsFunc(found, func(f *symbol) bool { return slices.Contains(targets, f) }) {
				locations = append(locations, s.location(user.file, use))
			}
		}
	}
	return locations
}

func (s *server) completion(m message) any {
	c, offset, ok := s.at(m)
	if !ok {
		return nil
	}
	start := widen(c.file.text, offset, "").start
	items := []object{}
	for _, candidate := range c.candidates(start) {
		if strings.HasPrefix(candidate.name, c.file.text[start:offset]) {
			items = append(items, object{"label": candidate.name})
		}
	}
	return object{"isIncomplete": false, "items": items}
}

func (s *server) documentSymbols(m message) any {
	if file := s.sourceOf(m); file != nil && len(file.symbols) > 0 {
		return s.outline(file.symbols)
	}
	return nil
}

func (s *server) outline(symbols []*symbol) (list []object) {
	for _, sym := range symbols {
		where := s.encoding.rangeOf(sym.file.text, sym.target())
		entry := object{"name": sym.name, "kind": sym.kind, "range": where, "selectionRange": where}
		if sym.children != nil {
			entry["children"] = s.outline(sym.children)
		}
		list = append(list, entry)
	}
	return list
}

// flatten lists symbols in the order of the text.
func flatten(symbols []*symbol) (all []*symbol) {
	for _, sym := range symbols {
		all = append(append(all, sym), sym.children...)
	}
	return all
}

// workspaceSymbols matches loosely and has no limit. Models are named in quotes.
func (s *server) workspaceSymbols(m message) any {
	query := strings.ToLower(decode[struct{ Query string }](s, m, "query").Query)
	list := []object{}
	for _, doc := range s.index.sorted() {
		for _, sym := range flatten(doc.source().symbols) {
			names := []string{sym.name}
			if sym.model != "" {
				names = append(names, `"`+sym.model+`"`)
			}
			for _, name := range names {
				if sym.kind != kindVariable && isSubsequence(query, strings.ToLower(name)) {
					entry := object{"name": name, "kind": sym.kind, "location": s.location(sym.file, sym.whole)}
					if sym.parent != nil {
						entry["kind"], entry["containerName"] = kindFunction, sym.parent.name
					}
					list = append(list, entry)
				}
			}
		}
	}
	return list
}

func isSubsequence(query, name string) (found bool) {
	for _, r := range query {
		if _, name, found = strings.Cut(name, string(r)); !found {
			return false
		}
	}
	return true
}

var (
	tokenTypes = []string{"class", "method", "function", "variable"}
	tokenKinds = []int{kindClass, kindMethod, kindFunction, kindVariable}
)

func (s *server) semanticTokens(m message) any {
	file := s.sourceOf(m)
	if file == nil {
		return nil
	}
	data, previous := []uint32{}, position{}
	for _, sym := range flatten(file.symbols) {
		at := s.encoding.position(file.text, sym.nameAt.start) // never two on a line
		data = append(data, at.Line-previous.Line, at.Character, uint32(len(sym.name)), uint32(slices.Index(tokenKinds, sym.kind)), 0)
		previous = at
	}
	return object{"data": data}
}
