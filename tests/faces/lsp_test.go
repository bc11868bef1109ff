// Package faces_test uses each face of the binary as its clients do.
package faces_test

import (
	"fmt"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

type object = drive.Object

const (
	loanFile  = "custom/library_loan/models/library_loan.py"
	loanViews = "custom/library_loan/views/library_loan_views.xml"
	bookClass = "custom/library/models/library_book.py: class LibraryBook(models.Model):"
)

func examples(t *testing.T) *drive.Project {
	t.Parallel()
	return drive.New(t, drive.TinyOdoo).WithExamples().WithoutDaemon()
}

func TestInitializeListsTheMethodsAndStartsNothing(t *testing.T) {
	p := examples(t).WithStandIn()
	e := p.Editor()
	e.Capabilities.Want("experimental.oduit.methods has oduit/locateField", "definitionProvider = true",
		"renameProvider = null", "codeActionProvider = null", "executeCommandProvider = null")
	e.Operate("locateField", object{"model": "library.book", "field": "shelf"}).Want("data.defined_in = [library]", "meta.sources = [index]")
	e.Call("shutdown", nil).Want("error = null")
	e.Notify("exit", nil)
	if status := e.HangUp(); status != 0 {
		t.Errorf("exit status %d", status)
	}
	p.Trace().Want("# = 0")
}

func TestOnlyTheAllowlistReachesOdooLS(t *testing.T) {
	p := examples(t).WithStandIn()
	e := p.Editor()
	e.Open(loanFile)
	at := e.At(loanFile, "partner_id.em|ail")
	for _, method := range []string{"textDocument/rename", "textDocument/codeAction", "textDocument/formatting", "workspace/executeCommand", "made/up"} {
		e.Call(method, at).Want("error.code = -32601")
		e.Notify(method, at)
	}
	e.Call("oduit/locateFeild", object{}).Want("error.code = -32601", "error.message has oduit/locateField")
	at["futureField"] = []any{1, "x"}
	e.Targets(e.Call("textDocument/definition", at)).Want("0 has res_partner.py: email = fields.Char()")
	p.Trace().Get("*.message.method").Want(". lacks rename", ". lacks codeAction", ". lacks formatting", ". lacks executeCommand", ". lacks made/up")
	p.AwaitReceived("textDocument/definition", 1).Want("message.params.futureField = [1 x]")
}

func TestAllowNarrowsAndNeverWidens(t *testing.T) {
	p := examples(t).WithStandIn()
	e := p.Editor("--allow", "definition,declaration")
	e.Capabilities.Want("definitionProvider = true", "hoverProvider = null")
	e.Call("textDocument/hover", e.At(loanFile, "partner_id.em|ail")).Want("error.code = -32601")
	if output := p.Run("lsp", "--allow", "rename"); output.Status != 2 || !strings.Contains(output.Stderr, "rename") {
		t.Errorf("--allow rename: %+v", output)
	}
}

func TestBadInputGetsAnErrorAndTheConnectionLives(t *testing.T) {
	p := examples(t).WithStandIn()
	e := p.LanguageServer(p.Binary, "lsp")
	e.Call("oduit/context", nil).Want("error.code = -32002")
	e.Initialize(p.Root)

	e.SendBody(`{"jsonrpc":"2.0","id":`)
	e.Refusal().Want("error.code = -32700")
	e.SendBody(`[1,2]`)
	e.Refusal().Want("error.code = -32600")
	e.SendRaw("Content-Length: many\r\n\r\n")
	e.Refusal().Want("error.message has Content-Length")
	const tooLarge = 32<<20 + 1
	e.SendRaw(fmt.Sprintf("Content-Length: %d\r\n\r\n%s", tooLarge, strings.Repeat(" ", tooLarge)))
	e.Refusal().Want("error.message has 32 MiB")

	document := object{"uri": e.URI(loanFile)}
	for _, params := range []any{nil, "text", object{}, object{"textDocument": document}, object{"textDocument": document, "position": object{"line": -1, "character": 0}}} {
		e.Call("textDocument/definition", params).Want("error.code = -32602")
	}
	e.Call("oduit/locateField", object{"model": 5}).Want("error.code = -32602", "error.data.error_code = input.invalid")
	e.Notify("$/cancelRequest", object{"id": []int{1}})
	e.Notify("textDocument/didOpen", 5)
	e.Definition(loanFile, "partner_id.em|ail").Want("0 has email = fields.Char()")
	if starts := len(p.Received("initialize")); starts != 1 {
		t.Errorf("OdooLS was started %d times", starts)
	}
}

func TestAFailedOperationIsAResult(t *testing.T) {
	examples(t).Editor().Operate("inspectAddon", object{"module": "libary"}).
		Want("success = false", "error_code = module.not_found", "remediation has `library`")
}

func TestTheIndexAnswersWhileOdooLSIsAbsentOrIndexing(t *testing.T) {
	for name, prepare := range map[string]func(*drive.Project){
		"absent":   func(*drive.Project) {},
		"indexing": func(p *drive.Project) { p.WithStandIn("STANDIN_HOLD_INDEX=" + p.Flag("never")) },
	} {
		t.Run(name, func(t *testing.T) {
			p := examples(t)
			prepare(p)
			e := p.Editor()
			e.Definition(loanFile, `"library.b|ook"`).Want("0 = " + bookClass)
			e.Definition(loanViews, `ref="library.|`).Want("0 has custom/library/views/library_book_views.xml: <record id=")
			e.Definition("custom/library_loan/__manifest__.py", `["lib|rary"]`).Want("0 has custom/library/__manifest__.py")
		})
	}
}

func TestWhatOnlyOdooLSKnowsSaysThatItIsMissing(t *testing.T) {
	e := examples(t).Editor()
	e.Call("textDocument/definition", e.At(loanFile, "import fi|elds")).Want("error.message has RUNTIME_MISSING")
}

func TestUnsavedTextIsLaidOverTheDisk(t *testing.T) {
	e := examples(t).Editor()
	fine := object{"model": "library.loan", "field": "fine"}
	e.Open(loanFile)
	e.Type(loanFile, strings.Replace(e.Text(loanFile), "    returned =", "    half = fields.Char(\n    fine = fields.Float()\n    returned =", 1))
	e.Operate("locateField", fine).Want("data.candidates.0.line_hint = 13", "warnings has library_loan.py:12")
	e.Close(loanFile)
	e.Operate("locateField", fine).Want("data.exists = false")
}

func TestCancellationIsAnsweredAndPassedOn(t *testing.T) {
	p := examples(t)
	p.WithStandIn("STANDIN_HOLD_METHOD=textDocument/hover", "STANDIN_HOLD_UNTIL="+p.Flag("go"))
	e := p.Editor()
	at := e.At(loanFile, "partner_id.em|ail")
	id := e.Start("textDocument/hover", at)
	upstream := p.AwaitReceived("textDocument/hover", 1).Get("message.id")
	e.Notify("$/cancelRequest", object{"id": id})
	e.Response(id).Want("error.code = -32800")
	p.AwaitReceived("$/cancelRequest", 1).Want("message.params.id = " + upstream.String())
	p.Write(p.Flag("go"), "")
	e.Call("textDocument/hover", at).Want("result.contents has email")
	for _, message := range e.Unread() {
		if message.Get("method").Value == nil {
			t.Errorf("a second answer: %s", message)
		}
	}
}

func TestRequestsKeepTheirPlaceAmongEdits(t *testing.T) {
	t.Parallel()
	p := drive.New(t, "").WithOdoo(bed.SmallOdoo(t)).WithExamples().WithoutDaemon().WithOdooLS(bed.OdooLS(t).Path)
	e := p.Editor()
	const file = "custom/library_loan/models/library_book.py"
	e.Open(file)
	saved := e.Text(file)
	var ids []int
	for blank := range 20 {
		e.Type(file, strings.Repeat("\n", blank)+saved)
		ids = append(ids, e.Start("textDocument/definition", e.At(file, "book.loan_i|ds.mapped")))
	}
	for blank, id := range ids {
		e.Response(id).Want(fmt.Sprint("result.0.targetSelectionRange.start.line = ", 6+blank))
	}
}

func TestOdooLSNeverOutlivesItsBackend(t *testing.T) {
	for name, end := range map[string]func(*drive.MCP){"end of input": func(m *drive.MCP) { m.HangUp() }, "SIGKILL": (*drive.MCP).Kill} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := drive.New(t, "").WithOdoo(bed.SmallOdoo(t)).WithExamples().WithoutDaemon().WithOdooLS(bed.OdooLS(t).Path).MCP()
			m.Use("odools_definition", object{"path": loanFile, "symbol": "library.book"})
			var pid int
			drive.Eventually(t, "OdooLS runs", func() bool {
				pid = m.Use("odools_status", nil).Get("pid").Int()
				return pid != 0
			})
			if !drive.Alive(pid) {
				t.Fatalf("process %d does not run", pid)
			}
			end(m)
			drive.AwaitGone(t, pid)
		})
	}
}
