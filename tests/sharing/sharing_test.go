// Package sharing_test has several clients share one daemon and one OdooLS.
package sharing_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

type object = drive.Object

const (
	animal     = "custom/zoo/animal.py"
	animalText = `from odoo import fields, models


class Animal(models.Model):
    _name = "zoo.animal"

    keeper_id = fields.Many2one("res.partner")
    age = fields.Integer()

    def describe(self):
        return "🦁🦁", self.age, self.keeper_id.email
`
	zoo = `
-- custom/zoo/__manifest__.py --
{'name': 'Zoo', 'version': '19.0.1.0', 'depends': ['base']}
-- custom/zoo/__init__.py --
from . import animal
-- ` + animal + " --\n" + animalText
	ageField = animal + ": age = fields.Integer()"
)

var atAge = object{"path": animal, "symbol": "self.age"}

// withStandIn is for a test that needs the stand-in's switches or its trace.
func withStandIn(t *testing.T, switches ...string) *drive.Project {
	t.Parallel()
	return drive.New(t, drive.TinyOdoo+zoo).WithStandIn(switches...)
}

// withOdooLS also runs against a real one.
func withOdooLS(t *testing.T, archive string) *drive.Project {
	t.Parallel()
	return drive.New(t, archive).WithOdoo(bed.SmallOdoo(t)).WithOdooLS(bed.OdooLS(t).Path)
}

// ask repeats the question while a real OdooLS outlasts the tool's patience.
func ask(m *drive.MCP, tool string, arguments object) (answer drive.Doc) {
	m.T.Helper()
	drive.Eventually(m.T, "OdooLS has indexed", func() bool {
		answer = m.Use(tool, arguments)
		return !strings.Contains(answer.Get("error").String(), "ODOOLS_INDEXING")
	})
	return answer
}

func TestTwoEditorsAndAnAgentEachSeeTheirOwnText(t *testing.T) {
	t.Parallel()
	p := drive.New(t, zoo).WithOdoo(bed.Odoo(t)).WithOdooLS(bed.OdooLS(t).Path)
	a, b, agent := p.Editor(), p.In("custom/zoo").Editor(), p.MCP()
	a.Open(animal)
	a.Type(animal, strings.Replace(animalText, "    age =", "    # 🐘\n\n    height = fields.Float()\n    age =", 1))
	b.Open(animal)
	b.Type(animal, strings.ReplaceAll("# 🦒\n"+strings.ReplaceAll(animalText, "🦁🦁", "🦓 é 🦓🦓"), "\n", "\r\n"))
	const line = "result.0.targetSelectionRange.start.line = "
	for range 10 {
		fromA, fromB := a.Start("textDocument/definition", a.At(animal, "self.|age,")), b.Start("textDocument/definition", b.At(animal, "self.a|ge,"))
		ask(agent, "odools_definition", object{"path": animal, "line": 11, "column": 28}).Want("source = odools", "locations.0.range.start.line = 8", "locations.0.rootPath = "+animal)
		a.Response(fromA).Want(line + "10")
		b.Response(fromB).Want(line + "8")
	}
	b.Definition(animal, "keeper_id.em|ail").Want("0 has res_partner.py: email = fields.Char(")
	height := object{"model": "zoo.animal", "field": "height"}
	a.Operate("locateField", height).Want("data.exists = true")
	b.Operate("locateField", height).Want("data.exists = false")
	agent.Use("oduit_locate_field", height).Want("data.exists = false")
	p.Daemons().Want("# = 1", "0.editors = 2", "0.agents = 1", "0.odools.state = ready")
}

func TestOneOdooLSAndNoneAfterTheIdleTime(t *testing.T) {
	p := withStandIn(t).Setenv("ODUIT_LS_IDLE=300ms")
	a, b, agent := p.Editor(), p.Editor(), p.MCP()
	agent.Use("odools_status", nil).Want("state = dormant", "processAlive = false")
	p.Trace().Want("# = 0")
	for _, e := range []*drive.Editor{a, b} {
		e.Open(animal)
		e.Definition(animal, "self.a|ge").Want("0 = " + ageField)
	}
	daemon := p.Daemons().Get("0")
	a.Kill()
	b.Kill()
	agent.Kill()
	drive.AwaitGone(t, daemon.Get("pid").Int(), daemon.Get("odools.pid").Int())
	if starts := len(p.Received("initialize")); starts != 1 {
		t.Errorf("OdooLS was started %d times", starts)
	}
	if log := p.Run("daemon", "logs").Stdout; !strings.Contains(log, "reason=idle") {
		t.Errorf("the log: %s", log)
	}
}

func TestNothingStartsOutsideAProject(t *testing.T) {
	t.Parallel()
	p := drive.New(t, "-- notes.py --\nx = 1\n").WithStandIn()
	e := p.Editor()
	e.Open("notes.py")
	e.Call("textDocument/definition", e.At("notes.py", "|x")).Want("error.message has no .oduit.toml")
	p.Parse([]byte(p.Run("daemon", "status", "--all").Stdout)).Want("daemons = []")
	p.Trace().Want("# = 0")
}

func TestClientsThatStartAtOnceGetOneDaemon(t *testing.T) {
	p := withStandIn(t)
	var waits []func() error
	for range 8 {
		command := p.Command(p.Binary, "agent", "list-addons")
		complaints := &strings.Builder{}
		command.Stderr = complaints
		drive.Must(t, command.Start())
		waits = append(waits, func() error {
			if err := command.Wait(); err != nil || complaints.Len() > 0 {
				return fmt.Errorf("%v: %s", err, complaints)
			}
			return nil
		})
	}
	for _, wait := range waits {
		drive.Must(t, wait())
	}
	if log := p.Run("daemon", "logs").Stdout; strings.Count(log, "daemon started") != 1 {
		t.Errorf("the log: %s", log)
	}
	socket := p.Daemons().Want("# = 1").Get("0.socket").String()
	if info, err := os.Stat(socket); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the socket: %v, %v", info, err)
	}
}

func TestADaemonIsSharedOnlyByTheSameProjectAndBuild(t *testing.T) {
	p := withStandIn(t)
	p.Agent("context")
	p.In("custom/zoo").Setenv("TMPDIR="+p.Home, "XDG_RUNTIME_DIR="+p.Home).Agent("manifest-show .").Want("data.module = zoo")
	p.Daemons().Want("# = 1")
	p.In(".").Setenv("PGDATABASE=other").Agent("context").Want("data.database.db_name = other")
	p.Daemons().Want("# = 2")
	p.Write("../venv/bin/python", "#!/bin/sh\n")
	p.In(".").Setenv("VIRTUAL_ENV=" + p.Path("../venv")).Agent("context")
	p.Daemons().Want("# = 3")
	other := p.In(".")
	other.Binary = p.Flag("other-build")
	drive.Must(t, os.WriteFile(other.Binary, []byte(p.Read(p.Binary)), 0o755))
	drive.Eventually(t, "the copy can run", func() bool { return p.Command(other.Binary, "--version").Run() == nil })
	other.Agent("context")
	p.Daemons().Want("# = 4")
	p.Parse([]byte(p.Run("daemon", "stop").Stdout)).Want("stopped.# = 4")
	p.Daemons().Want("# = 0")
}

func TestAFolderThatOthersCanEnterIsNotUsed(t *testing.T) {
	p := withStandIn(t)
	drive.Must(t, os.Mkdir(p.Flag("open"), 0o755))
	output := p.In(".").Setenv("ODUIT_LS_DAEMON_DIR="+p.Flag("open")).Run("agent", "list-addons")
	if p.Envelope(output).Want("success = true"); !strings.Contains(output.Stderr, "working without the daemon") {
		t.Errorf("stderr: %s", output.Stderr)
	}
}

func TestClientsOutliveTheDaemonAndOdooLSDoesNot(t *testing.T) {
	p := withOdooLS(t, zoo)
	e, agent := p.Editor(), p.MCP()
	e.Open(animal)
	e.Type(animal, "\n\n"+animalText)
	e.Definition(animal, "self.a|ge").Want("0 = " + ageField)
	agent.Use("oduit_context", nil)
	daemon := p.Daemons().Get("0")
	drive.Kill(t, daemon.Get("pid").Int())
	drive.AwaitGone(t, daemon.Get("pid").Int(), daemon.Get("odools.pid").Int())
	e.Call("oduit/context", nil) // this one may still go to the old daemon, and be told to ask again
	e.Definition(animal, "self.a|ge").Want("0 = " + ageField)
	ask(agent, "odools_definition", atAge).Want("locations.0.range.start.line = 8")
	p.Daemons().Want("# = 1", "0.editors = 1", "0.agents = 1")
}

func TestAnEditorStartsThoughTheDaemonDiesUnderItsInitialize(t *testing.T) {
	p := withStandIn(t)
	p.Agent("list-addons")
	daemon := p.Daemons().Get("0")
	socket := daemon.Get("socket").String()
	genuine, err := net.Dial("unix", socket)
	drive.Must(t, err)
	greeting := make([]byte, 256)
	length, err := genuine.Read(greeting)
	drive.Must(t, errors.Join(err, genuine.Close()))
	drive.Kill(t, daemon.Get("pid").Int())
	drive.AwaitGone(t, daemon.Get("pid").Int())

	// In its place is one that greets as it did, and goes at the client's first word.
	drive.Must(t, os.Remove(socket))
	doomed, err := net.Listen("unix", socket)
	drive.Must(t, err)
	e := p.LanguageServer(p.Binary, "lsp")
	id := e.Start("initialize", object{"capabilities": object{}})
	conn, err := doomed.Accept()
	drive.Must(t, err)
	_, err = conn.Write(greeting[:length])
	drive.Must(t, err)
	_, err = conn.Read(make([]byte, 1))
	drive.Must(t, errors.Join(err, doomed.Close(), conn.Close()))
	e.Response(id).Want("error = null", "result.capabilities.definitionProvider = true")
}

func TestAFileIsOpenUntilItsLastEditorLeaves(t *testing.T) {
	p := withStandIn(t)
	a, b := p.Editor(), p.Editor()
	for _, e := range []*drive.Editor{a, b} {
		e.Open(animal)
		e.Definition(animal, "self.a|ge")
	}
	b.Type(animal, "\n"+animalText)
	a.Kill()
	drive.Eventually(t, "one editor is left", func() bool { return p.Daemons().Get("0.editors").Int() == 1 })
	b.Definition(animal, "self.a|ge").Want("0 = " + ageField)
	if opens, closes := len(p.Received("textDocument/didOpen")), len(p.Received("textDocument/didClose")); opens != 1 || closes != 0 {
		t.Errorf("%d opens and %d closes", opens, closes)
	}
	b.Kill()
	p.AwaitReceived("textDocument/didClose", 1)
	p.MCP().Use("odools_definition", atAge).Want("locations.0.range.start.line = 8")
}

func TestAChangeWithoutAnOpenIsNotPassedOn(t *testing.T) {
	p := withStandIn(t)
	e := p.Editor()
	start := object{"line": 0, "character": 0}
	change := object{"textDocument": object{"uri": e.URI(animal), "version": 2}, "contentChanges": []object{{"range": object{"start": start, "end": start}, "text": "\n"}}}
	e.Notify("textDocument/didChange", change)
	e.Definition(animal, "self.a|ge").Want("0 = " + ageField)
	p.Trace().Want("*.message.method lacks didChange")

	e.Open(animal)
	at := e.At(animal, "self.a|ge")
	e.Notify("textDocument/didChange", change)
	at["position"].(object)["line"] = 11
	e.Call("textDocument/definition", at).Want("result.0.targetSelectionRange.start.line = 8")
	p.Trace().Want(". lacks \"range\"")
}

func TestDiagnosticsFollowEachEditorsTextAndReachLateClients(t *testing.T) {
	const broken = "custom/zoo/broken.py"
	p := withOdooLS(t, zoo+"-- "+broken+" --\nimport no_such_library\n")
	p.Write("custom/zoo/__init__.py", "from . import animal, broken\n")
	const publish = "textDocument/publishDiagnostics"
	early := p.Editor()
	early.Open(animal)
	early.Hear(publish, "broken.py", "no_such_library")
	late := p.Editor()
	late.Hear(publish, "broken.py", "no_such_library")
	early.Type(animal, "import not_there_either\n"+animalText)
	early.Call("oduit/context", nil) // so that the other's text is the newer one
	late.Open(animal)
	early.Hear(publish, "animal.py", "not_there_either").Want("version = 2")

	agent := p.MCP()
	agent.Use("odools_file_diagnostics", object{"path": broken, "waitMs": 20000}).Want("status = received", "diagnostics.0.message has no_such_library")
	p.Write(broken, "import os\n")
	agent.Use("odools_file_diagnostics", object{"path": broken, "waitMs": 20000}).Want("status = received", "diagnostics = []")
	late.Hear(publish, "broken.py", `"diagnostics":[]`)
	for _, message := range late.Unread() {
		message.Want(". lacks not_there_either", "params.uri lacks /odoo/addons/")
	}
}

func TestAClientThatDoesNotReadHarmsNobody(t *testing.T) {
	p := withStandIn(t)
	stuck := p.Command(p.Binary, "lsp")
	input, err := stuck.StdinPipe()
	drive.Must(t, err)
	_, err = stuck.StdoutPipe()
	drive.Must(t, err)
	drive.Must(t, stuck.Start())
	defer stuck.Wait()
	defer stuck.Process.Kill()
	send := func(id int, method, params string) {
		body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
		fmt.Fprintf(input, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	send(0, "initialize", `{"capabilities":{}}`)
	for id := range 500 { // far more than its pipe and its socket hold
		send(id+1, "oduit/context", "{}")
	}
	p.Editor().Definition(animal, "self.a|ge").Want("0 = " + ageField)
	p.Agent("list-addons").Want("success = true")
}
