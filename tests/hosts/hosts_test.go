// Package hosts_test drives the binary from real clients: Neovim and the TypeScript MCP SDK.
package hosts_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oduit-ls/schemas"
	"oduit-ls/tests/internal/bed"
)

const orderFile = "custom/sale_reminder/models/sale_order.py"

type object = map[string]any

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runHost runs a host in a project that has real Odoo, one addon beside it and no configuration.
// The host gets the input as its last argument, and prints the output; both are JSON.
func runHost(t *testing.T, environ, argv []string, input, output any) {
	t.Helper()
	root, home := t.TempDir(), t.TempDir()
	must(t, os.Symlink(bed.Odoo(t).Root, filepath.Join(root, "odoo")))
	must(t, os.CopyFS(filepath.Join(root, "custom"), os.DirFS("testdata")))
	encoded, err := json.Marshal(input)
	must(t, err)

	host := exec.CommandContext(t.Context(), argv[0], append(argv[1:], string(encoded))...)
	var complaints strings.Builder
	host.Dir, host.Stderr = root, &complaints
	host.Env = slices.Concat(os.Environ(), environ, []string{"ODUIT_LS_NO_DAEMON=1", "XDG_CACHE_HOME=" + home, "XDG_STATE_HOME=" + home, "XDG_CONFIG_HOME=" + home})
	printed, err := host.Output()
	if err == nil {
		err = json.Unmarshal(printed, output)
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s\n%s", argv[0], err, printed, &complaints)
	}
}

func script(name string) string { return filepath.Join(bed.Checkout(), "tests", "hosts", name) }

func useOdooLS(path string) []string { return []string{bed.OdooLSVariable + "=" + path} }

var locateEmail = object{"model": "res.partner", "field": "email"}

func checkLocatedEmail(t *testing.T, envelope []byte) {
	t.Helper()
	if err := schemas.Validate(envelope); err != nil {
		t.Errorf("%v\n%s", err, envelope)
	}
	var answer struct {
		Success bool
		Data    json.RawMessage
	}
	must(t, json.Unmarshal(envelope, &answer))
	if !answer.Success || !strings.Contains(string(answer.Data), "base/models/res_partner.py") {
		t.Errorf("res.partner's email was not found in base: %s", envelope)
	}
}

type neovimReply struct {
	Result       json.RawMessage
	Code         int
	Error        string
	File, Line   string // where the cursor went
	Milliseconds float64
}

func neovim(t *testing.T, environ []string, requests ...object) (replies []neovimReply) {
	t.Helper()
	runHost(t, environ, []string{bed.Neovim(t), "--headless", "--clean", "-n", "-l", script("neovim.lua"), bed.Binary(t), orderFile}, requests, &replies)
	return replies
}

func (r neovimReply) wantJump(t *testing.T, file, line string) {
	t.Helper()
	if !strings.HasSuffix(r.File, file) || !strings.HasPrefix(strings.TrimSpace(r.Line), line) {
		t.Errorf("the cursor is on %q in %q, want %q in %s; the reply: %s %s", r.Line, r.File, line, file, r.Result, r.Error)
	}
}

func TestNeovimIsServedWhileOdooLSIndexes(t *testing.T) {
	neverReady := append(useOdooLS(bed.StandIn(t)), "STANDIN_HOLD_INDEX="+filepath.Join(t.TempDir(), "never"))
	replies := neovim(t, neverReady,
		object{"method": "textDocument/definition", "at": `sale\.order`},
		object{"method": "oduit/locateField", "params": locateEmail},
		object{"method": "textDocument/rename", "at": "reminder_email", "params": object{"newName": "address"}},
	)
	replies[0].wantJump(t, "sale/models/sale_order.py", "class SaleOrder(")
	t.Logf("the definition came %.0f ms after Neovim started", replies[0].Milliseconds)
	checkLocatedEmail(t, replies[1].Result)
	if replies[2].Code != -32601 {
		t.Errorf("rename got code %d and %s, want -32601", replies[2].Code, replies[2].Result)
	}
}

func TestNeovimFollowsAnAttributeChainThroughOdooLS(t *testing.T) {
	replies := neovim(t, useOdooLS(bed.OdooLS(t).Path), object{"method": "textDocument/definition", "at": `partner_id\.\zsemail`})
	replies[0].wantJump(t, "models/res_partner.py", "email = fields.Char(")
}

func TestTypeScriptMCPClient(t *testing.T) {
	var session struct {
		Tools   []string
		Results []struct {
			IsError           bool
			StructuredContent json.RawMessage
		}
	}
	runHost(t, useOdooLS(bed.OdooLS(t).Path), []string{bed.Node(t), script("mcp-client.mjs"), bed.Binary(t)}, []object{
		{"name": "oduit_locate_field", "arguments": locateEmail},
		{"name": "odools_definition", "arguments": object{"path": orderFile, "line": 11, "column": 55}},
	}, &session)

	for _, tool := range []string{"oduit_locate_field", "odools_status", "odools_definition", "odools_declaration", "odools_references"} {
		if !slices.Contains(session.Tools, tool) {
			t.Errorf("%s is not among %v", tool, session.Tools)
		}
	}
	for _, result := range session.Results {
		if result.IsError {
			t.Fatalf("a call failed: %s", result.StructuredContent)
		}
	}
	checkLocatedEmail(t, session.Results[0].StructuredContent)
	type location struct{ RootPath string }
	var definition struct{ Locations []location }
	must(t, json.Unmarshal(session.Results[1].StructuredContent, &definition))
	if !slices.ContainsFunc(definition.Locations, func(l location) bool { return strings.HasSuffix(l.RootPath, "base/models/res_partner.py") }) {
		t.Errorf("order.partner_id.email was not found in base: %s", session.Results[1].StructuredContent)
	}
}
