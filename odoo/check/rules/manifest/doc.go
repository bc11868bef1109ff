// Package manifest holds the rules about manifests, whose codes start with "manifest-".
// The operation manifest-check runs them too.
package manifest
