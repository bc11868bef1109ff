package differential_test

const faultyAddons = `
-- custom/hen/__manifest__.py --
{'name': 'Hen', 'version': '19.0.1.0', 'depends': ['egg']}
-- custom/egg/__manifest__.py --
{'name': 'Egg', 'version': '19.0.1.0', 'depends': ['base', 'hen']}
-- custom/lone/__manifest__.py --
{'name': 'Lone', 'version': '19.0.1.0'}
-- broken/__manifest__.py --
{'name':
`

// moreCommands are other options, and failures.
var moreCommands = []string{
	"list-addons --select-dir custom --exclude depends:e --include name:lib --sort topological",
	"inspect-addon library_loan --full",
	"inspect-addon nope",
	"resolve-addon-root nope",
	"inspect-addons --modules library,nope",
	"explain-install-order --modules hen",
	"explain-install-order --modules nope",
	"manifest-check nope",
	"manifest-check custom",
	"manifest-check broken",
	"manifest-show custom/library",
	"locate-field library.book reserved --module library_loan",
	"check-field-exists library.book nope --module library",
	"prepare-addon-change library",
	"prepare-addon-change library --model res.users",
	"preflight-addon-change nope",
}

var sharedReasons = []reason{
	{"value items", `\.(timestamp|duration|duration_ms)`, "it is measured"},
	{"value items order", `\.(message|error|reason|rationale|warnings|remediation|next_steps|ranking_signals|risk_factors|recommended_sequence|verification_steps|recommended_next_steps|insertion_reason)`, "the wording is our own"},
	{"value absent", `\.coverage_bin\.\w+|\.doctor_checks\[\]\.(status|remediation)|\.doctor_summary\.\w+|\.checks\[\]\.details\.(auto_detected|executable|exists)`, "coverage is also sought beside Odoo's Python, and need not be there"},
	{"value", `\.confidence`, "the scale is our own, and only ranks"},
	{"items", `\.evidence`, "names of files and classes are not taken as evidence"},
	{"items", `\.scanned_python_files`, "only the files that Odoo imports are read"},
	{"order", `\.(install_order\w*|ordering_constraints)`, "the order is Odoo's, not any that fits"},
	{"order", `\.source_(view_)?extensions`, "they are in load order, not by name"},
	{"items value absent", `\.addons_paths\.base|\.checks\[\]\.(status|remediation|details\.base_addons_paths)`, "Odoo's own addons are recognised without an odoo-bin beside them"},
	{"items", `\.insertion_line_range`, "the range is the one line that is known to be valid"},
	{"items value", `\.(tests|test_cases|test_count)`, "an __init__.py is no test, and a recommendation lists only the files it chose from"},
	{"items value", `recommend-tests \.data\.(suggested_test_tags|full_addon_suite_recommended)`, "classes and methods are recommended"},
	{"value", `manifest-\w+ \.data\.module_path`, "paths are absolute"},
	{"value", `\.modules\.\w+\.addon_type`, "the type has one spelling everywhere"},
	{"value", `list-addons \.data\.addons\[\]\.version`, "no version means 1.0, as in Odoo"},
	{"items", `list-addons \.data\.addons\[\]\.depends`, "no dependency means base, as in Odoo"},
	{"value", `addon-info \.data\.(name|author|category|website)`, "oduit leaves these empty"},
	{"value items", `\.relation_kind|addon-info \.data\.(models|model_count)`, "a class whose _inherit has its own _name extends the model"},
	{"value items", `(find-model-extensions|check-model-exists) \.data\.(base_declaration\w+|source_extension\w+)`, "the same; and models that take this one as a mixin are in derived_models"},
	{"value items", `(doctor |doctor)\.data\.(checks|summary\.\w+)`, "manifests and OdooLS are checked too"},
}

var withoutDatabase = []reason{
	{"value", `\.installed_state\.state`, "without a database the state is unknown"},
	{"absent value items", `\.steps\.get_model_\w+(\.data)?\.(error|success|field_names|primary_views|extension_views)|\.(soft_failed|completed)_steps`, "without a database, fields and views come from the source"},
	{"absent value items", `preflight-addon-change (\.(success|error\w*)|\.data\.(ready_for_mutation|preflight_summary\.\w+|sub_results\.installed_state\.(error|skipped|success)))`, "without a database that step is skipped, and the rest go on"},
}

var moreDatabaseCommands = []string{
	"inspect-ref base.nope",
	"read-record res.partner 99999 --fields name",
	"inspect-field res.partner nope",
	"inspect-model no.such",
	"db-table nope",
	"addon-info library",
	"check-field-exists library.book isbn --module library",
	"locate-field res.partner book_ids --module library",
	"find-model-extensions library.book --summary",
	"prepare-addon-change library_loan --model library.book --field reserved",
	"preflight-addon-change library_loan",
}

var databaseReasons = []reason{
	{"absent", `\.error`, "error is there only on failure; oduit gives an empty one on success too"},
	{"items", `\.preflight_summary\.completed_steps`, "the manifest is checked too"},
	{"items", `\.addons_paths\.all`, "Odoo also searches data_dir"},
	{"items", `\.runtime_source_modules`, "oduit leaves it empty"},
	{"value items", `\.installed_(extension_\w+|fields\[\]\.modules)`, "each module is named by itself, and none extends id or display_name"},
	{"items", `inspect-model \.data(\.value)?\.inherit`, "the parents of all its classes are listed, not of the last one"},
	{"value items order", `performance-\S+ \.data(\.value)?\.(tables|queries)(\[\]\.\w+)?`, "statistics move; and statements are those of this database only"},
	{"order", `inspect-modules \.data(\.value)?\.(ids|records)`, "they are sorted by name, as modules is"},
	{"value", `inspect-subtypes \.data(\.value)?\.model`, "it is the model that was asked about"},
}
