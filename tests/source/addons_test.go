package source_test

import (
	"fmt"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

func TestManifestCheckCatchesWhatStopsOdoo(t *testing.T) {
	p := project(t, `
-- custom/bad/__manifest__.py --
{
    'name': 'Bad', 'license': 'LGPL-3',
    'version': '16.0.1.0.0',
    'depends': ['base', 'bsae'],
    'data': ['views/view.xml', 'views/veiw.xml'],
    'external_dependencies': {'python': ['json', 'lxml', 'no_such_library', 'lxml<1'], 'bin': ['no-such-program']},
    'instalable': False,
}
-- custom/bad/views/view.xml --
<odoo/>
-- custom/bad/json.py --
raise SystemExit("the project's code was run")
-- custom/sum/__manifest__.py --
{'name': 'Sum', 'license': 'LGPL-3',
 'depends': ['a'] + ['b']}
-- elsewhere/far/__manifest__.py --
{'name': 'Far', 'license': 'LGPL-3', 'version': '1.0.2', 'depends': ['base']}
`)
	p.Write(".oduit.toml", fmt.Sprintf("python_bin = %q\naddons_path = 'custom'", bed.Odoo(t).Python))
	p.Write("custom/marked/__manifest__.py", "\ufeff{'name': 'Marked',\r\n'license': 'LGPL-3'}\r\n")
	p.In("custom/bad").Agent("manifest-check .").Want("error_type = InvalidManifestError", "data.module = bad", "data.error_count = 5", "data.warning_count = 2",
		"data.findings.*.code = [version dependency data_file program library library key]", "data.findings.*.line_hint = [3 4 5 6 6 6 7]",
		"errors has is for Odoo 16.0", "errors has Did you mean `base`?", "errors has Did you mean `views/view.xml`?",
		"errors has no_such_library is not installed", "errors has lxml<1 is installed as", "warnings has `installable`")
	p.Agent("manifest-check sum").Want("error has custom/sum/__manifest__.py:2: a manifest may hold only literals")
	p.Agent("manifest-check marked").Want("data.findings.*.code = [byte_order_mark]")
	p.Agent("manifest-show marked").Want("data.name = Marked", "data.depends = [base]", "data.warning_count = 1")
	p.Agent("manifest-check elsewhere/far/__manifest__.py").Want("success = true", "data.module = far", "data.findings = []")
	p.Agent("manifest-check elsewhere").Want("error_type = ManifestNotFoundError")
	p.Agent("doctor").Get("data.checks").Want(". has bad/__manifest__.py:3", ". has sum/__manifest__.py:2", ". has byte order mark")
}

func TestAnAddonThatCannotLoadIsNotReady(t *testing.T) {
	p := project(t, `
-- custom/old/__manifest__.py --
{'name': 'Old', 'license': 'LGPL-3', 'version': '18.0.1.0.0'}
-- custom/my-shop/__manifest__.py --
{'name': 'Shop', 'license': 'MIT',
 'depends': ['old'],
 'post_init_hook': 'gone', 'uninstall_hook': 'here', 'data': ['view.xml']}
-- custom/my-shop/__init__.py --
from . import deleted
def here(env):
    x = (
-- custom/my-shop/view.xml --
<odoo>
`)
	p.Agent("manifest-check my-shop").Want("data.findings.*.code = [name key dependency source source source]", "errors has old cannot be installed")
	p.Write("custom/my-shop/__init__.py", "def here(env): ...")
	p.Agent("manifest-check my-shop").Want("data.findings.*.code = [name key dependency hook source]")
	p.Agent("recommend-tests --module my-shop --paths view.xml").Want("warnings has view.xml:1")
	p.Agent("preflight-addon-change old").Want("data.ready_for_mutation = false", "error has is for Odoo 18.0")
	p.Agent("explain-install-order --modules my-shop").Want("warnings has old cannot be installed")
}

func TestSlipsInTheConfigurationAreNamed(t *testing.T) {
	p := project(t, "-- .oduit.toml --\n[odoo_params]\naddon_path = 'x'\naddons_path = 'mroe'\nworkers = 0\n[binarys]\npython_bin = 'x'\n")
	p.Agent("context").Want("warnings has addon_path has no effect. Did you mean `addons_path`?", "warnings has [binarys] has no effect", "warnings lacks workers")
	p.Agent("locate-model res.partner").Want("warnings has mroe, which is not a folder")
}

func TestCyclesAndMissingDependencies(t *testing.T) {
	p := project(t, `
-- custom/hen/__manifest__.py --
{'depends': ['egg', 'gone']}
-- custom/egg/__manifest__.py --
{'depends': ['base',
    'hen']}
`)
	p.Agent("explain-install-order --modules hen").Want("error_type = DependencyCycleError", "data.cycle_path = [hen egg hen]", "data.cycle_edges.*.line_hint = [1 2]")
	p.Agent("dependency-graph --modules hen").Want("success = true", "data.cycles = [[hen egg hen]]", "data.missing_dependencies.hen = [gone]", "data.install_order = []")
	p.Agent("plan-update hen").Want("data.risk_score = 70", "data.risk_level = high", "data.cycle_risk = true")
}

const twoZoos = `
-- .oduit.toml --
[odoo_params]
addons_path = "one,two,odoo/odoo/addons"
-- one/zoo/__manifest__.py --
{}
-- one/pet/__manifest__.py --
{}
-- two/zoo/__manifest__.py --
{}
`

func TestDuplicates(t *testing.T) {
	p := project(t, twoZoos)
	p.Agent("list-duplicates").Want(`data.duplicate_modules = {"zoo":["one/zoo","two/zoo"]}`)
	p.Agent("context").Want("data.duplicate_modules.# = 1", "data.available_module_count = 3")
	p.Agent("resolve-addon-root zoo").Want("data.unique = false", "data.addon_root = one/zoo")
	p.Agent("get-addon-files zoo").Want("error_code = module.duplicate_name")
	p.Agent("preflight-addon-change zoo").Want("error_code = module.duplicate_name", "data.ready_for_mutation = false", "errors.0.step = duplicates")
	p.Agent("preflight-addon-change pet").Want("data.ready_for_mutation = true", "data.sub_results.installed_state.skipped = true", "warnings has no database")
}

func TestGlobs(t *testing.T) {
	p := project(t, "-- custom/library/models/__pycache__/x.py --\n").WithExamples()
	for globs, files := range map[string]string{
		"*.xml,*.csv": "[security/ir.model.access.csv views/library_book_views.xml]", "models/[!_l]*": "[models/res_partner.py]",
		"**/__m?nifest__.py": "[__manifest__.py]", "*x.py": "[]", "(.*": "[]",
	} {
		p.Agent("get-addon-files library --globs " + globs).Want("data.files = " + files)
	}
	p.Agent("get-addon-files library --globs [z-a]").Want("error_code = input.invalid")
}

func TestThePolicyDependsOnFileAndFace(t *testing.T) {
	p := project(t, "").WithExamples()
	const policy = "data.agent_runtime_db_mutation_policy = "
	p.Agent("plan-update library").Want(policy + "require_allow_mutation")
	p.Write(".oduit.toml", "[odoo_params]\naddons_path = 'custom'\n")
	p.Agent("plan-update library").Want(policy+"allow", "data.impact_set = [library_loan library_loan_rating library_rating]", "data.risk_score = 40")
	p.MCP().Use("oduit_plan_update", drive.Object{"module": "library"}).Want(policy + "require_allow_mutation")
	p.Editor().Operate("planUpdate", drive.Object{"module": "library"}).Want(policy + "require_allow_mutation")
	p.Write(".oduit.toml", "[odoo_params]\nagent_write_protect_db = 'yes'\n")
	p.Agent("plan-update library").Want(policy+"forbidden", "data.human_runtime_db_mutation_policy = allow")
}

func TestPrepareGathersFromSource(t *testing.T) {
	p := project(t, "").WithExamples()
	prepared := p.Agent("prepare-addon-change library_loan --model library.book --field reserved --types form --attributes type,string,required")
	prepared.Want("data.completed_steps.# = 9", "warnings has no database",
		"data.recommended_next_steps.0 = Add reserved to class LibraryBook, before line 9 of custom/library_loan/models/library_book.py.")
	prepared.Get("data.steps.get_model_fields.data").Want("field_names has shelf", "field_names lacks rating",
		`field_definitions.name = {"required":true,"string":"Title","type":"char"}`, `field_definitions.loan_ids = {"type":"one2many"}`)
	prepared.Get("data.steps.get_model_views.data").Want("primary_views.*.view_type = [form]", "extension_views.*.view_type = [form]")
	p.Agent("prepare-addon-change library_rating --model res.partner --field x").Want("error_type = ModelSourceNotFound", "data.failed_step = locate_model",
		"data.steps.locate_field.skipped = true", `data.recommended_next_steps has _inherit = "res.partner"`)
	p.Agent("preflight-addon-change library --field x").Want("error_code = input.invalid")
}

func TestAnswersOnRealOdooFitAnAgent(t *testing.T) {
	t.Parallel()
	m := drive.New(t, "").Quick().WithOdoo(bed.Odoo(t)).WithoutDaemon().MCP()
	calls := []string{
		`list-addons {}`, `inspect-addons {"modules":"base,web,mail,account"}`, `dependency-graph {"modules":"website_sale_stock,point_of_sale"}`,
		`explain-install-order {"modules":"website_sale_stock"}`, `find-model-extensions {"model":"mail.thread"}`, `locate-model {"model":"res.config.settings"}`,
		`check-model-exists {"model":"res.partner"}`, `check-field-exists {"model":"account.move","field":"name"}`,
		`prepare-addon-change {"module":"account","model":"account.move","field":"x"}`, `preflight-addon-change {"module":"account"}`,
		`recommend-tests {"module":"account","paths":"models"}`, `list-addon-tests {"module":"account","model":"account.move"}`,
	}
	for _, module := range []string{"base", "web", "account", "website", "point_of_sale"} {
		for _, operation := range []string{"addon-info", "plan-update", "list-addon-models", "list-addon-tests", "get-addon-files", "inspect-addon", "prepare-addon-change"} {
			calls = append(calls, fmt.Sprintf(`%s {"module":%q}`, operation, module))
		}
		calls = append(calls, fmt.Sprintf(`manifest-show {"target":%q}`, module))
	}
	for _, call := range calls {
		operation, arguments, _ := strings.Cut(call, " ")
		response := m.Call("tools/call", drive.Object{"name": "oduit_run", "arguments": drive.Object{"operation": operation, "arguments": arguments}})
		m.Result("oduit_run", response).Want("success = true")
		if size := len(response.Get("result.content.0.text").Value.(string)); size > 25_000 {
			t.Errorf("%s gives %d bytes", call, size)
		}
	}
}
