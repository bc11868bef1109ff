package views

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/syntax/xml"
)

func viewOf(id, parent, arch string, order int) *View {
	view := &View{Origin: xml.Origin{ID: id, Addon: "a"}, Parent: parent, Order: order, Primary: parent == "", Priority: 16}
	parsed := xml.Parse([]byte(arch)).Top.Children[0]
	view.Arch = func() *xml.Node { return parsed.Clone(&view.Origin) }
	return view
}

// inventor makes up views from few names, so that locators often find something, and often several things.
type inventor struct{ *rand.Rand }

func (r inventor) oneOf(choices ...string) string { return choices[r.IntN(len(choices))] }
func (r inventor) tag() string                    { return r.oneOf("field", "field", "group", "list") }
func (r inventor) name() string                   { return r.oneOf("a", "b", "c", "d") }

func (r inventor) content(count, depth int) (written string) {
	for range count {
		tag, inside := r.tag(), r.oneOf("", "", "", "x", "$0")
		if depth > 0 {
			inside += r.content(r.IntN(3), depth-1)
		}
		written += fmt.Sprintf(`<%s name="%s"%s>%s</%[1]s>%[5]s`,
			tag, r.name(), r.oneOf("", ` class="p q"`, ` class="q"`), inside, r.oneOf("", "t"))
	}
	return written
}

func (r inventor) xpath() string {
	path := r.oneOf("//", "//", "//", ".//", "/form/", "./", "")
	for steps := r.IntN(2) * r.IntN(4); ; steps-- {
		path += r.oneOf(r.tag(), r.tag(), "*") + r.oneOf("", "[@name='"+r.name()+"']", "[hasclass('p')]")
		path += r.oneOf("", "", "", "", "[1]", "[2]", "[last()]", "[@class]", "[@class='q']")
		if steps == 0 {
			return r.oneOf(path, path, path, path, path, path, path+"/..", path+"/following-sibling::*", ".")
		}
		path += r.oneOf("/", "//")
	}
}

func (r inventor) locator(position, inside string) string {
	if r.IntN(2) == 0 {
		return fmt.Sprintf(`<xpath expr="%s" position=%s>%s</xpath>`, r.xpath(), position, inside)
	}
	return fmt.Sprintf(`<%s name="%s" position=%s>%s</%[1]s>`, r.tag(), r.name(), position, inside)
}

func (r inventor) spec() string {
	position := r.oneOf(`"inside"`, `"after"`, `"before"`, `"attributes"`, `"replace"`, `"replace" mode="inner"`)
	if position == `"attributes"` {
		return r.locator(position, r.oneOf(`<attribute name="name">`+r.name()+`</attribute>`, `<attribute name="class"/>`,
			`<attribute name="class" add="p" remove="q" separator=" "/>`, `<attribute name="t-name">n</attribute>`))
	}
	inside := r.oneOf("", "s") + r.content(r.IntN(3), 1)
	if r.IntN(4) == 0 {
		inside += r.locator(`"move"`, "") + r.oneOf("", "m") + r.content(r.IntN(2), 0)
	}
	return r.locator(position, inside)
}

func (r inventor) family() []*View {
	all := []*View{viewOf("0", "", "<form>"+r.content(2+r.IntN(2)*r.IntN(50), 2)+"</form>", 0)}
	for order, count := 1, 2+r.IntN(14); order < count; order++ {
		parent := r.oneOf("0", fmt.Sprint(order-1), fmt.Sprint(r.IntN(order)), fmt.Sprint(r.IntN(count)))
		view := viewOf(fmt.Sprint(order), parent, "<data>"+r.spec()+r.oneOf("", r.spec())+"</data>", order)
		view.Primary, view.Inactive, view.Demo = r.IntN(6) == 0, r.IntN(8) == 0, r.IntN(8) == 0
		view.Addon, view.Model = r.oneOf("a", "a", "a", "b", "c"), r.oneOf("", "", "", "", "", "", "other")
		view.Priority += r.IntN(2) * (r.IntN(3) - 1)
		all = append(all, view)
	}
	return all
}

// account is all that a combination tells.
func account(c *Combination, view *View) string {
	var out strings.Builder
	element := func(node *xml.Node) string { return fmt.Sprint(node.Origin, node.Span, node.Tag) }
	for _, applied := range c.Applied {
		fmt.Fprint(&out, applied.ID, " ")
	}
	fmt.Fprintln(&out, c.Refusal != nil, c.IsUndecided(), len(c.Targets))
	for _, fault := range c.Faults {
		fmt.Fprintln(&out, "fault", element(fault.Spec), fault.Message, fault.Unmatched, fault.Undecided)
	}
	for _, change := range c.Changes {
		fmt.Fprintln(&out, "change", element(change), element(c.Targets[change]))
	}
	for _, locator := range c.LocatorsOf(view) {
		fmt.Fprintln(&out, "locator", element(locator.Spec), element(locator.Target), locator.FieldPath)
	}
	for _, landed := range c.AttributesOf(view) {
		fmt.Fprintln(&out, "attribute", element(landed.Element), landed.Attr.Name, landed.Attr.Span, landed.FieldPath)
	}
	if c.Arch != nil {
		out.WriteString(c.Arch.String())
	}
	return out.String()
}

// TestAtEqualsThePlainCombination asks for views in load order and then at random, and holds each answer against
// a combination that starts anew and searches without the index.
func TestAtEqualsThePlainCombination(t *testing.T) {
	closures := map[string]map[string]bool{"a": {"a": true}, "b": {"a": true, "b": true}, "c": {"a": true, "c": true}}
	found := 0
	for seed := range uint64(120) {
		r := inventor{rand.New(rand.NewPCG(seed, 15))}
		all := r.family()
		quick, plain := NewCatalog(all), NewCatalog(all)
		quick.walkBudget, plain.plain = r.IntN(2)*r.IntN(2000), true
		for question := range 2 * len(all) {
			loaded := all[r.IntN(len(all))]
			if question < len(all) {
				loaded = all[question]
			}
			asked, moment := loaded, Moment{loaded, closures[loaded.Addon]}
			if parent := quick.View(loaded.Parent); parent != nil && r.IntN(5) == 0 {
				asked = parent
			}
			combined := quick.At(asked, moment)
			if got, want := account(combined, asked), account(plain.Combine(asked, moment.Has), asked); got != want {
				t.Fatalf("seed %d, view %s:\n%s\nthe plain way gives:\n%s", seed, asked.ID, got, want)
			}
			found += len(combined.LocatorsOf(asked))
			if combined.journal != nil && r.IntN(20) == 0 {
				combined.journal.heldBytes = maxHeldBytes + 1
			}
			lineage, whole := plain.Lineage(asked)
			inactive := slices.ContainsFunc(lineage, func(view *View) bool { return view.Inactive })
			if whole != (quick.Root(asked) == all[0]) || whole && inactive != quick.IsDormant(asked) {
				t.Fatalf("seed %d: the root or the dormancy of view %s is wrong", seed, asked.ID)
			}
		}
	}
	if found < 500 {
		t.Errorf("only %d locators found a target, so the test shows little", found)
	}
}

func TestAtAppliesEachViewOnceInLoadOrder(t *testing.T) {
	const count = 300
	for name, shape := range map[string]func(*View){
		"extensions":    func(*View) {},
		"chain":         func(view *View) { view.Parent = fmt.Sprint(view.Order - 1) },
		"primary views": func(view *View) { view.Primary = true },
		"primary chain": func(view *View) { view.Primary, view.Parent = true, fmt.Sprint(view.Order-1) },
	} {
		all, applied := []*View{viewOf("0", "", `<form><field name="a"/></form>`, 0)}, 0
		for order := 1; order <= count; order++ {
			view := viewOf(fmt.Sprint(order), "0", `<field name="a" position="after"><field name="b"/></field>`, order)
			arch := view.Arch
			view.Arch = func() *xml.Node {
				applied++
				return arch()
			}
			shape(view)
			all = append(all, view)
		}
		catalog := NewCatalog(all)
		for _, view := range all {
			if own := catalog.At(view, Moment{view, map[string]bool{"a": true}}).AttributesOf(view); len(own) != 1 {
				t.Fatalf("%s: view %s has the attributes %v", name, view.ID, own)
			}
		}
		if applied != count {
			t.Errorf("%s: %d views were applied %d times", name, count, applied)
		}
	}
}

func TestAtTakesBackARefusal(t *testing.T) {
	all := []*View{viewOf("0", "", "<form><div/></form>", 0)}
	for order := 1; order < 16; order++ {
		all = append(all, viewOf(fmt.Sprint(order), "0", `<div position="replace"><div><p>$0</p><p>$0</p></div></div>`, order))
	}
	catalog := NewCatalog(all)
	for _, order := range []int{14, 15, 3, 15} {
		view := all[order]
		moment := Moment{view, map[string]bool{"a": true}}
		combined := catalog.At(view, moment)
		if (combined.Refusal != nil) != (order > 3) || account(combined, view) != account(NewCatalog(all).Combine(view, moment.Has), view) {
			t.Errorf("view %d: refusal %v", order, combined.Refusal)
		}
	}
}
