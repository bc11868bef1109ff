package manifest

import (
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"oduit-ls/odoo/syntax/python"
)

// Keys lists the manifest's keys, sorted.
func (m *Manifest) Keys() []string { return slices.Sorted(maps.Keys(m.lines)) }

// JSON returns the manifest as written, or only some keys of it. What is None
// or no literal is left out of objects.
func (m *Manifest) JSON(only ...string) jsontext.Value {
	return appendObject(nil, m.Value, only)
}

// ObjectJSON returns a part of a manifest, or {} if that is no dict.
func ObjectJSON(dict python.Value) jsontext.Value {
	if dict.Kind != python.Dict {
		return jsontext.Value("{}")
	}
	return appendObject(nil, dict, nil)
}

// LiteralJSON converts any Python literal but None.
func LiteralJSON(value python.Value) (encoded jsontext.Value, known bool) {
	_, computed := value.FirstNonLiteral()
	return appendValue(nil, value), !computed && !isNull(value)
}

func appendObject(out []byte, dict python.Value, only []string) []byte {
	last := map[string]python.Value{}
	for pair := range slices.Chunk(dict.Items, 2) {
		last[keyOf(pair[0])] = pair[1]
	}
	out, separator := append(out, '{'), ""
	for pair := range slices.Chunk(dict.Items, 2) {
		key := keyOf(pair[0])
		value := last[key]
		delete(last, key)
		if isNull(value) || only != nil && !slices.Contains(only, key) {
			continue
		}
		out, _ = jsontext.AppendQuote(append(out, separator...), key)
		out, separator = appendValue(append(out, ':'), value), ","
	}
	return append(out, '}')
}

// keyOf mends invalid UTF-8 early, as two keys may then be the same.
func keyOf(v python.Value) string { return string([]rune(v.Text)) }

func isNull(v python.Value) bool {
	return v.Kind == python.Absent || v.Kind == python.None || v.Kind == python.Computed || v.Kind == python.Name || v.Kind == python.Call ||
		v.Kind == python.Number && math.IsInf(v.Float(), 0)
}

func appendValue(out []byte, v python.Value) []byte {
	switch {
	case isNull(v):
		return append(out, "null"...)
	case v.Kind == python.True:
		return append(out, "true"...)
	case v.Kind == python.False:
		return append(out, "false"...)
	case v.Kind == python.Number:
		return append(out, jsontext.Float(v.Float()).String()...)
	case v.Kind == python.String:
		out, _ = jsontext.AppendQuote(out, v.Text) // it mends invalid UTF-8, and only says so
		return out
	case v.Kind == python.Dict:
		return appendObject(out, v, nil)
	}
	out = append(out, '[')
	for i, item := range v.Items {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendValue(out, item)
	}
	return append(out, ']')
}
