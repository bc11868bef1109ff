package main_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

type object = map[string]any

type message struct {
	ID     *int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Code int }
}

// client drives one server process from the test's goroutine.
type client struct {
	t       *testing.T
	root    string
	process *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Reader
	unread  []message
	nextID  int
}

func launch(t *testing.T, server, root string, environ []string, args ...string) *client {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	c := &client{t: t, root: root, process: exec.CommandContext(ctx, server, append(args, "--logs-directory", t.TempDir(), "--log-level", "error")...)}
	c.process.Env = append(os.Environ(), environ...)
	output, err := c.process.StdoutPipe()
	c.must(err)
	c.output = bufio.NewReader(output)
	c.input, err = c.process.StdinPipe()
	c.must(err)
	c.must(c.process.Start())
	t.Cleanup(func() {
		cancel()
		_ = c.process.Wait()
	})
	return c
}

func (c *client) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) send(m object) {
	c.t.Helper()
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	c.must(err)
	_, err = fmt.Fprintf(c.input, "Content-Length: %d\r\n\r\n%s", len(body), body)
	c.must(err)
}

func (c *client) notify(method string, params any) {
	c.send(object{"method": method, "params": params})
}

func (c *client) request(method string, params any) int {
	c.nextID++
	c.send(object{"id": c.nextID, "method": method, "params": params})
	return c.nextID
}

// receive answers the server's own requests on the way.
func (c *client) receive() (m message, err error) {
	header, err := textproto.NewReader(c.output).ReadMIMEHeader()
	if err != nil {
		return m, err
	}
	length, _ := strconv.Atoi(header.Get("Content-Length"))
	body := make([]byte, length)
	if _, err = io.ReadFull(c.output, body); err != nil {
		return m, err
	}
	if err = json.Unmarshal(body, &m); err == nil && m.ID != nil && m.Method != "" {
		result := "null"
		if m.Method == "workspace/configuration" {
			result = "[null]"
		}
		answer := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":%s}`, *m.ID, result)
		fmt.Fprintf(c.input, "Content-Length: %d\r\n\r\n%s", len(answer), answer) // it may be dying
	}
	return m, err
}

func (c *client) await(what string, wanted func(message) bool) message {
	c.t.Helper()
	if i := slices.IndexFunc(c.unread, wanted); i >= 0 {
		m := c.unread[i]
		c.unread = slices.Delete(c.unread, i, i+1)
		return m
	}
	for {
		m, err := c.receive()
		if err != nil {
			c.t.Fatalf("waiting for %s: %v", what, err)
		}
		if wanted(m) {
			return m
		}
		c.unread = append(c.unread, m)
	}
}

func saying(method string, parts ...string) func(message) bool {
	return func(m message) bool {
		return m.Method == method && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(string(m.Params), part) })
	}
}

func (c *client) hear(method string, parts ...string) {
	c.t.Helper()
	c.await(fmt.Sprint(method, parts), saying(method, parts...))
}

func (c *client) heard(method string, parts ...string) bool {
	return slices.ContainsFunc(c.unread, saying(method, parts...))
}

func (c *client) response(id int) message {
	c.t.Helper()
	return c.await(fmt.Sprint("response ", id), func(m message) bool { return m.Method == "" && m.ID != nil && *m.ID == id })
}

func (c *client) call(method string, params any) string {
	c.t.Helper()
	return string(c.response(c.request(method, params)).Result)
}

func (c *client) initialize(encodings ...string) string {
	c.t.Helper()
	result := c.call("initialize", object{
		"capabilities":     object{"general": object{"positionEncodings": encodings}},
		"workspaceFolders": []object{{"uri": c.uri(""), "name": "ws"}},
	})
	c.notify("initialized", object{})
	c.hear("$Odoo/setPid")
	return result
}

func (c *client) wantExit(want int) {
	c.t.Helper()
	for err := error(nil); err == nil; {
		_, err = c.receive()
	}
	_ = c.process.Wait()
	if got := c.process.ProcessState.ExitCode(); got != want {
		c.t.Errorf("exit status %d, want %d", got, want)
	}
}

func (c *client) uri(name string) string {
	return "file://" + filepath.ToSlash(filepath.Join(c.root, name))
}

func (c *client) document(name string) object {
	return object{"textDocument": object{"uri": c.uri(name)}}
}

func (c *client) at(name string, line, character int) object {
	params := c.document(name)
	params["position"] = object{"line": line, "character": character}
	return params
}

func (c *client) changedOnDisk(kind int, names ...string) {
	var changes []object
	for _, name := range names {
		changes = append(changes, object{"uri": c.uri(name), "type": kind})
	}
	c.notify("workspace/didChangeWatchedFiles", object{"changes": changes})
}

func write(t *testing.T, root, name, content string) {
	t.Helper()
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s lacks %s: %.600s", what, part, got)
		}
	}
}
