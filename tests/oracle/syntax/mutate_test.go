package syntax

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

var (
	roughToken = regexp.MustCompile(`\w+|[-+*/<>=!:]=|\*\*|->|\S`)
	vocabulary = strings.Fields(`( ) [ ] { } , : ; . = == := += * ** / - @ | ! -> ... ' " """ f" \ # _ x 0 1. 'a' None
		and as assert async await break class continue def del elif else except finally for from global if import in is
		lambda match case type nonlocal not or pass raise return try while with yield`)
)

// mutate makes one slip of the hand in a random line that is neither blank nor a comment. It returns the new text
// and what became of that line.
func mutate(random *rand.Rand, src []byte) (mutant []byte, changed string) {
	lines := bytes.SplitAfter(src, []byte("\n"))
	var candidates []int
	for i, line := range lines {
		if code := bytes.TrimSpace(line); len(code) > 0 && code[0] != '#' {
			candidates = append(candidates, i)
		}
	}
	if len(candidates) == 0 {
		return nil, ""
	}
	chosen := candidates[random.IntN(len(candidates))]
	line := string(lines[chosen])
	tokens := roughToken.FindAllStringIndex(line, -1)
	at := random.IntN(len(tokens))
	start, end := tokens[at][0], tokens[at][1]
	before, token, after := line[:start], line[start:end], line[end:]
	word := vocabulary[random.IntN(len(vocabulary))]
	switch random.IntN(12) {
	case 0, 1:
		changed = before + after
	case 2:
		changed = before + token + " " + token + after
	case 3, 4:
		changed = before + word + after
	case 5:
		changed = before + word + " " + token + after
	case 6:
		changed = before + token + word + after
	case 7:
		changed = before + "\n"
	case 8:
		changed = []string{" ", "    ", "\t"}[random.IntN(3)] + line
	case 9:
		changed = strings.TrimPrefix(line, []string{" ", "    "}[random.IntN(2)])
	case 10:
		changed = strings.Repeat(line, 2*random.IntN(2))
	case 11:
		changed = string(lines[candidates[random.IntN(len(candidates))]])
	}
	if changed == line {
		return nil, ""
	}
	lines[chosen] = []byte(changed)
	return slices.Concat(lines...), changed
}
