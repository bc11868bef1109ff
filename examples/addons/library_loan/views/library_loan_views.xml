<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="library_book_view_form" model="ir.ui.view">
        <field name="name">library.book.form.loan</field>
        <field name="model">library.book</field>
        <field name="inherit_id" ref="library.library_book_view_form"/>
        <field name="arch" type="xml">
            <field name="shelf" position="after">
                <field name="available"/>
            </field>
        </field>
    </record>

    <record id="library_loan_action" model="ir.actions.act_window">
        <field name="name">Loans</field>
        <field name="res_model">library.loan</field>
    </record>

    <menuitem id="library_loan_menu" parent="library.library_menu" action="library_loan_action"/>
</odoo>
