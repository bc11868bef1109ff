package ported_test

import (
	_ "embed"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

//go:embed testdata/kennel14.txtar
var kennel14 string

func TestAnAddonFor14PassesItsTestsAfterAPort(t *testing.T) {
	t.Parallel()
	odoo, cluster := bed.Odoo(t), bed.Postgres(t)
	p := drive.New(t, kennel14).Quick().WithOdoo(odoo)
	p.Connect(odoo, cluster, cluster.OdooDatabase(t, odoo, "mail"))
	manifest := p.Read("custom/kennel/__manifest__.py")
	if preview := p.Run("port", "kennel"); !strings.Contains(preview.Stderr, "mobile") || !strings.Contains(preview.Stdout, "+++ b/custom/kennel/dog.py") ||
		p.Read("custom/kennel/__manifest__.py") != manifest {
		t.Fatalf("the preview gives %+v", preview)
	}
	port := p.Parse([]byte(p.Run("port", "kennel", "--from-odoo", bed.Odoo14(t).Root, "--write", "--verify", "--format", "json").Stdout))
	port.Want("left = []", "verified.0.error = null", "verified.0.passed = true", "verified.0.tests_run = 6", "done = true", "from_series.kennel = 14", "not_covered has changed its behaviour")
	p.Write("custom/untested/__manifest__.py", `{"name": "Untested", "version": "14.0.1.0.0", "author": "Kennel", "license": "LGPL-3"}`)
	p.Write("custom/untested/__init__.py", "")
	if output := p.Run("port", "untested", "--write", "--verify"); output.Status != 0 || !strings.Contains(output.Stdout+output.Stderr, "No test ran") {
		t.Errorf("got %+v", output)
	}
	p.Agent("plan-port kennel").Want("data.changed_files = []", "warnings has version of this series already")
	p.Agent("plan-port kennel --from 14.0").Want("data.changed_files = []")
}

const stranded = `
-- .oduit.toml --
[odoo_params]
addons_path = 'custom'
-- custom/stranded/__manifest__.py --
{"name": "Stranded", "version": "14.0.1.0.0", "license": "LGPL-3", "depends": ["base"], "data": ["broken.xml"]}
-- custom/stranded/broken.xml --
<odoo><act_window id="a"></odoo>
-- custom/stranded/__init__.py --
from odoo import models


class Partner(models.Model):
    _inherit = "res.partner"

    def _fields_view_get_address(self, arch):
        return arch
-- custom/unversioned/__manifest__.py --
{"name": "Unversioned", "version": "1.0", "depends": ["absent"]}
-- custom/unversioned/__init__.py --
`

func TestWhatAPortLeaves(t *testing.T) {
	t.Parallel()
	p := drive.New(t, stranded).Quick().WithOdoo(bed.SmallOdoo(t))
	p.Agent("plan-port stranded --from-odoo "+bed.Odoo14(t).Root).Want("data.done = false", "data.left.*.code = [syntax outdated]",
		"data.left.1.remedy has Its successor may be `_view_get_address`, at base/models/res_partner.py",
		"data.changed_files = [custom/stranded/__manifest__.py]")
	if output := p.Run("port", "stranded"); output.Status != 1 || !strings.Contains(output.Stderr, "the earlier Odoo was not given") {
		t.Errorf("got %+v", output)
	}
	p.Agent("port-addon stranded").Want("error_type = ConfirmationRequired")
	p.Agent("plan-port stranded --from 20.0").Want("error_code = port.backwards")
	p.Agent("plan-port stranded --from-odoo custom").Want("error has not the source of an earlier Odoo")
	p.Agent("plan-port unversioned").Want("error_code = port.unknown_series")
	p.Agent("plan-port unversioned --from 16").Want("data.left.*.code = [manifest-dependency]", "warnings has the project lacks absent")
}
