package series

// How Odoo builds bundles of assets.
var (
	// AssetsOnlyInStatic holds where a bundle takes no file from outside an addon's folder static.
	AssetsOnlyInStatic = Since(17)
	// TemplatesInBundles holds where client templates are in the bundles of their scripts. Earlier, the web client got
	// those of one list, and a widget could load further files by itself.
	TemplatesInBundles = Since(16)
	// BundlesHoldTheirLoader holds where each page has one bundle with the module loader and all its scripts. Earlier,
	// a page loaded web.assets_common first, and a module with a missing dependency only stayed undefined.
	BundlesHoldTheirLoader = Since(17)
	// DamagedTemplatesAreRecovered holds where a bundle takes what can be read of XML that is not well-formed.
	DamagedTemplatesAreRecovered = Range{First: 16, Last: 16}
	// MissingTemplatesAreIgnored holds where a bundle passes over a file of templates that does not exist.
	MissingTemplatesAreIgnored = Range{First: 17, Last: 17}
	// AssetOrderKnowsBase holds where an addon with an empty list of dependencies comes after base in a bundle.
	AssetOrderKnowsBase = Since(19)
)

// How Odoo transpiles scripts.
var (
	// NativeModules holds where Odoo transpiles import and export.
	NativeModules = Since(15)
	// ModulesNeedNoMark holds where every script under static/src and static/tests is a module. Earlier, it needed the
	// comment @odoo-module.
	ModulesNeedNoMark = Since(18)
	// ModuleMarkMayBeBelow holds where @odoo-module may be on the second line of the first comment.
	ModuleMarkMayBeBelow = Range{First: 15, Last: 17}
	// DefaultBesideNamedImports holds where one statement may import the default export and others.
	DefaultBesideNamedImports = Since(16)
	// DollarInImports holds where an imported or exported name may have a dollar sign.
	DollarInImports = Since(19)
	// ModulesAreSynchronous holds where odoo.define needs a list of dependencies, and a module may not await.
	ModulesAreSynchronous = Since(17)
)

// How the web client treats templates and registries.
var (
	// OwlTwo holds where the web client has the second version of OWL.
	OwlTwo = Since(16)
	// EveryTemplateIsOwl holds where OWL compiles all client templates. Earlier, it took those with owl="1".
	EveryTemplateIsOwl = Since(17)
	// ClientInheritsTemplates holds where the browser applies t-inherit, and a parent may come after its heir. Earlier,
	// the server did, in the order of the bundle, and knew each template by the addon of its file.
	ClientInheritsTemplates = Since(18)
	// UnknownViewClassFails holds where a view with an unknown js_class does not open. Earlier, it lost that class.
	UnknownViewClassFails = Since(18)
	// WidgetTypesAreChecked holds where the web client logs a widget on a type of field that it does not list.
	WidgetTypesAreChecked = Since(19)
)
