package scss

import "testing"

func FuzzScan(f *testing.F) {
	f.Add(`$a: $b !default; @mixin m($c: $a) { x: "#{$c}" url(//a;b); } @each $d, $e in $f { @include m; } @import "g", 'h';`)
	f.Add("a { /* $b */ // $c\n &-#{$d} { e: '\\'' } } }")
	f.Fuzz(func(t *testing.T, src string) {
		for _, step := range Scan([]byte(src)).Steps {
			if got := src[step.Span.Start:step.Span.End]; got != step.Text {
				t.Errorf("the span of %q has %q", step.Text, got)
			}
		}
	})
}
