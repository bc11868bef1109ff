from odoo.tests import TransactionCase


class TestBook(TransactionCase):
    def test_withdrawn_book_leaves_its_shelf(self):
        book = self.env["library.book"].create({"name": "Emma", "shelf": "A3"})
        book.action_withdraw()
        self.assertRecordValues(book, [{"active": False, "shelf": False}])
