// Package model holds the rules about the classes of models and the definitions of their fields.
package model
