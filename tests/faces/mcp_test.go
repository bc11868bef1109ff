package faces_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestToolsSuitEveryClientsDialect(t *testing.T) {
	p := examples(t)
	if count := p.MCP().Tools().Get("#").Int(); count > 20 {
		t.Errorf("%d tools are listed by default", count)
	}
	plainName := regexp.MustCompile(`^[a-z0-9_]{1,40}$`)
	all := p.MCP("--tools", "all").Tools().Want("*.name has oduit_find_model_extensions", "*.name has odools_references")
	for _, tool := range all.Items() {
		name := tool.Get("name").String()
		if !plainName.MatchString(name) || tool.Get("description").Value == nil {
			t.Errorf("a bad name or no description: %s", tool)
		}
		tool.Want("inputSchema.type = object", "inputSchema lacks anyOf", "inputSchema lacks $ref",
			fmt.Sprint("annotations.destructiveHint = ", tool.Get("annotations.readOnlyHint").Value != true), "annotations.openWorldHint = false")
		properties, _ := tool.Get("inputSchema.properties").Value.(object)
		for key := range properties {
			property := tool.Get("inputSchema.properties." + key)
			kind, single := property.Get("type").Value.(string)
			if !single || kind == "array" && property.Get("items.type").Value == nil || property.Get("description").Value == nil {
				t.Errorf("%s.%s is not flat, or not described: %s", name, key, property)
			}
		}
	}
	p.MCP("--read-only", "--tools", "all").Tools().Want("*.name lacks oduit_update_module", "*.name has oduit_db_drift")
	p.MCP("--read-only").Tools().Want("*.name lacks oduit_mutate", "*.annotations.readOnlyHint lacks false")
}

func TestGatewaysReachEveryOperation(t *testing.T) {
	m := examples(t).MCP()
	m.Use("oduit_help", nil).Want("data.operations.*.name has list-addon-models")
	m.Use("oduit_help", object{"operation": "locate-field"}).Want("data.operations.0.arguments.required = [model field]")
	for _, arguments := range []any{object{"module": "library"}, `{"module": "library"}`} {
		m.Use("oduit_run", object{"operation": "list-addon-models", "arguments": arguments}).Want("data.model_count = 3")
	}
	m.Use("oduit_run", object{"operation": "list-addon-models", "arguments": "{module"}).Want("error_code = input.invalid_json")
	m.Use("oduit_run", object{"operation": "list-adons"}).Want("remediation has `list-addons`")
	m.Use("oduit_mutate", object{"operation": "context"}).Want("success = true", "read_only = true")
}

func TestALongAnswerComesInPages(t *testing.T) {
	p := examples(t)
	const classes = 400
	var source strings.Builder
	for i := range classes {
		fmt.Fprintf(&source, "class M%d(models.Model):\n    _name = 'big.m%03[1]d'\n    name = fields.Char()\n", i)
	}
	p.Unpack("-- custom/big/__manifest__.py --\n{}\n-- custom/big/__init__.py --\nfrom odoo import fields, models\n" + source.String())
	m := p.MCP()
	seen := 0
	for more := true; more; {
		page := m.Use("oduit_run", object{"operation": "list-addon-models", "arguments": object{"module": "big", "offset": seen}}).
			Want("data.total = 400", fmt.Sprintf("data.models.0.model = big.m%03d", seen))
		if size := len(page.String()); size > 25_000 {
			t.Fatalf("a page of %d bytes", size)
		}
		seen += page.Get("data.models.#").Int()
		if more = page.Get("data.truncated").Value == true; more {
			page.Want(fmt.Sprint("data.next_offset = ", seen))
		}
	}
	if seen != classes {
		t.Errorf("the pages held %d models", seen)
	}
	p.Agent("list-addon-models big").Want("data.models.# = 400", "data.truncated = false")
}

func TestABadLineDoesNotEndAnMCPSession(t *testing.T) {
	m := examples(t).MCP()
	m.SendBody(`{"jsonrpc":`)
	m.Refusal().Want("error.code = -32700")
	m.SendBody(strings.Repeat("x", 32<<20+1))
	m.Refusal().Want("error.message has 32 MiB")
	m.Call("made/up", nil).Want("error.code = -32601")
	m.Call("tools/call", object{"name": "nope"}).Want("error.code = -32602")
	m.Use("oduit_locate_field", object{"model": "library.book"}).Want("error_code = input.invalid", "error has field")
	m.Use("oduit_locate_model", object{"model": "library.bok"}).Want("data.resolution = not_found", "remediation has `library.book`")
}
