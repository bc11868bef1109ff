package project

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

var yamlError = lazyregexp.Compile(`^yaml: line (\d+): (.*)`)

func yamlProblem(err error) *text.Problem {
	if match := yamlError.FindStringSubmatch(err.Error()); match != nil {
		line, _ := strconv.Atoi(match[1])
		return &text.Problem{Line: line, Message: match[2]}
	}
	// Other messages may quote a value, such as a password that starts with *.
	return &text.Problem{Message: "the file is not valid YAML; it must be UTF-8, with quotes round any value that starts with a sign"}
}

func readYAML(src []byte) ([]entry, *text.Problem) {
	var document yaml.Node
	if err := yaml.Unmarshal(src, &document); err != nil {
		return nil, yamlProblem(err)
	}
	return yamlEntries(&document)
}

func yamlEntries(document *yaml.Node) ([]entry, *text.Problem) {
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, &text.Problem{Line: document.Line, Message: "the file holds no mapping of keys to values"}
	}
	reader := yamlReader{budget: maxConfigSize}
	reader.value(nil, document.Content[0], 0, 0)
	return reader.entries, reader.problem
}

type yamlReader struct {
	entries []entry
	problem *text.Problem
	budget  int // aliases could multiply a small file without end
}

func (r *yamlReader) value(key []string, node *yaml.Node, line, depth int) {
	if node.Alias != nil {
		node = node.Alias
	}
	r.budget -= 1 + len(node.Content) + len(node.Value)
	switch {
	case r.problem != nil:
	case depth > maxConfigDepth:
		r.problem = &text.Problem{Line: line, Message: tooDeep}
	case r.budget < 0:
		r.problem = &text.Problem{Line: line, Message: "aliases make the file larger than the limit"}
	case node.Kind == yaml.MappingNode:
		r.mapping(key, node, depth)
	case node.Kind == yaml.SequenceNode:
		found := entry{key: key, line: line}
		for _, item := range node.Content {
			if item.Alias != nil {
				item = item.Alias
			}
			r.budget -= len(item.Value)
			found.items = append(found.items, item.Value)
		}
		r.entries = append(r.entries, found)
	case node.Tag == "!!null":
		r.entries = append(r.entries, entry{key: key, line: line})
	default:
		r.entries = append(r.entries, entry{key, []string{node.Value}, line, node.Tag == "!!int" || node.Tag == "!!bool"})
	}
}

// mapping reads what << merges in first, since later entries win.
func (r *yamlReader) mapping(key []string, node *yaml.Node, depth int) {
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag != "!!merge" {
			continue
		}
		merged := pair[1:]
		if pair[1].Kind == yaml.SequenceNode {
			merged = pair[1].Content
		}
		for _, source := range slices.Backward(merged) {
			r.value(key, source, pair[0].Line, depth+1)
		}
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag != "!!merge" {
			r.value(append(slices.Clone(key), pair[0].Value), pair[1], pair[0].Line, depth+1)
		}
	}
}
