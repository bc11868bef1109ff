package series

// The rows about the option states of a field.
var (
	// UnknownModifiersRefused holds where a view fails if the states of one of its fields set anything but invisible,
	// readonly or required.
	UnknownModifiersRefused = Until(15)
	// StatesAppliedOnSave holds where Odoo applies the states of a view's fields when it validates the view.
	StatesAppliedOnSave = Until(14)
)
