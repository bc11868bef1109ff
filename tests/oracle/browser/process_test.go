package browser_test

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"oduit-ls/tests/internal/drive"
)

// process is a program that answers each line of JSON with another, and ends when its input does.
type process struct {
	t        *testing.T
	requests io.Writer
	answers  *json.Decoder
	logFile  string
}

func start(t *testing.T, command *exec.Cmd) *process {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	drive.Must(t, err)
	defer log.Close()
	command.Stderr = log
	requests, err := command.StdinPipe()
	drive.Must(t, err)
	answers, err := command.StdoutPipe()
	drive.Must(t, err)
	drive.Must(t, command.Start())
	t.Cleanup(func() {
		drive.Must(t, requests.Close())
		drive.Must(t, command.Wait())
	})
	return &process{t, requests, json.NewDecoder(answers), log.Name()}
}

func (p *process) ask(request, answer any) {
	if err := json.NewEncoder(p.requests).Encode(request); err != nil {
		p.t.Fatalf("%v\n%s", err, p.log())
	}
	p.read(answer)
}

func (p *process) read(answer any) {
	if err := p.answers.Decode(answer); err != nil {
		p.t.Fatalf("%v\n%s", err, p.log())
	}
}

func (p *process) log() string {
	text, err := os.ReadFile(p.logFile)
	drive.Must(p.t, err)
	return string(text)
}
