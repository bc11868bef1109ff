package cli

import (
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"oduit-ls/proxy/daemon"
	"oduit-ls/runtime/rpc"
)

func daemonCommand(g *globals) *cobra.Command {
	var all bool
	projectRoot := func() (string, error) {
		if all {
			return "", nil
		}
		loaded, err := g.dialer().Resolve().Project()
		if err != nil {
			return "", fmt.Errorf("%w (--all needs no project)", err)
		}
		return loaded.Root, nil
	}
	// eachDaemon prints the daemons under key, after doing act to each.
	eachDaemon := func(key string, act func(*cobra.Command, daemon.Running) error) func(*cobra.Command, []string) error {
		return func(command *cobra.Command, _ []string) error {
			root, err := projectRoot()
			if err != nil {
				return err
			}
			running, err := daemon.List(command.Context(), root)
			for i := 0; i < len(running) && err == nil; i++ {
				err = act(command, running[i])
			}
			if err == nil {
				fmt.Printf("%s\n", rpc.Encode(map[string][]daemon.Running{key: running}))
			}
			return err
		}
	}

	command := &cobra.Command{
		Use: "daemon", Short: "Look at or stop the backend that this project's clients share",
		Long:    "The daemon starts by itself and exits after 15 minutes without a client (" + daemon.IdleVariable + ").",
		Example: "  oduit-ls daemon status",
		Args:    cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.PersistentFlags().BoolVar(&all, "all", false, "mean the daemons of all your projects")
	command.AddCommand(&cobra.Command{
		Use: "status", Short: "Describe the running daemons, as JSON; it starts none", Args: cobra.NoArgs,
		Example: "  oduit-ls daemon status",
		RunE:    eachDaemon("daemons", func(*cobra.Command, daemon.Running) error { return nil }),
	}, &cobra.Command{
		Use: "stop", Short: "Stop the daemons and their OdooLS", Args: cobra.NoArgs,
		Example: "  oduit-ls daemon stop --all",
		RunE: eachDaemon("stopped", func(command *cobra.Command, running daemon.Running) error {
			return running.Stop(command.Context())
		}),
	}, &cobra.Command{
		Use: "logs", Short: "Print the latest daemon's log", Args: cobra.NoArgs,
		Example: "  oduit-ls daemon logs",
		RunE: func(*cobra.Command, []string) error {
			root, err := projectRoot()
			if err != nil {
				return err
			}
			log, err := daemon.LatestLog(root)
			if err == nil {
				_, err = os.Stdout.Write(log)
			}
			return err
		},
	}, &cobra.Command{
		Use: daemon.RunArguments[1], Hidden: true, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
			ctx, stop := untilSignal(command)
			defer stop()
			return daemon.Run(ctx, os.Stdin, os.Stdout)
		},
	})
	return command
}
