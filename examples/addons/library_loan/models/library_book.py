from odoo import api, fields, models


class LibraryBook(models.Model):
    _inherit = "library.book"

    loan_ids = fields.One2many("library.loan", "book_id")
    available = fields.Boolean(compute="_compute_available")

    @api.depends("loan_ids.returned")
    def _compute_available(self) -> None:
        for book in self:
            book.available = all(book.loan_ids.mapped("returned"))
