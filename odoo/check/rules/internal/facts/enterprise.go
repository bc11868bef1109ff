package facts

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/scope"
)

// enterpriseAddons are well-known addons of Odoo Enterprise, beside those that base offers for sale.
var enterpriseAddons = strings.Fields(`
	account_accountant account_asset account_bank_statement_import account_batch_payment account_budget
	account_consolidation account_followup account_intrastat account_invoice_extract account_online_synchronization
	account_reports account_sepa account_sepa_direct_debit accountant appointment approvals data_cleaning data_merge
	delivery_dhl delivery_fedex delivery_ups delivery_usps documents esg frontdesk helpdesk hr_appraisal
	hr_contract_salary hr_payroll hr_referral industry_fsm iot knowledge marketing_automation mrp_maintenance mrp_mps
	mrp_plm mrp_workorder planning project_forecast quality quality_control quality_mrp room sale_amazon sale_commission
	sale_ebay sale_renting sale_subscription sign social spreadsheet_edition stock_barcode timesheet_grid voip
	web_cohort web_gantt web_grid web_map web_mobile web_studio website_helpdesk website_studio whatsapp worksheet`)

// IsEnterprise reports whether the name of an addon that the project lacks is that of one in Odoo Enterprise.
func IsEnterprise(p *check.Pass, name string) bool {
	// The data of base has a record for each addon that it offers for sale.
	return slices.Contains(enterpriseAddons, name) || strings.HasSuffix(name, "_enterprise") ||
		slices.ContainsFunc(p.Records("base.module_"+name, nil), isOfAnAddon)
}

func isOfAnAddon(record scope.Declaration) bool { return record.Model == "ir.module.module" }

// EnterpriseRemedy is for an addon of which IsEnterprise holds.
const EnterpriseRemedy = "Add the folder of Odoo Enterprise to the addons path."
