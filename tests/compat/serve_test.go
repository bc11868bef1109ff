// Package compat_test uses the binary as odools-mcp's users use that.
package compat_test

import (
	"fmt"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

type object = drive.Object

const loan = "library_loan/models/library_loan.py"

// linked is the project's user, calling the binary by another name.
func linked(p *drive.Project, name string) *drive.Project {
	renamed := p.Link(p.Flag(name), p.Binary).In(".")
	renamed.Binary = p.Flag(name)
	return renamed
}

func serve(p *drive.Project, args ...string) *drive.MCP {
	return p.MCPServer(p.Binary, append([]string{"serve"}, args...)...)
}

func adapterProject(t *testing.T, odoo, binary, more string) *drive.Project {
	p := drive.New(t, "").WithExamples()
	p.Write("odools.toml", fmt.Sprintf("[[config]]\nname = 'common'\nodoo_path = %q\ndisable_javascript = true\n"+
		"[[config]]\nname = 'mine'\nextends = 'common'\nodoo_path = %[1]q\naddons_paths = [%q]\n", odoo, p.Path("custom")))
	p.Write("adapter.json", fmt.Sprintf("\ufeff"+`{"workspace": "custom", "config": "odools.toml", "profile": "mine", "binary": %q,`+"\r\n"+`"unknown": 1%s}`, binary, more))
	return linked(p, "odools-mcp")
}

func TestServeWithAnAdapterFile(t *testing.T) {
	t.Parallel()
	odoo := bed.SmallOdoo(t).Root
	p := adapterProject(t, odoo, bed.OdooLS(t).Path, fmt.Sprintf(`, "allowedRoots": [%q], "maxLocations": 1, "quietMs": 100`, odoo))
	p.Write("custom/"+loan, strings.Replace(p.Read("custom/"+loan), "return self", `return "🦁", self`, 1))
	m := serve(p, "--config", "adapter.json")
	m.Tools().Want("*.name = [odools_declaration odools_definition odools_file_diagnostics odools_hover odools_references odools_status]")
	m.Result("odools_status", m.Call("tools/call", object{"name": "status"})).
		Want("state = dormant", "workspace = custom", `typescript = {"path":null,"version":null}`, "discovery = null")

	email := object{"path": loan, "line": 18, "column": 37}
	drive.Eventually(t, "OdooLS has indexed", func() bool { return m.Use("odools_definition", email).Get("state").Value != "indexing" })
	for _, tool := range []string{"odools_definition", "odools_declaration"} {
		m.Use(tool, email).Want("source = odools", "locations.*.root = [addon-1]", "locations.0.rootPath = odoo/addons/base/models/res_partner.py",
			"locations.0.range.start.column = 5", "error = null", "fallback = null", "engine = OdooLS", ". lacks "+odoo)
	}
	m.Use("odools_hover", email).Want("content.value has email", "range.end.column = 42", "snippets = true")
	m.Use("odools_hover", object{"path": "library/security/ir.model.access.csv", "line": 1, "column": 1}).Want("supported = false", "noResult = true")
	m.Use("odools_definition", object{"path": loan, "symbol": "library.book"}).Want("returned = 1", "truncated = true")
	m.Use("odools_definition", object{"path": loan, "line": 2, "column": 1}).Want("noResult = true", "error = null", "fallback has oduit_locate")
	p.Parse([]byte(p.Run("daemon", "status", "--all").Stdout)).Want("daemons.# = 1")
}

func TestPathsAndPositionsThatAreRefused(t *testing.T) {
	t.Parallel()
	p := adapterProject(t, bed.SmallOdoo(t).Root, bed.StandIn(t), "")
	p.Write("secret.py", "x = 1\n")
	p.Link("custom/out", "..").Link("custom/link.py", loan)
	m := serve(p, "--config", "adapter.json")
	for _, path := range []string{"../secret.py", p.Path("secret.py"), "out/secret.py", "link.py", "library", "nope.py", "a\x00.py"} {
		m.Use("odools_definition", object{"path": path, "line": 1, "column": 1}).Want("error has Error: INVALID_PATH", "returned = 0", "noResult = false")
	}
	for _, position := range []object{{"line": 99, "column": 1}, {"line": 2, "column": 2}, {"line": 0, "column": 1}, {"line": 1}, {"line": 1, "symbol": "absent"}} {
		position["path"] = loan
		m.Use("odools_references", position).Want("error has Error: INVALID_")
	}
	m.Use("odools_status", nil).Want("state = dormant")
	m.Use("odools_definition", object{"path": loan, "symbol": "partner_id.email"}).Want("locations = []", "omitted = 1", "noResult = false", "error = null")
}

func TestBadArgumentsAndFilesEndTheServerAtOnce(t *testing.T) {
	t.Parallel()
	p := adapterProject(t, bed.SmallOdoo(t).Root, bed.StandIn(t), "")
	refused := func(want string, args ...string) {
		t.Helper()
		if got := p.Run(append([]string{"serve"}, args...)...); got.Status != 1 || got.Stdout != "" || !strings.HasPrefix(got.Stderr, "odools-mcp: ") || !strings.Contains(got.Stderr, want) {
			t.Errorf("%s: want %q, got %+v", args, want, got)
		}
	}
	for words, want := range map[string]string{
		"": "either", "--config a --discover-workspace": "either", "--config a --python b": "either", "--config a --config b": "once",
		"--config": "needs an argument", "--discover-workspace extra": "extra", "--nope": "nope", "--config gone.json": "gone.json",
	} {
		refused(want, strings.Fields(words)...)
	}
	for _, c := range []struct{ file, old, new, want string }{
		{"adapter.json", `"unknown": 1`, `"maxLocations": 1001`, "maxLocations must be from 0 to 1000"},
		{"adapter.json", `"unknown": 1`, `"maxLocations": "1"`, "maxLocations has the wrong type"},
		{"adapter.json", `"unknown": 1`, `"runtimeDir": "custom"`, "exactly one"},
		{"adapter.json", `"mine"`, `"yours"`, `no profile named "yours"`},
		{"odools.toml", "odoo_path = \"/", "odoo_path = \"/gone/", "does not exist"},
		{"odools.toml", "name = 'mine'", "name = mine", "odools.toml:6"},
	} {
		saved := p.Read(c.file)
		p.Write(c.file, strings.ReplaceAll(saved, c.old, c.new))
		refused(c.want, "--config", "adapter.json")
		p.Write(c.file, saved)
	}
}

func TestDiscoverySharesTheEditorsOdooLS(t *testing.T) {
	t.Parallel()
	p := drive.New(t, drive.TinyOdoo).WithExamples().WithStandIn()
	p.Editor().Definition("custom/"+loan, "partner_id.em|ail")
	m := serve(linked(p, "odools-mcp").In(p.Home), "--discover-workspace", "--workspace", "project")
	m.Use("odools_status", nil).Want("state = ready", "discovery.mode = conventional", "discovery.status = ready")
	m.Use("odools_definition", object{"path": "custom/" + loan, "symbol": "partner_id.email"}).Want("locations.*.root = [workspace]", "coldStart = null")
}

func TestDiscoveryOfDoodbaAndItsFailure(t *testing.T) {
	t.Parallel()
	p := drive.New(t, "").WithStandIn()
	m := serve(p, "--discover-workspace", "--python", "py/bin/python")
	m.Tools().Want("# = 6")
	m.Use("odools_status", nil).Want("state = failed", "discovery.status = failed", "discovery.error.code = ODOOLS_DISCOVERY_FAILED", "discovery.error.actions.# = 1")
	m.Use("odools_definition", object{"path": "a.py", "line": 1, "column": 1}).Want("error.code = ODOOLS_DISCOVERY_FAILED", "locations = []")

	p.Unpack(strings.ReplaceAll(drive.TinyOdoo, "-- odoo/", "-- odoo/custom/src/odoo/") + "-- odoo/custom/src/addons.yaml --\n-- odoo/custom/src/private/zoo/__manifest__.py --\n{'depends': ['base']}")
	m = serve(p, "--discover-workspace")
	m.Use("odools_status", nil).Want("workspace = odoo/custom/src", "discovery.mode = doodba-reconciled", "discovery.effectiveModuleCount = 2")
	m.Use("odools_definition", object{"path": "private/zoo/__manifest__.py", "symbol": "base"}).Want("locations.0.rootPath = odoo/odoo/addons/base/__manifest__.py")
}

func TestLinksAnswerAsTheProgramsTheyReplace(t *testing.T) {
	t.Parallel()
	p := drive.New(t, drive.TinyOdoo).WithoutDaemon()
	odoolsMCP := linked(p, "odools-mcp")
	for _, flag := range []string{"-v", "--version"} {
		if got := odoolsMCP.Run(flag); got.Stdout != "0.1.0\n" {
			t.Errorf("%s: %+v", flag, got)
		}
	}
	p.Envelope(linked(p, "oduit").Run("-v", "--json", "--no-http", "--odoo-series", "19.0", "agent", "--show-command", "list-addons")).Want("success = true")
}
