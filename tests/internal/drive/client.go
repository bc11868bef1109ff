package drive

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// client is JSON-RPC with a process. One goroutine uses it.
type client struct {
	*Project
	Process *exec.Cmd

	frame  func(body []byte) string
	nextID int
	exited func() error

	writing sync.Mutex
	input   io.WriteCloser

	mu      sync.Mutex
	unread  []Doc
	arrived chan struct{}
	ended   chan struct{}
}

func (p *Project) connect(command *exec.Cmd, frame func([]byte) string, read func(*bufio.Reader) ([]byte, error)) *client {
	p.T.Helper()
	c := &client{Project: p, Process: command, frame: frame, arrived: make(chan struct{}, 1), ended: make(chan struct{})}
	output, err := command.StdoutPipe()
	Must(p.T, err)
	c.input, err = command.StdinPipe()
	Must(p.T, err)
	Must(p.T, command.Start())
	c.exited = sync.OnceValue(func() error {
		<-c.ended
		return command.Wait()
	})
	go c.receive(bufio.NewReader(output), read)
	p.T.Cleanup(c.Kill)
	return c
}

func (c *client) receive(output *bufio.Reader, read func(*bufio.Reader) ([]byte, error)) {
	defer close(c.ended)
	for {
		body, err := read(output)
		if err != nil {
			return
		}
		message := c.Parse(body)
		if id, method := message.Get("id").Value, message.Get("method").Value; id != nil && method != nil {
			var result any
			if method == "workspace/configuration" {
				result = []any{nil}
			}
			c.Send(Object{"id": id, "result": result})
		}
		c.mu.Lock()
		c.unread = append(c.unread, message)
		c.mu.Unlock()
		select {
		case c.arrived <- struct{}{}:
		default:
		}
	}
}

// SendRaw writes bytes as they are.
func (c *client) SendRaw(data string) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = io.WriteString(c.input, data) // a process that has gone shows in Await
}

// SendBody frames what may not be a message.
func (c *client) SendBody(body string) { c.SendRaw(c.frame([]byte(body))) }

// Send sends a message.
func (c *client) Send(message Object) {
	message["jsonrpc"] = "2.0"
	c.SendRaw(c.frame(encode(message)))
}

// Notify sends a notification.
func (c *client) Notify(method string, params any) {
	c.Send(Object{"method": method, "params": params})
}

// Start sends a request and returns its id.
func (c *client) Start(method string, params any) int {
	c.nextID++
	c.Send(Object{"id": c.nextID, "method": method, "params": params})
	return c.nextID
}

// Response waits for the answer to a request.
func (c *client) Response(id int) Doc {
	c.T.Helper()
	return c.Await(fmt.Sprint("response ", id), func(m Doc) bool { return m.Get("method").Value == nil && m.Get("id").Value == float64(id) })
}

// Refusal waits for an error that answers no request in particular.
func (c *client) Refusal() Doc {
	c.T.Helper()
	return c.Await("an error without an id", func(m Doc) bool { return m.Get("error").Value != nil && m.Get("id").Value == nil })
}

// Call sends a request and returns the whole response.
func (c *client) Call(method string, params any) Doc {
	c.T.Helper()
	return c.Response(c.Start(method, params))
}

// Await takes the first message that is wanted.
func (c *client) Await(what string, wanted func(Doc) bool) Doc {
	c.T.Helper()
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for over := false; ; {
		c.mu.Lock()
		if i := slices.IndexFunc(c.unread, wanted); i >= 0 {
			defer c.mu.Unlock()
			message := c.unread[i]
			c.unread = slices.Delete(c.unread, i, i+1)
			return message
		}
		c.mu.Unlock()
		if over {
			c.T.Fatalf("%s never came; unread: %.3000s", what, fmt.Sprint(c.Unread()))
		}
		select {
		case <-c.arrived:
		case <-c.ended:
			over = true
		case <-timeout.C:
			over = true
		}
	}
}

// Unread lists what has arrived and was not awaited.
func (c *client) Unread() []Doc {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.unread)
}

// Forget drops what has arrived.
func (c *client) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unread = nil
}

// HangUp closes the process's input and returns its exit status.
func (c *client) HangUp() int {
	_ = c.input.Close()
	_ = c.exited()
	return c.Process.ProcessState.ExitCode()
}

// Kill gives the process no chance to tidy up.
func (c *client) Kill() {
	_ = c.Process.Process.Kill()
	_ = c.exited()
}
