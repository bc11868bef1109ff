package bed

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

var (
	buildProduct = sync.OnceValues(func() (string, error) { return build("./cmd/oduit-ls", "oduit-ls", racing()) })
	buildQuick   = sync.OnceValues(func() (string, error) { return build("./cmd/oduit-ls", "oduit-ls", false) })
	buildStandIn = sync.OnceValues(func() (string, error) { return build("./tests/standin", "odoo_ls_server", false) })
)

// Binary is the path of oduit-ls built from this checkout, with the race detector if the test has it.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildProduct()
	must(t, err)
	return path
}

// QuickBinary is Binary without the race detector.
func QuickBinary(t testing.TB) string {
	t.Helper()
	path, err := buildQuick()
	must(t, err)
	return path
}

// StandIn is the path of the OdooLS stand-in, for tests that need its STANDIN_ switches.
func StandIn(t testing.TB) string {
	t.Helper()
	path, err := buildStandIn()
	must(t, err)
	return path
}

// LanguageServer is an OdooLS executable.
type LanguageServer struct {
	Path string
	Real bool // false for the stand-in
}

// OdooLS is the server named by ODUIT_LS_ODOOLS, else the stand-in.
func OdooLS(t testing.TB) LanguageServer {
	t.Helper()
	if chosenOdooLS == "" {
		t.Logf("OdooLS is the stand-in; %s names a real one", OdooLSVariable)
		return LanguageServer{Path: StandIn(t)}
	}
	path := fromCheckout(chosenOdooLS)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s: %v", OdooLSVariable, err)
	}
	t.Logf("OdooLS is the real one at %s", path)
	return LanguageServer{Path: path, Real: true}
}

func racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// build has every test package write to one path under one lock: the first links, and for
// the others the go command finds the file up to date.
func build(pkg, name string, race bool) (string, error) {
	folder := filepath.Join(Checkout(), "bin", "test")
	if race {
		folder += "-race"
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(folder, name)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	command := exec.Command(onPath("go"), "build", "-buildvcs=false", fmt.Sprintf("-race=%t", race), "-o", path+".built", pkg)
	command.Dir, command.Env = Checkout(), startEnviron
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
	}
	return path, errors.Join(replaceIfChanged(path, path+".built"), dependOnSources())
}

// replaceIfChanged leaves an equal program alone. The go command touches its output even when that
// is up to date, and to oduit-ls a new time is a new build, with which no daemon is shared.
func replaceIfChanged(path, built string) error {
	program, err := os.ReadFile(built)
	if old, _ := os.ReadFile(path); err != nil || bytes.Equal(old, program) {
		return err
	}
	return errors.Join(os.WriteFile(path+".new", program, 0o755), os.Rename(path+".new", path))
}

// dependOnSources lists the source folders, which is how `go test` learns that a cached
// result is stale once the built program's source changes.
func dependOnSources() error {
	return filepath.WalkDir(Checkout(), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		if name := entry.Name(); name == "bin" || name == "node_modules" || strings.HasPrefix(name, ".") {
			return filepath.SkipDir
		}
		return nil
	})
}
