package series

// Addons and their manifests.
var (
	// LegacyManifestName holds where Odoo also takes __openerp__.py for a manifest.
	LegacyManifestName = Until(18)
	// StrictAddonNames holds where an addon's folder name may have only letters, digits and underscores.
	StrictAddonNames = Since(19)
	// StrictManifestVersions holds where Odoo refuses a version that is malformed or is for another series.
	StrictManifestVersions = Since(17)
	// ManifestMayStartWithBlanks holds where Odoo usually runs on Python 3.10 or later, which drops the blanks
	// that start a manifest.
	ManifestMayStartWithBlanks = Since(15)
	// ManifestAssets holds where the manifest lists an addon's assets. Earlier, templates did.
	ManifestAssets = Since(15)
	// InitXMLKey holds where Odoo loads the files under a manifest's init_xml.
	InitXMLKey = Until(19)
	// TestAddonsLoadEarly holds where an addon named test_* loads straight after its last dependency.
	TestAddonsLoadEarly = Since(19)
)

// Models and fields.
var (
	// NameFromPythonBases holds where a class takes _name and _inherit from its Python base classes.
	NameFromPythonBases = Until(14)
	// DottedNameFromClass holds where a class without _name, such as ResPartner, is the model res.partner, also
	// if its _inherit is a list of one. Earlier, it extended that one parent, or was named as it is written.
	DottedNameFromClass = Since(19)
	// LastUpdateField holds where every model has the field __last_update.
	LastUpdateField = Until(16)
	// ConstraintObjects holds where constraints are attributes such as models.Constraint, and Odoo ignores
	// _sql_constraints.
	ConstraintObjects = Since(19)
	// FormsComputeWithoutDependencies holds where a new form computes a stored field that depends on nothing.
	// Earlier, it left the field empty.
	FormsComputeWithoutDependencies = Since(19)
	// WarningException holds where odoo.exceptions has Warning.
	WarningException = Until(16)
	// TranslationsInColumns holds where a translated field is a jsonb column. Earlier, its translations were
	// rows of ir.translation.
	TranslationsInColumns = Since(16)
	// CompanyValuesInColumns holds where a company-dependent field is a jsonb column. Earlier, its values were
	// rows of ir.property.
	CompanyValuesInColumns = Since(18)
	// ColumnsConvertedInPlace holds where an update casts any column whose field has a new type. Earlier, it did
	// so for a few pairs of types, and otherwise moved the column aside and started an empty one.
	ColumnsConvertedInPlace = Since(16)
)

// XML data and views.
var (
	// ActionShortcuts holds where a data file may have <act_window> and <report>.
	ActionShortcuts = Until(16)
	// MarkOverrulesDeclaration holds where Odoo's usual libxml2 lets a UTF-8 byte order mark overrule an XML
	// declaration that names UTF-16 or UTF-32.
	MarkOverrulesDeclaration = Since(17)
	// AttrsAndStates holds where the elements of a view may have the attributes attrs and states.
	AttrsAndStates = Until(16)
	// ModifierExpressions holds where invisible, readonly and required are Python expressions over the fields.
	ModifierExpressions = Since(17)
	// TreeViews holds where a list view is <tree>, and its view type is tree.
	TreeViews = Until(17)
	// ListViews holds where a list view is <list>, and its view type is list.
	ListViews = Since(18)
	// SearchGroupAttributes holds where a <group> of a search view may have expand and string.
	SearchGroupAttributes = Until(18)
	// KanbanBox holds where the template of a kanban card may be named kanban-box.
	KanbanBox = Until(18)
)

// CSV data.
var (
	// CSVStrictBooleans holds where Odoo refuses a cell that is neither yes nor no. Earlier, it took it for yes.
	CSVStrictBooleans = Since(15)
	// CSVRowsEndOnlyAtLF holds where only LF and CRLF end a row, and a CR alone is refused. Earlier, a row
	// also ended at a CR alone, a form feed and the other line breaks of Unicode.
	CSVRowsEndOnlyAtLF = Since(18)
	// CSVUnnamedColumns holds where a column without a name fails only with a row that has a cell in it.
	CSVUnnamedColumns = Since(18)
	// CSVTranslationColumns holds where a column such as name@fr holds translations.
	CSVTranslationColumns = Since(19)
)

// Tests.
var (
	// InheritedTestTags holds where a test class has the tags of its base classes.
	InheritedTestTags = Since(15)
	// InheritedTestMethods holds where a test class runs the tests of its base classes without
	// allow_inherited_tests_method.
	InheritedTestMethods = Until(17)
	// TestResultModule holds where OdooTestResult is in odoo.tests.result. Earlier, it was in odoo.tests.runner.
	TestResultModule = Since(16)
)

// Migration scripts.
var (
	// StrictMigrationFolders holds where Odoo passes over a folder whose name is no version, and takes 1.0.1 for
	// the addon's own version. Earlier, it took that for version 1 of a release 1.0.
	StrictMigrationFolders = Since(17)
	// MigrationsRunOnceAcrossReleases holds where a folder without the release in its name is not run again
	// after a move to the next release.
	MigrationsRunOnceAcrossReleases = Since(15)
)

// Running Odoo.
var (
	// NeedsPython37 holds where Odoo refuses a Python before 3.7. Earlier, it ran on 3.6.
	NeedsPython37 = Since(15)
	// NeedsPython310 holds where Odoo refuses a Python before 3.10.
	NeedsPython310 = Since(17)
	// InstallUpdatesInstalled holds where --init of an installed addon updates it and its dependents.
	InstallUpdatesInstalled = Until(18)
	// DemoOnlyOnRequest holds where demo data needs --with-demo, and --without-demo takes a boolean.
	DemoOnlyOnRequest = Since(19)
	// TranslationCommand holds where odoo-bin has the command i18n. Earlier, flags exported and imported.
	TranslationCommand = Since(19)
	// EnvironmentOverridesConf holds where PGHOST and its like win over odoo.conf.
	EnvironmentOverridesConf = Since(19)
	// LoadingResumesUpdates holds where Odoo takes up a pending update whenever it loads a registry.
	LoadingResumesUpdates = Until(18)
	// TransactionsSignal holds where a transaction looks for and announces changes of the registry by itself.
	TransactionsSignal = Since(20)
	// ManagedEnvironments holds where code must run inside Environment.manage().
	ManagedEnvironments = Until(14)
	// ReadGroupGivesTuples holds where _read_group takes aggregates and gives a tuple for each group.
	ReadGroupGivesTuples = Since(17)
)
