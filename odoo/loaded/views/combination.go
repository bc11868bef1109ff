package views

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"oduit-ls/odoo/syntax/xml"
)

// Fault is an instruction of a view that could not be carried out.
type Fault struct {
	Spec    *xml.Node
	Message string
	// Unmatched is set if the instruction is sound, but finds nothing.
	Unmatched bool
	// Undecided is set if the fault may be ours, not the view's.
	Undecided bool
}

// Combination is an arch with views applied to it. It goes on past a fault, and stops at a limit.
type Combination struct {
	Arch    *xml.Node // nil if the first view has none
	Applied []*View
	Faults  []Fault
	// Targets holds, for each locator, the element that it found.
	Targets map[*xml.Node]*xml.Node
	// Changes are the locators that moved an element or set an attribute, in order.
	Changes []*xml.Node

	// Refusal is the last of the faults if a limit was passed. Arch is then unfinished, and not to be relied on.
	Refusal *Fault

	tally
	located []Locator
	marks   []mark        // for each applied view, how far the combination was before it
	turns   map[*View]int // the index of each view in Applied
	journal *journal

	names      *names
	walkBudget int               // how many more elements may be visited before the index is used
	lastPlaces map[*xml.Node]int // by parent, where placeOf last found a child
	plain      bool
}

// tally holds the counters of a combination.
type tally struct{ copiedElements, copiedBytes, undecidedFaults int }

// mark holds the counters of a combination, and the lengths of its lists.
type mark struct {
	tally
	faults, changes, located, journal int
}

func (c *Catalog) newCombination() *Combination {
	combined := &Combination{
		Targets: map[*xml.Node]*xml.Node{}, turns: map[*View]int{}, lastPlaces: map[*xml.Node]int{},
		walkBudget: c.walkBudget, plain: c.plain,
	}
	if c.plain {
		combined.walkBudget = math.MaxInt
	}
	return combined
}

// Start begins a combination of views that no catalog holds. The caller may change its root between two views.
func Start(root *View) *Combination {
	combined := (&Catalog{walkBudget: math.MaxInt}).newCombination()
	combined.Arch = root.Arch()
	combined.Add(root)
	return combined
}

// Add applies one more view. The first is the one whose arch the combination already has.
func (c *Combination) Add(view *View) {
	before := mark{tally: c.tally, faults: len(c.Faults), changes: len(c.Changes), located: len(c.located)}
	if c.journal != nil {
		before.journal = len(c.journal.undo)
	}
	c.turns[view] = len(c.Applied)
	c.Applied, c.marks = append(c.Applied, view), append(c.marks, before)
	if len(c.Applied) == 1 {
		return
	}
	if specs := view.Arch(); specs != nil {
		c.apply(specs)
	}
}

// takeBackFrom makes the combination what it was before one of its views was applied.
func (c *Combination) takeBackFrom(turn int) {
	before := c.marks[turn]
	c.journal.rollBack(before.journal)
	for _, view := range c.Applied[turn:] {
		delete(c.turns, view)
	}
	for _, locator := range c.located[before.located:] {
		delete(c.Targets, locator.Spec)
	}
	for _, change := range c.Changes[before.changes:] {
		delete(c.Targets, change)
	}
	c.Applied, c.marks, c.located = c.Applied[:turn], c.marks[:turn], c.located[:before.located]
	c.Faults, c.Changes = c.Faults[:before.faults], c.Changes[:before.changes]
	c.tally, c.Refusal = before.tally, nil
}

func (c *Combination) addFault(fault Fault) {
	c.Faults = append(c.Faults, fault)
	if fault.Undecided {
		c.undecidedFaults++
	}
}

func (c *Combination) fail(spec *xml.Node, format string, args ...any) {
	c.addFault(Fault{Spec: spec, Message: fmt.Sprintf(format, args...)})
}

// IsUndecided reports whether one of the faults may be ours, so that the others prove nothing.
func (c *Combination) IsUndecided() bool { return c.undecidedFaults > 0 }

// Locator is an element of a view that has found another.
type Locator struct {
	Spec, Target *xml.Node
	FieldPath    []string // of the target, when it was found
}

// LocatorsOf lists those of one view that have found their target, in the order in which they were applied.
func (c *Combination) LocatorsOf(view *View) []Locator {
	turn, applied := c.turns[view]
	if !applied {
		return nil
	}
	end := len(c.located)
	if turn+1 < len(c.marks) {
		end = c.marks[turn+1].located
	}
	return c.located[c.marks[turn].located:end]
}

// Landed is an attribute in a combined arch.
type Landed struct {
	Element   *xml.Node
	Attr      xml.Attr
	FieldPath []string // of the element
}

// AttributesOf lists the attributes of the arch that one view has written, in the order of the view's file.
// They are those of its own elements and those that it has set on others, less what a later view has replaced.
func (c *Combination) AttributesOf(view *View) (landed []Landed) {
	for node := range c.among(key{by: byOrigin, origin: &view.Origin}) {
		for _, attr := range node.Attrs {
			if cmp.Or(attr.Origin, node.Origin) == &view.Origin {
				landed = append(landed, Landed{node, attr, FieldPath(node)})
			}
		}
	}
	// Several share a span if $0 has copied an element, or if they are not written in the file.
	slices.SortFunc(landed, func(a, b Landed) int {
		switch {
		case a.Attr.Span.Start != b.Attr.Span.Start:
			return cmp.Compare(a.Attr.Span.Start, b.Attr.Span.Start)
		case a.Element == b.Element:
			return cmp.Compare(a.Attr.Name, b.Attr.Name)
		case c.precedes(a.Element, b.Element):
			return -1
		}
		return 1
	})
	return landed
}
