package index

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/project/roots"
	"oduit-ls/odoo/support/paths"
)

type fixture struct {
	*Index
	t   *testing.T
	dir string
}

// open indexes an archive, whose roots are its top unless some are named.
func open(t *testing.T, series int, archive string, roots ...string) fixture {
	f := fixture{t: t, dir: paths.Real(t.TempDir())}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		f.write(file.Name, string(file.Data))
	}
	if roots == nil {
		roots = []string{"."}
	}
	layout := Layout{Series: series}
	for _, root := range roots {
		layout.Roots = append(layout.Roots, f.path(root))
	}
	f.Index = New(layout)
	return f
}

func (f fixture) path(name string) string { return filepath.Join(f.dir, name) }

// write makes a file, or a link for the name "link -> target".
func (f fixture) write(name, content string) string {
	f.t.Helper()
	name, target, isLink := strings.Cut(name, " -> ")
	path := f.path(name)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if !isLink {
		err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
	} else if err := os.Symlink(target, path); err != nil {
		f.t.Skip(err)
	}
	if err != nil {
		f.t.Fatal(err)
	}
	return path
}

// expect compares a value as printed, with paths made relative.
func (f fixture) expect(what string, value any, want string) {
	f.t.Helper()
	if got := filepath.ToSlash(strings.ReplaceAll(fmt.Sprint(value), f.dir+string(filepath.Separator), "")); got != want {
		f.t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func each[T any](items []T, show func(T) string) (shown []string) {
	for _, item := range items {
		shown = append(shown, show(item))
	}
	return shown
}

func places(problems []Problem) []string {
	return each(problems, func(p Problem) string { return fmt.Sprintf("%s:%d", p.Path, p.Line) })
}

func model(name string) string { return "class A(models.Model):\n _name = '" + name + "'\n" }

const twoAddons = `
-- a/__manifest__.py --
{}
-- a/__init__.py --
class A(models.Model):
    _name = 'old'
-- b/__manifest__.py --
{}
`

func TestListing(t *testing.T) {
	const archive = `
-- one/dup/__manifest__.py --
-- one/dup/tests/inner/__manifest__.py --
-- one/.hidden/__manifest__.py --
-- one/legacy/__openerp__.py --
-- one/plain/__init__.py --
-- two/dup/__manifest__.py --
-- two/excluded/__manifest__.py --
`
	for series, want := range map[int]string{14: "[dup legacy]", 19: "[dup]"} {
		f := open(t, series, archive, "one", "absent", "two", "one")
		f.layout.Picks = map[string]roots.Pick{f.path("two"): {Globs: []string{"[^e]*"}}}
		s := f.Snapshot()
		f.expect("addons", s.AddonNames(), want)
		f.expect("the first root wins", s.Addon("dup").Dir, "one/dup")
		f.expect("shadowed", s.Addon("dup").Shadowed, "[two/dup]")
		f.expect("holder", s.AddonOf(f.path("one/dup/tests/inner/__manifest__.py")).Name, "dup")
		f.expect("no holder", s.AddonOf(f.path("two/dup/__manifest__.py")) == nil, "true")
	}
}

func TestLinkedAddonIsOneAddon(t *testing.T) {
	f := open(t, 19, twoAddons+"-- links/a -> ../a --\n-- links/self -> self --\n-- links/dangling -> gone --\n", "links", ".")
	s := f.Snapshot()
	a := s.Addon("a")
	f.expect("addons", s.AddonNames(), "[a b]")
	f.expect("location", []any{a.Dir, a.Real, a.Shadowed}, "[links/a a []]")
	f.expect("files", s.Registry().Files, "[links/a/__init__.py]")
	for _, name := range []string{"a/__init__.py", "links/a/__init__.py"} {
		relative, inside := a.Relative(f.path(name))
		f.expect(name, []any{s.AddonOf(f.path(name)) == a, relative, inside}, "[true __init__.py true]")
	}
	f.Invalidate(f.write("a/__init__.py", model("new")))
	f.expect("changed by its real path", f.Snapshot().Registry().Models(), "[new]")
}

func TestLinkLoopEnds(t *testing.T) {
	f := open(t, 19, twoAddons+"-- a/loop -> . --\n-- a/again -> . --\n")
	f.write("a/__init__.py", "from . import loop, again\n"+model("a"))
	s := f.Snapshot()
	f.expect("classes", len(s.Registry().Classes("a")), "1")
	f.expect("models", s.Registry().Models(), "[a]")
	f.expect("unimported", s.Unimported(s.Addon("a")), "[]")
	f.expect("files", s.Addon("a").Files("."), "[__init__.py __manifest__.py]")
}

func TestOverlays(t *testing.T) {
	f := open(t, 19, twoAddons)
	saved := f.Snapshot()
	edited := saved.WithOverlays(map[string][]byte{
		f.path("a/__init__.py"):     []byte("from . import unsaved"),
		f.path("a/unsaved.py"):      []byte(model("new")),
		f.path("a/__manifest__.py"): []byte("{'depends': ['b']}"),
	})
	f.expect("edited models", edited.Registry().Models(), "[new]")
	f.expect("edited manifest", edited.Graph().Requires("a"), "[b]")
	src, err := edited.Text(f.path("a/__init__.py"))
	f.expect("edited text", []any{string(src), err}, "[from . import unsaved <nil>]")
	f.expect("saved models", saved.Registry().Models(), "[old]")
	f.expect("the index keeps to the disk", f.Snapshot() == saved, "true")
}

func TestChangesLeaveOldSnapshots(t *testing.T) {
	f := open(t, 19, twoAddons)
	// Only files that have settled are cached.
	stamp := time.Now().Add(-time.Hour)
	settle := func(path string) string {
		if err := os.Chtimes(path, stamp, stamp); err != nil {
			t.Fatal(err)
		}
		return path
	}
	settle(f.write("a/__init__.py", model("one")))
	first := f.Snapshot()
	f.expect("first", first.Registry().Models(), "[one]")

	f.Invalidate(f.path("elsewhere.py"))
	f.expect("a change outside the addons", f.Snapshot() == first, "true")

	f.Invalidate(settle(f.write("a/__init__.py", model("two"))))
	second := f.Snapshot()
	f.expect("same size and time", second.Registry().Models(), "[two]")
	f.expect("untouched addons are shared", second.Addon("b") == first.Addon("b"), "true")

	f.write("a/__init__.py", model("six"))
	f.write("c/__manifest__.py", "{}")
	f.Rescan()
	f.expect("rescanned", []any{f.Snapshot().AddonNames(), f.Snapshot().Registry().Models()}, "[[a b c] [six]]")

	for want, old := range map[string]*Snapshot{"[[a b] [one]]": first, "[[a b] [two]]": second} {
		f.expect("old snapshot", []any{old.AddonNames(), old.RegistryOf(old.Graph().Closure("a")).Models()}, want)
	}
}

func TestReadersDuringChanges(t *testing.T) {
	f := open(t, 19, twoAddons)
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			for range 20 {
				f.expect("models", f.Snapshot().Registry().Models(), "[old]")
				f.Invalidate(f.path("a/__init__.py"))
			}
			f.Rescan()
		})
	}
	readers.Wait()
}

const views = `
-- a/__manifest__.py --
{'depends': ['z'], 'data': ['v.xml']}
-- a/v.xml --
<odoo><record id="z.form" model="ir.ui.view"><field name="model">m</field></record></odoo>
-- z/__manifest__.py --
{'data': ['v.xml', './v.xml', 'init.sql'], 'demo': ['res.groups-demo.csv']}
-- z/v.xml --
<odoo><record id="form" model="ir.ui.view"><field name="model">m</field></record>
<record id="z.form" model="ir.ui.view"/></odoo>
-- z/res.groups-demo.csv --
id,name
group,G
-- z/unlisted.xml --
<odoo><record id="form" model="ir.ui.view"/></odoo>
`

func record(r Record) string { return fmt.Sprintf("%s@%s:%d", r.XMLID(), r.Path, r.Line) }

func TestRecords(t *testing.T) {
	f := open(t, 19, views)
	s := f.Snapshot()
	z := s.Addon("z")
	f.expect("files", each(z.Data().Files, func(d DataFile) string { return fmt.Sprint(d.Path, ":", d.Demo) }), "[z/v.xml:false z/res.groups-demo.csv:true]")
	f.expect("one id twice", each(z.Records("z.form"), record), "[z.form@z/v.xml:1 z.form@z/v.xml:2]")
	f.expect("CSV", each(z.Records("z.group"), record), "[z.group@z/res.groups-demo.csv:2]")
	f.expect("another addon's id", z.Records("a.form"), "[]")
	f.expect("views in load order", each(s.Views().Of("m"), record), "[z.form@z/v.xml:1 z.form@a/v.xml:1]")
	f.expect("problems", s.Views().Problems, "[]")
}

func TestDamageStaysInItsAddon(t *testing.T) {
	f := open(t, 19, views+`
-- bad/__manifest__.py --
{'name':
-- bad/__init__.py --
class A(models.Model):
    _name = 'kept'
    half = fields.Char(
-- torn/__manifest__.py --
{'data': ['torn.xml',
    'gone.xml', 'sound.xml']}
-- torn/torn.xml --
<odoo><record id="a" model=
-- torn/sound.xml --
<odoo><record id="b" model="m"/></odoo>
`)
	s := f.Snapshot()
	for name, want := range map[string]string{
		"a": "[[] [] []]", "z": "[[] [] []]",
		"bad":  "[[bad/__manifest__.py:1] [] [bad/__init__.py:3]]",
		"torn": "[[] [torn/torn.xml:1 torn/__manifest__.py:2] []]",
	} {
		a := s.Addon(name)
		f.expect(name, []any{places(a.ManifestProblems()), places(a.Data().Problems), places(s.Code(a).Problems)}, want)
	}
	f.expect("views", len(s.Views().Of("m")), "2")
	f.expect("models", s.Registry().Models(), "[kept]")
	f.expect("the next file", each(s.Addon("torn").Records("torn.b"), record), "[torn.b@torn/sound.xml:1]")
}
