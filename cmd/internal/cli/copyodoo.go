package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"oduit-ls/extensions/op"
	"oduit-ls/runtime/odoocopy"
)

func copyOdooCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "copy-odoo", Short: "Copy Odoo's source out of its container, for the index, check and OdooLS to read", Args: cobra.NoArgs,
		Example: "  oduit-ls copy-odoo",
		RunE: func(command *cobra.Command, _ []string) error {
			loaded, err := g.dialer().Resolve().Project()
			if err != nil {
				return errors.New(op.AsFailure(err).WithRemedies())
			}
			ctx, stop := untilSignal(command)
			defer stop()
			made, err := odoocopy.Make(ctx, loaded)
			if err != nil {
				return err
			}
			fmt.Printf("Copied Odoo %s from %s in the container to %s: %d files, without translations.\n", made.Version, made.From, made.Folder, made.Files)
			if loaded.OdooRoot != "" && loaded.OdooRoot != made.Folder {
				fmt.Printf("`oduit-ls doctor` says whether it is now read in place of the Odoo in %s.\n", loaded.OdooRoot)
			}
			fmt.Println("Run this again when the image changes.")
			return nil
		},
	}
}
