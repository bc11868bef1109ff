// Package data holds the rules about records and their values, in XML and CSV.
package data
