package views

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/markup"
)

// Anchor is an xpath that finds one element of an arch and no other.
type Anchor struct {
	XPath string
	// Through are the elements that it names, the one that it finds first.
	Through []*markup.Node
	// Safe is false if it has to count, which the next view may upset.
	Safe bool
}

// AnchorOf prefers the shortest. It never selects by a label, which Odoo refuses.
func AnchorOf(arch, node *markup.Node) Anchor {
	own := stepTo(node)
	candidates := []Anchor{{XPath: "//" + own}}
	var byTag []Anchor
	chain, through := own, []*markup.Node{node}
	var chains []Anchor
	for above := node.Parent; above != nil; above = above.Parent {
		step := stepTo(above)
		chain, through = step+"/"+chain, append(slices.Clip(through), above)
		chains = append(chains, Anchor{XPath: "//" + chain, Through: through})
		within := Anchor{XPath: "//" + step + "//" + own, Through: []*markup.Node{node, above}}
		if step != above.Tag {
			candidates = append(candidates, within)
		} else {
			byTag = append(byTag, within)
		}
	}
	candidates[0].Through = through[:1]
	for _, candidate := range slices.Concat(candidates, byTag, chains) {
		if found, _ := markup.Select(arch, candidate.XPath); len(found) == 1 && found[0] == node {
			candidate.Safe = true
			return candidate
		}
	}
	twins, _ := markup.Select(arch, "//"+own)
	return Anchor{XPath: fmt.Sprintf("(//%s)[%d]", own, slices.Index(twins, node)+1), Through: through[:1]}
}

func stepTo(node *markup.Node) string {
	for _, key := range []string{"name", "id", "t-name"} {
		// A button's name may be the number of an action, which differs by database.
		if value := node.Get(key); strings.Trim(value, "0123456789") != "" && !strings.ContainsAny(value, `'"%<&`) {
			return fmt.Sprintf("%s[@%s='%s']", node.Tag, key, value)
		}
	}
	return node.Tag
}
