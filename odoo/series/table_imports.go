package series

// Imports, hooks and routes.
var (
	// OpenERPAlias holds where Odoo can still be imported by its old name openerp.
	OpenERPAlias = Until(16)
	// HooksTakeEnvironment holds where the hooks of a manifest get an environment. Earlier, pre_init_hook got a
	// cursor, and the others a cursor and the registry.
	HooksTakeEnvironment = Since(17)
	// LicenceIsExpected holds where Odoo logs a warning for a manifest without a licence.
	LicenceIsExpected = Since(15)
	// DescriptionMustBeText holds where Odoo fails on a manifest whose description is no string.
	DescriptionMustBeText = Since(17)
	// VersionMayBeNumber holds where a manifest's version may be written without quotes.
	VersionMayBeNumber = Since(19)
	// OwnVersionNeedsTwoNumbers holds where Odoo refuses a version such as 17.0.1.
	OwnVersionNeedsTwoNumbers = Range{First: 17, Last: 18}
	// ReleaseIsNoVersion holds where Odoo does not install an addon whose version is just the release.
	ReleaseIsNoVersion = Since(19)
	// OldDataKeys holds where Odoo loads the files under update_xml and demo_xml.
	OldDataKeys = Until(18)
	// RoutesSurviveOverrides holds where Odoo warns of an override of a route that lacks the decorator, and of a
	// route without a path. Earlier, the first lost the route, and the second broke the table of all routes.
	RoutesSurviveOverrides = Since(16)
)
