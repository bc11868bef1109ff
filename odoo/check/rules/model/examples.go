package model

// bookWith is the file of an example in which some lines extend the model library.book.
func bookWith(imports, body string) string {
	return "from odoo import " + imports + "\n\n\nclass Book(models.Model):\n    _inherit = \"library.book\"\n\n" +
		body + "\n"
}

// shelfWith is the file of an example that declares a model, with some more lines.
func shelfWith(imports, body string) string {
	return "from odoo import " + imports + "\n\n\nclass Shelf(models.AbstractModel):\n" +
		"    _name = \"library.shelf\"\n" + body + "\n"
}
