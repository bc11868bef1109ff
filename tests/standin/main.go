// Command standin imitates OdooLS for tests: it answers simple questions from the text it
// holds, and it dies and hangs where OdooLS does. It imports nothing from the product, so
// that the two cannot share a mistake. docs/testing.md lists its STANDIN_ switches.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
)

type options struct {
	configPath, selectedConfig string
}

func main() {
	switches := readSwitches()
	opts := parseFlags(switches)
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		<-interrupts
		os.Exit(0)
	}()
	newServer(opts, switches).serve()
}

// parseFlags exits with 2 on an unknown flag, --stdio included.
func parseFlags(switches switches) options {
	var opts options
	flag.StringVar(&opts.configPath, "config-path", "", "a configuration file")
	if switches.modern() {
		flag.StringVar(&opts.selectedConfig, "selected-config", "", "the profile to use")
	}
	logs := flag.String("logs-directory", "", "an existing folder for logs")
	level := flag.String("log-level", "trace", "trace, debug, info, warn or error")
	flag.Uint("client-process-id", 0, "accepted; OdooLS cannot watch its parent")
	version := flag.Bool("version", false, "print the version")
	flag.Parse()
	if flag.NArg() > 0 || !slices.Contains([]string{"trace", "debug", "info", "warn", "error"}, *level) {
		flag.Usage()
		os.Exit(2)
	}
	if *version {
		fmt.Println("odoo_ls_server", switches.version)
		os.Exit(0)
	}
	startLog(*logs)
	return opts
}

func startLog(folder string) {
	if !exists(folder) {
		fallback := filepath.Join(binaryFolder(), "logs")
		if folder != "" {
			fmt.Println("No such logs folder; using", fallback) // on stdout, where it breaks the framing
		}
		folder = fallback
	}
	check(os.MkdirAll(folder, 0o755))
	check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("odoo_logs.%d.log", os.Getpid())), nil, 0o644))
}

func binaryFolder() string {
	path, err := os.Executable()
	check(err)
	return filepath.Dir(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// check ends the process with the status of a Rust panic.
func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "panic:", err)
		os.Exit(101)
	}
}
