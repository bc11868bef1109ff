package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
)

// These tests hold for OdooLS 1.2.0 and for the stand-in alike.

const orderFile = "shop/order.py"

const orderSource = `from odoo import fields, models
import no_such_module


def helper():
    return 1


class ShopOrder(models.Model):
    _name = "shop.order"

    partner_id = fields.Many2one("res.partner")

    def confirm(self):
        for order in self:
            order.partner_id.email
        self.env["shop.order"]
        self.confirm()
        return "😀😀😀😀", helper(), ShopOrder
`

func addon(t *testing.T, root, name string, files map[string]string) {
	t.Helper()
	imports := ""
	for module, source := range files {
		write(t, root, name+"/"+module+".py", source)
		imports += "from . import " + module + "\n"
	}
	write(t, root, name+"/__init__.py", imports)
	write(t, root, name+"/__manifest__.py", `{"name": "`+name+`", "depends": ["base"]}`)
}

func function(name string) string { return "def " + name + "():\n    pass\n" }

// workspace is configured by its own odools.toml, since 1.2.0 may hang when given --config-path.
func workspace(t *testing.T) string {
	t.Helper()
	odoo, root := bed.SmallOdoo(t), t.TempDir()
	write(t, root, "odools.toml", fmt.Sprintf("[[config]]\nname = \"default\"\nodoo_path = %q\naddons_paths = [%q]\n", odoo.Root, root))
	files := map[string]string{"order": orderSource, "buffer": function("on_disk"), "watched": function("first")}
	for n := range 11 {
		files[fmt.Sprint("bulk", n)] = function("first")
	}
	addon(t, root, "shop", files)
	addon(t, root, "other", map[string]string{"hidden": function("first")})
	return root
}

// targets lists a definition's answers as "file:line".
func (c *client) targets(result string) (list []string) {
	c.t.Helper()
	var links []struct {
		TargetURI   string
		TargetRange struct{ Start struct{ Line int } }
	}
	c.must(json.Unmarshal([]byte(result), &links))
	for _, link := range links {
		list = append(list, fmt.Sprintf("%s:%d", filepath.Base(link.TargetURI), link.TargetRange.Start.Line))
	}
	return list
}

func (c *client) wantOutline(name, want string) {
	c.t.Helper()
	wantIn(c.t, "the outline of "+name, c.call("textDocument/documentSymbol", c.document(name)), `"`+want+`"`)
}

func TestSession(t *testing.T) {
	root, elsewhere := workspace(t), t.TempDir()
	addon(t, elsewhere, "linked", map[string]string{"code": function("behind_a_symlink")})
	c := launch(t, bed.OdooLS(t).Path, root, nil)
	c.must(os.Symlink(filepath.Join(elsewhere, "linked"), filepath.Join(root, "linked")))
	wantIn(t, "initialize", c.initialize(), `"positionEncoding":"utf-16"`)

	early := c.request("textDocument/definition", c.at(orderFile, 17, 15))
	cancelled := c.request("workspace/symbol", object{"query": "shop"})
	c.notify("$/cancelRequest", object{"id": early})
	c.notify("$/cancelRequest", object{"id": cancelled})
	c.notify("no/such/notification", object{})
	if got := c.targets(string(c.response(early).Result)); !slices.Equal(got, []string{"order.py:13"}) {
		t.Errorf("the definition asked while indexing: %v", got)
	}
	if !c.heard("$Odoo/loadingStatusUpdate", "stop") || !c.heard("window/logMessage", "End building modules. 3 modules loaded") {
		t.Error("a request was answered before three modules were indexed")
	}
	if failure := c.response(cancelled).Error; failure == nil || failure.Code != -32800 {
		t.Errorf("the cancelled workspace/symbol: %v", failure)
	}
	c.hear("textDocument/publishDiagnostics", orderFile, "OLS02001", "no_such_module")

	checkAnswers(c)
	checkBuffers(c)
	checkDiskEvents(c)
	if result := c.call("shutdown", nil); result != "null" {
		t.Errorf("shutdown: %s", result)
	}
	c.notify("exit", nil)
	c.wantExit(0)
}

func checkAnswers(c *client) {
	t := c.t
	for _, ask := range []struct {
		what            string
		line, character int
		want            string
	}{
		{"a function after emoji", 18, 28, "order.py:4"},
		{"a class", 18, 40, "order.py:8"},
		{"a model string", 16, 21, "order.py:8"},
		{"a comodel", 11, 38, "res_partner.py:"},
		{"a field of a loop variable", 15, 21, "order.py:11"},
		{"the end of an attribute chain", 15, 31, "res_partner.py:"},
	} {
		got := c.targets(c.call("textDocument/definition", c.at(orderFile, ask.line, ask.character)))
		wantIn(t, ask.what, strings.Join(got, " "), ask.want)
	}
	for _, name := range []string{orderFile, "shop/missing.py"} {
		if got := c.targets(c.call("textDocument/definition", c.at(name, 999, 0))); got != nil {
			t.Errorf("past the end of %s: %v", name, got)
		}
	}
	wantIn(t, "a model string", c.call("textDocument/definition", c.at(orderFile, 16, 21)), "originSelectionRange")
	if got := c.call("textDocument/definition", c.at(orderFile, 17, 15)); strings.Contains(got, "originSelectionRange") {
		t.Errorf("a name has an origin: %s", got)
	}
	references := c.at(orderFile, 17, 15)
	references["context"] = object{"includeDeclaration": true}
	if got := c.call("textDocument/references", references); got != "null" {
		t.Errorf("references in Python: %s", got)
	}
	wantIn(t, "hover", c.call("textDocument/hover", c.at(orderFile, 17, 15)), "markdown", "(method)", "confirm")
	wantIn(t, "completion", c.call("textDocument/completion", c.at(orderFile, 15, 31)), `"label":"email"`)
	wantIn(t, "workspace/symbol", c.call("workspace/symbol", object{"query": "shop.order"}), `\"shop.order\"`)
	if got := c.call("workspace/symbol", object{"query": "behind_a_symlink"}); strings.Contains(got, "behind_a_symlink") {
		t.Errorf("a linked addon was indexed: %s", got)
	}
}

func checkBuffers(c *client) {
	const name = "shop/buffer.py"
	change := func(version int, edit object) {
		c.notify("textDocument/didChange", object{"textDocument": object{"uri": c.uri(name), "version": version}, "contentChanges": []object{edit}})
	}
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri(name), "languageId": "python", "version": 5, "text": function("opened")}})
	c.wantOutline(name, "opened")
	change(5, object{"text": function("same_version")})
	c.changedOnDisk(2, name)
	c.wantOutline(name, "opened")
	change(6, object{"text": "def broken(:\n"})
	c.hear("textDocument/publishDiagnostics", name, "OLS01000", `"version":6`)
	change(7, object{"text": function("opened")})
	start := object{"line": 0, "character": 4}
	change(8, object{"range": object{"start": start, "end": start}, "text": "re"})
	c.notify("textDocument/didClose", c.document(name))
	c.wantOutline(name, "reopened")
	c.changedOnDisk(2, name)
	c.wantOutline(name, "on_disk")
}

func checkDiskEvents(c *client) {
	const name = "shop/watched.py"
	t := c.t
	write(t, c.root, name, function("second"))
	c.wantOutline(name, "first")
	c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": c.uri(name) + "#.git", "type": 2}}})
	c.wantOutline(name, "first")
	c.changedOnDisk(2, name)
	c.wantOutline(name, "second")
	c.hear("textDocument/publishDiagnostics", name, `"version":-100`)

	addon(t, c.root, "late", map[string]string{"code": function("made_after_start")})
	c.changedOnDisk(1, "late")
	wantIn(t, "a created addon", c.call("workspace/symbol", object{"query": "made_after_start"}), "late/code.py")

	for _, count := range []int{10, 11} {
		c.call("textDocument/definition", c.at(orderFile, 17, 15)) // a rebuild starts the count anew
		if c.heard("$Odoo/restartNeeded") {
			t.Fatalf("restartNeeded before %d files changed", count)
		}
		var names []string
		for n := range count {
			names = append(names, fmt.Sprintf("shop/bulk%d.py", n))
			write(t, c.root, names[n], function(fmt.Sprint("round_", count)))
		}
		c.changedOnDisk(2, names...)
	}
	c.hear("$Odoo/restartNeeded")
}

// idle starts a server whose configuration is broken, so that it skips indexing.
func idle(t *testing.T, server string) *client {
	root := t.TempDir()
	write(t, root, "odools.toml", "[[config")
	c := launch(t, server, root, nil)
	c.initialize()
	c.hear("window/showMessage", `"type":1`)
	return c
}

func TestDeaths(t *testing.T) {
	server := bed.OdooLS(t).Path
	for name, provoke := range map[string]func(*client){
		"unknown request":        func(c *client) { c.request("textDocument/rename", c.at("a.py", 0, 0)) },
		"declaration":            func(c *client) { c.request("textDocument/declaration", c.at("a.py", 0, 0)) },
		"no position":            func(c *client) { c.request("textDocument/definition", c.document("a.py")) },
		"negative position":      func(c *client) { c.request("textDocument/hover", c.at("a.py", -1, 0)) },
		"no references context":  func(c *client) { c.request("textDocument/references", c.at("a.py", 0, 0)) },
		"malformed cancellation": func(c *client) { c.notify("$/cancelRequest", object{}) },
		"change without open": func(c *client) {
			start := object{"line": 0, "character": 0}
			c.notify("textDocument/didChange", object{
				"textDocument":   object{"uri": c.uri("a.py"), "version": 1},
				"contentChanges": []object{{"range": object{"start": start, "end": start}, "text": "x"}},
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := idle(t, server)
			provoke(c)
			c.wantExit(101)
		})
	}
}

func TestLifecycle(t *testing.T) {
	server := bed.OdooLS(t).Path
	t.Run("flags", func(t *testing.T) {
		version, _ := exec.Command(server, "--version").Output()
		wantIn(t, "--version", string(version), "odoo_ls_server 1.2.0")
		for _, flag := range []string{"--stdio", "--selected-config=default", "--clientProcessId=1"} {
			launch(t, server, "", nil, flag).wantExit(2)
		}
	})
	t.Run("handshake out of order", func(t *testing.T) {
		c := launch(t, server, t.TempDir(), nil)
		if failure := c.response(c.request("shutdown", nil)).Error; failure == nil || failure.Code != -32002 {
			t.Errorf("a request before initialize: %v", failure)
		}
		c.call("initialize", object{"capabilities": object{}})
		c.notify("$/setTrace", object{"value": "off"})
		c.wantExit(101)
	})
	t.Run("encoding", func(t *testing.T) {
		wantIn(t, "initialize", launch(t, server, t.TempDir(), nil).initialize("utf-16", "utf-32", "utf-8"), `"positionEncoding":"utf-8"`)
	})
	t.Run("broken configuration, then exit alone", func(t *testing.T) {
		c := idle(t, server)
		if got := c.call("textDocument/definition", c.at("a.py", 0, 0)); got != "null" || c.heard("$Odoo/loadingStatusUpdate") {
			t.Errorf("it indexed, or answered %s", got)
		}
		c.notify("exit", nil)
		c.wantExit(1)
	})
}
