package semantic

import (
	"github.com/go-json-experiment/json/jsontext"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/project"
)

// Discovery is how `serve --discover-workspace` found the project.
type Discovery struct {
	Mode   string `json:"mode" jsonschema:"conventional or doodba-reconciled; discover-workspace on failure."`
	Source string `json:"source"`
	Status string `json:"status" jsonschema:"ready or failed."`

	Error *DiscoveryError `json:"error,omitzero"`

	Modules           *int     `json:"effectiveModuleCount,omitzero"`
	Roots             *int     `json:"effectiveRootCount,omitzero"`
	Duplicates        *int     `json:"shadowedDuplicateCount,omitzero"`
	Warnings          []string `json:"warnings"`
	WarningsTruncated bool     `json:"warningsTruncated"`
}

// DiscoveryError says why there is no project.
type DiscoveryError struct {
	Code              string   `json:"code"`
	Message           string   `json:"message"`
	Recoverable       bool     `json:"recoverable"`
	RetryAfterRestart bool     `json:"retryAfterRestart"`
	Details           []string `json:"details"`
	Actions           []string `json:"actions"`
}

func (e *DiscoveryError) Error() string { return e.Code + ": " + e.Message }

// ErrorField is text that starts with "Error: CODE:", a DiscoveryError, or null.
type ErrorField = jsontext.Value

// discoveryError is nil unless the server was told to discover, and could not.
func (c *call) discoveryError() *DiscoveryError {
	_, err := c.space.Project()
	if err == nil || !c.Discovered {
		return nil
	}
	const maxMessage = 240
	failure := op.AsFailure(err)
	message, _ := cut(failure.Message, maxMessage)
	return &DiscoveryError{Code: "ODOOLS_DISCOVERY_FAILED", Message: message, RetryAfterRestart: true, Actions: failure.Remediation}
}

func (c *call) discovery() *Discovery {
	if failure := c.discoveryError(); failure != nil {
		return &Discovery{Mode: "discover-workspace", Source: "filesystem", Status: "failed", Error: failure}
	} else if !c.Discovered {
		return nil
	}
	const maxWarnings = 20
	loaded, _ := c.space.Project()
	d := &Discovery{Mode: "conventional", Source: "filesystem", Status: "ready"}
	d.Warnings, d.WarningsTruncated = loaded.Warnings[:min(len(loaded.Warnings), maxWarnings)], len(loaded.Warnings) > maxWarnings
	if loaded.Layout == project.Doodba {
		addons := loaded.Addons()
		d.Mode, d.Source = "doodba-reconciled", "addons.yaml+odoo/auto/odoo.conf"
		d.Modules, d.Roots, d.Duplicates = new(len(addons)), new(len(loaded.AddonRoots)-len(loaded.CoreRoots)), new(0)
		for _, addon := range addons {
			*d.Duplicates += len(addon.Shadowed)
		}
	}
	return d
}
