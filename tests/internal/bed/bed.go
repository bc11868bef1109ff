// Package bed hands tests the real programs that `make bed` installed, and builds the
// project's own. It never downloads anything and never imports the product.
package bed

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// The variables by which a contributor redirects the bed.
const (
	DirVariable      = "ODUIT_LS_BED"
	OdooVariable     = "ODUIT_LS_TEST_ODOO"
	PythonVariable   = "ODUIT_LS_TEST_PYTHON"
	Odoo14Variable   = "ODUIT_LS_TEST_ODOO14"
	Python14Variable = "ODUIT_LS_TEST_PYTHON14"
	OneOdooVariable  = "ODUIT_LS_TEST_ONE_ODOO"
	OCAVariable      = "ODUIT_LS_TEST_OCA"
	OdooLSVariable   = "ODUIT_LS_ODOOLS"
	ThoroughVariable = "ODUIT_LS_TEST_THOROUGH"
)

// Read before any test runs, since tests move HOME and clear PATH.
var (
	startEnviron   = os.Environ()
	startPath      = os.Getenv("PATH")
	chosenDir      = os.Getenv(DirVariable)
	chosenOdoo     = os.Getenv(OdooVariable)
	chosenOdoo14   = os.Getenv(Odoo14Variable)
	chosenPython14 = os.Getenv(Python14Variable)
	onlyOneOdoo    = os.Getenv(OneOdooVariable) != ""
	chosenOCA      = os.Getenv(OCAVariable)
	chosenPython   = os.Getenv(PythonVariable)
	chosenOdooLS   = os.Getenv(OdooLSVariable)
	underCI        = os.Getenv("CI") == "true"
	dir            = locate()
)

func locate() string {
	if chosenDir != "" {
		return fromCheckout(chosenDir)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	return filepath.Join(cache, "oduit-ls-bed")
}

// Thorough asks for the larger databases and the real installs that CI has no time for.
func Thorough() bool { return os.Getenv(ThoroughVariable) != "" }

// Dir is the folder that holds the bed.
func Dir() string { return dir }

// Checkout is the root of this repository.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// fromCheckout gives a relative path one meaning in every test package.
func fromCheckout(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(Checkout(), path)
}

// Part names one separately installed folder of the bed.
type Part string

// The parts of the bed.
const (
	OdooPart        Part = "odoo"
	PythonPart      Part = "python"
	Odoo14Part      Part = "odoo14"
	Python14Part    Part = "python14"
	OCA14Part       Part = "oca14"
	OCA19Part       Part = "oca19"
	PostgresPart    Part = "postgresql"
	NeovimPart      Part = "neovim"
	OduitPart       Part = "oduit"
	NodePart        Part = "node"
	LintersPart     Part = "linters"
	StaticcheckPart Part = "staticcheck"
	LuaPart         Part = "lua"
	CodeServerPart  Part = "code-server"
)

// Path joins elements to the part's folder.
func (p Part) Path(elements ...string) string {
	base := dir
	if p == PostgresPart && os.Geteuid() == 0 && chosenDir == "" {
		// For root the server runs as another user, who cannot enter root's home.
		base = "/var/cache/oduit-ls-bed"
	}
	return filepath.Join(append([]string{base, string(p)}, elements...)...)
}

// StampFile is written last, so a part without it is an interrupted installation.
func (p Part) StampFile() string { return p.Path(".installed") }

// Stamp identifies the pins the part was installed from; it is empty when the part is missing.
func (p Part) Stamp() string {
	stamp, _ := os.ReadFile(p.StampFile())
	return string(stamp)
}

func (p Part) require(t testing.TB, elements ...string) string {
	t.Helper()
	if p.Stamp() == "" {
		Missing(t, "the test bed has no %s: run `make bed`", p)
	}
	return p.Path(elements...)
}

// Missing ends a test that lacks a real dependency: a skip, but a failure under CI=true.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if underCI {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// onPath finds a program on the PATH that the process started with.
func onPath(name string) string {
	for _, folder := range filepath.SplitList(startPath) {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// SystemNeovim is the machine's own Neovim if it is 0.11 or newer, else empty.
func SystemNeovim() string {
	path := onPath("nvim")
	if path == "" {
		return ""
	}
	banner, err := exec.Command(path, "--version").Output()
	var major, minor int
	_, scanErr := fmt.Sscanf(string(banner), "NVIM v%d.%d", &major, &minor)
	if errors.Join(err, scanErr) != nil || major == 0 && minor < 11 {
		return ""
	}
	return path
}

// Neovim is the path of Neovim 0.11 or newer.
func Neovim(t testing.TB) string {
	t.Helper()
	if path := SystemNeovim(); path != "" {
		return path
	}
	return NeovimPart.require(t, "bin", "nvim")
}

// CodeServer is the folder with VS Code for the browser and its own Node.js.
func CodeServer(t testing.TB) string {
	t.Helper()
	return CodeServerPart.require(t, "bin")
}

// Chromium is the machine's own.
func Chromium(t testing.TB) string {
	t.Helper()
	path := cmp.Or(onPath("chromium"), onPath("chromium-browser"), onPath("google-chrome"))
	if path == "" {
		Missing(t, "Chromium is not on PATH: install your system's package")
	}
	return path
}

// Oduit is the path of the original oduit command.
func Oduit(t testing.TB) string {
	t.Helper()
	return OduitPart.require(t, "bin", "oduit")
}

// OdooLinter is the path of odl, the command of odoo-linter.
func OdooLinter(t testing.TB) string {
	t.Helper()
	return LintersPart.require(t, "bin", "odl")
}

// Node is the path of Node.js. Scripts under tests/ can import the TypeScript MCP SDK.
func Node(t testing.TB) string {
	t.Helper()
	NodePart.require(t)
	path := onPath("node")
	if _, err := os.Stat(NodeModulesLink()); err != nil || path == "" {
		Missing(t, "Node.js or its packages are missing: install Node.js and run `make bed`")
	}
	return path
}

// NodeModulesLink is where scripts under tests/ find the bed's npm packages.
func NodeModulesLink() string { return filepath.Join(Checkout(), "tests", "node_modules") }

// run returns what the command printed, and fails the test with it when the command fails.
func run(t testing.TB, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return strings.TrimSpace(string(output))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// OnlyIfThorough skips a test that CI has no time for.
func OnlyIfThorough(t testing.TB) {
	if !Thorough() {
		t.Skip("make test-thorough runs this")
	}
}

// SeedVariable draws other random cases in the thorough tests.
const SeedVariable = "ODUIT_LS_TEST_SEED"

// Seed is 1 unless SeedVariable gives another.
func Seed(t testing.TB) uint64 {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv(SeedVariable), "1"), 10, 64)
	must(t, err)
	return seed
}
