package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// switches are the faults and variants that a test asks for through the environment.
type switches struct {
	version    string
	holdIndex  string // indexing ends once this file exists
	hangStarts int    // this many starts hang after setPid
	stateDir   string // where starts are counted
	crashOn    string
	restartOn  string
	holdMethod string
	holdUntil  string
	growMB     int // resident memory gained with each request
	tracePath  string
}

func readSwitches() switches {
	number := func(name string) int {
		n, err := strconv.Atoi(cmp.Or(os.Getenv(name), "0"))
		check(err)
		return n
	}
	s := switches{
		version:    cmp.Or(os.Getenv("STANDIN_VERSION"), "1.2.0"),
		holdIndex:  os.Getenv("STANDIN_HOLD_INDEX"),
		hangStarts: number("STANDIN_HANG_STARTS"),
		stateDir:   os.Getenv("STANDIN_STATE_DIR"),
		crashOn:    os.Getenv("STANDIN_CRASH_ON"),
		restartOn:  os.Getenv("STANDIN_RESTART_NEEDED_ON"),
		holdMethod: os.Getenv("STANDIN_HOLD_METHOD"),
		holdUntil:  os.Getenv("STANDIN_HOLD_UNTIL"),
		growMB:     number("STANDIN_GROW_MB"),
		tracePath:  os.Getenv("STANDIN_TRACE"),
	}
	if s.hangStarts > 0 && s.stateDir == "" || s.holdMethod != "" && s.holdUntil == "" {
		check(errors.New("STANDIN_HANG_STARTS needs STANDIN_STATE_DIR, and STANDIN_HOLD_METHOD needs STANDIN_HOLD_UNTIL"))
	}
	return s
}

// modern selects the behaviour of 1.5 over that of 1.2.
func (s switches) modern() bool { return !strings.HasPrefix(s.version, "1.2.") }

// claimHang reports whether this start is one of those that hang.
func (s switches) claimHang() bool {
	for n := range s.hangStarts {
		err := os.Mkdir(filepath.Join(s.stateDir, fmt.Sprint("hung-", n+1)), 0o755)
		if !errors.Is(err, fs.ErrExist) {
			check(err)
			return true
		}
	}
	return false
}

var ballast [][]byte

func (s switches) grow() {
	if s.growMB > 0 {
		ballast = append(ballast, bytes.Repeat([]byte{1}, s.growMB<<20))
	}
}

// trace appends one line in one write, so that several processes can share the file.
func (s switches) trace(body []byte) {
	if s.tracePath == "" {
		return
	}
	line, err := json.Marshal(object{"pid": os.Getpid(), "message": json.RawMessage(body)})
	check(err)
	file, err := os.OpenFile(s.tracePath, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	check(err)
	_, err = file.Write(append(line, '\n'))
	check(errors.Join(err, file.Close()))
}

func awaitFile(path string) {
	for path != "" && !exists(path) {
		time.Sleep(5 * time.Millisecond)
	}
}

func hang() {
	for {
		time.Sleep(time.Hour)
	}
}
