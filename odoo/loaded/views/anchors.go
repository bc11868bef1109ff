package views

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/xml"
)

// Anchor is an xpath that finds one element of an arch and no other.
type Anchor struct {
	XPath string
	// Through are the elements that it names, the one that it finds first.
	Through []*xml.Node
	// Safe is false if it has to count, which the next view may upset.
	Safe bool
}

// AnchorOf prefers the shortest. It never selects by a label, which Odoo refuses.
func AnchorOf(arch, node *xml.Node) Anchor {
	own := stepTo(node)
	// Names outlast a change of layout, so they go before bare tags.
	byName := []Anchor{{XPath: "//" + own, Through: []*xml.Node{node}}}
	var byPath, byTag []Anchor
	path, through := own, []*xml.Node{node}
	for below, above := node, node.Parent; above != nil; below, above = above, above.Parent {
		step := stepTo(above)
		path, through = step+"/"+path, append(slices.Clip(through), above)
		within, whole := Anchor{XPath: "//" + step + "//" + own, Through: []*xml.Node{node, above}}, Anchor{XPath: "//" + path, Through: through}
		if step == above.Tag {
			byTag = append(byTag, within, whole)
			continue
		}
		if byName, byPath = append(byName, within), append(byPath, whole); Embeds(below.Tag) {
			byName = append(byName, Anchor{XPath: "//" + step + "/" + stepTo(below) + "//" + own, Through: []*xml.Node{node, below, above}})
		}
	}
	for _, candidate := range slices.Concat(byName, byPath, byTag) {
		if found, _ := xml.Select(arch, candidate.XPath); len(found) == 1 && found[0] == node {
			candidate.Safe = true
			return candidate
		}
	}
	twins, _ := xml.Select(arch, "//"+own)
	return Anchor{XPath: fmt.Sprintf("(//%s)[%d]", own, slices.Index(twins, node)+1), Through: through[:1]}
}

func stepTo(node *xml.Node) string {
	for _, key := range []string{"name", "id", "t-name"} {
		// A button's name may be the number of an action, which differs by database.
		if value := node.Get(key); strings.Trim(value, "0123456789") != "" && !strings.ContainsAny(value, `'"%<&`) {
			return fmt.Sprintf("%s[@%s='%s']", node.Tag, key, value)
		}
	}
	return node.Tag
}
