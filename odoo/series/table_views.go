package series

// How Odoo validates views.
var (
	// PartialViewValidation holds where Odoo validates of a new extension only what it adds or changes, unless it
	// replaces something. Earlier, it validated the whole combined view, as it prepared it for the client.
	PartialViewValidation = Since(15)
	// ViewsMustHoldTheirFields holds where a field that an expression of a view reads must be in that view. Later,
	// Odoo adds it.
	ViewsMustHoldTheirFields = Until(17)
	// FieldsMustShowToTheirUsers holds where such a field must be there for all the groups that see the expression.
	FieldsMustShowToTheirUsers = Range{First: 16, Last: 17}
	// DebugFieldsNeedDebugUsers holds where no group implies base.group_no_one for that purpose.
	DebugFieldsNeedDebugUsers = Since(17)
	// ActiveIDIsDeprecated holds where Odoo logs active_id and its kin in an expression. Later, it refuses them.
	ActiveIDIsDeprecated = Range{First: 17, Last: 17}
	// YesAndNoInModifiers holds where a modifier may be a word such as yes, off or true.
	YesAndNoInModifiers = Range{First: 16, Last: 16}
	// BlankDecorations holds where a decoration may be empty.
	BlankDecorations = Since(19)
	// MultiEditMakesEditable holds where the fields of a list with multi_edit count as editable.
	MultiEditMakesEditable = Since(16)
	// CompanyJoinsAnyDomain holds where check_company adds to a field's own domain. Earlier, it gave way to it.
	CompanyJoinsAnyDomain = Since(17)
	// RootMatchesViewType holds where the root element of a view must be named as the view's type.
	RootMatchesViewType = Since(17)
	// RestrictedDirectives holds where the view of a model may have only some t- attributes, and no data-tooltip.
	RestrictedDirectives = Since(17)
	// ButtonsNeedNames holds where Odoo refuses a button with a type and no name.
	ButtonsNeedNames = Until(18)
	// ButtonsHeedPrivate holds where Odoo refuses a button for a method with @api.private.
	ButtonsHeedPrivate = Since(19)
	// ListEditableIsChecked holds where editable must be top or bottom in an embedded list too.
	ListEditableIsChecked = Since(18)
	// DefaultPeriodsAreChecked holds where Odoo refuses an unknown default_period of a date filter.
	DefaultPeriodsAreChecked = Since(18)
	// RelatedNeedsSearchablePath holds where a related field counts as searchable only if each field on its path is.
	// Earlier, the last one decided.
	RelatedNeedsSearchablePath = Since(19)
	// KanbanCard holds where the template of a kanban card may be named card.
	KanbanCard = Since(18)
	// ViewsGroupAndSortInJoins holds where a view may group and sort by a related field that is not stored, and
	// fails to sort by another such field. Earlier, Odoo logged that and did not sort.
	ViewsGroupAndSortInJoins = Since(18)
)

// How views inherit.
var (
	// ReplaceModes holds where position="replace" has the modes inner and outer. Earlier, mode meant nothing.
	ReplaceModes = Since(15)
	// ExtensionsHaveNoGroups holds where no extension's record may have groups. Earlier, that was so only for QWeb.
	ExtensionsHaveNoGroups = Since(16)
	// StrictAttributeChanges holds where an <attribute> may have no unknown attributes, and needs the separator
	// "and" or "or" to add to a condition.
	StrictAttributeChanges = Since(18)
	// PrimaryViewsAreRechecked holds where Odoo combines the primary views that build on a view when that gets an
	// extension.
	PrimaryViewsAreRechecked = Since(19)
)
