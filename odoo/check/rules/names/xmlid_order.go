package names

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "xmlid-order",
	Severity: check.Error,
	Summary:  "A record is used before it is loaded.",
	Explanation: "Odoo loads data files in the order of the manifest, and each from top to bottom. An update hides " +
		"the fault, since the record is then in the database; the next fresh install fails.\n\n" +
		"The fix moves the needed file up in the manifest, or the needed record up in its file. There is " +
		"none if the two need each other, and it is unsafe if the move changes which of two declarations of " +
		"a record comes last.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <menuitem id="books" name="Books" parent="top"/>
    <menuitem id="top" name="Library"/>
</odoo>
`,
		Good: `<odoo>
    <menuitem id="top" name="Library"/>
    <menuitem id="books" name="Books" parent="top"/>
</odoo>
`,
	},
	Fix:       check.SafeAndUnsafeFix,
	Reference: checkLoadOrder,
})

func checkLoadOrder(p *check.Pass, ref *refs.Reference) {
	verdict := facts.Judge(p, ref)
	if verdict.Fault != facts.TooEarly {
		return
	}
	record := verdict.Record
	if record.File == p.File.Order && record.Span.Touches(int(ref.Span.Start)) {
		p.Report(ref.Span, "%s is used in the record that makes it", ref.Name).
			Remedy("Name another record, or set this value in a second record with the same id.")
		return
	} else if record.File == p.File.Order {
		p.Report(ref.Span, "%s is used before it is declared, on line %d", ref.Name, record.Line).
			Remedy("Move that record above this one.").Fix(moveOfRecord(p, record))
		return
	}
	file := p.Within(record.Path)
	p.Report(ref.Span, "%s is used before its file %s is loaded", ref.Name, file).
		Remedy("List " + file + " before this file in the manifest.").Fix(moveOfFiles(p))
}

// need is a place in a data file that needs one of the addon's records while it is loaded.
type need struct {
	at     int32
	record scope.Declaration
}

// needsOf lists the needs of a data file, in the order of its text.
var needsOf = check.PerKey(func(p *check.Pass, file string) (needs []need) {
	for _, ref := range p.Open(file).References() {
		isNeed := ref.Kind == refs.XMLID && ref.MustExist() && ref.Use != refs.Declaration &&
			!facts.IsLookedUpLater(&ref)
		if records := p.Declarations(p.Addon)[ref.Name]; isNeed && len(records) > 0 && p.Owner(ref.Name) == p.Addon {
			needs = append(needs, need{ref.Span.Start, records[0]})
		}
	}
	slices.SortStableFunc(needs, func(a, b need) int { return cmp.Compare(a.at, b.at) })
	return needs
})

// moveOfFiles lists before the pass's file all the later ones that it needs, each after those that it needs in turn.
var moveOfFiles = check.PerFile(func(p *check.Pass) edit.Fix {
	files, own := p.Addon.Data().Files, p.File.Order
	var moved []int
	started, circular := map[int]bool{}, false
	var visit func(file int)
	visit = func(file int) {
		started[file] = true
		for _, need := range needsOf(p, files[file].Path) {
			needed := need.record.File
			switch {
			case needed < own || needed == file || files[needed].Demo != p.File.Demo:
			case !started[needed]:
				visit(needed)
				moved = append(moved, needed)
			case !slices.Contains(moved, needed):
				circular = true
			}
		}
	}
	visit(own)
	list, places := entriesOf(p)
	var entries []int
	var titles []string
	for _, file := range append(moved, own) {
		place, listed := places[files[file].Path]
		if circular || !listed || len(moved) == 0 {
			return edit.Fix{}
		}
		entries, titles = append(entries, place), append(titles, p.Within(files[file].Path))
	}
	return edit.Fix{
		Title: "List " + strings.Join(titles[:len(moved)], ", ") + " before " + p.File.Relative,
		Safe:  !slices.ContainsFunc(moved, func(file int) bool { return overwritesSince(p, file, own) }),
		Edits: facts.Manifest(p).Own(list.Move(entries[:len(moved)], entries[len(moved)])),
	}
})

// entriesOf gives the manifest's list that has the pass's file, and the first place in it of each path.
func entriesOf(p *check.Pass) (*fix.List, map[string]int) {
	key := "data"
	if p.File.Demo {
		key = "demo"
	}
	list, places := facts.Manifest(p).List(key), map[string]int{}
	if list == nil {
		return nil, nil
	}
	for i, entry := range slices.Backward(p.Addon.Manifest().Value.Get(key).Items) {
		places[p.Addon.Path(entry.AsString())] = i
	}
	return list, places
}

// overwritesSince reports whether a data file declares a record again that a file from the given one on has declared.
func overwritesSince(p *check.Pass, file, first int) bool {
	isPassed := func(other scope.Declaration) bool { return first <= other.File && other.File < file }
	return slices.ContainsFunc(p.Addon.Data().Files[file].Records, func(record datafile.Record) bool {
		return slices.ContainsFunc(p.Declarations(p.Addon)[index.Qualify(p.Addon.Name, record.ID)], isPassed)
	})
}

// moveOfRecord puts a record above the first element of its file that needs it, so that each problem with the same
// record gets the same fix. The record must need nothing that it would pass, and stay in the same <data>.
func moveOfRecord(p *check.Pass, record scope.Declaration) edit.Fix {
	src, element, needs := p.File.Source(), p.Element(record.Record), needsOf(p, p.File.Path)
	first := slices.IndexFunc(needs, func(need need) bool { return need.record.Record == record.Record })
	if element == nil || first < 0 || element.Parent.Tag == "menuitem" {
		return edit.Fix{}
	}
	siblings := element.Parent.Children
	at := slices.IndexFunc(siblings, func(node *xml.Node) bool { return node.Span.Touches(int(needs[first].at)) })
	if at < 0 || siblings[at] == element {
		return edit.Fix{}
	}
	user, moved := withComment(p, siblings[at].Span), withComment(p, element.Span)
	needsWhatItPasses := slices.ContainsFunc(needs, func(need need) bool {
		isPassed := user.Start <= need.record.Span.Start && need.record.Span.Start < moved.Start
		return moved.Touches(int(need.at)) && need.record.File == record.File && isPassed
	})
	if needsWhatItPasses || !fix.StartsLine(src, user.Start) || !fix.StartsLine(src, moved.Start) ||
		!fix.EndsLine(src, moved.End) {
		return edit.Fix{}
	}
	lines := fix.Lines(src, moved)
	written := string(src[lines.Start:lines.End])
	// A blank line that sets the record apart goes with it.
	if above := len(bytes.TrimRight(src[:lines.Start], " \t\r\n")); fix.NextLine(src, int32(above)) < lines.Start {
		lines.Start, written = fix.NextLine(src, int32(above)), written+"\n"
	}
	return edit.Fix{
		Title: "Move the record " + record.ID + " up", Safe: true,
		Edits: []edit.Edit{fix.Insert(fix.LineStart(src, user.Start), written), fix.Replace(lines, "")},
	}
}

// withComment widens the span of an element to a comment that stands on the line above it.
func withComment(p *check.Pass, element text.Span) text.Span {
	src := p.File.Source()
	end := int32(len(bytes.TrimRight(src[:element.Start], " \t\r\n")))
	comments := p.File.XML().Comments
	at, found := slices.BinarySearchFunc(comments, end, func(comment text.Span, end int32) int {
		return cmp.Compare(comment.End, end)
	})
	if found && p.File.Line(element.Start)-p.File.Line(end) <= 1 && fix.StartsLine(src, comments[at].Start) {
		element.Start = comments[at].Start
	}
	return element
}
