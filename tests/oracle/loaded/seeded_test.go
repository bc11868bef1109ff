package loaded_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// seededAddons are the OCA's that need no more than mail.
var seededAddons = []string{"agreement", "auditlog", "base_user_role", "mail_activity_team", "base_territory", "brand", "operating_unit"}

// slip is a mistake that people make. Its pattern's group, at the first match in an addon, is replaced.
type slip struct{ name, extension, pattern, replacement string }

const inArch = `(?s)name="arch".*?`

var slips = []slip{
	{"ref", ".xml", `<field name="(?:\w+)" ref="([\w.]+)"`, "${1}_x"},
	{"ref in eval", ".xml", `eval="[^"]*ref\('([\w.]+)'\)`, "${1}_x"},
	{"ref of no dependency", ".xml", `name="inherit_id" ref="([\w.]+)"`, "sale.view_order_form"},
	{"menu parent", ".xml", `<menuitem[^>]*parent="([\w.]+)"`, "${1}_x"},
	{"menu action", ".xml", `<menuitem[^>]*action="([\w.]+)"`, "${1}_x"},
	{"record model", ".xml", `<record[^>]*model="([\w.]+)"`, "${1}s.x"},
	{"record field", ".xml", `<record[^>]*>\s*<field name="(\w+)"`, "${1}_x"},
	{"view model", ".xml", `<field name="model">([\w.]+)<`, "${1}x"},
	{"view field", ".xml", inArch + `<field name="(\w+)" />`, "${1}_x"},
	{"button", ".xml", `<button\s+(?:type="object"\s+name="(\w+)"|name="(\w+)"[^>]*type="object")`, "${1}${2}_x"},
	{"xpath", ".xml", `<xpath\s+expr="[^"]*@name='(\w+)'`, "${1}_x"},
	{"field locator", ".xml", `<field name="(\w+)" position=`, "${1}_x"},
	{"position", ".xml", `position="(after|before|inside)"`, "below"},
	{"attrs", ".xml", inArch + `<field name="\w+"( )/>`, ` attrs="{'invisible': [('id', '=', 1)]}" `},
	{"tree", ".xml", `name="view_mode">(list)`, "tree"},
	{"filter domain", ".xml", `<filter[^>]*domain="\[\('(\w+)'`, "${1}_x"},
	{"filter group", ".xml", `<filter[^>]*'group_by': ?'(\w+)'`, "${1}_x"},
	{"unclosed tag", ".xml", `<field name="name">[^<]*(</field>)`, "</feld>"},
	{"access model", ".csv", `[,."](model_\w+)`, "${1}_x"},
	{"access group", ".csv", `[,.](group_(?:user|system|erp_manager))`, "${1}_x"},
	{"blank in a cell", ".csv", `(,)"?(?:\w+\.)?model_\w+`, ", "},
	{"field type", ".py", `fields\.(Many2one)\(`, "Many2One"},
	{"comodel", ".py", `fields\.Many2one\(\s*(?:comodel_name=)?"([\w.]+)"`, "${1}x"},
	{"related", ".py", `related="([\w.]+)"`, "${1}_x"},
	{"depends", ".py", `api\.depends\("([\w.]+)"`, "${1}_x"},
	{"inverse name", ".py", `fields\.One2many\(\s*(?:"[\w.]+",\s*"(\w+)"|[^)]*inverse_name="(\w+)")`, "${1}${2}_x"},
	{"inherit", ".py", `_inherit = \[?"([\w.]+)"`, "${1}x"},
	{"bracket", ".py", `= fields\.Char\([^()\n]*(\))\n`, ""},
	{"data file", "__manifest__.py", `"views/(\w+)\.xml"`, "${1}_x"},
	{"dependency", "__manifest__.py", `"depends": \[\s*"(\w+)"`, "${1}_x"},
}

// harmless are the seeds with which Odoo installs all the same. The thorough run checks this list.
var harmless = []string{
	"agreement: tree", "auditlog: tree", "base_user_role: tree", "mail_activity_team: tree", "base_territory: tree", "operating_unit: tree",
	"mail_activity_team: attrs", "brand: depends",
}

type seed struct {
	addon, name, file, text string
	line                    int
}

func seedsOf(p *drive.Project, addon string) (seeds []seed) {
	var files []string
	drive.Must(p.T, filepath.WalkDir(p.Path("custom/"+addon), func(path string, entry fs.DirEntry, err error) error {
		if slices.Contains([]string{"static", "tests", "demo", "migrations", "readme"}, entry.Name()) {
			return fs.SkipDir
		}
		files = append(files, path)
		return err
	}))
	for _, slip := range slips {
		pattern := regexp.MustCompile(slip.pattern)
		for _, file := range files {
			if !strings.HasSuffix(file, slip.extension) {
				continue
			}
			text := p.Read(file)
			if match := pattern.FindStringSubmatchIndex(text); match != nil {
				group := match[2:][slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 }):]
				changed := text[:group[0]] + string(pattern.ExpandString(nil, slip.replacement, text, match)) + text[group[1]:]
				seeds = append(seeds, seed{addon, addon + ": " + slip.name, file, changed, 1 + strings.Count(text[:group[0]], "\n")})
				break
			}
		}
	}
	return seeds
}

func (s *site) installs(addon string) bool {
	s.cluster.Query(s.T, "postgres", "DROP DATABASE IF EXISTS trial")
	s.cluster.Query(s.T, "postgres", "CREATE DATABASE trial TEMPLATE "+s.database)
	install := s.cluster.Odoo(s.T, s.odoo, "trial", "--addons-path", s.Path("custom"), "--init", addon)
	// Byte code is known by size and second, and would outlive a seed.
	return install.Run() == nil && s.cluster.Query(s.T, "trial", fmt.Sprintf("SELECT state FROM ir_module_module WHERE name = '%s'", addon)) == "installed"
}

func TestSeededFaults(t *testing.T) {
	t.Parallel()
	odoo := bed.Odoo(t)
	s := &site{Project: drive.New(t, "").WithOdoo(odoo)}
	if bed.Thorough() {
		s = newSite(t, odoo, func(c *bed.Cluster) string { return c.OdooDatabase(t, odoo, "mail") })
	}
	for _, addon := range seededAddons {
		drive.Must(t, os.CopyFS(s.Path("custom/"+addon), os.DirFS(filepath.Join(bed.OCA(t, odoo), addon))))
	}
	s.Quick()
	found, fatal := 0, 0
	for _, addon := range seededAddons {
		if clean := s.Agent("check-addon " + addon); strings.Contains(clean.Get("data.problems.*.stops").String(), "install") {
			t.Errorf("%s is said not to install: %s", addon, clean)
		}
		if bed.Thorough() && !s.installs(addon) {
			t.Fatalf("%s does not install as it is", addon)
		}
		for _, seed := range seedsOf(s.Project, addon) {
			before := s.Read(seed.file)
			s.Write(seed.file, seed.text)
			if bed.Thorough() && s.installs(addon) != slices.Contains(harmless, seed.name) {
				t.Errorf("%q: the list of harmless seeds is wrong about it", seed.name)
			}
			problems := s.Agent("check-addon " + addon).Get("data.problems")
			if s.Write(seed.file, before); slices.Contains(harmless, seed.name) {
				continue
			}
			if fatal++; slices.ContainsFunc(problems.Items(), func(problem drive.Doc) bool {
				return problem.Get("severity").Value == "error" && problem.Get("path").Value == seed.file && problem.Get("line").Int() == seed.line
			}) {
				found++
			} else {
				t.Logf("missed %s at %s:%d: %.400s", seed.name, filepath.Base(seed.file), seed.line, problems)
			}
		}
	}
	needShare(t, "seeded faults found at their line", found, fatal, 60, 0.9)
}

// realFaults are all the errors in Odoo's own addons. Those that are missing were left out of Debian's package.
var realFaults = map[string][]string{
	"14.0": {
		"account/models/chart_template.py:376 account.chart.template has no field company_id",
		"account_test/report/report_account_test.py:22 account.move has no field reconciled",
		"base/models/res_config.py:388 UserError takes at most 1 argument by position, and gets 2",
		"crm/views/crm_team_views.xml:82 the context is not valid Python: '}' closes no bracket of its kind",
		"fleet/models/fleet_vehicle.py:304 there is no XML id fleet.fleet_vehicle_costs_action",
		"gamification/models/goal.py:222 gamification.goal has no method message_notify",
		"gamification/wizard/update_goal.py:19 gamification.goal has no field goal_id",
		"hr_maintenance/models/equipment.py:19 maintenance.equipment has no method _compute_equipement_assign",
		"hr_recruitment/views/hr_recruitment_views.xml:677 there is no XML id hr_recruitment.hr_applicant_resumes",
		"hr_timesheet/wizard/project_task_create_timesheet.py:31 project.task has no field user_timer_id",
		"l10n_fr_pos_cert/report/pos_hash_integrity.py:16 res.company has no method _check_hash_pos_integrity",
		"l10n_id_efaktur/models/account_move.py:48 account.move has no field type",
		"mail/models/mail_activity.py:660 mail.activity.type has no field res_model",
		"maintenance/models/maintenance.py:435 maintenance.team has no field equipment_count",
		"mrp/views/mrp_workcenter_views.xml:85 the domain is not valid Python: a string was never closed",
		"mrp/wizard/mrp_consumption_warning.py:35 mrp.workorder has no method do_finish",
		"mrp_product_expiry/wizard/confirm_expiry.py:39 mrp.workorder has no method record_production",
		"payment_alipay/models/payment.py:225 _set_transaction_error of payment.transaction gets no value for msg",
		"payment_authorize/models/payment.py:155 payment.acquirer has no field acquirer_id",
		"point_of_sale/models/pos_session.py:385 ir.property has no method get",
		"portal/wizard/portal_share.py:71 portal.share has no field model",
		`pos_epson_printer_restaurant/__manifest__.py:15 no addon is named "pos_epson_printer"`,
		"pos_mercury/models/pos_mercury_transaction.py:122 pos.order has no field ref_no",
		"pos_mercury/models/pos_mercury_transaction.py:123 pos.order has no field record_no",
		"pos_restaurant_adyen/models/pos_payment_method.py:14 super() of pos.payment.method has no method get_adyen_endpoints",
		"product/models/product_template.py:286 uom.uom has no field measure_type",
		"product/models/product_template.py:288 uom.uom has no field measure_type",
		"sale_project/models/project.py:151 project.task has no field is_fsm",
		"stock/models/product.py:434 product.template has no method action_view_routes",
		"stock/models/stock_picking.py:1007 stock.quant has no field qty",
		"stock_picking_batch/report/report_picking_batch.xml:95 stock.move.line has no field uom_id",
		"test_event_full/__manifest__.py:17 website_event_crm_questions depends on addons that do not exist: website_event_crm",
		"test_exceptions/models.py:30 test.exceptions.model has no field surely_undefined_symbol",
		"test_new_api/models/test_new_api.py:624 _compute_bar never assigns bar",
		`website_event_crm_questions/__manifest__.py:13 no addon is named "website_event_crm"`,
		"website_forum/models/forum.py:324 _get_post_karma_rights never assigns karma_flag",
		"website_slides/models/slide_slide.py:549 slide.slide has no field access_token",
		"website_slides/models/slide_slide.py:550 slide.slide has no field access_token",
		"website_slides/models/slide_slide.py:550 slide.slide has no method _default_access_token",
	},
	"19.0": {
		"account/models/account_move_line.py:1969 account.move.line has no field _field",
		"account_test/report/report_account_test.py:22 account.move has no field reconciled",
		"certificate/models/key.py:336 check_valid_signature_algorithm takes no argument by position, and gets 1",
		"certificate/models/key.py:347 check_valid_signature_algorithm takes no argument by position, and gets 1",
		"fleet/models/fleet_vehicle.py:489 there is no XML id fleet.fleet_vehicle_costs_action",
		"gamification/data/mail_template_data.xml:200 a mail template has no variable loop",
		"gamification/models/gamification_goal.py:107 gamification.goal has no method message_notify",
		"gamification/wizard/update_goal.py:20 gamification.goal has no field goal_id",
		"hr_holidays/models/hr_leave.py:1051 hr.leave has no field category_id",
		"hr_holidays_attendance/models/hr_leave.py:82 hr.attendance has no method _attendance_date",
		"hr_holidays_attendance/models/hr_leave.py:90 hr.attendance has no method _update_overtimes",
		"hr_recruitment/views/hr_applicant_views.xml:65 activity_date_deadline of hr.applicant is not stored, and cannot be sorted by",
		"hr_skills/views/hr_views.xml:31 hr.employee.public has no field version_ids",
		"hr_work_entry/views/hr_work_entry_views.xml:314 hr.work.entry has no method action_set_to_draft",
		"l10n_account_withholding_tax/models/account_payment_withholding_line.py:44 account.payment.withholding.line has no field comodel_full_amount",
		"l10n_account_withholding_tax/models/account_payment_withholding_line.py:44 account.payment.withholding.line has no field payment_register_id",
		"l10n_cl/models/account_move.py:173 account.tax.group has no field l10n_cl_sii_code",
		"l10n_cl/models/account_move.py:208 account.move has no method _l10n_cl_normalize_currency_name",
		"l10n_cl/models/account_move.py:222 account.move has no method _l10n_cl_normalize_currency_name",
		"l10n_cl/models/account_move.py:78 account.move has no field l10n_cl_reference_ids",
		"l10n_cl/models/account_move_line.py:118 account.move has no method _format_length",
		"mail/views/mail_alias_domain_views.xml:67 company_ids is a one2many, and cannot be grouped by",
		"maintenance/models/maintenance.py:449 maintenance.team has no field equipment_count",
		"mass_mailing_sms/views/mailing_trace_views.xml:10 sms_id of mailing.trace is not stored, and cannot be searched",
		"mrp_product_expiry/wizard/confirm_expiry.py:43 mrp.workorder has no method record_production",
		"pos_hr/models/pos_payment.py:13 pos.payment has no field cashier",
		"pos_hr/models/pos_payment.py:15 pos.payment has no field cashier",
		"purchase/models/purchase_order.py:703 purchase.order.line has no field product_uom",
		"sms/controllers/main.py:49 UserError takes no argument named status",
		"stock/models/product.py:587 product.template has no method action_view_routes",
		"stock_account/models/stock_move.py:648 stock.picking has no field return_picking_id",
		"website_crm_sms/models/website_visitor.py:13 website.visitor has no field phone",
		"website_crm_sms/models/website_visitor.py:20 website.visitor has no field phone",
		"website_event_sale/models/sale_order.py:70 event.slot has no field name",
	},
}

func TestOdoosOwnAddonsHaveNoOtherErrors(t *testing.T) {
	t.Parallel()
	for _, odoo := range []bed.OdooTree{bed.Odoo(t), bed.Odoo14(t)} {
		p := drive.New(t, "").WithOdoo(odoo).WithoutDaemon()
		p.Quick()
		manifests, _ := filepath.Glob(filepath.Join(odoo.Addons, "*", "__manifest__.py"))
		var addons, errors []string
		for _, manifest := range manifests {
			if !regexp.MustCompile(`installable['"]: False`).MatchString(p.Read(manifest)) {
				addons = append(addons, filepath.Base(filepath.Dir(manifest)))
			}
		}
		all, want := len(addons), realFaults[odoo.Series]
		if !bed.Thorough() {
			// CI takes every eighth addon.
			var sample []string
			for some := range slices.Chunk(addons, 8) {
				sample = append(sample, some[0])
			}
			addons, want = sample, slices.DeleteFunc(slices.Clone(want), func(fault string) bool {
				addon, _, _ := strings.Cut(fault, "/")
				return !slices.Contains(sample, addon)
			})
		}
		report := p.Agent("check-addon " + strings.Join(addons, ","))
		for _, problem := range report.Get("data.problems").Items()[:report.Get("data.error_count").Int()] {
			_, file, _ := strings.Cut(problem.Get("path").String(), "odoo/addons/")
			errors = append(errors, fmt.Sprintf("%s:%d %s", file, problem.Get("line").Int(), problem.Get("message")))
		}
		t.Logf("Odoo %s: %d addons, %s warnings", odoo.Series, len(addons), report.Get("data.warning_count"))
		if slices.Sort(errors); all < 350 || !slices.Equal(errors, want) {
			t.Errorf("Odoo %s has these errors:\n%s", odoo.Series, strings.Join(errors, "\n"))
		}
	}
}
