// Package buildinfo says which build of oduit-ls is running.
package buildinfo

// Name is the program's name, as editors and agents see it.
const Name = "oduit-ls"

// Version is stamped by the Makefile.
var Version = "dev"
