// Package series is the one table of what differs between the series of Odoo. Other packages never compare
// a series with a number: they ask a row of the table, as in series.ListViews.In(number).
//
// A series is given by its number, such as 17. An unknown series, which is 0, counts as Assumed.
// The table holds only what cannot be read from the source of the project's own Odoo.
package series

import "fmt"

const (
	// Newest is the latest series that the table describes.
	Newest = 20
	// Assumed is the latest series that the table was tested against. It stands in for an unknown one.
	Assumed = 19
)

// Doubt says what an answer cannot promise in a series. It is empty for a series that was tested.
func Doubt(number int) string {
	switch {
	case number > Newest:
		return fmt.Sprintf("Odoo %d is newer than this oduit-ls knows; it is treated as %d, so what has changed since is missed or misjudged", number, Newest)
	case number > Assumed:
		return fmt.Sprintf("oduit-ls knows Odoo %d only from reading its source, and was never run on it; a change that it has missed may give a wrong answer", number)
	}
	return ""
}

// Range is the run of series in which a fact holds.
type Range struct {
	First int // 0 if it holds in every series up to Last
	Last  int // 0 if it still holds in the newest
}

// Since is the range from a series up to the newest.
func Since(first int) Range { return Range{First: first} }

// Until is the range from the oldest series up to and including the given one.
func Until(last int) Range { return Range{Last: last} }

// In reports whether the fact holds in a series. The zero Range holds in all of them.
func (r Range) In(number int) bool {
	number = Applied(number)
	return r.First <= number && (r.Last == 0 || number <= r.Last)
}

// String words the range for people.
func (r Range) String() string {
	switch {
	case r.First == 0 && r.Last == 0:
		return "all"
	case r.Last == 0:
		return fmt.Sprintf("%d and later", r.First)
	case r.First == 0:
		return fmt.Sprintf("%d and earlier", r.Last)
	}
	return fmt.Sprintf("%d to %d", r.First, r.Last)
}

// DroppedIn is the first series in which the fact no longer holds, or 0 if it still holds.
func (r Range) DroppedIn() int {
	if r.Last == 0 {
		return 0
	}
	return r.Last + 1
}

// Applied is the series whose facts apply: Assumed for an unknown one, and Newest for one later than the table.
func Applied(number int) int {
	if number <= 0 {
		return Assumed
	}
	return min(number, Newest)
}
