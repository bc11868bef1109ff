package live

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/extensions/op"
)

// The states of an addon whose install, update or removal was asked for and has not been finished.
const (
	ToInstall = "to install"
	ToUpgrade = "to upgrade"
	ToRemove  = "to remove"
)

// Pending is an addon in one of those states.
type Pending struct {
	Module string `json:"module"`
	State  string `json:"state" jsonschema:"to install, to upgrade or to remove."`
}

// Pending lists them by name.
func (db *DB) Pending() ([]Pending, error) {
	return Rows[Pending](db, `SELECT name AS module, state FROM ir_module_module WHERE state LIKE 'to %' ORDER BY name COLLATE "C"`)
}

// ToBeLoaded names those that Odoo would install or update.
func ToBeLoaded(pending []Pending) (names []string) {
	for _, one := range pending {
		if one.State != ToRemove {
			names = append(names, one.Module)
		}
	}
	return names
}

// NamePending lists the first few in words.
func NamePending(pending []Pending) string {
	const mostNamed = 10
	var names []string
	for _, one := range pending[:min(len(pending), mostNamed)] {
		names = append(names, fmt.Sprintf("%s (%s)", one.Module, one.State))
	}
	if more := len(pending) - mostNamed; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

// IsAbsent reports whether an error says that there is no Odoo database of that name yet.
func IsAbsent(err error) bool {
	return err != nil && slices.Contains([]string{"runtime.database_not_found", "runtime.not_an_odoo_database"}, op.AsFailure(err).ErrorCode())
}
