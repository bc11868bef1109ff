package diagram

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	letterWidth = 8
	boxHeight   = 28
	rowHeight   = 72
	gap         = 20
)

type box struct {
	row, x, width int
	requires      []int
}

func (b box) middle() int { return b.x + b.width/2 }

// SVG puts each addon above all that it depends on. It takes the colour of the text around it.
func (g Graph) SVG() string {
	boxes := make([]box, len(g.Nodes))
	g.edges(func(from, to int) { boxes[from].requires = append(boxes[from].requires, to) })
	for i, name := range g.Nodes {
		boxes[i].width = letterWidth*utf8.RuneCountInString(g.label(name)) + gap
	}
	width, rows := arrange(boxes)
	top := func(b box) int { return gap + (rows-1-b.row)*rowHeight }

	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="monospace" font-size="13" text-anchor="middle">`+"\n", width, rows*rowHeight)
	for _, from := range boxes {
		for _, required := range from.requires {
			to := boxes[required]
			x1, y1, x2, y2 := from.middle(), top(from)+boxHeight, to.middle(), top(to)
			fmt.Fprintf(&out, `<path d="M%d %dC%d %d %d %d %d %d" fill="none" stroke="currentColor" opacity=".35"/>`+"\n", x1, y1, x1, (y1+y2)/2, x2, (y1+y2)/2, x2, y2)
		}
	}
	for i, b := range boxes {
		fill := "#55606e"
		if slices.Contains(g.Missing, g.Nodes[i]) {
			fill = "#b3261e"
		} else if slices.Contains(g.Asked, g.Nodes[i]) {
			fill = "#875a7b"
		}
		fmt.Fprintf(&out, `<rect x="%d" y="%d" width="%d" height="%d" rx="5" fill="%s"/><text x="%d" y="%d" fill="#fff">%s</text>`+"\n",
			b.x, top(b), b.width, boxHeight, fill, b.middle(), top(b)+boxHeight*2/3, html.EscapeString(g.label(g.Nodes[i])))
	}
	return out.String() + "</svg>\n"
}

// arrange gives each box a row, and a place in it near those that it depends on.
func arrange(boxes []box) (width, rowCount int) {
	var rows [][]int
	seen := make([]bool, len(boxes))
	var place func(int)
	place = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		for _, required := range boxes[i].requires {
			place(required)
			boxes[i].row = max(boxes[i].row, boxes[required].row+1)
		}
		for len(rows) <= boxes[i].row {
			rows = append(rows, nil)
		}
		rows[boxes[i].row] = append(rows[boxes[i].row], i)
	}
	for i := range boxes {
		place(i)
	}
	widths := make([]int, len(rows))
	for _, b := range boxes {
		widths[b.row] += b.width + gap
		width = max(width, widths[b.row]+gap)
	}
	pull := func(i int) (sum int) {
		for _, required := range boxes[i].requires {
			sum += boxes[required].middle() / len(boxes[i].requires)
		}
		return sum
	}
	for number, row := range rows {
		slices.SortStableFunc(row, func(a, b int) int { return cmp.Compare(pull(a), pull(b)) })
		x := (width - widths[number] + gap) / 2
		for _, i := range row {
			boxes[i].x, x = x, x+boxes[i].width+gap
		}
	}
	return width, len(rows)
}
