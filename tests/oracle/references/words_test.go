package references_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/text"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

type source struct {
	path    string
	content []byte
	lines   *text.Mapper
}

// searchedFiles reads the Python, XML and CSV of every addon, outside the folders that find-usages says it leaves out.
func searchedFiles(s *scope.Scope) (files []source) {
	for _, addon := range s.Addons() {
		for _, relative := range addon.Files(".") {
			folder, _, _ := strings.Cut(relative, "/")
			if slices.Contains([]string{".py", ".xml", ".csv"}, filepath.Ext(relative)) && !slices.Contains(navigate.NotSearched, folder) {
				content, _ := s.Text(addon.Path(relative))
				files = append(files, source{addon.Path(relative), content, text.NewMapper(content)})
			}
		}
	}
	return files
}

func drawFields(s *scope.Scope, random *rand.Rand, count int) []navigate.Target {
	all := map[string]navigate.Target{}
	for _, model := range s.Schema().Models() {
		for _, class := range s.Schema().Classes(model) {
			for _, field := range class.Fields {
				all[model+":"+field.Name] = navigate.Target{Kind: refs.Field, Model: model, Name: field.Name}
			}
		}
	}
	names, drawn := slices.Sorted(maps.Keys(all)), make([]navigate.Target, count)
	for i, at := range random.Perm(len(names))[:count] {
		drawn[i] = all[names[at]]
	}
	return drawn
}

// TestEveryLineWithTheWord sorts the lines that hold a field's name. Whether those that are no usage are rightly
// none takes a reader, so it prints a sample of them.
func TestEveryLineWithTheWord(t *testing.T) {
	bed.OnlyIfThorough(t)
	s, random := everyAddon(t, bed.Odoo(t)), rand.New(rand.NewPCG(bed.Seed(t), 0))
	files, counts := searchedFiles(s), map[string]int{}
	var rests [][]string
	for _, target := range drawFields(s, random, 200) {
		found, err := navigate.Usages(t.Context(), s.Snapshot, target, s.Addons())
		drive.Must(t, err)
		if !slices.ContainsFunc(found.Usages, func(u navigate.Usage) bool { return u.Use == refs.Declaration && u.Certainty == refs.Certain }) {
			t.Errorf("%v has no declaration among its usages", target)
		}
		byPath := map[string][]navigate.Usage{}
		for _, usage := range found.Usages {
			if !usage.Remote {
				byPath[usage.Path] = append(byPath[usage.Path], usage)
			}
		}
		var rest []string
		word := regexp.MustCompile(`\b` + target.Name + `\b`)
		for _, file := range files {
			if !bytes.Contains(file.content, []byte(target.Name)) {
				continue
			}
			verdicts, number := map[int]string{}, 0
			for _, usage := range byPath[file.path] {
				if line := file.lines.Line(int(usage.Span.Start)); usage.Certainty == refs.Certain {
					verdicts[line] = "certain"
				} else if verdicts[line] == "" {
					verdicts[line] = "possible"
				}
			}
			for line := range bytes.Lines(file.content) {
				if number++; !bytes.Contains(line, []byte(target.Name)) || !word.Match(line) {
					continue
				} else if verdicts[number] == "" {
					verdicts[number] = "neither"
					place := strings.TrimPrefix(file.path, s.AddonOf(file.path).Root+string(os.PathSeparator))
					rest = append(rest, fmt.Sprintf("%s:%s %s:%d: %.200s", target.Model, target.Name, place, number, bytes.TrimSpace(line)))
				}
				counts[verdicts[number]]++
			}
		}
		if rest != nil {
			rests = append(rests, rest)
		}
	}
	t.Log(counts)
	// The fields take turns, or the sample would be all name and state.
	for i := range 100 {
		rest := rests[i%len(rests)]
		t.Log(rest[random.IntN(len(rest))])
	}
}
