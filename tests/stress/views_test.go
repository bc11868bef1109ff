package stress_test

import (
	"fmt"
	"strings"
	"testing"

	"oduit-ls/tests/internal/drive"
)

const (
	viewsFile = "custom/zoo/data.xml"
	copyOnce  = `<div position="replace"><p>$0</p></div>`
)

// viewFamily is a form with extensions, each of which has one of the specs.
func viewFamily(form string, specs ...string) string {
	const record = `<record id="%s" model="ir.ui.view"><field name="model">res.partner</field>%s` +
		`<field name="arch" type="xml">%s</field></record>` + "\n"
	file := "<odoo>" + fmt.Sprintf(record, "form", "", "<form>"+form+"</form>")
	for i, spec := range specs {
		file += fmt.Sprintf(record, fmt.Sprint("more_", i), `<field name="inherit_id" ref="form"/>`, spec)
	}
	return file + "</odoo>"
}

// withViews asks for the combination of the form in a file of views.
func withViews(content func(n int) string) attempt {
	return withFile(viewsFile, "agent explain-view zoo.form --summary --limit 1", content)
}

// deepViews nests a form n deep, by extensions that each add to the innermost element.
func deepViews(n int) string {
	const step = 200
	var specs []string
	for depth := 2; depth < n; depth += step {
		specs = append(specs, `<xpath expr="//p[not(*)]">`+nested("<p>", "", "</p>", min(step, n-depth))+"</xpath>")
	}
	return viewFamily("<p/>", specs...)
}

func TestViewsThatDoubleAreRefusedAlone(t *testing.T) {
	t.Parallel()
	p := drive.New(t, addon).WithoutDaemon().Quick()
	p.Write("odoo/odoo/addons/base/__init__.py", p.Read("odoo/odoo/addons/base/__init__.py")+
		"from odoo import fields, models\nclass View(models.Model):\n    _name = 'ir.ui.view'\n")
	var specs []string
	for range 100 {
		specs = append(specs, `<div position="replace"><div><p>$0</p><p>$0</p></div></div>`)
	}
	specs = append(specs, `<div position="inside"><field name="email"/></div>`)
	p.Write(viewsFile, strings.Replace(viewFamily("<div/>", specs...), "</odoo>",
		`<record id="last" model="res.partnr"/></odoo>`, 1))

	p.Parse([]byte(capped(p, "", "agent", "check-addon"))).Want("data.problems.*.code = [view-limit unknown-model manifest-key]",
		"data.problems.0.message has at zoo.more_10, $0 copies more than the limit of 10000 elements",
		"data.not_covered.0.code = uncombined-view", "data.not_covered.0.names has zoo.more_100")
	p.Agent("explain-view zoo.form").Want("error_code = input.invalid", "data.faults.*.view = [zoo.more_10]", "data.arch = ")
	p.Agent("find-usages res.partner:email").Want("data.usages.*.kind has view")
	editor := p.Editor()
	editor.Open(viewsFile)
	editor.Hear("textDocument/publishDiagnostics", "view-limit").Want("diagnostics.*.code = [view-limit unknown-model]")
}
