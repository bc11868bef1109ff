"""Writes down what Odoo makes of a database's views, methods and access. Run by `odoo-bin shell`."""

import inspect
import json
import os

from lxml import etree
from odoo.exceptions import AccessError

env = globals()["env"]

if not env.ref("base.user_demo", raise_if_not_found=False):
    # Without demo data there is nobody between the administrator and the public.
    env["res.users"].create({"name": "Employee", "login": "employee"})
    env.ref("base.template_portal_user_id").copy({"login": "customer", "active": True})
    env.cr.commit()


def combined_views():
    found = {}
    # Before 16, an extension could be for some groups only. explain-view applies it all the same.
    env.cr.execute("DELETE FROM ir_ui_view_group_rel")
    for view in env["ir.ui.view"].search([("mode", "=", "primary"), ("type", "!=", "qweb")]):
        if view.xml_id and hasattr(view, "_get_combined_arch"):
            found[view.xml_id] = etree.tostring(view._get_combined_arch(), encoding="unicode")
        elif view.xml_id:
            found[view.xml_id] = view.read_combined(["arch"])["arch"]
    return found


def chains():
    """Lists, for each method that several classes of a model have, those classes."""
    found = {}
    for name, model in env.registry.items():
        by_method = {}
        for cls in model.__mro__ if not name.startswith("base_import.tests.") else ():  # named by a function
            if cls.__module__.startswith(("odoo.addons.", "odoo.orm.", "odoo.models")) and "pool" not in vars(cls):
                for key, member in vars(cls).items():
                    function = getattr(member, "__func__", member)
                    if inspect.isfunction(function):
                        addon = cls.__module__.split(".")[2] if ".addons." in cls.__module__ else "odoo"
                        by_method.setdefault(key, []).append(f"{addon} {cls.__name__}")
        found[name] = {key: classes for key, classes in by_method.items() if len(classes) > 1}
    return found


def may(records, operation):
    try:
        if hasattr(records, "check_access"):
            records.check_access(operation)
        else:
            records.check_access_rights(operation)
            if records:
                records.check_access_rule(operation)
    except AccessError:
        return False
    return True


def access():
    """Takes the models with the most record rules, and of each its first and last record."""
    rules = env["ir.rule"].search([])
    ruled = [rule.model_id.model for rule in rules]
    tables = [name for name, model in env.registry.items() if model._auto and not model._abstract]
    names = [name for name in tables if env[name].search([], limit=1)]
    users = env["res.users"].search([]) | env.ref("base.public_user")
    found = []
    for name in sorted(names, key=lambda name: (-ruled.count(name), name))[:50]:
        ids = env[name].search([], order="id").ids
        for user in users:
            for operation in ["read", "write", "create", "unlink"]:
                for one in {0, ids[0], ids[-1]} if os.environ["THOROUGH"] else {ids[-1]}:
                    allowed = may(env[name].with_user(user).browse(one or ()), operation)
                    found.append(dict(model=name, user=user.login, operation=operation, id=one, allowed=allowed))
    return found


env.cr.execute("SELECT module || '.' || name, res_id FROM ir_model_data")
numbers = dict(env.cr.fetchall())
modules = env["ir.module.module"].search([("state", "=", "installed")]).mapped("name")
with open(os.environ["OUTPUT"], "w") as output:
    json.dump(dict(modules=modules, numbers=numbers, views=combined_views(), chains=chains(), access=access()), output)
