// Package code holds the rules about Python as a language: names, imports, calls and classes. They judge only files
// that Odoo imports, and that have no syntax error.
package code
