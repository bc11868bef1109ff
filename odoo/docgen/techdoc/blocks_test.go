package techdoc

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// outside lists the bytes between a document's blocks.
func outside(t *testing.T, document []byte) (parts []string) {
	blocks, err := Parse(document, Generated)
	if err != nil {
		t.Fatalf("%v\n%q", err, document)
	}
	from := 0
	for _, block := range blocks {
		parts, from = append(parts, string(document[from:block.start])), block.end
	}
	return append(parts, string(document[from:]))
}

func TestRefreshKeepsAllThatPeopleWrote(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	pieces := []string{"\n", "\r\n", "\r", "\n\n", " ", "é🦁", "\xff", "\f", "\u2028", "```", "<!-- a -->", " <!-- oduit:generated:end -->", "x<!-- oduit:generated:start {} -->", "| a |"}
	prose := func() (text string) {
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text + "."
	}
	updated := 0
	for range 500 {
		newline := []string{"\n", "\r\n"}[random.IntN(2)]
		var fresh []Block
		var mine, written []string
		document := ""
		for i := range random.IntN(5) {
			id := fmt.Sprint("b", i)
			block := NewBlock(id, prose())
			if random.IntN(4) == 0 {
				mine = append(mine, fmt.Sprint("mine", i))
				block.Body += mine[len(mine)-1] + "\n"
			}
			if random.IntN(4) > 0 {
				fresh = append(fresh, NewBlock(id, prose()))
			}
			written = append(written, strings.Repeat(newline, min(i, 1))+prose()+newline)
			document += written[i] + strings.ReplaceAll(block.String(), "\n", newline)
		}
		written = append(written, strings.Repeat(newline+prose(), random.IntN(2)))
		document += written[len(written)-1]

		force := random.IntN(2) == 0
		present, _ := Parse([]byte(document), Generated)
		refreshed, changes := Refresh([]byte(document), present, fresh, force)
		if got := outside(t, refreshed); !slices.Equal(got, written) {
			t.Fatalf("outside the markers:\n got %q\nwant %q", got, written)
		}
		for _, note := range mine {
			if !force && !bytes.Contains(refreshed, []byte(note)) {
				t.Fatalf("%s is lost from %q", note, document)
			}
		}
		present, _ = Parse(refreshed, Generated)
		if again, _ := Refresh(refreshed, present, fresh, force); !bytes.Equal(again, refreshed) {
			t.Fatalf("a second refresh changes %q", refreshed)
		}
		if slices.ContainsFunc(changes, func(change Change) bool { return change.Status == Updated }) {
			updated++
		}
	}
	if updated < 250 {
		t.Errorf("only %d documents were changed", updated)
	}
}

func FuzzMarkers(f *testing.F) {
	f.Add([]byte("a\n" + NewBlock("b", "c").String() + "\r\n" + NewBlock("d", "e").Copy("f", 1).String()))
	f.Fuzz(func(t *testing.T, document []byte) {
		if present, err := Parse(document, Generated); err == nil {
			refreshed, _ := Refresh(document, present, []Block{NewBlock("b", "new")}, true)
			if !slices.Equal(outside(t, refreshed), outside(t, document)) {
				t.Errorf("%q became %q", document, refreshed)
			}
		}
	})
}
