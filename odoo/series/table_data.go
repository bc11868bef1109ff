package series

// Loading records.
var (
	// XMLIDKeepsItsModel holds where Odoo refuses a record whose XML id is that of a record of another model.
	// Earlier, it moved the id, or wrote to the record that had the same number.
	XMLIDKeepsItsModel = Since(15)
	// UnforcedRecordsMayLackRefs holds where Odoo passes over a record with forcecreate="0" if a ref in it is unknown.
	UnforcedRecordsMayLackRefs = Since(15)
	// RecordsInOne2many holds where a one2many may hold <record> elements, and Odoo drops its text.
	RecordsInOne2many = Since(16)
	// XMLInHTMLIsLogged holds where Odoo logs a field of HTML that a record gives with type="xml".
	XMLInHTMLIsLogged = Since(16)
	// XMLIDsAsVariables holds where an eval may name a record of its addon as if that were a variable.
	XMLIDsAsVariables = Until(18)
	// AccessNeedsGroup holds where Odoo logs an access line that gives a permission and has no group.
	AccessNeedsGroup = Since(17)
	// OneAccessModel holds where ir.access stands in the place of ir.model.access and ir.rule.
	OneAccessModel = Since(20)
	// EmptyDatesAreNull holds where a new record may have an empty text for a date. Earlier, PostgreSQL refused it.
	EmptyDatesAreNull = Since(19)
)
