// Package references_test holds the resolver to a running Odoo, and find-usages to a search for words.
package references_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/text"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

func everyAddon(t *testing.T, odoo bed.OdooTree) *scope.Scope {
	series := odoo.Number()
	roots := []string{odoo.Addons, filepath.Join(odoo.Root, "addons")}
	return scope.Of(index.New(index.Layout{Roots: roots, Series: series}).Snapshot(), nil)
}

// access is a place where Odoo has read or written a field. End is the column, in bytes, after the field's name.
type access struct {
	Path, Field, Model string
	Line, End          int
}

// watchOdoo installs some addons with their demo data, and runs the tests of one.
func watchOdoo(t *testing.T, odoo bed.OdooTree) (accesses []access) {
	output, watcher := filepath.Join(t.TempDir(), "accesses.json"), odoo
	watcher.Bin = filepath.Join(bed.Checkout(), "tests/oracle/references/watch.py")
	args := []string{"--init", "sale_stock,sale_crm,project", "--test-tags", "/sale_crm,/sales_team,/analytic,/uom,/resource"}
	if odoo.Series == "19.0" {
		args = append(args, "--with-demo")
	}
	command := bed.Postgres(t).Odoo(t, watcher, "watched", args...)
	command.Env = append(command.Env, "WATCH_ROOT="+odoo.Root, "WATCH_OUTPUT="+output)
	log, _ := command.CombinedOutput() // A test of Odoo's that fails has shown its fields all the same.
	written, err := os.ReadFile(output)
	if err != nil || !strings.Contains(string(log), "Modules loaded.") {
		t.Fatalf("Odoo has not come to its end: %v\n%s", err, log[max(0, len(log)-4000):])
	}
	drive.Must(t, json.Unmarshal(written, &accesses))
	return accesses
}

func TestWhatIsCertainIsWhatOdooDoes(t *testing.T) {
	bed.OnlyIfThorough(t)
	odoo := bed.Odoo(t)
	s, byPath := everyAddon(t, odoo), map[string][]access{}
	for _, seen := range watchOdoo(t, odoo) {
		byPath[seen.Path] = append(byPath[seen.Path], seen)
	}
	isOf := func(seen access, ref refs.Reference) bool {
		owner := ref.Owner.In(s.Schema())
		return owner != nil && slices.ContainsFunc(s.Schema().Parts(seen.Model), func(part index.Part) bool {
			return part.Class.Model == owner.Name && !part.Delegated()
		})
	}
	counts := map[string]int{}
	for path, accesses := range byPath {
		file := refs.In(s, path)
		lines, byEnd := text.NewMapper(file.Source), map[int][]refs.Reference{}
		for _, ref := range file.References {
			byEnd[int(ref.Span.End)] = append(byEnd[int(ref.Span.End)], ref)
		}
		for _, seen := range accesses {
			lineStart, err := lines.OffsetOfCodePoint(seen.Line, 1)
			end := lineStart + seen.End
			if err != nil || end > len(file.Source) || !strings.HasSuffix(string(file.Source[lineStart:end]), "."+seen.Field) {
				continue // The name is computed, as in getattr(record, name).
			}
			found := byEnd[end]
			switch {
			case slices.ContainsFunc(found, func(ref refs.Reference) bool { return isOf(seen, ref) }):
				counts[found[0].Certainty.String()]++
			case slices.ContainsFunc(found, func(ref refs.Reference) bool { return ref.Certainty == refs.Unknown }):
				counts["unknown"]++
			case found == nil:
				counts["missed"]++
				t.Logf("%s:%d: %s of %s is no reference", path, seen.Line, seen.Field, seen.Model)
			default:
				counts["wrong"]++
				t.Logf("%s:%d: %s was of %s, not of %v", path, seen.Line, seen.Field, seen.Model, found[0].Owner)
			}
		}
	}
	t.Log(counts)
	if counts["certain"] < 5000 || 1000*(counts["wrong"]+counts["missed"]) > counts["certain"] {
		t.Errorf("want at least 5,000 that are certain and right, and at most one in a thousand wrong or missed: %v", counts)
	}
}
