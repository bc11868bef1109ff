// Package spelling finds the names that a wrong one may be a slip for.
package spelling

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxSuggestions = 3
	// maxSuggestedLength keeps the quadratic comparison off absurd input.
	maxSuggestedLength = 128
)

var foldName = strings.NewReplacer("_", ".", "-", ".")

// Closest returns the known names that name may be a slip for, best first:
// those a few keystrokes away, then those that contain it.
func Closest(name string, known []string) []string {
	if name == "" || len(name) > maxSuggestedLength {
		return nil
	}
	type match struct {
		name string
		cost int
	}
	wanted := foldName.Replace(strings.ToLower(name))
	allowed := min(1+len(wanted)/5, 3)
	var matches []match
	for _, candidate := range known {
		if candidate == name {
			continue
		}
		folded := foldName.Replace(strings.ToLower(candidate))
		longer := len(folded) - len(wanted)
		if -allowed <= longer && longer <= allowed {
			if distance := editDistance(wanted, folded); distance <= allowed {
				matches = append(matches, match{candidate, distance})
				continue
			}
		}
		if len(wanted) >= 4 && strings.Contains(folded, wanted) {
			matches = append(matches, match{candidate, allowed + longer})
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(a.cost-b.cost, cmp.Compare(a.name, b.name)) })
	var names []string
	for _, m := range slices.Compact(matches) {
		names = append(names, m.name)
	}
	return names[:min(len(names), maxSuggestions)]
}

// DidYouMean words suggestions as a question, or returns "" for none.
func DidYouMean(suggestions []string) string {
	if len(suggestions) == 0 {
		return ""
	}
	return "Did you mean `" + strings.Join(suggestions, "` or `") + "`?"
}

// editDistance counts insertions, deletions, substitutions and swaps.
func editDistance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitution := previous[j-1]
			if a[i-1] != b[j-1] {
				substitution++
			}
			row[j] = min(previous[j]+1, row[j-1]+1, substitution)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}

// IsOneSlipFrom reports whether one letter that is added, dropped, changed or swapped makes one name of the other,
// or the name is the other typed twice.
func IsOneSlipFrom(name, other string) bool {
	if len(name) == 2*len(other) && other != "" && name[:len(other)] == other && name[len(other):] == other {
		return true
	}
	longer := len(name) - len(other)
	return -1 <= longer && longer <= 1 && len(name) <= maxSuggestedLength && editDistance(name, other) == 1
}
