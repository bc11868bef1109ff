// Package odoobin runs Odoo to change a database or to test on it. It decides
// nothing: whether a run may happen, and whether it went well, is for its caller.
package odoobin

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/go-json-experiment/json"

	"oduit-ls/odoo/project"
	"oduit-ls/odoo/runlog"
	"oduit-ls/runtime/child"
	"oduit-ls/runtime/postgres"
	"oduit-ls/runtime/pyworker"
	"oduit-ls/runtime/rpc"
)

// Kind names a function of ols_tasks.py.
type Kind string

// The kinds of task. Server is odoo-bin itself.
const (
	Server        Kind = "server"
	Uninstall     Kind = "uninstall"
	Trigger       Kind = "trigger"
	LoadLanguages Kind = "load_languages"
	ImportTerms   Kind = "import_terms"
	ExportTerms   Kind = "export_terms"
	scratch       Kind = "scratch"
	dropScratch   Kind = "drop_scratch"
)

// The kinds of fault that only a run has.
const (
	NoCoverage    postgres.Kind = "coverage_missing"
	ScratchFailed postgres.Kind = "scratch_failed"
)

const (
	maxEvent = 256 << 20 // an exported file is one event
	// endPatience is how long a run whose input was closed has to end by itself.
	endPatience = 5 * time.Second
)

// Task is one run.
type Task struct {
	Kind        Kind     `json:"kind"`
	Arguments   []string `json:"arguments"` // as for odoo-bin
	Names       []string `json:"names"`
	Files       []File   `json:"files"`
	Overwrite   bool     `json:"overwrite"`
	StopOnError bool     `json:"stop_on_error"`
	Cover       string   `json:"cover"`   // the addon to measure
	Profile     bool     `json:"profile"` // count the queries of each test
	// Exercise is done after a Server task has loaded. It is only for a scratch copy.
	Exercise *Exercise `json:"exercise"`

	// Install and Update name the addons that a Server task loads anew.
	Install []string `json:"-"`
	Update  []string `json:"-"`
}

// Exercise says what of an addon to use, and as whom.
type Exercise struct {
	Module      string   `json:"module"`
	Only        string   `json:"only"`
	User        string   `json:"user"`
	Call        []string `json:"call"`
	StepSeconds float64  `json:"step_seconds"`
}

// File is one of translations. It travels over stdio, so a container need not see it.
type File struct {
	Name     string   `json:"name"`
	Language string   `json:"language"`
	Format   string   `json:"format"`
	Modules  []string `json:"modules"`
	Content  []byte   `json:"content"`
}

// Target is where a task runs.
type Target struct {
	Project  *project.Project
	Database project.Database
	Environ  []string
}

type process struct {
	running *child.Process
	in, out *os.File
}

func (t Target) start(task Task, log io.Writer) (*process, error) {
	cmd, err := pyworker.Command(t.Project)
	if err != nil {
		return nil, err
	}
	cmd.Env, cmd.Stderr = t.Environ, log
	p := &process{}
	if p.running, p.in, p.out, err = child.StartPiped(cmd); err != nil {
		return nil, &postgres.Fault{Kind: pyworker.Unavailable, Detail: err.Error()}
	}
	order := rpc.Encode(struct {
		Setting pyworker.Setting `json:"setting"`
		Task    Task             `json:"task"`
	}{pyworker.SettingOf(t.Project, t.Database), task})
	program := pyworker.Runner
	if task.Exercise != nil {
		program = pyworker.Exerciser
	}
	// A process that has gone shows in its status.
	go func() { _, _ = p.in.Write(append(append(program.Line(), order...), '\n')) }()
	return p, nil
}

// listen passes events on until hear has had enough. It returns the fault among them.
func (p *process) listen(hear func(runlog.Event) (more bool)) (fault error) {
	lines := bufio.NewScanner(p.out)
	lines.Buffer(nil, maxEvent)
	for lines.Scan() {
		var line struct {
			runlog.Event
			Fault *postgres.Fault `json:"fault"`
		}
		if json.Unmarshal(lines.Bytes(), &line) != nil {
			continue // a command prefix may have its own say
		} else if line.Fault != nil {
			fault = line.Fault.Classify()
		} else if !hear(line.Event) {
			break
		}
	}
	return fault
}

func (p *process) wait() (status int) {
	defer p.in.Close()
	defer p.out.Close()
	if exit, ok := errors.AsType[*exec.ExitError](p.running.Wait()); ok {
		return exit.ExitCode()
	}
	return 0
}

// Run returns the exit status once every process of the run has gone, also
// when ctx has ended it. An error is a *postgres.Fault.
func (t Target) Run(ctx context.Context, task Task, log io.Writer, hear func(runlog.Event)) (status int, err error) {
	p, err := t.start(task, log)
	if err != nil {
		return -1, err
	}
	defer context.AfterFunc(ctx, func() {
		_ = p.in.Close()
		time.AfterFunc(endPatience, func() {
			p.running.Kill()
			_ = p.out.Close()
		})
	})()
	err = p.listen(func(event runlog.Event) bool {
		hear(event)
		return true
	})
	return p.wait(), err
}
