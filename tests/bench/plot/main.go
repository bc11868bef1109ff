// Command plot draws the ratios in the output of the benchmarks as bars on a logarithmic scale, in SVG.
package main

import (
	"bufio"
	"fmt"
	"html"
	"log"
	"math"
	"os"
	"strconv"
	"strings"
)

type bar struct {
	label string
	ratio float64
}

func read() (bars []bar) {
	name := ""
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		words := strings.Fields(lines.Text())
		// What a benchmark prints comes between its name and its figures.
		if len(words) > 0 && strings.HasPrefix(words[0], "Benchmark") {
			name, _, _ = strings.Cut(strings.TrimPrefix(words[0], "Benchmark"), "-")
		}
		for i := 1; i < len(words); i++ {
			unit, isRatio := strings.CutPrefix(words[i], "x-")
			if ratio, err := strconv.ParseFloat(words[i-1], 64); isRatio && err == nil {
				bars = append(bars, bar{name + ": " + strings.ReplaceAll(unit, "-", " "), ratio})
			}
		}
	}
	return bars
}

func main() {
	const left, decade, row = 300, 140, 22
	bars := read()
	if len(bars) == 0 {
		log.Fatal("the input has no ratio")
	}
	height := row * (len(bars) + 2)
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="800" height="%d" font-family="sans-serif" font-size="13"><rect width="100%%" height="100%%" fill="#fff"/>`+"\n", height)
	for power := range 4 {
		fmt.Printf(`<path d="M%d %dV%d" stroke="#ddd"/><text x="%[1]d" y="15" text-anchor="middle" fill="#666">%.0[4]f×</text>`+"\n", left+power*decade, row, height, math.Pow10(power))
	}
	for i, b := range bars {
		y, length := row*(i+1)+6, max(2, int(decade*math.Log10(b.ratio)))
		fmt.Printf(`<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%d" height="14" fill="#875a7b"/><text x="%d" y="%d">%.3g</text>`+"\n",
			left-8, y+12, html.EscapeString(b.label), left, y, length, left+length+6, y+12, b.ratio)
	}
	fmt.Println("</svg>")
}
