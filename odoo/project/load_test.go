package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// tree makes "path" or "path=content" under a fresh folder.
func tree(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func checkout(dir string, series int, more ...string) []string {
	return append(more, dir+"/odoo-bin", fmt.Sprintf("%s/odoo/release.py=version_info = (%d, 0, 0)", dir, series),
		dir+"/odoo/addons/base/__manifest__.py", dir+"/addons/web/__manifest__.py")
}

func addon(dir string, series int) string {
	return fmt.Sprintf("%s/__manifest__.py={'version': '%d.0.1.0.0'}", dir, series)
}

func load(home, dir, env string) (*Project, error) {
	return Load(Request{Dir: filepath.Join(home, dir), Env: env, Environ: []string{"HOME=" + home, "USERPROFILE=" + home}})
}

func TestLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		files      []string
		from, want string
	}{
		"beside": {checkout("p/odoo", 19, addon("p/custom/zoo", 19), addon("p/oca/web/w", 19), "p/docs/x"),
			"p p/docs p/custom p/custom/zoo p/oca/web/w p/odoo p/odoo/addons/web", "19 p: p/odoo/odoo/addons p/custom p/oca/web p/odoo/addons"},
		"addons only": {[]string{"p/.git/HEAD", addon("p/a", 17), addon("p/a/tests/t", 12), addon("p/setup/a/odoo/addons/a", 17)},
			"p p/a p/a/tests/t", "17 p: p"},
		"two series": {checkout("p/o17", 17, checkout("p/o19", 19, addon("p/c17/a", 17), addon("p/c19/a", 19))...),
			"p/c17/a p/o17", "17 p: p/o17/odoo/addons p/c17 p/o17/addons"},
		"home is not listed": {checkout("odoo", 19, addon("mine/a", 19), addon("other/b", 19)),
			"mine/a", "19 mine: odoo/odoo/addons mine odoo/addons"},
		"packaged": {checkout("p", 19, addon("p/odoo/addons/web", 19)), "p", "19 p: p/odoo/addons"},
		"configured": {checkout("o", 19, addon("p/b/x", 19), addon("p/a/y", 19), "p/.oduit.toml=[odoo_params]\naddons_path = ['b', '~/o/addons', './b/', 'a', 'nope']"),
			"p p/a/y", "19 p: o/odoo/addons p/b o/addons p/a"},
	} {
		home := tree(t, c.files...)
		for from := range strings.FieldsSeq(c.from) {
			p, err := load(home, from, "")
			if err != nil {
				t.Errorf("%s from %s: %v", name, from, err)
				continue
			}
			got := fmt.Sprintf("%d %s: %s", p.Series, p.Root, strings.Join(p.AddonRoots, " "))
			if got = filepath.ToSlash(strings.ReplaceAll(got, home+string(filepath.Separator), "")); got != c.want {
				t.Errorf("%s from %s:\n got %s\nwant %s", name, from, got, c.want)
			}
		}
	}
}

func TestEveryFormGivesTheSameAndHidesThePassword(t *testing.T) {
	const password = "p%a#s;s ; tail"
	for name, content := range map[string]string{
		"a.toml": "[odoo_params]\ndb_name = 'x'\ndb_port = 5433\ndb_password = '" + password + "'\nwrite_protect_db = true\n[binaries]\n",
		"b.toml": "db_name = 17.0\ndb_port = '5433'\ndb_password = '" + password + "'\nwrite_protect_db = 'yes'\n[odoo_params]\ndb_name = 'loses'",
		"c.yaml": "odoo_params:\n  db_name: 17.0\n  db_port: 5433\n  db_password: '" + password + "'\n  write_protect_db: on\n",
		"d.conf": "[DEFAULT]\ndb_port: 5433\n[options]\nDB_Name = 17.0\ndb_host = False\ndb_password = " + password + "\nwrite_protect_db = True\n",
	} {
		content = strings.Replace(content, "'x'", "'17.0'", 1)
		for _, saved := range []string{content, "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")} {
			p, err := load(tree(t, "p/x", ".config/oduit/"+name+"="+saved), "p", name[:1])
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if db := p.Database; db.Name != "17.0" || db.Port != 5433 || db.Host != "" || db.Password.Reveal() != password || !p.Policy.WriteProtectDB {
				t.Errorf("%s: %+v %+v", name, db, p.Policy)
			}
			encoded, err := json.Marshal(p)
			if shown := fmt.Sprintf("%+v %#v %s", p, p, encoded); err != nil || strings.Contains(shown, "tail") {
				t.Errorf("%s: %v, shown as %s", name, err, shown)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		files            []string
		dir, env, code   string
		line, candidates int
	}{
		{checkout("p/odoo", 19, "p/other/.git/HEAD"), "p/other", "", CodeEnvironmentMissing, 0, 0},
		{checkout("p/a", 19, checkout("p/b", 19, addon("p/c/x", 19))...), "p/c", "", CodeInvalid, 0, 2},
		{[]string{".config/oduit/dev.toml"}, "", "prod", CodeEnvironmentMissing, 0, 1},
		{[]string{".oduit.toml=\ndb_password = 1hunter2"}, "", "", CodeInvalid, 2, 0},
		{[]string{".oduit.toml=\n\nwrite_protect_db = 'ture'"}, "", "", CodeInvalid, 3, 0},
		{[]string{".oduit.toml=db_risk_level = 'low'"}, "", "", CodeInvalid, 1, 0},
		{[]string{"e.yml=a: &a\n  b: *a"}, "", "e.yml", CodeInvalid, 2, 0},
		{[]string{"e.conf=[options]\nhunter2"}, "", "e.conf", CodeInvalid, 2, 0},
	} {
		_, err := load(tree(t, c.files...), c.dir, c.env)
		e, ok := errors.AsType[*Error](err)
		if !ok || e.Code != c.code || e.Line != c.line || len(e.Candidates) != c.candidates || e.Remedy == "" || strings.Contains(e.Error(), "hunter") {
			t.Errorf("%q: %#v", c.files, err)
		}
	}
}

func TestPythonKeepsItsLink(t *testing.T) {
	home := tree(t, "real", "p/.venv/bin/x", addon("p/a", 19))
	link := venvPython(filepath.Join(home, "p", ".venv"))
	if err := os.Symlink(filepath.Join(home, "real"), link); err != nil {
		t.Skip(err)
	}
	if p, err := load(home, "p/a", ""); err != nil || p.Python != link {
		t.Errorf("%+v, %v", p, err)
	}
}

func TestINIAgreesWithConfigparser(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	lines := []string{"", "a = 1", "A: `x` #y", " a=2", "  more", "; c", " # c", "b =", "= v", "junk", "[options]", "[o] t", "c = %(a)s=:"}
	var files []string
	for _, x := range lines {
		for _, y := range lines {
			for _, z := range lines {
				files = append(files, strings.Join([]string{"[options]", x, y, z}, "\n"))
			}
		}
	}
	input, _ := json.Marshal(files)
	python := exec.Command("python3", "-c", `
import configparser, json, sys
def read(text):
    parser = configparser.RawConfigParser()
    try:
        parser.read_string(text)
    except Exception:
        return None
    return dict(parser["options"])
print(json.dumps([read(text) for text in json.load(sys.stdin)]))`)
	python.Stdin = strings.NewReader(string(input))
	output, err := python.Output()
	var want []map[string]string
	if err := errors.Join(err, json.Unmarshal(output, &want)); err != nil {
		t.Fatal(err)
	}
	for i, file := range files {
		var got map[string]string
		if sections, problem := parseINI(file); problem == nil {
			got = map[string]string{}
			for _, option := range sections["options"] {
				got[option.name] = option.value()
			}
		}
		if !reflect.DeepEqual(got, want[i]) {
			t.Fatalf("%q: got %q, Python has %q", file, got, want[i])
		}
	}
}
