// Package addons holds the operations on addons as wholes: where they are,
// what their manifests say and how they depend on each other.
package addons

import "oduit-ls/extensions/op"

// Operations lists this family's operations.
func Operations() []*op.Operation {
	return []*op.Operation{List, Inspect}
}

type moduleInput struct {
	Module string `json:"module" arg:"required" jsonschema:"The addon's technical name."`
}
