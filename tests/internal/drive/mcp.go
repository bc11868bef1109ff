package drive

import (
	"bufio"
	"strings"

	"oduit-ls/schemas"
)

// MCP is an agent's client.
type MCP struct {
	*client
	Hello Doc // the result of initialize
}

// MCP starts `oduit-ls mcp`.
func (p *Project) MCP(args ...string) *MCP {
	p.T.Helper()
	return p.MCPServer(p.Binary, append([]string{"mcp"}, args...)...)
}

// MCPServer starts and initializes any command.
func (p *Project) MCPServer(program string, args ...string) *MCP {
	p.T.Helper()
	frame := func(body []byte) string { return string(body) + "\n" }
	read := func(in *bufio.Reader) ([]byte, error) { return in.ReadBytes('\n') }
	m := &MCP{client: p.connect(p.Command(program, args...), frame, read)}
	m.Hello = m.Call("initialize", Object{
		"protocolVersion": "2025-06-18", "capabilities": Object{}, "clientInfo": Object{"name": "drive", "version": "1"},
	}).Want("error = null").Get("result")
	m.Notify("notifications/initialized", Object{})
	return m
}

// Tools lists the tools.
func (m *MCP) Tools() Doc { return m.Call("tools/list", Object{}).Get("result.tools") }

// Use calls a tool and returns its structured result.
func (m *MCP) Use(tool string, arguments Object) Doc {
	m.T.Helper()
	return m.Result(tool, m.Call("tools/call", Object{"name": tool, "arguments": arguments}))
}

// Result checks that a response's text says the same as its structured result, and returns that.
func (m *MCP) Result(tool string, response Doc) Doc {
	m.T.Helper()
	result := response.Want("error = null").Get("result")
	structured, failed := result.Get("structuredContent"), result.Get("isError").Value == true
	text, _ := result.Get("content.0.text").Value.(string)
	if m.Parse([]byte(text)).String() != structured.String() {
		m.T.Errorf("the text differs from the structured result: %s", result)
	}
	succeeded := structured.Get("error").Value == nil
	if strings.HasPrefix(tool, "oduit_") {
		succeeded = m.envelope([]byte(text)).Get("success").Value == true
	} else if err := schemas.ValidateAgainst(schemas.OfTool(tool), []byte(text)); err != nil {
		m.T.Errorf("%v\n%s", err, text)
	}
	if failed == succeeded {
		m.T.Errorf("isError is %t for %s", failed, text)
	}
	return structured
}
