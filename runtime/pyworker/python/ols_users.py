"""Chooses and makes the users as whom an addon is exercised."""

from __future__ import annotations

import importlib
import re
from typing import Any

from ols_config import flush
from ols_samples import numbers
from ols_trial import Impossible, Trial

etree: Any = importlib.import_module("lxml.etree")

MOST_GROUPS = 10
MOST_COMBINATIONS = 4
NOT_FOR_USERS = ("base.group_portal", "base.group_public")


def groups_field(model: Any) -> str:
    return "group_ids" if "group_ids" in model._fields else "groups_id"


def implied_by(group: Any) -> Any:
    return group | (group.all_implied_ids if "all_implied_ids" in group._fields else group.trans_implied_ids)


def memberships(user: Any) -> Any:
    user = user.sudo()
    return user.all_group_ids if "all_group_ids" in user._fields else user.groups_id


def is_for(user: Any, record: Any) -> bool:
    """Says whether the groups of an action or a view let a user see it."""
    groups = record.sudo()[groups_field(record)]
    return not groups or bool(groups & memberships(user))


def lines_that_allow(env: Any, model: str, operation: str) -> Any:
    """Gives the access lines that let a group read a model, or write it."""
    if "ir.access" in env:
        letter = {"read": "r", "write": "u"}[operation]
        return env["ir.access"].search([("model_id.model", "=", model), ("operation", "like", letter)])
    return env["ir.model.access"].search([("model_id.model", "=", model), ("perm_" + operation, "=", True)])


def lowest_group(env: Any, model: str, among: list[Any]) -> Any:
    """Is the group with the fewest rights that is shown a menu of a model, and may change it if any such may."""
    menus = env["ir.ui.menu"].with_context(**{"ir.ui.menu.full_list": True})
    actions = env["ir.actions.act_window"].search([("res_model", "=", model)])
    paths = [
        menus.browse(map(int, menu.parent_path.split("/")[:-1]))
        for menu in menus.search([("action", "in", [f"{action._name},{action.id}" for action in actions])])
    ]
    lines = lines_that_allow(env, model, "write")
    key = groups_field(menus)

    def rank(group: Any) -> tuple[bool, bool, int]:
        held = implied_by(group) | implied_by(env.ref("base.group_user"))
        sees = any(all(not menu[key] or menu[key] & held for menu in path) for path in paths)
        return not sees, not lines.mapped("group_id") & held, len(held)

    named = lines.mapped("group_id").union(*(menu[key] for path in paths for menu in path))
    return min((group for group in among if group in named), key=rank, default=env["res.groups"])


def groups_of_outsiders(env: Any) -> Any:
    return env["res.groups"].union(*(env.ref(name) for name in NOT_FOR_USERS))


def plain_groups(env: Any) -> list[Any]:
    """Lists the groups of internal users that do not administer."""
    unwanted = groups_of_outsiders(env) | env.ref("base.group_erp_manager")
    return [group for group in env["res.groups"].search([]) if not implied_by(group) & unwanted]


def is_for_administrators(env: Any, model: str) -> bool:
    """Says whether no other group may read a model."""
    env = env(su=True)
    lines = lines_that_allow(env, model, "read")
    return all(line.group_id and env.ref("base.group_erp_manager") in implied_by(line.group_id) for line in lines)


def groups_that_see(trial: Trial, view: Any, plain: list[Any]) -> list[Any]:
    """Lists, for each of the addon's computed fields in a view, the groups that the elements around it ask for."""
    model, found = trial.env[view.model], []
    arch = view.get_combined_arch() if hasattr(view, "get_combined_arch") else view.read_combined(["arch"])["arch"]
    for node in etree.fromstring(arch).xpath("//field[not(ancestor::field)]"):
        field = model._fields.get(node.get("name"))
        if field is None or not trial.computes(model, field):
            continue
        needed = trial.env["res.groups"]
        for names in filter(None, [field.groups, *node.xpath("ancestor-or-self::*/@groups")]):
            either = [trial.env.ref(name.strip(), False) for name in names.split(",") if name.strip()[:1] not in "!."]
            needed = needed.union(*[group for group in either if group and group in plain][:1])
        found.append(needed)
    return found


def combinations_to_try(trial: Trial, views: Any, plain: list[Any], tried: list[Any]) -> list[Any]:
    """A part of a view may be shown only to those who have a further group than the one that leads to the view."""
    found: list[Any] = []
    for view in views.filtered(
        lambda view: view.type in ("form", "list", "tree", "kanban") and view.model in trial.env
    ):
        with trial.step("samples", trial.xmlid(view), "find the groups that see " + trial.xmlid(view)) as step:
            step.doubt = "its groups could not be read"
            trial.counts["samples"] -= 1
            for needed in set(filter(None, groups_that_see(trial, view, plain))):
                groups = (needed | lowest_group(trial.env, view.model, plain)) - trial.env.ref("base.group_no_one")
                if groups and not any(groups <= implied_by(other) for other in (*tried, *found)):
                    found.append(groups)
    return found[:MOST_COMBINATIONS]


def groups_to_try(trial: Trial, models: list[str], views: Any) -> list[Any]:
    """Beside the addon's own groups, it takes one for each model, but none that administers."""
    env = trial.env
    outside, plain = groups_of_outsiders(env), plain_groups(env)
    groups = trial.own("res.groups").union(*(lowest_group(env, model, plain) for model in models))
    groups -= env.ref("base.group_no_one")
    wanted = [group for group in groups - env.ref("base.group_user") if not implied_by(group) & outside]
    for group in wanted[MOST_GROUPS:]:
        with trial.step("users", trial.xmlid(group), "make a user in " + trial.xmlid(group)):
            raise Impossible(f"only {MOST_GROUPS} groups are tried; name this one as the user")
    wanted = wanted[:MOST_GROUPS]
    return wanted + combinations_to_try(trial, views, plain, [env.ref("base.group_user"), *wanted])


def show_everything_to(trial: Trial, user: Any) -> None:
    """Puts a user in the groups that parts of the addon's views ask for. Most of those stand for a setting."""
    env = trial.env
    outside = groups_of_outsiders(env)
    for name in sorted(
        {name.strip() for names in re.findall(r'\sgroups="([^"]+)"', trial.archs) for name in names.split(",")}
    ):
        group = env.ref(name, raise_if_not_found=False) if "." in name else None
        if group and group not in memberships(user) and not implied_by(group) & outside:
            with trial.step("samples", name, f"put the administrator in {name}") as step:
                step.doubt = "Odoo refuses it"
                user.write({groups_field(user): [(4, group.id)]})
                flush(env)
                trial.commit()


def users_to_try(trial: Trial, models: list[str], views: Any) -> dict[str, int]:
    """A user in several groups is named by their XML ids, with plus signs between."""
    env, asked = trial.env, trial.order["user"]
    users = {"admin": env.ref("base.user_admin").id}
    show_everything_to(trial, env.ref("base.user_admin"))
    groups = {"user": env["res.groups"]}
    if "." in asked:
        named = [env.ref(name, raise_if_not_found=False) for name in asked.split("+")]
        are_groups = all(getattr(group, "_name", "") == "res.groups" for group in named)
        groups[asked] = env["res.groups"].union(*named) if are_groups else None
    elif not asked:
        groups.update({"+".join(map(trial.xmlid, held)): held for held in groups_to_try(trial, models, views)})
    for name, group in groups.items():
        if asked not in ("", name):
            continue
        with trial.step("users", name, "make a user in " + ("no further group" if name == "user" else name)) as step:
            step.may_refuse = True
            if group is None:
                raise Impossible("there is no such group")
            login = f"exercise{next(numbers)}@example.com"
            values = {"name": login, "login": login, "email": login}
            values[groups_field(env["res.users"])] = [(6, 0, (group | env.ref("base.group_user")).ids)]  # type: ignore[assignment]
            user = env["res.users"].with_context(no_reset_password=True).create(values)
            flush(env)
            trial.commit()
            users[name] = user.id
    return {name: user for name, user in users.items() if asked in ("", name)}
