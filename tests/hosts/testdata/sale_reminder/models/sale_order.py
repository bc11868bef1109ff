from odoo import fields, models


class SaleOrder(models.Model):
    _inherit = "sale.order"

    reminder_email = fields.Char()

    def action_prepare_reminder(self):
        for order in self:
            order.reminder_email = order.partner_id.email
