package suites

import "testing"

func TestImportsTestsOf(t *testing.T) {
	for src, want := range map[string]bool{
		"from odoo.addons.sale.tests.common import SaleCommon": true,
		"from odoo.addons.sale import tests":                   true,
		"def f():\n import odoo.addons.sale.tests.common":      true,
		"patch('odoo.addons.sale.tests.common.X')":             true,
		"class A(odoo.addons.sale.tests.common.X): pass":       true,
		"# from odoo.addons.sale.tests import common":          false,
		"from odoo.addons.sale.tests_data import x":            false,
		"from odoo.addons.sale_stock.tests import common":      false,
	} {
		if got := importsTestsOf([]byte(src), "sale"); got != want {
			t.Errorf("%q: got %t", src, got)
		}
	}
}
