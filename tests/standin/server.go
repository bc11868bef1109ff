package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"sync"
	"time"
)

// server has a reader, which handles the lifecycle and cancellation, and one worker for the rest.
type server struct {
	options  options
	switches switches
	output   sync.Mutex

	queue     chan message
	responses chan message
	running   sync.Map // ids of the requests that are neither answered nor cancelled

	// The worker owns these once it runs.
	nextID   int
	folders  []folder
	encoding encoding
	index    *index
	indexed  bool // false after a configuration fault
	ready    bool // false also when Odoo was not found
	changed  int  // files changed on disk since the last rebuild
}

type folder struct{ URI, Name string }

const queueLength = 1 << 14

func newServer(opts options, switches switches) *server {
	return &server{
		options: opts, switches: switches, index: newIndex(),
		queue: make(chan message, queueLength), responses: make(chan message, queueLength),
	}
}

func (s *server) serve() {
	input := bufio.NewReader(os.Stdin)
	s.handshake(input)
	hangs := s.switches.claimHang()
	s.notify("$Odoo/setPid", object{"server_pid": os.Getpid()})
	if hangs {
		hang()
	}
	go s.work()
	status := 1
	for {
		m, err := s.read(input)
		if err != nil {
			hang() // OdooLS outlives its input
		}
		switch {
		case m.Method == "":
			s.responses <- m
		case m.Method == "shutdown" && m.isRequest():
			status = 0
			s.send(object{"id": m.ID, "result": nil})
		case m.Method == "exit" && !m.isRequest():
			os.Exit(status)
		default:
			s.accept(m)
		}
	}
}

func (s *server) accept(m message) {
	switch {
	case m.Method == "$/cancelRequest" && !m.isRequest():
		id := decode[struct{ ID json.RawMessage }](s, m, "id").ID
		if json.Unmarshal(id, new(int32)) != nil && json.Unmarshal(id, new(string)) != nil {
			s.crash("cannot cancel %s", id)
		}
		s.running.Delete(string(id))
	case m.Method == "completionItem/resolve" && !s.switches.modern():
		// Never answered.
	case m.isRequest() && s.handler(m.Method) == nil:
		s.crash("unknown request %s", m.Method)
	case m.isRequest():
		s.running.Store(string(m.ID), true)
		fallthrough
	default:
		s.queue <- m
	}
}

func (s *server) work() {
	s.start()
	for {
		m := s.next()
		if m.Method == s.switches.holdMethod {
			awaitFile(s.switches.holdUntil)
		}
		if m.Method == s.switches.crashOn {
			s.crash("told to crash on %s", m.Method)
		}
		if m.Method == s.switches.restartOn {
			s.notify("$Odoo/restartNeeded", nil)
		}
		if !m.isRequest() {
			s.synchronize(m)
			continue
		}
		s.switches.grow()
		s.log(levelInfo, "%s requested", m.Method)
		s.rebuild()
		result := s.handler(m.Method)(m)
		if _, wanted := s.running.LoadAndDelete(string(m.ID)); !wanted && m.Method == "workspace/symbol" {
			s.refuse(m, -32800, "cancelled")
		} else {
			s.send(object{"id": m.ID, "result": result})
		}
	}
}

// next waits for a message. Disk changes are validated after a quiet second.
func (s *server) next() message {
	for {
		select {
		case m := <-s.queue:
			return m
		case <-time.After(time.Second):
			s.rebuild()
		}
	}
}

func (s *server) handshake(input *bufio.Reader) {
	for {
		m, err := s.read(input)
		check(err)
		if m.Method == "initialize" && m.isRequest() {
			s.initialize(m)
			break
		} else if m.isRequest() {
			s.refuse(m, -32002, "initialize comes first")
		} else if m.Method == "exit" || m.Method == "" {
			check(errors.New("expected initialize"))
		}
	}
	m, err := s.read(input)
	check(err)
	if m.Method != "initialized" {
		check(errors.New("expected initialized"))
	}
}

func (s *server) initialize(m message) {
	params := decode[struct {
		ProcessID        uint32
		RootURI          string
		WorkspaceFolders []folder
		Capabilities     struct {
			General struct{ PositionEncodings []encoding }
		}
	}](s, m, "capabilities")
	s.folders = params.WorkspaceFolders
	if s.folders == nil && params.RootURI != "" {
		s.folders = []folder{{params.RootURI, "_root"}}
	}
	s.encoding = "utf-16"
	for _, better := range []encoding{"utf-32", "utf-8"} {
		if slices.Contains(params.Capabilities.General.PositionEncodings, better) {
			s.encoding = better
		}
	}
	s.send(object{"id": m.ID, "result": object{
		"capabilities": s.capabilities(),
		"serverInfo":   object{"name": "Odoo Language Server", "version": s.switches.version},
	}})
}

func (s *server) capabilities() object {
	plain := object{"workDoneProgress": false}
	everyFile := object{"filters": []object{{"scheme": "file", "pattern": object{"glob": "**"}}}}
	capabilities := object{
		"positionEncoding":        s.encoding,
		"textDocumentSync":        object{"change": 2, "openClose": true, "save": object{"includeText": false}},
		"hoverProvider":           true,
		"definitionProvider":      plain,
		"referencesProvider":      plain,
		"documentSymbolProvider":  object{"label": "Odoo", "workDoneProgress": false},
		"workspaceSymbolProvider": object{"resolveProvider": true, "workDoneProgress": false},
		"completionProvider":      object{"resolveProvider": s.switches.modern(), "triggerCharacters": []string{".", ",", "'", `"`, "("}},
		"workspace": object{
			"workspaceFolders": object{"supported": true, "changeNotifications": true},
			"fileOperations":   object{"didCreate": everyFile, "didRename": everyFile, "didDelete": everyFile},
		},
	}
	if s.switches.modern() {
		capabilities["declarationProvider"] = plain
		capabilities["semanticTokensProvider"] = object{"full": true, "legend": object{"tokenTypes": tokenTypes, "tokenModifiers": []string{}}}
	}
	return capabilities
}
