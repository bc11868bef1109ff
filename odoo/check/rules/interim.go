package rules

import (
	"strings"

	"oduit-ls/odoo/check"
)

// The codes whose checks have yet to move into files of their own.
func init() {
	for _, code := range strings.Fields(`broken-compute broken-depends broken-inverse broken-related demo-xmlid
		dropped-syntax duplicate-xmlid import-order invalid-data invalid-field invalid-locator invalid-value invalid-view
		manifest-byte-order-mark manifest-cycle manifest-data-file manifest-dependency manifest-hook manifest-key
		manifest-name manifest-syntax manifest-version missing-dependency model-name no-access not-imported
		not-in-manifest not-loaded private-method syntax unknown-addon unknown-field unknown-method unknown-model
		unknown-xmlid unmatched-locator view-limit wrong-xmlid xmlid-order`) {
		check.Register(&check.Rule{Code: code, Severity: check.Error})
	}
}
