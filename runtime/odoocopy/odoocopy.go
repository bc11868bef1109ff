// Package odoocopy brings the source of an Odoo that exists only in a container to this machine.
package odoocopy

import (
	"archive/tar"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"oduit-ls/odoo/project"
	"oduit-ls/runtime/pyworker"
)

// The limits on a copy.
const (
	maxFiles = 500_000
	maxBytes = 8 << 30
)

// Copy is what was copied.
type Copy struct {
	Folder, From, Version string
	Files                 int
}

// Make replaces the project's copy with a new one, whole or not at all.
func Make(ctx context.Context, p *project.Project) (Copy, error) {
	made := Copy{Folder: p.Container.CopyFolder}
	if !p.Contained() {
		return made, errors.New("no command_prefix is set, so there is no container to copy from; `oduit-ls init` writes one for a Compose project")
	} else if made.Folder == "" {
		return made, errors.New("there is no cache folder; set HOME or XDG_CACHE_HOME")
	}
	if err := os.MkdirAll(filepath.Dir(made.Folder), 0o700); err != nil {
		return made, err
	}
	stage, err := os.MkdirTemp(filepath.Dir(made.Folder), ".copying-")
	if err != nil {
		return made, err
	}
	defer os.RemoveAll(stage)
	if err := made.receive(ctx, p, stage); err != nil {
		return made, err
	}
	if made.Version, _ = project.ReleaseOf(stage); made.Version == "" {
		return made, errors.New("what the container sent has no odoo/release.py with a version")
	}
	if err := cmp.Or(os.WriteFile(filepath.Join(stage, project.CopyOriginFile), []byte(made.From+"\n"), 0o600), os.RemoveAll(made.Folder)); err != nil {
		return made, err
	}
	return made, os.Rename(stage, made.Folder)
}

func (c *Copy) receive(ctx context.Context, p *project.Project, into string) error {
	cmd, err := pyworker.Command(p)
	if err != nil {
		return err
	}
	var complaint strings.Builder
	cmd.Stdin, cmd.Stderr = bytes.NewReader(pyworker.Copier.Line()), &complaint
	out, err := cmd.StdoutPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		return err
	}
	stop := func() { _ = out.Close(); _ = cmd.Process.Kill() }
	defer context.AfterFunc(ctx, stop)()
	stream := bufio.NewReader(io.LimitReader(out, maxBytes))
	unpackFault := c.unpack(stream, into)
	if unpackFault != nil && !errors.Is(unpackFault, io.EOF) {
		stop()
	}
	_, _ = io.Copy(io.Discard, stream)
	if err := cmd.Wait(); err != nil && complaint.Len() > 0 {
		return fmt.Errorf("the container did not send Odoo: %s", strings.TrimSpace(complaint.String()))
	} else if err = cmp.Or(ctx.Err(), unpackFault, err); err != nil {
		return fmt.Errorf("the container did not send Odoo: %w", err)
	}
	return nil
}

func (c *Copy) unpack(stream *bufio.Reader, into string) error {
	from, err := stream.ReadSlice('\n')
	if err != nil {
		return err
	}
	c.From = strings.TrimSpace(string(from))
	root, err := os.OpenRoot(into) // it refuses a name that leads out of the folder
	if err != nil {
		return err
	}
	defer root.Close()
	for archive := tar.NewReader(stream); c.Files < maxFiles; c.Files++ {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := root.MkdirAll(path.Dir(header.Name), 0o700); err != nil {
			return err
		}
		file, err := root.Create(header.Name)
		if err != nil {
			return err
		}
		if _, err = io.Copy(file, archive); errors.Join(err, file.Close()) != nil {
			return fmt.Errorf("%s could not be written whole; the disk is full, or the copy is over the limit of %d GiB", header.Name, maxBytes>>30)
		}
	}
	return fmt.Errorf("it has more than the limit of %d files", maxFiles)
}
