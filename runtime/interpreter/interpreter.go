// Package interpreter asks the project's Python about itself. It imports none
// of the project's code.
package interpreter

import (
	"context"
	_ "embed"
	"fmt"
	"os/exec"
	"time"

	"github.com/go-json-experiment/json"
)

//go:embed libraries.py
var librariesScript string

const patience = 10 * time.Second

// LibraryFaults says for each requirement why it is not met, or "" if it is.
func LibraryFaults(ctx context.Context, python string, environ, requirements []string) (faults []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	command := exec.CommandContext(ctx, python, append([]string{"-B", "-c", librariesScript}, requirements...)...)
	command.Env, command.WaitDelay = environ, time.Second
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", python, err)
	}
	if json.Unmarshal(output, &faults) != nil || len(faults) != len(requirements) {
		return nil, fmt.Errorf("%s does not answer as Python does", python)
	}
	return faults, nil
}
