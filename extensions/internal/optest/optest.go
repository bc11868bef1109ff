// Package optest runs operations in tests through the real dispatcher, and
// checks each envelope against its committed schema.
package optest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/extensions/op"
	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/paths"
	"oduit-ls/odoo/project"
	"oduit-ls/schemas"
)

// Project is a caller in a folder. Change Budget, Dir or Environ at will.
type Project struct{ op.Caller }

// Unpack writes a txtar archive into a new folder and opens that as a project.
func Unpack(t testing.TB, archive string) *Project {
	t.Helper()
	dir := paths.Real(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(archive)), dir); err != nil {
		t.Fatal(err)
	}
	return Open(t, dir)
}

// Open loads the project of dir, with no home folder of the user's in sight.
func Open(t testing.TB, dir string) *Project {
	environ := []string{"HOME=" + filepath.Join(t.TempDir(), "home"), "PATH=" + os.Getenv("PATH")}
	loaded, err := project.Load(project.Request{Dir: dir, Environ: environ})
	space := workspace.Open(loaded, err, workspace.Options{})
	t.Cleanup(space.Close)
	return &Project{op.Caller{Evidence: space.Evidence(nil), Dir: dir, Environ: environ}}
}

// Run runs an operation with JSON arguments and decodes its data, which is
// mostly zero if it failed. All runs on one Project see the same snapshot.
func Run[Out any](t testing.TB, in *Project, operation *op.Operation, arguments string) (Out, *op.Envelope) {
	t.Helper()
	envelope := operation.Run(t.Context(), in.Caller, []byte(arguments))
	if err := schemas.Validate(envelope.JSON()); err != nil {
		t.Fatalf("%s %s: %v (after changing a type, run make generate)", operation.Name, arguments, err)
	}
	if envelope.ErrorType == "InternalError" {
		t.Fatal(envelope.Error)
	}
	var data Out
	if err := json.Unmarshal(envelope.Data, &data); err != nil {
		t.Fatal(err)
	}
	return data, envelope
}
