// Package exercised_test has real addons exercised, as they are and with faults put in.
package exercised_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
	"oduit-ls/tests/internal/installs"
)

var (
	wantedAddons = flag.Int("addons", 30, "how many of Odoo's addons, and how many of the OCA's, to exercise as they are")
	namedAddons  = flag.String("only", "", "addons to take in place of a draw, with commas")
	calls        = flag.String("call", "", "what else to have called, as for exercise-addon")
)

// site has a database with demo data, and links in its folder custom to the OCA's addons that need no more than it holds.
type site struct {
	*drive.Project
	own, community []string // shuffled
	shelf          installs.Shelf
}

func newSite(t *testing.T) *site {
	bed.OnlyIfThorough(t)
	odoo, cluster := bed.Odoo(t), bed.Postgres(t)
	s := &site{Project: drive.New(t, "").Quick().WithOdoo(odoo)}
	database := cluster.DemoDatabase(t, odoo, installs.Business...)
	s.shelf = installs.ShelfOf(odoo.Addons, filepath.Join(odoo.Root, "addons"), bed.OCA(t, odoo))
	installed := strings.Fields(cluster.Query(t, database, "SELECT name FROM ir_module_module WHERE state = 'installed' ORDER BY name"))
	hasViews := func(name string) bool { return strings.Contains(s.shelf.Manifest(name), "views/") }
	community := installs.ShelfOf(bed.OCA(t, odoo))
	for _, name := range slices.Sorted(maps.Keys(community)) {
		s.Link("custom/"+name, community[name])
		needs := append(s.shelf.Needs(s.shelf.Manifest(name)), installs.Depends(s.shelf.Manifest(name))...)
		isAbsent := func(needed string) bool {
			return !slices.Contains(installed, needed) && (community[needed] == "" || strings.Contains(community.Manifest(needed), "external_dependencies"))
		}
		if hasViews(name) && !slices.ContainsFunc(append(needs, name), isAbsent) {
			s.community = append(s.community, name)
		}
	}
	s.own = slices.DeleteFunc(installed, func(name string) bool { return name == "base" || !hasViews(name) })
	for _, names := range [][]string{s.own, s.community} {
		bed.Random(t, "addons").Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	}
	s.Connect(odoo, cluster, database)
	return s
}

// TestRealAddonsAsTheyAre fails only if an exercise does not come to its end. Whether a problem is true is for a reader.
func TestRealAddonsAsTheyAre(t *testing.T) {
	s := newSite(t)
	names := slices.Concat(s.own[:min(*wantedAddons, len(s.own))], s.community[:min(*wantedAddons, len(s.community))])
	if *namedAddons != "" {
		names = strings.Split(*namedAddons, ",")
	}
	for _, name := range names {
		answer := s.Envelope(s.Run("agent", "exercise-addon", name, "--call", *calls))
		if answer.Get("data.users.0").Value == nil {
			t.Errorf("%s was not exercised: %s", name, answer.Get("error"))
			continue
		}
		t.Logf("%s in %.4s s: %s\n  passed over: %.1500s", name, answer.Get("meta.duration"), answer.Get("data.exercised"), answer.Get("data.not_exercised"))
		for _, problem := range answer.Get("data.problems").Items() {
			traceback := problem.Get("traceback").String()
			t.Logf("PROBLEM %s:%s as %s, %s: %.400s\n%s", problem.Get("file"), problem.Get("line"), problem.Get("user"), problem.Get("doing"),
				problem.Get("message"), traceback[max(0, len(traceback)-1500):])
		}
	}
}

// withCopy makes an addon's folder one that may be written to.
func (s *site) withCopy(name string) (undo func()) {
	dir := s.Path("custom/" + name)
	drive.Must(s.T, os.Remove(dir))
	drive.Must(s.T, os.CopyFS(dir, os.DirFS(s.shelf[name])))
	return func() {
		drive.Must(s.T, os.RemoveAll(dir))
		s.Link("custom/"+name, s.shelf[name])
	}
}
