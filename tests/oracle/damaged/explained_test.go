package damaged_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
	"oduit-ls/tests/internal/slips"
)

const slipsToExplainPerAddon = 10

// TestTheLogsOfFailedInstallsAreExplained gives explain-error each log with the paths of another machine.
func TestTheLogsOfFailedInstallsAreExplained(t *testing.T) {
	bed.OnlyIfThorough(t)
	r := newTrial(t, bed.Odoo(t))
	failed, atSlip, atUse := 0, 0, 0
	for _, addon := range victims(r.judge.Shelf, r.random("addons"), r.judge.Community) {
		texts, lines := textsOf(t, r.judge.Shelf[addon])
		if failed >= *wantedFailures {
			break
		} else if lines < leastLines || lines > mostLines {
			continue
		}
		dir, random := r.Path("custom/"+addon), r.random(addon)
		drive.Must(t, os.CopyFS(dir, os.DirFS(r.judge.Shelf[addon])))
		for i, installs := 0, r.refusal(addon, texts, slips.Slip{}) == ""; installs && i < slipsToExplainPerAddon; i++ {
			s := slips.Draw(random, texts)
			for !s.Parses(nil) && random.IntN(5) > 0 {
				s = slips.Draw(random, texts)
			}
			undo := s.Apply(t, dir, texts)
			if log := r.logOfFailure(addon, texts, s); log != "" {
				first := r.Envelope(r.Exec(log, r.Binary, "agent", "explain-error", "-")).Get("data.errors.0")
				file, line := strings.TrimPrefix(first.Get("file").String(), "custom/"+addon+"/"), 0
				if first.Get("line").Value != nil {
					line = first.Get("line").Int()
				}
				switch failed++; {
				case isAtSlip(s, texts, file, line):
					atSlip++
				case usesWhatIsLost(s, texts, file, line):
					atUse++
				default:
					t.Logf("ELSEWHERE %s: %s\n  %.700s", addon, s.Describe(texts), first)
				}
			}
			undo()
		}
		drive.Must(t, os.RemoveAll(dir))
	}
	t.Logf("of %d failed installs, %d are placed at the slip, and %d at a use of a name that it has taken away", failed, atSlip, atUse)
	if 10*(atSlip+atUse) < 9*failed {
		t.Error("want 90%")
	}
}

// logOfFailure is empty if the addon installs.
func (r *trial) logOfFailure(addon string, texts slips.Files, s slips.Slip) string {
	return bed.Remember(r.T, r.judge.Odoo, "log of "+addon+s.Describe(texts), func() string {
		if r.judge.Refusal(addon) == "" {
			return ""
		}
		return strings.ReplaceAll(r.judge.Log, r.Path("custom"), "/mnt/extra-addons")
	})
}

// changedLines gives the first line that a slip has changed, and the last of them in the old and in the new text.
func changedLines(old, new []string) (first, lastOld, lastNew int) {
	for first < min(len(old), len(new)) && old[first] == new[first] {
		first++
	}
	lastOld, lastNew = len(old), len(new)
	for lastOld > first && lastNew > first && old[lastOld-1] == new[lastNew-1] {
		lastOld, lastNew = lastOld-1, lastNew-1
	}
	return first + 1, lastOld, lastNew
}

// nearLines is how far from a slip a line may be, since a statement or a tag spans several, and a deleted line is none.
const nearLines = 3

func isAtSlip(s slips.Slip, texts slips.Files, file string, line int) bool {
	written, isChanged := s.Written[file]
	if !isChanged {
		return false
	}
	first, _, last := changedLines(strings.Split(texts[file], "\n"), strings.Split(written, "\n"))
	return first-nearLines <= line && line <= max(first, last)+nearLines
}

var longWord = regexp.MustCompile(`\w{4,}`)

// usesWhatIsLost reports whether a line has a word that the slip has taken out, and that is rare in the addon.
func usesWhatIsLost(s slips.Slip, texts slips.Files, file string, line int) bool {
	now, isChanged := s.Written[file]
	if !isChanged {
		now = texts[file]
	}
	lines := strings.Split(now, "\n")
	if line < 1 || line > len(lines) {
		return false
	}
	old, new := strings.Split(texts[s.File], "\n"), strings.Split(s.Written[s.File], "\n")
	first, lastOld, lastNew := changedLines(old, new)
	lost := longWord.FindAllString(strings.Join(old[first-1:lastOld], " ")+" "+s.Removed, -1)
	kept := longWord.FindAllString(strings.Join(new[first-1:lastNew], " "), -1)
	return slices.ContainsFunc(longWord.FindAllString(lines[line-1], -1), func(word string) bool {
		word = strings.TrimPrefix(word, "model_")
		return slices.Contains(lost, word) && !slices.Contains(kept, word) && !slices.Contains(commonWords, word)
	})
}

var commonWords = strings.Fields("name field fields record model models self from import return string type view eval True False data odoo xpath expr position")
