package drive

import (
	"bytes"
	"os"
	"path/filepath"

	"oduit-ls/tests/internal/bed"
)

// TinyOdoo is the least that passes for a checkout of Odoo 19.
const TinyOdoo = `
-- odoo/odoo-bin --
#!/usr/bin/env python3
-- odoo/odoo/release.py --
version_info = (19, 0, 0, FINAL, 0, '')
-- odoo/odoo/addons/base/__manifest__.py --
{'name': 'Base', 'version': '1.3'}
-- odoo/odoo/addons/base/__init__.py --
from . import res_partner
-- odoo/odoo/addons/base/res_partner.py --
from odoo import fields, models


class ResPartner(models.Model):
    _name = 'res.partner'

    name = fields.Char()
    email = fields.Char()
`

// WithStandIn uses the stand-in for OdooLS, with switches, and has it keep a trace.
func (p *Project) WithStandIn(switches ...string) *Project {
	return p.WithOdooLS(bed.StandIn(p.T)).Setenv("STANDIN_TRACE=" + p.Flag("trace")).Setenv(switches...)
}

// Flag is the path of a file outside the project, by which a test signals to the stand-in.
func (p *Project) Flag(name string) string { return filepath.Join(p.Home, name) }

// Trace lists what the stand-in has received so far, as {pid, message}.
func (p *Project) Trace() Doc {
	content, _ := os.ReadFile(p.Flag("trace"))
	entries := []any{}
	for line := range bytes.Lines(content) {
		if bytes.HasSuffix(line, []byte("\n")) {
			entries = append(entries, p.Parse(line).Value)
		}
	}
	return Doc{entries, p}
}

// Received lists the entries of Trace for one method.
func (p *Project) Received(method string) (entries []Doc) {
	for _, entry := range p.Trace().Items() {
		if entry.Get("message.method").Value == method {
			entries = append(entries, entry)
		}
	}
	return entries
}

// AwaitReceived waits until the stand-in has had a method count times, and returns the last.
func (p *Project) AwaitReceived(method string, count int) Doc {
	p.T.Helper()
	Eventually(p.T, "OdooLS gets "+method, func() bool { return len(p.Received(method)) >= count })
	return p.Received(method)[count-1]
}

// Daemons describes those of the project that run.
func (p *Project) Daemons() Doc {
	p.T.Helper()
	return p.Parse([]byte(p.Run("daemon", "status").Stdout)).Get("daemons")
}

// AwaitState polls the status, which never starts OdooLS.
func (m *MCP) AwaitState(state string) (status Doc) {
	m.T.Helper()
	Eventually(m.T, "OdooLS is "+state, func() bool {
		status = m.Use("odools_status", nil)
		return status.Get("state").Value == state
	})
	return status
}
