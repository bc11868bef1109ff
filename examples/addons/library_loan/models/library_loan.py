from odoo import fields, models


class LibraryLoan(models.Model):
    _name = "library.loan"
    _description = "Loan"
    _rec_name = "book_id"

    book_id = fields.Many2one("library.book", required=True)
    partner_id = fields.Many2one("res.partner", string="Member", required=True)
    due_date = fields.Date()
    returned = fields.Boolean()

    def action_return(self) -> None:
        self.write({"returned": True})

    def _reminder_address(self) -> object:
        return self.partner_id.email
