// Package manifest holds the rules about manifests. Its codes start with "manifest-", and manifest-check gives them too.
package manifest
