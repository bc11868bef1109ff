package series

// Domains.
var (
	// DomainObjects holds where Odoo reads a domain into a Domain. That takes one value for a list of one and the
	// reverse, reads "False" as false, knows dates such as "today", and refuses a field that cannot be searched.
	// Earlier, Odoo logged such a field, and left its condition out.
	DomainObjects = Since(19)
)
