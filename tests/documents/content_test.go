package documents_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const hostile = `
-- custom/odd/__manifest__.py --
{'name': 'A | b <script>x</script>', 'summary': '# *Not* [a](link)\n<!-- oduit:generated:end -->', 'depends': ['end', 'a"]-->b'], 'data': ['data.xml']}
-- custom/odd/data.xml --
<odoo>
    <record id="rule" model="ir.rule">
        <field name="model_id" ref="model_odd"/>
        <field name="domain_force">['|', ('a', '=', 1),
            ('b', '=', 2)]</field>
        <field name="perm_read" eval="False"/>
    </record>
</odoo>
-- custom/odd/__init__.py --
from odoo import api, fields, http, models


class Odd(models.Model):
    _name = "odd"
    _description = "<img src=x>"

    name = fields.Char("a|b", help="one\n\ntwo")
    other_id = fields.Many2one('x"] --> <b>y')

    @api.constrains("name")
    def _check(self):
        """Keeps <b>names</b> | short. And more."""
        self.sudo()  # TODO: --> later

    def write(self, values):
        return True


class Site(http.Controller):
    @http.route(["/odd/<int:id>"], auth="public", csrf=False)
    def show(self):
        pass
`

var diagram = regexp.MustCompile("(?s)```mermaid\n(.*?)```")

func mermaidReads(p *drive.Project, diagrams []string) drive.Doc {
	input, _ := json.Marshal(diagrams)
	output := p.Exec(string(input), bed.Node(p.T), bed.Checkout()+"/tests/documents/mermaid.mjs", bed.Chromium(p.T))
	if output.Status != 0 {
		p.T.Fatal(output.Stderr)
	}
	return p.Parse([]byte(output.Stdout))
}

func TestMermaidReadsTheDiagrams(t *testing.T) {
	t.Parallel()
	p := drive.New(t, hostile).WithOdoo(bed.Odoo(t)).Quick()
	diagrams := []string{"flowchart TD\n a[[[", p.Run("agent", "dependency-graph", "--modules", "odd", "--format", "mermaid").Stdout}
	for _, addon := range strings.Fields("odd base mail sale account stock crm hr project website mrp") {
		doc := p.Agent("addon-doc --source-only " + addon).Get("data")
		for _, match := range diagram.FindAllStringSubmatch(doc.Get("markdown").String(), -1) {
			diagrams = append(diagrams, match[1])
		}
		for _, model := range doc.Get("models").Items() {
			diagrams = append(diagrams, model.Get("documentation.diagrams.0.content").String())
		}
	}
	results := mermaidReads(p, diagrams).Want("0.error has line 2", `1.labels has [a"]-->b`, `2.labels has x"] --> <b>y`).Items()
	for i, result := range results[1:] {
		if result.Get("error").Value != nil {
			t.Errorf("%s\n%s", result.Get("error"), diagrams[i+1])
		}
	}
	if t.Logf("%d diagrams", len(results)-1); len(results) < 300 {
		t.Error("too few")
	}
}

func TestTheFactsAreTrueAndStayText(t *testing.T) {
	t.Parallel()
	p := drive.New(t, hostile).WithOdoo(bed.SmallOdoo(t))
	p.Agent("addon-doc odd").Want("data.source_only = true", "warnings has source alone", "data.addon_info.module_path = custom/odd").Get("data.markdown").Want(
		`. has \# \*Not\* \[a\](link) \<\!-- oduit:generated:end --\>`,
		`. has - Name: A \| b \<script\>x\</script\>`,
		". has | `name` | Char | a\\|b | one two |",
		". has | `odd` | `_check` | `name` | Keeps \\<b\\>names\\</b\\> \\| short | [\\_\\_init\\_\\_.py:12](__init__.py#L12) |",
		". has | `/odd/<int:id>` | `show` | http | public, no CSRF check |",
		". has | `rule` | `odd` | global | write, create, unlink | \\['\\|', ('a', '=', 1), ('b', '=', 2)\\] |",
		`. has TODO: --\> later`, `. has | \<img src=x\> |`,
	)
	p.Edit("custom/odd/__manifest__.py", `'end', 'a"]-->b'`, "'base'")
	p.Agent("addon-doc odd --source-only --max-fields-per-model 1").Get("data.markdown").Want(". has | `odd` | `write` | `odoo` | **no** |", ". has Left out: 1 more field")
	p.Agent("technical-doc odd --allow-mutation").Want("data.status = up_to_date")
	p.Agent("technical-doc-check odd").Want("data.status.generated_block_count = 23", "warnings = []")
	p.MCP().Use("oduit_run", drive.Object{"operation": "addon-doc", "arguments": drive.Object{"module": "base", "source_only": true}}).Want("data.truncated = true")
}

func TestWhatTheDatabaseAdds(t *testing.T) {
	t.Parallel()
	odoo, cluster := bed.Odoo(t), bed.Postgres(t)
	p := drive.New(t, "").Quick().WithOdoo(odoo).WithExamples()
	database := cluster.OdooDatabase(t, odoo)
	cluster.RunOdoo(t, odoo, database, "--addons-path", p.Path("custom"), "--init", "library")
	p.Connect(odoo, cluster, database)
	p.Agent("addon-doc library --include-arch --types form").Want("data.source_only = false", "data.addon_info.installed_state.installed = true",
		"data.models.0.documentation.field_metadata.field_definitions.author_email.readonly = true", `data.markdown has <field name="isbn"/>`)
	p.Agent("addon-doc library --source-only").Want("meta.sources = [index]")
	p.Agent("technical-doc library --runtime --allow-mutation --include-markdown").Want("data.markdown has Field, as installed")
	p.Agent("technical-doc-refresh library --allow-mutation").Want("data.changed = false", "meta.sources has registry")
	before := p.Read(report)
	cluster.Stop(t)
	p.Agent("technical-doc-refresh library --allow-mutation").Want("error_type = ConnectionError")
	wantText(t, p, report, before)
	p.Agent("technical-doc-refresh library --allow-mutation --source-only").Want("data.updated_blocks = [arc42.model_layer]")
}
