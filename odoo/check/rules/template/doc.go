// Package template holds the rules about what Odoo renders on the server: reports, pages and mails. The fields and the
// templates that they name are references, and so are left to the rules about names.
package template
