from odoo import fields, models


class ResPartner(models.Model):
    _inherit = "res.partner"

    book_ids = fields.One2many("library.book", "author_id", string="Books Written")
