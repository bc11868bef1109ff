package saved_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/extensions/checks"
	"oduit-ls/extensions/op"
	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/project"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// tinyBase has what the clean addon uses of Odoo.
const tinyBase = `
-- odoo-bin --
-- odoo/models.py --
class BaseModel:
    pass
class Model(BaseModel):
    pass
-- odoo/addons/base/__manifest__.py --
{'name': 'Base', 'data': ['res.groups.csv']}
-- odoo/addons/base/res.groups.csv --
id
group_user
group_system
-- odoo/addons/base/__init__.py --
from odoo import fields, models

class Partner(models.Model):
    _name = 'res.partner'
    name = fields.Char()
    color = fields.Integer()
    partner_latitude = fields.Float()

class Access(models.Model):
    _name = 'ir.model.access'
    name = fields.Char(required=True)
    model_id = fields.Many2one('ir.model', required=True)
    group_id = fields.Many2one('res.groups')
    perm_read = fields.Boolean()
    perm_write = fields.Boolean()

class View(models.Model):
    _name = 'ir.ui.view'
`

// tinyProject makes a project with a tiny Odoo of a series, which has the real one's schema of data files.
func tinyProject(t *testing.T, series int) (root string) {
	t.Helper()
	root = t.TempDir()
	for _, file := range txtar.Parse([]byte(tinyBase)).Files {
		write(t, filepath.Join(root, "odoo", file.Name), string(file.Data))
	}
	write(t, filepath.Join(root, "odoo/odoo/release.py"), fmt.Sprintf("version_info = (%d, 0, 0, FINAL, 0, '')\n", series))
	const schema = "odoo/import_xml.rng"
	drive.Must(t, os.Symlink(filepath.Join(bed.Odoo(t).Root, schema), filepath.Join(root, "odoo", schema)))
	return root
}

// run calls an operation in this process.
func run(t *testing.T, root string, operation *op.Operation, arguments string) *op.Envelope {
	t.Helper()
	loaded, err := project.Load(project.Request{Dir: root})
	drive.Must(t, err)
	w := workspace.Open(loaded, nil, workspace.Options{})
	defer w.Close()
	return operation.Run(t.Context(), op.Caller{Evidence: w.Evidence(nil), Dir: root}, []byte(arguments))
}

func checked(t *testing.T, root, module string) (report checks.Report) {
	t.Helper()
	envelope := run(t, root, checks.CheckAddon, fmt.Sprintf(`{"module": %q}`, module))
	if !envelope.Success {
		t.Fatal(envelope.Error)
	}
	drive.Must(t, json.Unmarshal(envelope.Data, &report))
	return report
}
