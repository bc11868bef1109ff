package series

// Domains.
var (
	// DomainObjects holds where Odoo reads a domain into a Domain. That takes one value for a list of one and the
	// reverse, reads "False" as false, knows dates such as "today", and refuses a field that cannot be searched.
	// Earlier, Odoo logged such a field, and left its condition out.
	DomainObjects = Since(19)
)

// Methods and actions.
var (
	// ModelCreateTakesList holds where @api.model gives create a list of dicts. Earlier, it gave one dict at a time.
	ModelCreateTakesList = Since(19)
	// SingleCreateIsLogged holds where Odoo logs a create that takes one dict at a time.
	SingleCreateIsLogged = Range{First: 16, Last: 18}
	// ViewTypeKey holds where Odoo takes the key view_type out of an action. Later, it logs the key as unknown.
	ViewTypeKey = Until(17)
)

// Templates.
var (
	// JinjaMailTemplates holds where mail templates are Jinja, with ${…}. Later, they are QWeb and {{ … }}.
	JinjaMailTemplates = Until(14)
	// EmptyQWebExpressions holds where an empty expression or format of QWeb is false. Earlier, it did not compile.
	EmptyQWebExpressions = Since(15)
	// QWebOut holds where t-out replaces t-raw, which Odoo logs, and t-options replaces t-call-options, which fails.
	QWebOut = Since(15)
	// StrictQWeb holds where QWeb refuses a directive without the one that it belongs to, and a variable with an odd
	// name, and logs a directive that it does not know.
	StrictQWeb = Since(16)
	// QWebCallParameters holds where t-call must be on a <t>, whose other attributes are its parameters.
	QWebCallParameters = Since(19)
)

// What a port leaves behind.
var (
	// BareGroupsFail holds where asking for a group by an id without its addon fails. Later, nobody is in that group.
	BareGroupsFail = Until(17)
	// ChatterInDiv holds where the client makes the chatter of a <div class="oe_chatter">. Later, it takes <chatter/>.
	ChatterInDiv = Until(17)
	// FieldsViewGetIsCalled holds where the client gets its views from fields_view_get.
	FieldsViewGetIsCalled = Until(15)
	// NameGetIsCalled holds where display_name comes from name_get.
	NameGetIsCalled = Until(16)
	// NameSearchIsCalled holds where name_search calls _name_search.
	NameSearchIsCalled = Until(17)
)
