// Command oduit-ls answers questions about Odoo projects, for editors, agents
// and scripts.
package main

import (
	"os"

	"oduit-ls/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }
