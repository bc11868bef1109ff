package series

// How Odoo sets up models and fields.
var (
	// FieldsKnowTheirClass holds where a field registers with its class as that is made, and refuses one that is no
	// model.
	FieldsKnowTheirClass = Since(15)
	// RelatedOnlyAsString holds where related must be a string. Earlier, a tuple of names would do.
	RelatedOnlyAsString = Since(15)
	// RedundantDefaultLogged holds where Odoo warns of a default on a read-only related field.
	RedundantDefaultLogged = Since(15)
	// RecursionDeclared holds where a field that depends on itself in other records must have recursive=True.
	RecursionDeclared = Since(15)
	// PolicyOfValue holds where ondelete of a selection may be "set VALUE".
	PolicyOfValue = Since(15)
	// StrictMany2manyPolicies holds where the set-up of a Many2many refuses any ondelete but cascade and restrict.
	// Earlier, it refused only set null.
	StrictMany2manyPolicies = Since(15)
	// RelationAloneIsExplicit holds where two Many2many of a model may share a table if both name it. Earlier, they
	// also had to name its columns.
	RelationAloneIsExplicit = Since(15)
	// DelegateNeedsOndelete holds where a Many2one with delegate=True fails without an ondelete.
	DelegateNeedsOndelete = Range{First: 15, Last: 18}
	// IndexKinds holds where index may name a kind of index, and Odoo refuses any other string.
	IndexKinds = Since(16)
	// Precompute holds where a stored field can be computed before its record is inserted.
	Precompute = Since(16)
	// SearchableDependencies holds where Odoo warns of a dependency whose path leads through an unsearchable field.
	SearchableDependencies = Since(16)
	// ParentPathIndexed holds where Odoo logs an error for a parent_path without an index.
	ParentPathIndexed = Since(16)
	// NamesToSearch holds where _rec_names_search lists the fields in which a name is sought.
	NamesToSearch = Since(16)
	// OrderByLinkID holds where an order may have partner_id.id.
	OrderByLinkID = Since(16)
	// OrderWithNulls holds where an order may have "nulls first" and "nulls last", and a property after a dot.
	OrderWithNulls = Since(17)
	// FieldStatesIgnored holds where a field still takes states, and Odoo only warns of it.
	FieldStatesIgnored = Range{First: 17, Last: 17}
	// BooleanFlagsLogged holds where Odoo warns of required and readonly that are not booleans.
	BooleanFlagsLogged = Since(17)
	// TranslatedRelatedLogged holds where Odoo warns of a related field that is stored and translated.
	TranslatedRelatedLogged = Since(17)
	// MixedStorageLogged holds where Odoo warns of a method that computes both stored fields and others.
	MixedStorageLogged = Since(17)
	// ImagesNeedLogAccess holds where Odoo warns of an Image in a model without write_date.
	ImagesNeedLogAccess = Since(17)
	// IdentifiersChecked holds where Odoo refuses a column whose name is not one word.
	IdentifiersChecked = Since(17)
	// LinkOfParentDeclared holds where each field that _inherits names must exist. Earlier, Odoo made it.
	LinkOfParentDeclared = Since(17)
	// SelectionsAsDicts holds where Odoo makes a dict of a selection, demands strings as its labels, and passes over a
	// third item in selection_add.
	SelectionsAsDicts = Since(18)
	// Aggregators holds where group_operator is called aggregator.
	Aggregators = Since(18)
	// OrderNeedsSQL holds where sorting by a field without a column fails, unless the field is related. Earlier, Odoo
	// logged it and left the field out.
	OrderNeedsSQL = Since(18)
	// StrictComodels holds where the set-up refuses a field whose comodel is unknown. Earlier, it logged that, and the
	// field failed when it was used.
	StrictComodels = Since(19)
	// StrictDelegation holds where a delegating field must be in _inherits, be required, and have an ondelete. Earlier,
	// Odoo saw to these itself.
	StrictDelegation = Since(19)
	// DomainsOfFieldsParsed holds where the set-up parses the domain of a One2many or a Many2many that is a list.
	DomainsOfFieldsParsed = Since(19)
	// DefinitionsOfPropertiesResolved holds where the set-up looks for the field that defines a Properties.
	DefinitionsOfPropertiesResolved = Since(19)
	// IDCannotBeRedefined holds where the id of a new model must be a fields.Id.
	IDCannotBeRedefined = Since(19)
	// OnlyTrigramsForTranslations holds where Odoo logs and ignores any other index of a translated field.
	OnlyTrigramsForTranslations = Since(19)
)
