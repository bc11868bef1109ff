package python

import "strings"

var (
	ignored   = wordSet("pass del raise assert global nonlocal return break continue")
	augmented = wordSet("+= -= *= /= //= %= **= @= &= |= ^= <<= >>=")
)

// statements reads the simple statements of l from start on.
func (s *scanner) statements(l line, start int, class *Class) {
	var imports []Import
	assignments := s.assigned[:0]
	defer func() { s.assigned = assignments }()
	if !s.parse(l, start, l.end, func(p *valueParser) {
		for !p.atEnd() {
			switch {
			case p.take("import"):
				imports = p.importModules(imports)
			case p.take("from"):
				imports = p.importNames(imports)
			case ignored[string(p.bytes())] || p.at("type") && tokenAt(p.src, p.token.end).kind == nameToken:
				for !p.atEnd() && !p.at(";") {
					p.advance()
				}
			default:
				assignments = p.assignment(assignments, l.lines)
			}
			if !p.take(";") {
				return
			}
		}
	}) {
		s.noteBroken(class, l, string(s.wordAt(l.start)))
		return
	}
	for _, imported := range imports {
		imported.Line = l.lines.First
		s.file.Imports = append(s.file.Imports, imported)
	}
	if class != nil {
		for _, assignment := range assignments {
			assignment.Nested = start != l.start || l.indent != s.bodyIndent
			class.Assignments = append(class.Assignments, assignment)
		}
		return
	}
	for _, assignment := range assignments {
		// A module's tables can be huge, and no declaration refers to them.
		const maxItems = 32
		if value := &assignment.Value; len(value.Items) > maxItems {
			*value = Value{Kind: Computed, Span: value.Span}
		}
		s.file.Assignments = append(s.file.Assignments, assignment)
	}
}

func (p *valueParser) dottedName() string {
	parts := []string{p.name()}
	for p.take(".") {
		parts = append(parts, p.name())
	}
	return strings.Join(parts, ".")
}

func (p *valueParser) alias() string {
	if p.take("as") {
		return p.name()
	}
	return ""
}

func (p *valueParser) importModules(imports []Import) []Import {
	for more := true; more; more = p.take(",") {
		imports = append(imports, Import{Module: p.dottedName(), Alias: p.alias()})
	}
	return imports
}

func (p *valueParser) importNames(imports []Import) []Import {
	var from Import
	for ; p.at(".") || p.at("..."); p.advance() {
		from.Level += len(p.bytes())
	}
	if from.Level == 0 || !p.at("import") {
		from.Module = p.dottedName()
	}
	p.expect("import")
	if p.take("*") {
		from.Name = "*"
		return append(imports, from)
	}
	bracketed := p.take("(")
	for more := true; more && !(bracketed && p.at(")")); more = p.take(",") {
		from.Name, from.Alias = p.name(), p.alias()
		imports = append(imports, from)
	}
	if bracketed {
		p.expect(")")
	}
	return imports
}

// assignment reads any expression statement, and adds the names that it binds.
func (p *valueParser) assignment(found []Assignment, lines Lines) []Assignment {
	value := p.expressions()
	if augmented[string(p.bytes())] {
		p.advance()
		return bind(found, value, Value{Kind: Computed, Span: p.expressions().Span}, lines)
	}
	if p.take(":") {
		p.expression()
	}
	var targets []Value
	for p.take("=") {
		targets = append(targets, value)
		value = p.expressions()
	}
	for _, target := range targets {
		found = bind(found, target, value, lines)
	}
	return found
}

func bind(found []Assignment, target, value Value, lines Lines) []Assignment {
	if target.Kind == Name && !strings.Contains(target.Text, ".") {
		return append(found, Assignment{Name: target.Text, NameSpan: target.Span, Lines: lines, Value: value})
	}
	if !target.IsSequence() {
		return found
	}
	for i, item := range target.Items {
		part := Value{Kind: Computed, Span: value.Span}
		if value.IsSequence() && len(value.Items) == len(target.Items) {
			part = value.Items[i]
		}
		found = bind(found, item, part, lines)
	}
	return found
}
