package rename

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// zoo is testdata/zoo.txtar on disk.
type zoo struct {
	*testing.T
	root  string
	files map[string]string
}

func newZoo(t *testing.T, saved func(name, content string) string) *zoo {
	archive, err := txtar.ParseFile("testdata/zoo.txtar")
	must(t, err)
	z := &zoo{t, paths.Real(t.TempDir()), map[string]string{}}
	for _, file := range archive.Files {
		path := filepath.Join(z.root, file.Name)
		z.files[file.Name] = saved(file.Name, string(file.Data))
		must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(z.files[file.Name]), 0o644)))
	}
	return z
}

func asItIs(_, content string) string { return content }

func field(model, name string) navigate.Target {
	return navigate.Target{Kind: refs.Field, Model: model, Name: name}
}

func method(model, name string) navigate.Target {
	return navigate.Target{Kind: refs.Method, Model: model, Name: name}
}

var (
	animal = navigate.Target{Kind: refs.Model, Name: "zoo.animal"}
	form   = navigate.Target{Kind: refs.XMLID, Name: "zoo.animal_form"}
)

func (z *zoo) plan(target navigate.Target, name string) (*Plan, error) {
	snapshot := index.New(index.Layout{Roots: []string{z.root}, Series: 19}).Snapshot()
	own := []*index.Addon{snapshot.Addon("zoo"), snapshot.Addon("farm")}
	return New(z.Context(), Request{Snapshot: snapshot, Target: target, NewName: name, Own: own, Release: "19.0"})
}

func (z *zoo) rename(target navigate.Target, name string) *Plan {
	plan, err := z.plan(target, name)
	must(z.T, err)
	draft := edit.NewDraft(edit.Guards{})
	must(z.T, draft.Apply([]edit.Fix{{Edits: plan.Edits}})[0].Err)
	for _, move := range plan.Moves {
		must(z.T, draft.Move(move.From, move.To))
	}
	must(z.T, draft.Write())
	return plan
}

func (z *zoo) read(name string) string {
	content, err := os.ReadFile(filepath.Join(z.root, name))
	must(z.T, err)
	return string(content)
}

// fates gives a line for each file, with the line numbers of its places. The fate follows unless it is certain.
func (z *zoo) fates(plan *Plan) string {
	var listing strings.Builder
	for i, place := range plan.Places {
		name := filepath.ToSlash(place.Path[len(z.root)+1:])
		if i == 0 || plan.Places[i-1].Path != place.Path {
			fmt.Fprintf(&listing, "\n%s", name)
		}
		fmt.Fprint(&listing, " ", text.NewMapper([]byte(z.files[name])).Line(int(place.Span.Start)))
		if place.Fate != Certain {
			fmt.Fprint(&listing, ":", place.Fate)
		}
	}
	return listing.String()
}

var wantedFates = map[navigate.Target]string{
	field("zoo.animal", "chip_code"): `
zoo/__init__.py 4 6 10 15 17:unrelated 18:inferred 19:inferred 19 21:inferred
zoo/data.xml 5 8
zoo/i18n/fr.po 1
zoo/migrations/19.0.1.0.1/pre-old.py 2:migration
zoo/static/src/zoo.js 1:front-end
zoo/zoo.animal.csv 1
farm/__init__.py 6 8 15:string
farm/data.xml 5`,
	field("zoo.animal", "age"): `
zoo/__init__.py 10 13 18:sql 19 21:unknown-value
zoo/data.xml 5
zoo/i18n/fr.po 4:unrelated
farm/__init__.py 11:unrelated`,
	method("zoo.animal", "feed_all"): `
zoo/__init__.py 5 13 16 21
zoo/data.xml 5
farm/__init__.py 8 15:unknown-value`,
	animal: `
zoo/__init__.py 8 18:inferred 18:inferred 18:inferred 19 21:unrelated
zoo/__manifest__.py 1
zoo/data.xml 3 8 8
zoo/i18n/fr.po 1 2
zoo/ir.model.access.csv 2:unrelated 2
zoo/migrations/19.0.1.0.1/pre-old.py 2:migration
zoo/static/src/zoo.js 1:inferred
farm/__init__.py 4 5 13
farm/data.xml 3`,
	form: `
zoo/__init__.py 20
zoo/data.xml 2
zoo/i18n/fr.po 3
farm/data.xml 2:unrelated 4`,
}

func TestEachPlaceIsChangedOrListed(t *testing.T) {
	z := newZoo(t, asItIs)
	for target, want := range wantedFates {
		plan, err := z.plan(target, "fresh")
		must(t, err)
		if got := z.fates(plan); got != want {
			t.Errorf("%s gives%s\nwant%s", target.Name, got, want)
		}
		word := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.TrimPrefix(target.Name, "zoo.animal_")) + `\b`)
		for name, content := range z.files {
			for _, at := range word.FindAllStringIndex(content, -1) {
				isIt := func(place Place) bool {
					return place.Path == filepath.Join(z.root, name) && int(place.Span.End) == at[1]
				}
				if target != form && !slices.ContainsFunc(plan.Places, isIt) {
					t.Errorf("%s at byte %d of %s is not accounted for", target.Name, at[0], name)
				}
			}
		}
	}
}

func TestThereAndBackGivesTheFirstBytes(t *testing.T) {
	fromWindows := func(name, content string) string {
		if strings.HasSuffix(name, ".xml") {
			content = "\uFEFF" + content
		}
		return strings.ReplaceAll(content, "\n", "\r\n")
	}
	for _, saved := range []func(string, string) string{asItIs, fromWindows} {
		for target := range wantedFates {
			z, renamed := newZoo(t, saved), target
			renamed.Name = map[refs.Kind]string{refs.Field: "fresh_name", refs.Method: "fresh_name", refs.Model: "fresh.name", refs.XMLID: "zoo.fresh"}[target.Kind]
			there := z.rename(target, renamed.Name)
			if z.read("zoo/data.xml") == z.files["zoo/data.xml"] {
				t.Errorf("%s has not been renamed", target.Name)
			}
			z.rename(renamed, target.Name)
			if len(there.Migrations) > 0 {
				z.files["zoo/__manifest__.py"] = strings.Replace(z.files["zoo/__manifest__.py"], "1.0.9", "1.0.11", 1)
			}
			for _, name := range slices.Sorted(maps.Keys(z.files)) {
				if got := z.read(name); got != z.files[name] {
					t.Errorf("%s, there and back, leaves %s as:\n%s", target.Name, name, got)
				}
			}
		}
	}
}

func TestTheMigrationOfAModelMovesItsTables(t *testing.T) {
	z := newZoo(t, asItIs)
	if notes := z.rename(animal, "a.beast").Notes; len(notes) != 1 || !strings.Contains(notes[0], "farm.wine:pet_ids") {
		t.Errorf("the notes are %q", notes)
	}
	const want = `
    rename_table(cr, "zoo_animal", "a_beast")
    rename_column(cr, "farm_wine_zoo_animal_rel", "zoo_animal_id", "a_beast_id")
    rename_table(cr, "farm_wine_zoo_animal_rel", "a_beast_farm_wine_rel")
    rename_column(cr, "res_partner_zoo_animal_rel", "zoo_animal_id", "a_beast_id")
    rename_table(cr, "res_partner_zoo_animal_rel", "a_beast_res_partner_rel")
    rename_model(cr, "zoo.animal", "a.beast")
`
	if script := z.read("zoo/migrations/19.0.1.0.10/pre-rename.py"); !strings.Contains(script, want) || strings.Contains(script, "def rename_field") {
		t.Errorf("the script is:\n%s", script)
	}
	if z.read("zoo/a.beast.csv") != z.files["zoo/zoo.animal.csv"] || !strings.Contains(z.read("zoo/__manifest__.py"), "'a.beast.csv'") {
		t.Error("the CSV file has not been named after the model")
	}
}

func TestViewsInTheDatabaseChangeFirstIfALocatorHasTheField(t *testing.T) {
	for name, want := range map[string][]string{"chip_code": {"zoo.animal_form", "farm.animal_form"}, "age": nil} {
		z := newZoo(t, func(_, content string) string {
			return strings.Replace(content, "class Partner(models.Model):\n    _name", viewModel+"class Partner(models.Model):\n    _name", 1)
		})
		if mended := z.rename(field("zoo.animal", name), "fresh").Mended; !slices.Equal(mended, want) {
			t.Errorf("%s mends %q", name, mended)
		}
	}
}

const viewModel = "class View(models.Model):\n    _name = 'ir.ui.view'\n    arch_db = fields.Text()\n"

func TestRefusals(t *testing.T) {
	z := newZoo(t, asItIs)
	for _, c := range []struct {
		target     navigate.Target
		name, want string
	}{
		{field("zoo.animal", "chip_code"), "age", "has age already"},
		{field("zoo.animal", "chip_code"), "code", "farm.cow has code already"},
		{field("zoo.animal", "chip_code"), "feed_all", "has feed_all already"},
		{field("zoo.animal", "age"), "class", "no valid name"},
		{field("zoo.animal", "age"), `a"; DROP`, "no valid name"},
		{field("zoo.animal", "age"), strings.Repeat("a", 64), "more than 63"},
		{field("zoo.animal", "name"), "title", "for the display name"},
		{field("zoo.animal", "active"), "alive", "special fields"},
		{field("farm.wine", "state"), "stage", "out of a copy"},
		{field("zoo.animal", "create_date"), "born", "defined in Odoo"},
		{field("res.partner", "email"), "mail", "defined in base"},
		{method("res.partner", "greet"), "wave", "defined in base"},
		{method("zoo.animal", "feed_all"), "_feed", "no private method"},
		{animal, "farm.cow", "already"},
		{animal, "farm_cow", "the same table"},
		{animal, "Zoo Animal", "no valid name"},
		{navigate.Target{Kind: refs.Model, Name: "res.partner"}, "res.friend", "defined in base"},
		{form, "other", "already"},
		{form, "farm.form", "no valid XML id"},
		{navigate.Target{Kind: refs.XMLID, Name: "zoo.model_zoo_animal"}, "beast", "Odoo makes"},
	} {
		_, err := z.plan(c.target, c.name)
		if refusal, isOne := errors.AsType[*Refusal](err); !isOne || !strings.Contains(refusal.Reason, c.want) || refusal.Remedy == "" {
			t.Errorf("%s to %s gives %v, want %q", c.target.Name, c.name, err, c.want)
		}
	}
}

func TestAFileThatHasTheNameMustParse(t *testing.T) {
	z := newZoo(t, func(name, content string) string {
		return strings.Replace(content, `position="after"/>`, `position="after">`, 1)
	})
	if _, err := z.plan(field("zoo.animal", "chip_code"), "tag"); err == nil || !strings.Contains(err.Error(), "does not parse") {
		t.Errorf("got %v", err)
	}
	if _, err := z.plan(field("farm.cow", "code"), "tag"); err != nil {
		t.Errorf("a file without the name gives %v", err)
	}
}
