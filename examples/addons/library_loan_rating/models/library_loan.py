from odoo import fields, models


class LibraryLoan(models.Model):
    _inherit = "library.loan"

    book_rating = fields.Selection(related="book_id.rating")
