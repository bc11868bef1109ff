// Package names holds the rules about names of models, fields, methods, XML ids and addons, in any kind of file.
package names
