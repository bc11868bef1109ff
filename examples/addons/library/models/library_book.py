from odoo import fields, models


class LibraryBook(models.Model):
    _name = "library.book"
    _inherit = ["library.shelf.mixin"]
    _description = "Book"
    _order = "name"

    name = fields.Char(string="Title", required=True)
    isbn = fields.Char(string="ISBN")
    author_id = fields.Many2one("res.partner")
    author_email = fields.Char(related="author_id.email")
