package series

import "testing"

func TestRanges(t *testing.T) {
	for _, c := range []struct {
		fact   Range
		number int
		want   bool
	}{
		{Since(18), 17, false}, {Since(18), 18, true}, {Until(17), 17, true}, {Until(17), 18, false},
		{Range{15, 16}, 14, false}, {Range{15, 16}, 16, true}, {Range{}, 12, true}, {Until(14), 12, true},
		// An unknown series and a later one are the newest.
		{Since(Assumed), 0, true}, {Until(Assumed - 1), 0, false}, {Since(Newest), 0, false}, {Until(Newest), Newest + 5, true},
	} {
		if got := c.fact.In(c.number); got != c.want {
			t.Errorf("%+v in %d: got %t", c.fact, c.number, got)
		}
	}
	if Until(17).DroppedIn() != 18 || Since(17).DroppedIn() != 0 {
		t.Error("DroppedIn is not the series after the last")
	}
}
