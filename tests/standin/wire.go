package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// object is outgoing JSON, spelled out so that it can be read against a trace of OdooLS.
type object = map[string]any

type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *struct{}       `json:"error"`
}

func (m message) isRequest() bool { return m.ID != nil && m.Method != "" }

func (s *server) read(input *bufio.Reader) (m message, err error) {
	header, err := textproto.NewReader(input).ReadMIMEHeader()
	if err != nil {
		return m, err
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 31)
	if err != nil {
		return m, err
	}
	body := make([]byte, length)
	if _, err = io.ReadFull(input, body); err != nil {
		return m, err
	}
	if err = json.Unmarshal(body, &m); err == nil {
		s.switches.trace(body)
	}
	return m, err
}

func (s *server) send(m object) {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	check(err)
	s.output.Lock()
	defer s.output.Unlock()
	fmt.Printf("Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (s *server) notify(method string, params any) {
	m := object{"method": method}
	if params != nil {
		m["params"] = params
	}
	s.send(m)
}

func (s *server) refuse(request message, code int, text string) {
	s.send(object{"id": request.ID, "error": object{"code": code, "message": text}})
}

const (
	levelError = 1
	levelInfo  = 3
)

func (s *server) log(level int, format string, args ...any) {
	s.notify("window/logMessage", object{"type": level, "message": fmt.Sprintf(format, args...)})
}

// ask blocks the worker until any response arrives: OdooLS does not look at its id.
func (s *server) ask(method string, params any) message {
	s.send(object{"id": s.nextID, "method": method, "params": params})
	s.nextID++
	return <-s.responses
}

// crash ends as a panic does, cutting the last frame after its header.
func (s *server) crash(format string, args ...any) {
	err := fmt.Errorf(format, args...)
	s.notify("Odoo/displayCrashNotification", object{"crashInfo": err.Error(), "pid": os.Getpid(), "recentMessages": "[]"})
	s.output.Lock()
	fmt.Print("Content-Length: 64\r\n\r\n")
	check(err)
}

// decode crashes unless the params fit the type and hold each required dotted path.
func decode[T any](s *server, m message, required ...string) (params T) {
	var generic any
	if json.Unmarshal(m.Params, &params) != nil || json.Unmarshal(m.Params, &generic) != nil {
		s.crash("malformed params of %s", m.Method)
	}
	for _, path := range required {
		if !holds(generic, strings.Split(path, ".")) {
			s.crash("the params of %s lack %s", m.Method, path)
		}
	}
	return params
}

// holds follows a path through objects, and through every item of a list.
func holds(value any, path []string) bool {
	if len(path) == 0 {
		return value != nil
	}
	if list, ok := value.([]any); ok {
		return !slices.ContainsFunc(list, func(item any) bool { return !holds(item, path) })
	}
	fields, _ := value.(object)
	return holds(fields[path[0]], path[1:])
}

// pathOf is empty for anything but a file URI.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	return filepath.FromSlash(parsed.Path)
}

func uriOf(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}
