// Command bed installs the real programs that the tests and linters need, outside the checkout.
// With -path it only prints the folder. Package tests/internal/bed hands them to tests.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"oduit-ls/tests/internal/bed"
)

// recipe says how to install one part. A change of pins installs it afresh.
type recipe struct {
	part    bed.Part
	pins    string
	install func(ctx context.Context, folder string) error
}

func main() {
	pathOnly := flag.Bool("path", false, "print the bed's folder and install nothing")
	flag.Parse()
	if *pathOnly {
		fmt.Println(bed.Dir())
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := installAll(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "bed:", err)
		os.Exit(1)
	}
	fmt.Println("bed: ready in", bed.Dir())
}

// installAll goes on after a failure, so that one missing tool costs only its own part.
func installAll(ctx context.Context) error {
	list := recipes()
	failures := make([]error, len(list))
	var workers errgroup.Group
	workers.SetLimit(4) // much of the time is spent waiting for downloads
	for i, r := range list {
		workers.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err := r.ensure(ctx); err != nil {
				failures[i] = fmt.Errorf("%s: %w", r.part, err)
			}
			return ctx.Err()
		})
	}
	if workers.Wait() != nil {
		return errors.New("interrupted: run it again to go on")
	}
	return errors.Join(append(failures, linkNodeModules())...)
}

// ensure installs in place, since virtualenvs cannot be moved, and stamps the folder last.
func (r recipe) ensure(ctx context.Context) error {
	stamp := fmt.Sprintf("%x", sha256.Sum256([]byte(r.pins)))
	if r.part.Stamp() == stamp {
		return nil
	}
	folder := r.part.Path()
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return err
	}
	fmt.Printf("bed: installing %s\n", r.part)
	lock := flock.New(folder + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if r.part.Stamp() == stamp {
		return nil // another run held the lock and did the work
	}
	if err := errors.Join(os.RemoveAll(r.part.StampFile()), os.RemoveAll(folder)); err != nil {
		return err
	}
	if err := r.install(ctx, folder); err != nil {
		return err
	}
	return os.WriteFile(r.part.StampFile(), []byte(stamp), 0o644)
}

func linkNodeModules() error {
	link, target := bed.NodeModulesLink(), bed.NodePart.Path("node_modules")
	if current, _ := os.Readlink(link); current == target {
		return nil
	}
	fresh := fmt.Sprintf("%s.%d", link, os.Getpid())
	if err := os.Symlink(target, fresh); err != nil {
		return err
	}
	return os.Rename(fresh, link)
}

// run shows a program's output only when it fails.
func run(ctx context.Context, folder, program string, args ...string) error {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = folder
	return finish(command)
}

func finish(command *exec.Cmd) error {
	command.WaitDelay = 5 * time.Second
	output, err := command.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is not on PATH: see docs/testing.md for what the bed needs", command.Args[0])
	} else if err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}
