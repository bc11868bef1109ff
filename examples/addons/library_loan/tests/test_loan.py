from odoo.tests import TransactionCase


class TestLoan(TransactionCase):
    def test_book_is_available_again_once_returned(self):
        book = self.env["library.book"].create({"name": "Emma"})
        loan = self.env["library.loan"].create(
            {"book_id": book.id, "partner_id": self.env.user.partner_id.id}
        )
        self.assertFalse(book.available)
        loan.action_return()
        self.assertTrue(book.available)
