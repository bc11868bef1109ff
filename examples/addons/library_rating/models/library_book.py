from odoo import fields, models


class LibraryBook(models.Model):
    _inherit = "library.book"

    rating = fields.Selection([("1", "Poor"), ("2", "Good"), ("3", "Excellent")])
