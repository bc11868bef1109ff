// Package drive uses the built binary as an editor, an agent or a script would. Its
// clients share no code with the product, and check each payload against its schema.
package drive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/schemas"
	"oduit-ls/tests/internal/bed"
)

// patience ends a test that would hang. A real OdooLS on a busy machine needs minutes.
const patience = 4 * time.Minute

// Project is a folder, and a user with a home and daemons of their own.
type Project struct {
	T       testing.TB
	Root    string
	Home    string
	Dir     string // where commands start; Root at first
	Binary  string
	Environ []string
}

// New unpacks a txtar archive as a project.
func New(t testing.TB, archive string) *Project {
	t.Helper()
	// Not t.TempDir, whose name can be too long for a socket.
	base, err := os.MkdirTemp("", "drive")
	Must(t, err)
	base, err = filepath.EvalSymlinks(base)
	Must(t, err)
	p := &Project{T: t, Root: filepath.Join(base, "home", "project"), Home: filepath.Join(base, "home"), Binary: bed.Binary(t)}
	p.Dir = p.Root
	Must(t, errors.Join(os.MkdirAll(p.Root, 0o755), os.Mkdir(filepath.Join(base, "tmp"), 0o755)))
	p.Unpack(archive)
	p.Setenv("HOME="+p.Home, "PATH="+os.Getenv("PATH"), "TMPDIR="+filepath.Join(base, "tmp"),
		"ODUIT_LS_DAEMON_DIR="+filepath.Join(base, "run"), "GORACE=atexit_sleep_ms=0 log_path="+filepath.Join(base, "race"))
	t.Cleanup(func() {
		if _, err := os.Stat(filepath.Join(base, "run")); err == nil {
			p.Dir = base
			p.Run("daemon", "stop", "--all")
		}
		races, _ := filepath.Glob(filepath.Join(base, "race.*"))
		for _, race := range races {
			report, _ := os.ReadFile(race)
			t.Errorf("%s", report)
		}
		Must(t, os.RemoveAll(base))
	})
	return p
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Setenv takes NAME=value pairs.
func (p *Project) Setenv(pairs ...string) *Project {
	p.Environ = slices.Concat(p.Environ, pairs)
	return p
}

// Quick uses the program without the race detector, which is ten times slower over all of Odoo.
func (p *Project) Quick() *Project {
	p.Binary = bed.QuickBinary(p.T)
	return p
}

// WithoutDaemon runs each backend in its client's process.
func (p *Project) WithoutDaemon() *Project { return p.Setenv("ODUIT_LS_NO_DAEMON=1") }

// WithOdooLS names the language server.
func (p *Project) WithOdooLS(path string) *Project { return p.Setenv(bed.OdooLSVariable + "=" + path) }

// WithOdoo puts a checkout into the project as its folder odoo.
func (p *Project) WithOdoo(odoo bed.OdooTree) *Project { return p.Link("odoo", odoo.Root) }

// WithExamples copies the example addons into the folder custom.
func (p *Project) WithExamples() *Project {
	Must(p.T, os.CopyFS(p.Path("custom"), os.DirFS(filepath.Join(bed.Checkout(), "examples", "addons"))))
	return p
}

// In is the same user in another folder of the project.
func (p *Project) In(folder string) *Project {
	moved := *p
	moved.Dir = p.Path(folder)
	return &moved
}

// For is the same project in a subtest.
func (p *Project) For(t testing.TB) *Project {
	shared := *p
	shared.T = t
	return &shared
}

// Path makes a name in the project absolute.
func (p *Project) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Root, name)
}

// Unpack writes the files of a txtar archive.
func (p *Project) Unpack(archive string) *Project {
	for _, file := range txtar.Parse([]byte(archive)).Files {
		p.Write(file.Name, string(file.Data))
	}
	return p
}

// Write saves a file, as a program if it starts like one.
func (p *Project) Write(name, content string) {
	p.T.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	Must(p.T, errors.Join(os.MkdirAll(filepath.Dir(p.Path(name)), 0o755), os.WriteFile(p.Path(name), []byte(content), mode)))
}

// Read returns a file's text.
func (p *Project) Read(name string) string {
	p.T.Helper()
	content, err := os.ReadFile(p.Path(name))
	Must(p.T, err)
	return string(content)
}

// Edit replaces the first of a text in a file.
func (p *Project) Edit(name, old, replacement string) (undo func()) {
	p.T.Helper()
	before := p.Read(name)
	if !strings.Contains(before, old) {
		p.T.Fatalf("%s does not hold %q", name, old)
	}
	p.Write(name, strings.Replace(before, old, replacement, 1))
	return func() { p.Write(name, before) }
}

// Connect configures a project with the folder custom for a database.
func (p *Project) Connect(odoo bed.OdooTree, cluster *bed.Cluster, database string) {
	p.Write(".oduit.toml", fmt.Sprintf("[odoo_params]\npython_bin = %q\naddons_path = 'custom'\ndb_name = %q\ndb_host = %q\ndb_user = %q\ndata_dir = %q\n",
		odoo.Python, database, cluster.Host, cluster.User, cluster.DataDir))
}

// Link makes a symbolic link.
func (p *Project) Link(name, target string) *Project {
	p.T.Helper()
	Must(p.T, errors.Join(os.MkdirAll(filepath.Dir(p.Path(name)), 0o755), os.Symlink(target, p.Path(name))))
	return p
}

// Command prepares any program to run as this user.
func (p *Project) Command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	p.T.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.WaitDelay = p.Dir, p.Environ, time.Second
	return command
}

// Output is what a finished command left.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Run runs oduit-ls to its end.
func (p *Project) Run(args ...string) Output { return p.Exec("", p.Binary, args...) }

// Exec runs any program to its end.
func (p *Project) Exec(stdin, program string, args ...string) Output {
	p.T.Helper()
	var stdout, stderr bytes.Buffer
	command := p.Command(program, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		p.T.Fatal(err)
	}
	return Output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Git runs a git command that must succeed.
func (p *Project) Git(args ...string) {
	p.T.Helper()
	if output := p.Exec("", "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...); output.Status != 0 {
		p.T.Fatalf("git %s: %+v", args, output)
	}
}

// Agent runs `oduit-ls agent` with words that hold no spaces.
func (p *Project) Agent(words string) Doc {
	p.T.Helper()
	return p.Envelope(p.Run(append([]string{"agent"}, strings.Fields(words)...)...))
}

// Envelope checks that a command printed one valid envelope, and exited as that says.
func (p *Project) Envelope(output Output) Doc {
	p.T.Helper()
	if strings.Count(output.Stdout, "\n") != 1 {
		p.T.Fatalf("not one line of JSON: %+v", output)
	}
	envelope := p.envelope([]byte(output.Stdout))
	if succeeded := envelope.Get("success").String() == "true"; succeeded != (output.Status == 0) {
		p.T.Errorf("exit status %d for %s", output.Status, output.Stdout)
	}
	return envelope
}

func (p *Project) envelope(payload []byte) Doc {
	p.T.Helper()
	if err := schemas.Validate(payload); err != nil {
		p.T.Errorf("%v\n%.2000s", err, payload)
	}
	envelope := p.Parse(payload)
	if envelope.Get("error_type").String() == "InternalError" {
		p.T.Error(envelope.Get("error"))
	}
	return envelope
}

// Eventually waits for what no event announces, such as the end of another's process.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Alive reports whether a process runs. One that only awaits reaping does not.
func Alive(pid int) bool {
	state, err := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return err == nil && !bytes.HasPrefix(bytes.TrimSpace(state), []byte("Z"))
}

// Kill ends a process that the test has caused to start.
func Kill(t testing.TB, pid int) {
	t.Helper()
	if pid <= 0 {
		t.Fatal("there is no process to kill")
	}
	if process, err := os.FindProcess(pid); err == nil {
		_ = process.Kill() // it may have gone by itself
	}
}

// AwaitGone waits for processes to end.
func AwaitGone(t testing.TB, pids ...int) {
	t.Helper()
	Eventually(t, fmt.Sprint("these have gone: ", pids), func() bool { return !slices.ContainsFunc(pids, Alive) })
}
