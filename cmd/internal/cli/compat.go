package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"oduit-ls/extensions/semantic/adapter"
	"oduit-ls/proxy/link"
	"oduit-ls/proxy/mcp"
	"oduit-ls/runtime/managed"
	"oduit-ls/runtime/rpc"
)

// Through a link of this name, the program answers as that version of odools-mcp does.
const (
	odoolsMCP        = "odools-mcp"
	odoolsMCPVersion = "0.1.0"
)

// once is a flag that may not be repeated or left empty.
type once struct{ value *string }

func (o once) String() string { return *o.value }
func (o once) Type() string   { return "text" }

func (o once) Set(value string) error {
	if *o.value != "" || value == "" {
		return errors.New("it takes one value, once")
	}
	*o.value = value
	return nil
}

func serveCommand(g *globals) *cobra.Command {
	var config, folder, python, runtimeDir string
	var discover bool
	command := &cobra.Command{
		Use: "serve", Short: "Be an MCP server with only the odools_* tools, in place of odools-mcp",
		Example: "  oduit-ls serve --discover-workspace\n  oduit-ls serve --config adapter.json",
		Args: cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error {
			if discover == (config != "") || !discover && folder+python+runtimeDir != "" {
				return errors.New("serve takes either --config, or --discover-workspace with its own flags")
			}
			return nil
		}),
		RunE: func(command *cobra.Command, _ []string) error {
			dialer := g.dialer()
			setup := adapter.Setup{Request: dialer.Request, Options: dialer.Options}
			if discover {
				setup.Discover(folder, python, runtimeDir)
			} else if err := setup.FromFile(config); err != nil {
				return err
			}
			dialer.Request, dialer.Options = setup.Request, setup.Options
			ctx, stop := untilSignal(command)
			defer stop()
			return mcp.Serve(ctx, os.Stdin, os.Stdout, &link.Agent{Dialer: dialer, Scope: setup.Scope}, mcp.Selection{OnlySemantic: true})
		},
	}
	flags := command.Flags()
	flags.Var(once{&config}, "config", "an adapter's JSON `file`")
	flags.BoolVar(&discover, "discover-workspace", false, "find the project without a file")
	flags.Var(once{&folder}, "workspace", "the `folder` to discover from")
	flags.Var(once{&python}, "python", "the project's Python, as a `path` from the workspace")
	flags.Var(once{&runtimeDir}, "runtime-dir", "the `folder` of an installed runtime")
	return command
}

func runtimeDirFlag(command *cobra.Command, byDefault func() string) func() string {
	dir := command.Flags().String("runtime-dir", "", "the runtime's `folder`, if not the default one")
	return func() string {
		if *dir == "" {
			return byDefault()
		}
		absolute, _ := filepath.Abs(*dir)
		return absolute
	}
}

func installCommand() *cobra.Command {
	var archives managed.Archives
	command := &cobra.Command{
		Use: "install-runtime", Short: "Install OdooLS " + managed.Version + " with typeshed and TypeScript", Args: cobra.NoArgs,
		Example: "  oduit-ls install-runtime\n  oduit-ls install-runtime --version 1.6.2 --sha256 HASH",
	}
	version := command.Flags().String("version", managed.Version, "the `version` of OdooLS; any other than this needs --sha256")
	hash := command.Flags().String("sha256", "", "the `hash` of that version's archive for this machine")
	dir := runtimeDirFlag(command, func() string { return managed.DirOf(*version) })
	command.Flags().StringVar(&archives.OdooLS, "odools-archive", "", "a `file` in place of the download; give all three")
	command.Flags().StringVar(&archives.Typeshed, "typeshed-archive", "", "a `file` in place of the download")
	command.Flags().StringVar(&archives.TypeScript, "typescript-archive", "", "a `file` in place of the download")
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		pins := managed.Pinned
		if *hash != "" || !managed.IsPinned(*version) {
			if pins, err = managed.Chosen(*version, *hash); err != nil {
				return err
			}
		}
		ctx, stop := untilSignal(command)
		defer stop()
		installed, err := pins.Install(ctx, dir(), archives, os.Stderr)
		if err == nil && !command.Flags().Changed("runtime-dir") {
			err = managed.Use(*version)
		}
		if err == nil {
			fmt.Printf("%s\n", rpc.Encode(struct {
				Status  string `json:"status"`
				Version string `json:"version"`
				managed.Runtime
				Offline bool `json:"offline"`
			}{"installed", *version, installed, archives.Offline()}))
		}
		return err
	}
	return command
}

func verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "verify-runtime", Short: "Check every file of the installed OdooLS", Args: cobra.NoArgs,
		Example: "  oduit-ls verify-runtime",
	}
	dir := runtimeDirFlag(command, managed.DefaultDir)
	command.RunE = func(*cobra.Command, []string) error {
		verified, err := managed.Pinned.Verify(dir())
		if err == nil {
			fmt.Printf("%s\n", rpc.Encode(struct {
				Status string `json:"status"`
				managed.Runtime
			}{"verified", verified}))
		}
		return err
	}
	return command
}
