// Command demo plays an editor and an agent against oduit-ls on the example
// addons, and prints what each asked and got. Run it with `make demo`.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// stage is the program and the project that the demo runs it in.
type stage struct {
	binary, project string
	out             io.Writer
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: demo BINARY PROJECT")
	}
	binary, binaryErr := filepath.Abs(os.Args[1])
	project, projectErr := filepath.Abs(os.Args[2])
	s, ctx := stage{binary, project, os.Stdout}, context.Background()
	if err := cmp.Or(binaryErr, projectErr, s.playEditor(ctx), s.playAgent(ctx)); err != nil {
		log.Fatal("demo: ", err)
	}
	s.say("\nNow try it on your own addons:\n  cd YOUR_PROJECT && %s agent context", binary)
}

// command leaves no daemon behind.
func (s stage) command(ctx context.Context, face string) *exec.Cmd {
	command := exec.CommandContext(ctx, s.binary, "--no-daemon", "--odools=", face)
	command.Dir, command.Stderr = s.project, os.Stderr
	return command
}

func (s stage) say(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	fmt.Fprintln(s.out, strings.ReplaceAll(text, s.project+string(filepath.Separator), ""))
}

// show prints a line of a file, counted from 1.
func (s stage) show(path string, line int) error {
	content, err := os.ReadFile(path)
	if err == nil {
		s.say("    %s:%d  %s", path, line, strings.TrimSpace(strings.Split(string(content), "\n")[line-1]))
	}
	return err
}
