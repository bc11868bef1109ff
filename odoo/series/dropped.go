package series

// What a port rewrites. Each holds where the old form works.
var (
	// SavepointCases holds where the tests of a class share a savepoint only in a SavepointCase.
	SavepointCases = Until(14)
	// PublicXMLIDMethods holds where ir.model.data has xmlid_to_res_id and its kin.
	PublicXMLIDMethods = Until(14)
	// QWebKey holds where a manifest lists the client's templates under qweb.
	QWebKey = Until(14)
	// TemplatesInOwnBundle holds where the client's templates are listed apart from its scripts.
	TemplatesInOwnBundle = Until(15)
	// Bootstrap4 holds where classes such as ml-2 and text-right have their styles.
	Bootstrap4 = Until(15)
	// OneFlushMethod holds where flush and invalidate_cache serve both models and records.
	OneFlushMethod = Until(15)
	// SearchTakesArgs holds where the first parameter of search is args.
	SearchTakesArgs = Until(15)
	// JSONRequestAttribute holds where a request has jsonrequest.
	JSONRequestAttribute = Until(15)
	// ExtensionsHaveGroups holds where the record of a view that extends another may have groups.
	ExtensionsHaveGroups = Until(15)
	// RequestIsAssignable holds where code may assign the context and the uid of a request.
	RequestIsAssignable = Until(15)
	// ReportsRenderThemselves holds where _render_qweb_pdf and its kin are called on the report, and are not given it.
	ReportsRenderThemselves = Until(15)
	// OnchangesGiveDomains holds where the client heeds a domain that an onchange returns.
	OnchangesGiveDomains = Until(16)
	// BodiesAreHTML holds where message_post takes a plain string for HTML.
	BodiesAreHTML = Until(16)
	// FieldsAreComponents holds where the registry of field widgets takes a class.
	FieldsAreComponents = Until(16)
	// DoneQuantities holds where a stock move has a done quantity beside the reserved one. Later, it is picked.
	DoneQuantities = Until(16)
	// ChartsAreRecords holds where a chart of accounts is a record. Later, it is known by a code.
	ChartsAreRecords = Until(16)
	// ComposersHaveOneRecord holds where the mail composer has res_id.
	ComposersHaveOneRecord = Until(16)
	// ReadFetches holds where records have _read.
	ReadFetches = Until(16)
	// EuroIsActive holds where the first company of a database starts with the euro, which thus is active.
	EuroIsActive = Until(16)
	// PrivateReadGroupGivesDicts holds where _read_group, if there is one, takes and gives what read_group does.
	PrivateReadGroupGivesDicts = Until(16)
	// RenderingTakesPostProcess holds where _render_template takes post_process.
	RenderingTakesPostProcess = Until(16)
	// ModelsPatchMethods holds where every model has _patch_method and _revert_method.
	ModelsPatchMethods = Until(16)
	// SeparateAccessChecks holds where check_access_rights, check_access_rule and _check_recursion are not deprecated.
	SeparateAccessChecks = Until(17)
	// PropertiesAreRecords holds where the values of a field that depends on the company are records of ir.property.
	PropertiesAreRecords = Until(17)
	// CachesClearThemselves holds where a method under ormcache has clear_cache.
	CachesClearThemselves = Until(16)
	// RecomputingCanBePaused holds where the environment has norecompute, which has long done nothing.
	RecomputingCanBePaused = Until(17)
	// DigitsMayBeFractions holds where float_compare and its kin take any number for precision_digits.
	DigitsMayBeFractions = Until(17)
	// TaxesMayShareNames holds where nothing keeps two taxes of a company from having the same name.
	TaxesMayShareNames = Until(16)
	// StepsArePulled holds where all transfers of a route with several steps are made at once.
	StepsArePulled = Until(17)
	// LoginsGivePasswords holds where _check_credentials is given a password. Later, it is given a dict.
	LoginsGivePasswords = Until(17)
	// FormTakesRecordp holds where the first parameter of a test's Form is recordp.
	FormTakesRecordp = Until(16)
	// OrderpointsMayLackMaximum holds where the maximum of a reordering rule may be below its minimum.
	OrderpointsMayLackMaximum = Until(17)
	// CopyTakesOneRecord holds where copy is called on one record at a time.
	CopyTakesOneRecord = Until(17)
	// SearchTakesUser holds where _search takes access_rights_uid.
	SearchTakesUser = Until(17)
	// GroupExpandTakesOrder holds where the method that a field names in group_expand is given an order.
	GroupExpandTakesOrder = Until(17)
	// ReturnsTakeAll holds where the wizard for a return starts with the whole quantities.
	ReturnsTakeAll = Until(17)
	// FirstOfRecords holds where odoo.fields has first.
	FirstOfRecords = Until(18)
	// DescriptionsMayDeclareXML holds where the page that describes an addon may start with an XML declaration.
	DescriptionsMayDeclareXML = Until(18)
	// SafeEvalCopies holds where safe_eval takes nocopy.
	SafeEvalCopies = Until(18)
	// CommonBundle holds where every page loads web.assets_common.
	CommonBundle = Until(16)
	// InvisibleHidesColumns holds where invisible on a field of a list hides its column.
	InvisibleHidesColumns = Until(16)
	// SearchCounts holds where search takes count.
	SearchCounts = Until(16)
	// GetXMLID holds where records have get_xml_id.
	GetXMLID = Until(16)
	// PublicDefaultsGet holds where ir.default has get.
	PublicDefaultsGet = Until(16)
	// PostsWithView holds where a mail thread has message_post_with_view.
	PostsWithView = Until(16)
	// OneReportInAMail holds where a mail template has report_template.
	OneReportInAMail = Until(16)
	// NamedPatches holds where JavaScript's patch takes a name, and gives this._super.
	NamedPatches = Until(16)
	// CalendarQuickAdd holds where a calendar view has quick_add.
	CalendarQuickAdd = Until(16)
	// ActiveIDInViews holds where a context in a view has active_id and its kin without a warning.
	ActiveIDInViews = Until(16)
	// NamedPeriods holds where a filter's default_period is such as this_month.
	NamedPeriods = Until(17)
	// UserHasGroups holds where every model has user_has_groups.
	UserHasGroups = Until(17)
	// CronsCountCalls holds where a cron has numbercall and doall.
	CronsCountCalls = Until(17)
	// StorableIsAType holds where a product's type may be product.
	StorableIsAType = Until(17)
	// SlugFunction holds where slug is imported from http_routing.
	SlugFunction = Until(17)
	// FormInCommon holds where Form is imported from odoo.tests.common.
	FormInCommon = Until(17)
	// RPCAndUserServices holds where JavaScript has rpc and user as services, and has _lt.
	RPCAndUserServices = Until(17)
	// ShortEnvironmentAttributes holds where records have _cr, _uid and _context without a warning.
	ShortEnvironmentAttributes = Until(18)
	// AutoJoin holds where a relational field takes auto_join.
	AutoJoin = Until(18)
	// NameSearchTakesArgs holds where the domain of name_search is args.
	NameSearchTakesArgs = Until(18)
	// ModelsClearCaches holds where a model has clear_caches.
	ModelsClearCaches = Until(18)
	// ReturnsDecorator holds where there is api.returns.
	ReturnsDecorator = Until(18)
	// ModuleResources holds where odoo.modules has get_module_resource, and odoo has registry.
	ModuleResources = Until(18)
	// CreateForOneRecord holds where a create under api.model is given one dict at a time.
	CreateForOneRecord = Until(18)
	// GroupsHaveCategories holds where a group has category_id. Later, it has a privilege, which has the category.
	GroupsHaveCategories = Until(18)
	// FiltersHaveOneUser holds where a saved filter has user_id.
	FiltersHaveOneUser = Until(18)
	// InlineTarget holds where a window action's target may be inline.
	InlineTarget = Until(18)
)
