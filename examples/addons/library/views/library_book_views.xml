<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="library_book_view_form" model="ir.ui.view">
        <field name="name">library.book.form</field>
        <field name="model">library.book</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="action_withdraw" type="object" string="Withdraw"/>
                </header>
                <group>
                    <field name="name"/>
                    <field name="author_id"/>
                    <field name="isbn"/>
                    <field name="shelf"/>
                </group>
            </form>
        </field>
    </record>

    <record id="library_book_action" model="ir.actions.act_window">
        <field name="name">Books</field>
        <field name="res_model">library.book</field>
    </record>

    <menuitem id="library_menu" name="Library"/>
    <menuitem id="library_book_menu" parent="library_menu" action="library_book_action"/>
</odoo>
