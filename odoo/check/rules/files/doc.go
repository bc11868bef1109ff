// Package files holds the rules about whole files: those that cannot be read, and those that are never loaded.
package files
