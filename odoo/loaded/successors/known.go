package successors

import "strings"

// known holds the successors that need no earlier Odoo, or that no comparison shows. A member is written with its model,
// and a value of a selection with its field.
// An entry counts only where the project's Odoo lacks the old name and has the new one, so none names a series.
var known = pairs(`
	stock.production.lot stock.lot
	mail.channel discuss.channel
	mail.channel.partner mail.channel.member
	mail.channel.member discuss.channel.member
	payment.acquirer payment.provider
	stock.location.route stock.route
	stock.quant.package stock.package
	hr.contract hr.version

	res.users:groups_id group_ids
	res.groups:users user_ids
	ir.ui.view:groups_id group_ids
	ir.ui.menu:groups_id group_ids
	ir.actions.act_window:groups_id group_ids
	ir.actions.server:groups_id group_ids
	ir.actions.report:groups_id group_ids
	sale.order.line:product_uom product_uom_id
	sale.order.line:tax_id tax_ids
	purchase.order.line:product_uom product_uom_id
	purchase.order.line:taxes_id tax_ids
	purchase.order:notes note
	product.supplierinfo:name partner_id
	product.template:detailed_type type
	product.product:detailed_type type
	stock.picking:move_lines move_ids
	stock.picking:move_ids_without_package move_ids
	stock.picking:move_line_ids_without_package move_line_ids
	stock.move:quantity_done quantity
	stock.move.line:qty_done quantity
	account.move:payment_id origin_payment_id
	account.payment:ref memo
	mrp.production:date_planned_start date_start
	mrp.production:date_planned_finished date_finished
	project.task:planned_hours allocated_hours
	stock.move:reserved_availability quantity
	stock.move.line:reserved_uom_qty quantity
	stock.move.line:reserved_qty quantity_product_uom
	product.template:priority is_favorite
	product.product:priority is_favorite
	sale.order.line:price_reduce price_reduce_taxexcl
	account.payment:is_move_sent is_sent
	account.payment.term.line:days nb_days
	res.company:chart_template_id chart_template
	product.template:uom_po_id uom_id
	product.product:uom_po_id uom_id
	stock.move:move_line_nosuggest_ids move_line_ids
	stock.picking:move_line_nosuggest_ids move_line_ids
	project.task:display_project_id project_id
	project.project:analytic_account_id account_id
	mail.compose.message:is_log subtype_is_log
	mail.template:report_template report_template_ids
	hr.employee:address_home_id work_contact_id

	account.payment.term.line:value=balance percent

	res.lang:load_lang _activate_lang
	mail.mail:_send_prepare_body _prepare_outgoing_body
	mail.thread:_message_post_process_attachments _process_attachments_for_post
	account.move:_check_fiscalyear_lock_date _check_fiscal_lock_dates
	sale.order:action_done action_lock
	purchase.order:button_done button_lock
	stock.return.picking:create_returns action_create_returns
	stock.quant:action_set_inventory_quantity_to_zero action_clear_inventory_quantity
	account.move:action_switch_invoice_into_refund_credit_note action_switch_move_type

	id/base.module_category_inventory base.module_category_supply_chain
	id/base.module_category_inventory_inventory base.module_category_supply_chain
	id/product.group_sale_pricelist product.group_product_pricelist
	id/product.product_category_all product.product_category_goods
	id/product.product_category_1 product.product_category_goods
	id/product.product_category_2 product.product_category_goods
	id/product.product_category_3 product.product_category_services

	addon/fetchmail mail
	addon/coupon loyalty
	addon/gift_card loyalty
	addon/sale_coupon sale_loyalty
	addon/base_address_city base_address_extended
	addon/payment_transfer payment_custom
	addon/l10n_generic_coa account
	addon/web_kanban_gauge web
	addon/web_editor html_editor
	addon/hr_contract hr
`)

// guesses are the entries of known whose meaning has changed with the name.
var guesses = strings.Fields(`hr.contract product.template:priority product.product:priority res.company:chart_template_id
	sale.order.line:price_reduce mail.template:report_template hr.employee:address_home_id`)

// IsListed reports whether a name is that of a model whose successor is known without the earlier Odoo.
func IsListed(model string) bool { return known[model] != "" && !strings.ContainsAny(model, ":/") }

func pairs(table string) map[string]string {
	words, byOld := strings.Fields(table), map[string]string{}
	for i := 0; i+1 < len(words); i += 2 {
		byOld[words[i]] = words[i+1]
	}
	return byOld
}
