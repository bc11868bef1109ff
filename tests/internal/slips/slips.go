// Package slips damages the files of an addon at random. It knows nothing of the rules.
package slips

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Files holds the texts of an addon by their paths in it.
type Files map[string]string

// Slip is one random change to an addon.
type Slip struct {
	Action, Unit string
	File         string
	Line         int
	Written      Files
	Removed      string
}

var (
	actions = []string{"drop", "double", "swap", "misspell"}
	// Most slips in a mark leave a file that does not parse, which is easy to find. So marks and files are drawn least.
	units = []string{
		"word", "word", "word", "word", "word", "word", "word", "mark", "attribute", "attribute", "attribute",
		"attribute", "line", "line", "line", "line", "line", "file",
	}
)

func pick[T any](random *rand.Rand, among []T) T { return among[random.IntN(len(among))] }

// Draw gives a slip that changes something. The addon must have some text.
func Draw(random *rand.Rand, addon Files) Slip {
	// A long file is drawn more often than a short one, though not in proportion.
	var names []string
	for _, name := range slices.Sorted(maps.Keys(addon)) {
		for size := 1; size <= 1+strings.Count(addon[name], "\n"); size *= 3 {
			names = append(names, name)
		}
	}
	for {
		s := Slip{Action: pick(random, actions), Unit: pick(random, units), File: pick(random, names), Line: 1}
		if s.Unit == "file" {
			s.changeFile(random, addon, pick(random, names))
		} else {
			s.changeText(random, addon[s.File])
		}
		if text, written := s.Written[s.File]; s.Removed != "" || written && text != addon[s.File] {
			return s
		}
	}
}

func (s *Slip) changeFile(random *rand.Rand, addon Files, other string) {
	switch s.Action {
	case "drop":
		s.Removed = s.File
	case "double":
		s.Written = Files{s.File: addon[s.File] + addon[s.File]}
	case "swap":
		if path.Ext(other) == path.Ext(s.File) {
			s.Written = Files{s.File: addon[other], other: addon[s.File]}
		}
	case "misspell":
		renamed := path.Join(path.Dir(s.File), misspell(random, path.Base(s.File)))
		if _, taken := addon[renamed]; !taken {
			s.Removed, s.Written = s.File, Files{renamed: addon[s.File]}
		}
	}
}

func (s *Slip) changeText(random *rand.Rand, text string) {
	places := placesOf(s.Unit, s.File, text)
	if len(places) == 0 {
		return
	}
	at := random.IntN(len(places))
	start, end := places[at][0], places[at][1]
	part, changed := text[start:end], ""
	switch s.Action {
	case "double":
		changed = part + part
	case "swap":
		next := places[min(at+1, len(places)-1)]
		if next[0] < end {
			return
		}
		changed, end = text[next[0]:next[1]]+text[end:next[0]]+part, next[1]
	case "misspell":
		changed = misspell(random, part)
	}
	s.Line, s.Written = 1+strings.Count(text[:start], "\n"), Files{s.File: text[:start] + changed + text[end:]}
}

// misspell drops, doubles or replaces one letter, changes its case, or swaps it with the next.
func misspell(random *rand.Rand, text string) string {
	letters := regexp.MustCompile(`\w`).FindAllStringIndex(text, -1)
	if len(letters) == 0 {
		return text
	}
	at := pick(random, letters)[0]
	before, letter, after := text[:at], text[at:at+1], text[at+1:]
	spellings := []string{
		before + after, before + letter + letter + after, before + string(rune('a'+random.IntN(26))) + after,
		before + strings.ToUpper(letter) + after,
	}
	if slices.ContainsFunc(letters, func(other []int) bool { return other[0] == at+1 }) {
		spellings = append(spellings, before+after[:1]+letter+after[1:])
	}
	return pick(random, spellings)
}

// Describe shows the slip with the lines that it has changed.
func (s Slip) Describe(addon Files) string {
	title := fmt.Sprintf("%s %s in %s:%d", s.Action, s.Unit, s.File, s.Line)
	if s.Unit == "file" {
		return fmt.Sprint(title, " ", slices.Sorted(maps.Keys(s.Written)))
	}
	before, after := strings.Split(addon[s.File], "\n"), strings.Split(s.Written[s.File], "\n")
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for _, line := range before[:min(len(before), 3)] {
		title += fmt.Sprintf("\n  - %.200s", strings.TrimSpace(line))
	}
	for _, line := range after[:min(len(after), 3)] {
		title += fmt.Sprintf("\n  + %.200s", strings.TrimSpace(line))
	}
	return title
}
