// Package route holds the rules about controllers and their routes.
package route
