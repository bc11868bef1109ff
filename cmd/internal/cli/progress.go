package cli

import (
	"context"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/spf13/cobra"

	"oduit-ls/extensions/jobs"
	"oduit-ls/extensions/op"
	"oduit-ls/proxy/backend"
	"oduit-ls/proxy/link"
	"oduit-ls/runtime/rpc"
	"oduit-ls/runtime/term"
)

// follow shows a job's progress on a terminal. The first interrupt cancels the
// job and still gives its answer, which says what state it has left.
func follow(command *cobra.Command, agent *link.Agent, operation *op.Operation, arguments []byte) backend.Outcome {
	interrupted, stop := untilSignal(command)
	defer stop()
	show := func(string) {}
	if term.IsTerminal(os.Stderr) {
		show = func(line string) { fmt.Fprintf(os.Stderr, "\r\x1b[K%.78s", line) }
	}
	defer show("")
	ctx, leave := context.WithCancel(command.Context())
	defer leave()
	var job atomic.Pointer[string]
	defer context.AfterFunc(interrupted, func() {
		stop()
		if id := job.Load(); id != nil && operation.Long {
			agent.Operate(ctx, jobs.Cancel, rpc.Encode(jobs.Input{ID: *id}), link.Terms{})
		} else {
			leave()
		}
	})()
	return agent.Operate(ctx, operation, arguments, link.Terms{Progress: func(progress op.Progress) {
		job.Store(&progress.Job)
		show(progress.Message)
	}})
}
