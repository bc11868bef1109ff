package text

import "testing"

func TestAnEmbeddedSpanLeadsBackToTheFile(t *testing.T) {
	const file = `a="x &lt; yz" "w&gt;"`
	var value Embedded
	value.Append([]byte("x "), Span{3, 5})
	value.Append([]byte("<"), Span{5, 9})
	value.Append([]byte(" yz"), Span{9, 12})
	value.Append([]byte("w"), Span{15, 16})
	value.Append([]byte(">"), Span{16, 20})
	for inner, want := range map[Span]string{
		{0, 1}: "x", {2, 3}: "&lt;", {0, 3}: "x &lt;", {4, 6}: "yz", {6, 7}: "w", {5, 7}: `z" "w`, {7, 8}: "&gt;",
	} {
		if got := value.Source(inner); file[got.Start:got.End] != want {
			t.Errorf("%q leads to %q, want %q", value.Text[inner.Start:inner.End], file[got.Start:got.End], want)
		}
	}
	if got := value.Source(Span{8, 8}); got != (Span{20, 20}) {
		t.Errorf("the end leads to %v", got)
	}
}
