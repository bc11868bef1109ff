package syntax

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
)

// cpython is a running oracle.py.
type cpython struct {
	Minor   int // the 11 of Python 3.11
	input   io.Writer
	answers *json.Decoder
}

// verdict is what CPython makes of one text.
type verdict struct {
	ParseError, CompileError string
	Nodes                    []node
}

func startCPython(t *testing.T, interpreter string) *cpython {
	t.Helper()
	command := exec.CommandContext(t.Context(), interpreter, "-B", "-Wignore", "oracle.py")
	command.Stderr = os.Stderr
	input, err := command.StdinPipe()
	must(t, err)
	output, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	// The end of the test's context has killed it by then.
	t.Cleanup(func() { _ = command.Wait() })
	oracle := &cpython{input: input, answers: json.NewDecoder(output)}
	must(t, oracle.answers.Decode(oracle))
	return oracle
}

func (c *cpython) judge(t *testing.T, src []byte) (answer verdict) {
	t.Helper()
	_, err := fmt.Fprintln(c.input, base64.StdEncoding.EncodeToString(src))
	must(t, err)
	must(t, c.answers.Decode(&answer))
	return answer
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
