// Package method holds the rules about what the methods of models do: their domains, values, calls and actions, and how
// they override others. They judge only what the resolver is certain of.
package method
