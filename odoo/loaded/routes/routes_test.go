package routes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/odoo/support/paths"
)

// open indexes an archive. Each addon depends on the one before it, and each __init__.py starts by importing http.
func open(t *testing.T, series int, archive string) *index.Snapshot {
	root, previous := paths.Real(t.TempDir()), ""
	write := func(name, content string) {
		path := filepath.Join(root, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		content := string(file.Data)
		if addon, rest, _ := strings.Cut(file.Name, "/"); rest == "__init__.py" {
			write(addon+"/__manifest__.py", "{'depends': ["+previous+"]}")
			previous, content = "'"+addon+"'", "from odoo import http\n"+content
		}
		write(file.Name, content)
	}
	return index.New(index.Layout{Roots: []string{root}, Series: series}).Snapshot()
}

func describe(routes []*Route) (lines []string) {
	for _, route := range routes {
		words := append([]string{route.Path, route.Text("type"), route.Text("auth")}, route.Verbs()...)
		for _, method := range route.Chain {
			words = append(words, method.Class)
		}
		if route.IsShadowed {
			words = append(words, "shadowed")
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

const constants = `
-- a/__init__.py --
from . import main
-- a/const.py --
ROOT = "/a"
-- a/unused.py --
from odoo import http
class Unused(http.Controller):
    @http.route("/unused")
    def page(self): pass
-- a/main.py --
import flask
from odoo.http import Controller, route as serve
from . import const
OPEN = {"auth": "public"}
LOOP = LOOP + "/"
class A(Controller):
    _hook = const.ROOT + "/hook"
    @serve(["/plain", _hook, f"{const.ROOT}/f", "%s/%s" % (const.ROOT, "p"), *["/star"]], **OPEN)
    def known(self): pass
    @serve(route=["/part", LOOP, make()])
    def partly(self): pass
    @serve("/options", **options())
    def options(self): pass
    @flask.route("/foreign")
    def foreign(self): pass
-- b/__init__.py --
from odoo.addons.a.main import A
from odoo.addons.gone.controllers.main import Gone
class B(http.Controller):
    @http.route(A._hook + "/b")
    def page(self): pass
class Lost(Gone): pass
-- c/__init__.py --
class C(http.Controller):
    @http.route("/c")
    def page(self): pass
`

func TestPathsAsWritten(t *testing.T) {
	s := open(t, 19, constants)
	var got []string
	for _, method := range append(slices.Clone(In(s, s.Addon("a"))), In(s, s.Addon("b"))...) {
		src, _ := s.Text(method.File)
		got = append(got, fmt.Sprint(method.Name, " ", method.Line, method.HasComputedPath, method.Options))
		for _, path := range method.Paths {
			got = append(got, path.Text+" at "+string(src[path.Span.Start:path.Span.End]))
		}
	}
	expect(t, got, "known 9 false [{auth public}]", "/plain at /plain", "/a/hook at _hook",
		`/a/f at f"{const.ROOT}/f"`, `/a/p at "%s/%s" % (const.ROOT, "p")`, `/star at *["/star"]`,
		"partly 11 true []", "/part at /part", "options 13 false []", "/options at /options",
		"page 6 false []", `/a/hook/b at A._hook + "/b"`)
}

func TestGaps(t *testing.T) {
	var got []string
	for _, gap := range Map(open(t, 19, constants+"def broken(:\n"), nil).Gaps {
		got = append(got, fmt.Sprint(gap.Code, " ", gap.Addon, " ", gap.Line))
	}
	expect(t, slices.Compact(got),
		"broken-file c 5", "computed-path a 11", "computed-options a 13", "other-decorator a 15", "unknown-base b 7")
}

func TestAnEditReachesOnlyWhatDependsOnIt(t *testing.T) {
	before := open(t, 19, constants)
	Map(before, nil)
	after := before.WithOverlays(map[string][]byte{before.Addon("a").Path("const.py"): []byte(`ROOT = "/new"`)})
	if path := In(after, after.Addon("b"))[0].Paths[0].Text; path != "/new/hook/b" {
		t.Errorf("the path is still %s", path)
	}
	if In(after, after.Addon("c"))[0] != In(before, before.Addon("c"))[0] {
		t.Error("an addon that did not change was read again")
	}
}

const overrides = `
-- a/__init__.py --
class A(http.Controller):
    @http.route("/bare")
    def bare(self): pass
    @http.route("/gone")
    def gone(self): pass
    @http.route("/page", auth="public")
    def page(self): pass
    @http.route("/typed", type="json", method=["post"])
    def typed(self): pass
-- z/__init__.py --
from odoo.addons.a import A
class Z(A):
    gone = None
    def bare(self): pass
    @http.route(auth="none", methods=["GET"])
    def page(self): pass
    @http.route(type="http")
    def typed(self): pass
-- b/__init__.py --
from odoo.addons import a
class B(a.A):
    @http.route(["/new", "/newer"], auth="user")
    def page(self): pass
`

func TestOverrides(t *testing.T) {
	expect(t, describe(Map(open(t, 14, overrides), nil).Routes),
		"/new http user GET B Z A", "/newer http user GET B Z A", "/typed http user Z A")
	expect(t, describe(Map(open(t, 16, overrides), graph.Set{"a": true, "z": true}).Routes),
		"/bare http user Z A", "/page http none GET Z A", "/typed json user POST Z A")
	expect(t, describe(Map(open(t, 19, overrides), graph.Set{"a": true, "missing": true}).Routes),
		"/bare http user A", "/gone http user A", "/page http public A", "/typed jsonrpc user POST A")
}

const mixins = `
-- a/__init__.py --
class Early:
    @http.route("/early")
    def early(self): pass
class Late(object):
    @http.route("/late")
    def late(self): pass
class Alone:
    @http.route("/alone")
    def alone(self): pass
class A(Early, http.Controller, Late): pass
-- a/spare.py --
from odoo import http
class Spare(http.Controller):
    @http.route("/early", methods=["POST"])
    def spare(self): pass
-- b/__init__.py --
from odoo.addons.a.spare import Spare
from odoo.addons.c import C
class B(Spare): pass
class Circle(C): pass
-- c/__init__.py --
from odoo.addons.b import Circle
class C(Circle): pass
`

func TestMixinsAndFilesThatOthersImport(t *testing.T) {
	expect(t, describe(Map(open(t, 14, mixins), nil).Routes),
		"/early http user Early", "/late http user Late", "/early http user POST Spare shadowed")
	expect(t, describe(Map(open(t, 19, mixins), graph.Set{"a": true}).Routes), "/early http user Early")
}

func TestServerWideModules(t *testing.T) {
	var archive string
	for _, addon := range []string{"web", "rpc", "queue"} {
		archive += fmt.Sprintf("-- %s/__init__.py --\nclass A(http.Controller):\n"+
			" @http.route('/%[1]s')\n def page(self): pass\n", addon)
	}
	expect(t, describe(Map(open(t, 18, archive), graph.Set{}).Routes), "/web http user A")
	expect(t, describe(Map(open(t, 19, archive), graph.Set{}).Routes), "/rpc http user A", "/web http user A")
	expect(t, describe(Map(open(t, 19, archive), graph.Set{}, "queue").Routes), "/queue http user A", "/web http user A")
}
