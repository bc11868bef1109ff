package sharing_test

import (
	"os"
	"strings"
	"testing"

	"oduit-ls/tests/internal/drive"
)

func TestAColdQuestionWaitsAndIsNeverAnsweredEmpty(t *testing.T) {
	p := withStandIn(t, "STANDIN_VERSION=1.5.2")
	p.Setenv("STANDIN_HOLD_INDEX=" + p.Flag("indexed"))
	e, agent := p.Editor(), p.MCP()
	params := e.At(animal, "self.a|ge")
	params["context"] = object{"includeDeclaration": true}
	impatient := e.Start("textDocument/references", params)
	e.Notify("$/cancelRequest", object{"id": impatient})
	e.Response(impatient).Want("error.code = -32800")

	pid := agent.AwaitState("indexing").Want("coreReady = false", "loading = true").Get("pid").String()
	patient := e.Start("textDocument/references", params)
	agent.Use("odools_definition", object{"path": animal, "symbol": "res.partner"}).Want("source = index", "coldStart = true", "locations.0.rootPath has res_partner.py")
	p.Write(p.Flag("indexed"), "")
	e.Response(patient).Want("result.0.uri = " + animal)
	agent.Use("odools_status", nil).Want("state = ready", "coreReady = true", "javascriptState = disabled", "pid = "+pid, "configurationDiagnostics = []")
}

func TestAColdCallEndsBeforeAnMCPClientGivesUp(t *testing.T) {
	p := withStandIn(t)
	p.Setenv("STANDIN_HOLD_INDEX="+p.Flag("never")).MCP().Use("odools_references", atAge).Want("error has ODOOLS_INDEXING", "noResult = false", "state = indexing")
}

func TestACrashFailsItsRequestEndsProgressAndReplaysDocuments(t *testing.T) {
	p := withStandIn(t)
	p.Setenv("STANDIN_HOLD_INDEX="+p.Flag("indexed"), "STANDIN_CRASH_ON=textDocument/hover")
	e := p.Editor()
	e.Open(animal)
	e.Type(animal, "\n\n"+animalText)
	token := e.Hear("$/progress", "begin").Get("token").String()
	drive.Kill(t, p.Daemons().Get("0.odools.pid").Int())
	e.Hear("$/progress", token, `"end"`)

	p.Write(p.Flag("indexed"), "")
	e.Call("textDocument/hover", e.At(animal, "self.a|ge")).Want("error.message has ODOOLS_CRASHED")
	e.Definition(animal, "self.a|ge").Want("0 = " + ageField)
	p.MCP().Use("odools_status", nil).Want("restartCount = 2", "lastCrash has 101")
}

func TestRestartsAreBounded(t *testing.T) {
	p := withStandIn(t)
	p.Write(p.Flag("dying"), "#!/bin/sh\necho started >> "+p.Flag("starts")+"\necho 'out of luck' >&2\nexit 3\n")
	agent := p.WithOdooLS(p.Flag("dying")).MCP()
	agent.Use("odools_definition", atAge).Want("error has out of luck", "state = failed")
	agent.Use("odools_definition", object{"path": animal, "symbol": "res.partner"}).Want("source = index")
	if starts := strings.Count(p.Read(p.Flag("starts")), "\n"); starts != 6 {
		t.Errorf("%d starts, want one and five restarts", starts)
	}
}

func TestAHungStartIsRepeated(t *testing.T) {
	p := withStandIn(t)
	agent := p.Setenv("STANDIN_HANG_STARTS=1", "STANDIN_STATE_DIR="+p.Home).MCP()
	agent.Use("odools_definition", atAge).Want("source = odools")
	drive.AwaitGone(t, p.AwaitReceived("initialize", 1).Get("pid").Int())
	agent.Use("odools_status", nil).Want("restartCount = 1", "configurationDiagnostics has 1.2.0 is not the pinned version")
}

func TestOdooLSIsRestartedWhenItAsks(t *testing.T) {
	p := withStandIn(t, "STANDIN_RESTART_NEEDED_ON=textDocument/didClose")
	e := p.Editor()
	e.Open(animal)
	e.Definition(animal, "self.a|ge")
	e.Close(animal)
	p.AwaitReceived("initialize", 2)
	e.Definition(animal, "self.a|ge").Want("0 = " + ageField)
}

func TestOdooLSIsRestartedPastItsMemoryCeiling(t *testing.T) {
	p := withStandIn(t, "STANDIN_GROW_MB=40")
	p.Write(".oduit.toml", "[oduit_ls]\nodools_memory_mb = 100\n")
	e, agent := p.Editor(), p.MCP()
	e.Open(animal)
	e.Type(animal, "\n\n"+animalText)
	e.Definition(animal, "self.a|ge")
	before := agent.Use("odools_status", nil)
	if before.Get("rssBytes").Int() < 40<<20 {
		t.Errorf("the status does not show the memory: %s", before)
	}
	e.Definition(animal, "self.a|ge")
	e.Definition(animal, "self.a|ge")
	drive.AwaitGone(t, before.Get("pid").Int())
	e.Definition(animal, "self.a|ge").Want("0 = " + ageField)
}

func TestWhatCannotStartIsANamedError(t *testing.T) {
	p := withStandIn(t)
	p.In(".").WithOdooLS(p.Flag("nothing")).MCP().Use("odools_definition", atAge).Want("error has RUNTIME_INVALID")
	p.In(".").Setenv("STANDIN_VERSION=1.1.0").WithoutDaemon().MCP().Use("odools_definition", atAge).Want("error has 1.2.0 or later")
	p.In(".").WithoutDaemon().MCP().Use("odools_references", object{"path": atAge["path"], "symbol": "fields"}).Want("error has finds no references in Python")
	p.In(".").WithoutDaemon().MCP().Use("odools_references", atAge).Want("source = index", "returned = 2")
	drive.Must(t, os.RemoveAll(p.Path("odoo")))
	p.MCP().Use("odools_definition", atAge).Want("error has ODOO_NOT_FOUND")
}

func TestAnOdooLSTomlInTheProjectDoesNoHarm(t *testing.T) {
	for name, c := range map[string]struct{ content, state string }{
		"another Odoo": {"[[config]]\nname = 'default'\nodoo_path = '/nowhere'\n", "ready"},
		"broken":       {"[[config]\n", "degraded"},
	} {
		t.Run(name, func(t *testing.T) {
			agent := withOdooLS(t, zoo+"-- custom/odools.toml --\n"+c.content).MCP()
			ask(agent, "odools_definition", atAge).Want("source = odools", "locations.0.range.start.line = 8", "state = "+c.state)
		})
	}
}

func TestLinkedAndDuplicateAddonsAreThoseThatOdooLoads(t *testing.T) {
	linked := strings.ReplaceAll(zoo, "-- custom/", "-- .vendor/")
	p := withOdooLS(t, linked+strings.ReplaceAll(strings.ReplaceAll(zoo, "-- custom/", "-- old/"), "    age =", "    old = fields.Char()\n    age =")+`
-- .oduit.toml --
addons_path = "custom,old"
-- old/shop/__manifest__.py --
{'name': 'Shop', 'depends': ['zoo']}
-- old/shop/__init__.py --
from . import shop
-- old/shop/shop.py --
from odoo import models


class Animal(models.Model):
    _inherit = "zoo.animal"

    def price(self):
        return self.age
`).Link("custom/zoo", "../.vendor/zoo")
	ask(p.MCP(), "odools_definition", object{"path": "old/shop/shop.py", "symbol": "self.age"}).
		Want("source = odools", "locations.*.rootPath = [.vendor/zoo/animal.py]", "locations.0.range.start.line = 8")
	e := p.Editor()
	for _, file := range []string{animal, ".vendor/zoo/animal.py"} {
		e.Open(file)
		e.Definition(file, "self.a|ge").Want("0 has animal.py: age = fields.Integer()")
		e.Close(file)
	}
}
