package faces_test

import (
	"os/exec"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	demo := exec.Command("go", "run", "./examples/demo", bed.Binary(t), "examples")
	demo.Dir = bed.Checkout()
	output, err := demo.CombinedOutput()
	for _, want := range []string{"library_book.py:4  class LibraryBook", "does not serve textDocument/rename", `Add "library_rating" to depends`} {
		if err != nil || !strings.Contains(string(output), want) {
			t.Fatalf("%v: no %q in\n%s", err, want, output)
		}
	}
}
