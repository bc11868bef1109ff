package qweb

import (
	"slices"
	"testing"

	"oduit-ls/odoo/text"
)

func texts(src string, spans []text.Span) (found []string) {
	for _, span := range spans {
		found = append(found, src[span.Start:span.End])
	}
	return found
}

func TestExpressions(t *testing.T) {
	for _, c := range []struct {
		attribute, value string
		want             []string
	}{
		{"t-if", "a and b", []string{"a and b"}},
		{"t-att-href", "o.url", []string{"o.url"}},
		{"t-attf-class", "x {{ a['b'] }} #{c}{d} ${e}", []string{" a['b'] ", "c"}},
		{"t-attf-class", "{{ never #{closed}", []string{"closed"}},
		{"t-call", "web.layout", nil},
		{"t-as", "line", nil},
		{"class", "{{ a }}", nil},
	} {
		if got := texts(c.value, Expressions(c.attribute, c.value)); !slices.Equal(got, c.want) {
			t.Errorf("%s=%q: got %q, want %q", c.attribute, c.value, got, c.want)
		}
	}
}

func TestInline(t *testing.T) {
	const subject = "Order {{ object.name ||| none }} of ${object.date} #{plain}"
	if got, want := texts(subject, append(Inline(subject, Braces), Inline(subject, Dollar)...)), []string{" object.name ", "object.date"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzPlaceholders(f *testing.F) {
	f.Add("a {{ b ||| c }} #{d} ${e} {{{ }}} #{")
	f.Fuzz(func(t *testing.T, src string) {
		for _, spans := range [][]text.Span{Inline(src, Braces), Expressions("t-attf-a", src)} {
			var end int32
			for _, span := range spans {
				if span.Start < end || span.End < span.Start || int(span.End) >= len(src) {
					t.Fatalf("%v after %d", span, end)
				}
				end = span.End
			}
		}
	})
}
