package environment

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"oduit-ls/odoo/project"
)

// Init writes down a project that was discovered. It never replaces a file.
func Init(p *project.Project, dryRun bool, out io.Writer) error {
	if p.Environment.Source != project.SourceDiscovered {
		return fmt.Errorf("the project has a configuration already: %s", p.Environment.ConfigPath)
	}
	if len(p.Doubts) > 0 && !dryRun {
		// The new file need not name that odoo.conf, and its protection would then be lost for good.
		return fmt.Errorf("%s. %s", p.Doubts[0], p.Doubts[0].Remedy)
	}
	content, err := p.Template()
	if err != nil {
		return err
	}
	path := filepath.Join(p.Root, project.LocalConfig)
	if !dryRun {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		_, err = file.Write(content)
		if err = errors.Join(err, file.Close()); err != nil {
			return errors.Join(err, os.Remove(path))
		}
		fmt.Fprintf(out, "Wrote %s:\n\n", path)
	}
	_, err = out.Write(content)
	return err
}
