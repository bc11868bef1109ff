package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
)

func TestModernVersion(t *testing.T) {
	c := launch(t, bed.StandIn(t), workspace(t), []string{"STANDIN_VERSION=1.5.2"}, "--selected-config", "default")
	wantIn(t, "initialize", c.initialize(), "1.5.2", "declarationProvider", "semanticTokensProvider")
	c.hear("$Odoo/jsLsStatus", "true")
	wantIn(t, "declaration", c.call("textDocument/declaration", c.at(orderFile, 17, 15)), orderFile)
	wantIn(t, "tokens", c.call("textDocument/semanticTokens/full", c.document(orderFile)), "[4,4,6,2,0,4,6,9,0,0,")
	wantIn(t, "resolve", c.call("completionItem/resolve", object{"label": "email"}), "email")
	references := c.at(orderFile, 17, 15)
	references["context"] = object{"includeDeclaration": true}
	if got := c.call("textDocument/references", references); strings.Count(got, orderFile) != 2 {
		t.Errorf("references: %s", got)
	}
}

func TestHoldsAndCrash(t *testing.T) {
	root, state := workspace(t), t.TempDir()
	c := launch(t, bed.StandIn(t), root, []string{
		"STANDIN_HOLD_INDEX=" + filepath.Join(state, "indexed"),
		"STANDIN_HOLD_METHOD=textDocument/hover", "STANDIN_HOLD_UNTIL=" + filepath.Join(state, "hovered"),
		"STANDIN_CRASH_ON=workspace/symbol", "STANDIN_TRACE=" + filepath.Join(state, "trace"),
	})
	c.initialize()
	c.hear("$/progress", `"token":3`, `"end"`)
	hover := c.request("textDocument/hover", c.at(orderFile, 17, 15))
	c.call("shutdown", nil) // the reader answers it while the worker is held
	if c.heard("$Odoo/loadingStatusUpdate", "stop") {
		t.Error("indexing was not held")
	}
	write(t, state, "indexed", "")
	c.hear("$Odoo/loadingStatusUpdate", "stop")
	c.call("shutdown", nil)
	if c.heard("") {
		t.Error("hover was not held")
	}
	write(t, state, "hovered", "")
	wantIn(t, "hover", string(c.response(hover).Result), "confirm")
	c.request("workspace/symbol", object{"query": ""})
	c.wantExit(101)
	trace, err := os.ReadFile(filepath.Join(state, "trace"))
	c.must(err)
	wantIn(t, "the trace", string(trace), "textDocument/hover", fmt.Sprintf(`"pid":%d`, c.process.Process.Pid))
}

func TestOnlyTheFirstStartHangs(t *testing.T) {
	state := t.TempDir()
	environ := []string{"STANDIN_HANG_STARTS=1", "STANDIN_STATE_DIR=" + state}
	first := launch(t, bed.StandIn(t), t.TempDir(), environ)
	first.initialize()
	second := launch(t, bed.StandIn(t), t.TempDir(), environ)
	second.initialize()
	second.hear("$Odoo/loadingStatusUpdate", "stop")
	first.must(first.process.Process.Kill())
	if m, err := first.receive(); err == nil {
		t.Errorf("the first start went on to %s", m.Method)
	}
}

func TestOutlivesItsInput(t *testing.T) {
	gate := t.TempDir()
	c := launch(t, bed.StandIn(t), t.TempDir(), []string{"STANDIN_HOLD_INDEX=" + filepath.Join(gate, "open")})
	c.initialize()
	c.hear("$/progress", `"end"`)
	c.must(c.input.Close())
	write(t, gate, "open", "")
	c.hear("$Odoo/loadingStatusUpdate", "stop")
	c.must(c.process.Process.Signal(os.Interrupt))
	c.wantExit(0)
}

func TestMemoryGrows(t *testing.T) {
	c := launch(t, bed.StandIn(t), t.TempDir(), []string{"STANDIN_GROW_MB=64"})
	c.initialize()
	c.call("workspace/symbol", object{"query": ""})
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", c.process.Process.Pid))
	if err != nil {
		t.Skip("resident memory is read from /proc")
	}
	if pages, _ := strconv.Atoi(strings.Fields(string(statm))[1]); pages*os.Getpagesize() < 64<<20 {
		t.Errorf("only %d pages are resident", pages)
	}
}
