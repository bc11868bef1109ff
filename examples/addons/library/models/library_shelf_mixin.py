from odoo import fields, models


class LibraryShelfMixin(models.AbstractModel):
    _name = "library.shelf.mixin"
    _description = "Item Kept on a Shelf"

    shelf = fields.Char()
    active = fields.Boolean(default=True)

    def action_withdraw(self) -> None:
        self.write({"active": False, "shelf": False})
