package stress_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const (
	mebibyte = 1 << 20
	addon    = drive.TinyOdoo + `
-- custom/zoo/__manifest__.py --
{'name': 'Zoo', 'version': '19.0.1.0', 'depends': ['base'], 'data': ['data.xml']}
-- custom/zoo/__init__.py --
-- custom/zoo/data.xml --
<odoo/>
`
	locate = "agent locate-field zoo.animal age"
	search = "agent search-symbols last_one"
	record = `<record id="last_one" model="res.partner"/></odoo>`
)

// filled repeats a unit between two texts, and pads with blanks to the exact size.
func filled(head, unit, tail string, size int) string {
	room := size - len(head) - len(tail)
	return head + strings.Repeat(unit, room/len(unit)) + strings.Repeat(" ", room%len(unit)) + tail
}

func nested(open, inner, shut string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(shut, depth)
}

// capped runs the program with 1.5 GB of memory and a minute of processor time.
func capped(p *drive.Project, stdin string, args ...string) string {
	output := p.Exec(stdin, "sh", append([]string{"-c", `ulimit -d 1500000 && ulimit -t 60 && exec "$@"`, "sh", p.Binary}, args...)...)
	if output.Status < 0 || output.Status > 2 || strings.Contains(output.Stderr, "goroutine ") {
		p.T.Fatalf("it did not stay under the caps: status %d, %.500s", output.Status, output.Stderr)
	}
	return output.Stdout
}

type attempt func(p *drive.Project, n int) string

func withFile(name, words string, content func(n int) string) attempt {
	return func(p *drive.Project, n int) string {
		p.Write(name, content(n))
		return capped(p, "", strings.Fields(words)...)
	}
}

// withDomain goes by `request`, since an argument cannot be so long.
func withDomain(domain func(n int) string) attempt {
	return func(p *drive.Project, n int) string {
		if _, err := os.Stat(p.Path(".oduit.toml")); err != nil {
			odoo, cluster := bed.Odoo(p.T), bed.Postgres(p.T)
			drive.Must(p.T, os.RemoveAll(p.Path("odoo")))
			p.WithOdoo(odoo).Connect(odoo, cluster, cluster.OdooDatabase(p.T, odoo))
		}
		return capped(p, fmt.Sprintf(`{"method": "oduit/searchCount", "params": {"model": "res.partner", "domain_json": %q}}`, domain(n)), "request", "-")
	}
}

func withMessage(face string, framed func(body string) string, body func(n int) string) attempt {
	hello := `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}}`
	return func(p *drive.Project, n int) string { return capped(p, framed(hello)+framed(body(n)), face) }
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

var limits = []struct {
	name           string
	limit          int
	taken, refused string // in the output at the limit, and past it
	try            attempt
}{
	{"size of Python", 32 * mebibyte, `"exists":true`, "32 MiB", withFile("custom/zoo/__init__.py", locate, func(n int) string {
		return filled("", "def f(a, b):\n    return [a + b, 'text']\n", "\n"+animalText, n)
	})},
	{"size of XML", 32 * mebibyte, "zoo.last_one", "32 MiB", withFile("custom/zoo/data.xml", search, func(n int) string {
		return filled("<odoo>", `<record model="res.partner"><field name="name">Ada</field></record>`+"\n", record, n)
	})},
	{"brackets in Python", 200, `"exists":true`, "nested", withFile("custom/zoo/__init__.py", locate, func(n int) string {
		return strings.Replace(animalText, "Integer()", "Integer(default="+nested("[", "", "]", n-1)+")", 1)
	})},
	{"depth of XML", 256, "zoo.last_one", "256", withFile("custom/zoo/data.xml", search, func(n int) string {
		return "<odoo>" + nested("<data>", "", "</data>", n-1) + record
	})},
	{"elements copied into a view", 10_000, `"success":true`, "10000 elements", withViews(func(n int) string {
		return viewFamily("<div>"+strings.Repeat("<br/>", n-1)+"</div>", copyOnce)
	})},
	{"text copied into a view", mebibyte, `"success":true`, "1 MiB", withViews(func(n int) string {
		return viewFamily("<div>"+strings.Repeat("a", n-len("div"))+"</div>", copyOnce)
	})},
	{"depth of a combined view", 512, `"success":true`, "limit of 512", withViews(deepViews)},
	{"size of the configuration", 256 << 10, `"success":true`, "256 KiB", withFile(".oduit.toml", "agent list-addons", func(n int) string {
		return filled("", "# a comment\n", "\n", n)
	})},
	{"depth of the configuration", 8, `"success":true`, "limit of 8", withFile(".oduit.toml", "agent list-addons", func(n int) string {
		return strings.Repeat("a.", n-1) + "own = 1"
	})},
	{"size of a domain", mebibyte, `"success":true`, "1 MiB", withDomain(func(n int) string { return filled("[('id', 'in', [", "1,", "])]", n) })},
	{"depth of a domain", 64, "input.invalid_domain", "nested", withDomain(func(n int) string { return nested("[", "", "]", n) })},
	{"length of a query", 200, `"success":true`, "200", func(p *drive.Project, n int) string {
		return capped(p, "", "agent", "search-symbols", strings.Repeat("a", n))
	}},
	{"size of an LSP message", 32 * mebibyte, `"id":2,"result"`, "-32600", withMessage("lsp", frame, func(n int) string {
		return filled(`{"jsonrpc": "2.0", "id": 2, "method": "shutdown"`, " ", "}", n)
	})},
	{"size of an MCP message", 32 * mebibyte, `"id":2,"result"`, "-32600", withMessage("mcp", func(body string) string { return body + "\n" }, func(n int) string {
		return filled(`{"jsonrpc": "2.0", "id": 2, "method": "ping"`, " ", "}", n)
	})},
}

func TestLimitsFromBothSides(t *testing.T) {
	t.Parallel()
	for _, c := range limits {
		t.Run(c.name, func(t *testing.T) {
			p := drive.New(t, addon).WithoutDaemon().Quick()
			if at := c.try(p, c.limit); !strings.Contains(at, c.taken) {
				t.Errorf("at the limit: %.900s", at)
			}
			for _, n := range []int{c.limit + 1, c.limit + 30_000} {
				if past := c.try(p, n); strings.Contains(past, c.taken) || !strings.Contains(past, c.refused) {
					t.Errorf("at %d: %.900s", n, past)
				}
			}
		})
	}
}
