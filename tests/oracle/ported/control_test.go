package ported_test

import (
	"os"
	"path/filepath"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
	"oduit-ls/tests/internal/installs"
)

// control runs an addon as it is, on the Odoo that it was written for. What fails there is no fault of a port.
type control struct {
	t     *testing.T
	odoo  bed.OdooTree
	judge *installs.Judge // nil until the first addon is run
}

// newControl also gives the flags for the earlier Odoo their defaults.
func newControl(t *testing.T) *control {
	if *fromOdoo != "" {
		return &control{t: t, odoo: bed.OdooAt(t, *fromOdoo)}
	}
	odoo := bed.Odoo14(t)
	*fromOdoo, *fromAddons = odoo.Root, bed.OCA(t, odoo)
	return &control{t: t, odoo: odoo}
}

// faultOf is empty if the addon installs and passes its tests.
func (c *control) faultOf(addon string) string {
	source := filepath.Join(*fromAddons, addon)
	return bed.Remember(c.t, c.odoo, "the fault of "+source, func() string {
		if c.judge == nil {
			_, c.judge = installs.NewWith(c.t, c.odoo, c.t.TempDir())
			c.judge.Hold(installs.Business...)
		}
		drive.Must(c.t, os.CopyFS(c.judge.Custom(addon), os.DirFS(source)))
		log := c.judge.InstallAndTest(addon)
		drive.Must(c.t, os.RemoveAll(c.judge.Custom(addon)))
		return outcomeOf(c.judge.IsInstalled(addon), log).fault
	})
}
