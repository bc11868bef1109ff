// Package port holds the rules about what one series of Odoo has and another lacks.
package port
