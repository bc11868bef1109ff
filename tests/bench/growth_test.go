package bench_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// shape is a way in which an addon can grow. It gives one file, which check must find no error in.
type shape struct {
	name, file string
	size       int // the smaller of the two, at which check takes several times as long as on an empty addon
	content    func(size int) string
}

// repeated joins copies of a text, with {n} for a number from 1 and {n-1} for the one before.
func repeated(count int, text string) string {
	var all strings.Builder
	for n := 1; n <= count; n++ {
		all.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "{n}", strconv.Itoa(n)), "{n-1}", strconv.Itoa(n-1)))
	}
	return all.String()
}

func viewRecord(id, more, arch string) string {
	return `<record id="` + id + `" model="ir.ui.view"><field name="model">res.partner</field>` + more +
		`<field name="arch" type="xml">` + arch + "</field></record>\n"
}

// viewsOn is a form v0 and the views v1 and on, each of which has some more fields in its record, and an arch.
func viewsOn(more, arch string) func(int) string {
	const form = `<form><sheet><group name="g0"><field name="name"/></group></sheet></form>`
	return func(size int) string {
		return "<odoo>" + viewRecord("v0", "", form) + repeated(size, viewRecord("v{n}", more, arch)) + "</odoo>"
	}
}

// modelWith is the model zoo.animal, with copies of a text in or after its class.
func modelWith(text string) func(int) string {
	const head = "from odoo import api, fields, models\nclass Animal(models.Model):\n" +
		"    _name = 'zoo.animal'\n    _description = 'Animal'\n    f0 = fields.Many2one('zoo.animal')\n"
	return func(size int) string { return head + repeated(size, text) }
}

const (
	ofFirst    = `<field name="inherit_id" ref="v0"/>`
	ofLast     = `<field name="inherit_id" ref="v{n-1}"/>`
	primary    = `<field name="mode">primary</field>`
	afterName  = `<field name="name" position="after"><field name="email"/></field>`
	afterGroup = `<xpath expr="//sheet/group[@name='g{n-1}']" position="after"><group name="g{n}"><field name="email"/></group></xpath>`

	pythonFile = "__init__.py"
	xmlFile    = "data.xml"
	csvFile    = "res.partner.csv"
)

var shapes = []shape{
	{"views", xmlFile, 5000, viewsOn("", `<form><field name="name"/><field name="email"/></form>`)},
	{"extensions", xmlFile, 5000, viewsOn(ofFirst, afterName)},
	{"extensions_by_xpath", xmlFile, 5000, viewsOn(ofFirst, afterGroup)},
	{"primary_views", xmlFile, 5000, viewsOn(ofFirst+primary, afterName)},
	{"chain", xmlFile, 5000, viewsOn(ofLast, afterGroup)},
	{"primary_chain", xmlFile, 5000, viewsOn(ofLast+primary, afterName)},
	{"one_view", xmlFile, 20_000, func(size int) string {
		fields := repeated(size, `<group name="g{n}"><field name="email" invisible="not name"/></group>`+"\n")
		return "<odoo>" + viewRecord("v0", "", "<form>"+fields+"</form>") + "</odoo>"
	}},
	{"related_chain", pythonFile, 10_000, modelWith("    f{n} = fields.Many2one(related='f{n-1}.f{n-1}')\n")},
	{"python_methods", pythonFile, 5000, modelWith("    f{n} = fields.Char(compute='_compute_{n}')\n    @api.depends('f0')\n" +
		"    def _compute_{n}(self):\n        for animal in self:\n            animal.f{n} = animal.f0.display_name\n")},
	{"python_classes", pythonFile, 5000, modelWith("class More{n}(models.Model):\n    _inherit = 'zoo.animal'\n" +
		"    f{n} = fields.Char(compute='_compute_{n}')\n    def _compute_{n}(self):\n        self.f{n} = self.f0.display_name\n")},
	{"xml_records", xmlFile, 10_000, func(size int) string {
		const record = `<record id="p{n}" model="res.partner"><field name="name">P</field><field name="parent_id" ref="p{n-1}"/></record>`
		return `<odoo><record id="p0" model="res.partner"><field name="name">P</field></record>` + repeated(size, record+"\n") + "</odoo>"
	}},
	{"csv_rows", csvFile, 30_000, func(size int) string { return "id,name,parent_id:id\np0,P,\n" + repeated(size, "p{n},P,p{n-1}\n") }},
}

// projectWith is Odoo's base and an addon zoo, which has the shape at a size.
func (s shape) projectWith(b *testing.B, size int) *drive.Project {
	p := released(b).WithOdoo(bed.SmallOdoo(b)).WithoutDaemon()
	data := ""
	if s.file != pythonFile {
		data = strconv.Quote(s.file)
		p.Write("custom/zoo/"+pythonFile, "")
	}
	const manifest = `{"name": "Zoo", "author": "Us", "license": "LGPL-3", "depends": ["base"], "data": [%s]}`
	p.Write("custom/zoo/__manifest__.py", fmt.Sprintf(manifest, data))
	p.Write("custom/zoo/"+s.file, s.content(size))
	return p
}

// BenchmarkGrowth sets a cold check of each shape beside one of the same shape at ten times the size.
// x-empty is the time at the smaller size, beside that at size 0: it shows that starting does not hide the growth.
func BenchmarkGrowth(b *testing.B) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			var contenders []func() time.Duration
			var peaks [3][]int64
			for i, size := range []int{0, s.size, 10 * s.size} {
				p := s.projectWith(b, size)
				contenders = append(contenders, func() time.Duration {
					shrink()
					took, peak := timeCommand(b, p.Command(p.Binary, "check", "zoo"))
					peaks[i] = append(peaks[i], peak)
					return took
				})
			}
			times := medians(3, contenders...)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(times[2]), "large-ms")
			b.ReportMetric(float64(median(peaks[2])>>20), "large-MB")
			b.ReportMetric(float64(times[1])/float64(times[0]), "x-empty")
			b.ReportMetric(float64(times[2])/float64(times[1]), "x-time")
			b.ReportMetric(float64(median(peaks[2]))/float64(median(peaks[1])), "x-memory")
		})
	}
}
