"""Makes the users and the records that an exercise needs."""

from __future__ import annotations

import datetime
import itertools
from typing import Any

from ols_config import flush
from ols_trial import Impossible, Trial

MOST_GROUPS = 10
DEEPEST = 3
NOT_FOR_USERS = ("base.group_portal", "base.group_public")

numbers = itertools.count(1)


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


def may(model: Any, operation: str) -> bool:
    return bool(model.env["ir.model.access"].check(model._name, operation, False))


def groups_to_try(trial: Trial, models: list[str]) -> list[Any]:
    """Beside the addon's own groups, it takes the lowest that may change each model which the addon extends."""
    env = trial.env
    outside = env["res.groups"].union(*(env.ref(name) for name in NOT_FOR_USERS))
    groups = trial.own("res.groups")
    for model in models:
        lines = env["ir.model.access"].search([("model_id.model", "=", model), ("perm_write", "=", True)])
        writers = lines.mapped("group_id").filtered(lambda group: not implied_by(group) & outside)
        groups |= writers.sorted(lambda group: (len(implied_by(group)), group.id))[:1]
    wanted = [group for group in groups - env.ref("base.group_user") if not implied_by(group) & outside]
    for group in wanted[MOST_GROUPS:]:
        with trial.step("users", trial.xmlid(group), "make a user in " + trial.xmlid(group)):
            raise Impossible(f"only {MOST_GROUPS} groups are tried; name this one as the user")
    return wanted[:MOST_GROUPS]


def users_to_try(trial: Trial, models: list[str]) -> dict[str, int]:
    env, asked = trial.env, trial.order["user"]
    users = {"admin": env.ref("base.user_admin").id}
    groups = {"user": env["res.groups"]}
    if "." in asked:
        groups[asked] = env.ref(asked, raise_if_not_found=False)
    elif not asked:
        groups.update({trial.xmlid(group): group for group in groups_to_try(trial, models)})
    for name, group in groups.items():
        if asked not in ("", name):
            continue
        with trial.step("users", name, "make a user in " + ("no further group" if name == "user" else name)) as step:
            step.may_refuse = True
            if getattr(group, "_name", "") != "res.groups":
                raise Impossible("there is no such group")
            login = f"exercise{next(numbers)}@example.com"
            values = {"name": login, "login": login, "email": login}
            values[groups_field(env["res.users"])] = [(6, 0, (group | env.ref("base.group_user")).ids)]  # type: ignore[assignment]
            user = env["res.users"].with_context(no_reset_password=True).create(values)
            flush(env)
            trial.commit()
            users[name] = user.id
    return {name: user for name, user in users.items() if asked in ("", name)}


def text_for(field: Any) -> str:
    number = next(numbers)
    for part, text in (("model", "res.partner"), ("domain", "[]"), ("mail", f"exercise{number}@example.com")):
        if part in field.name:
            return text
    return "https://example.com" if "url" in field.name else f"E{number}"[: getattr(field, "size", None)]


def plain_value(model: Any, field: Any) -> Any:
    """Is None for a field that leads to other records, or holds a file."""
    if field.type in ("char", "text", "html"):
        return text_for(field)
    if field.type == "selection":
        return next(iter(field.get_values(model.env)), None)
    now = datetime.datetime.now().replace(microsecond=0)
    values = {"boolean": True, "integer": 1, "float": 1.0, "monetary": 1.0, "date": now.date(), "datetime": now}
    return values.get(field.type)


def make(model: Any, is_full: bool, depth: int = 0) -> Any:
    """Makes a record with what it must have. A full one has its numbers, dates and plain links too."""
    writable = [
        field
        for field in model._fields.values()
        if not field.compute and not field.related and field.store and field.name not in model._inherits.values()
    ]
    writable += [
        field for field in model._fields.values() if field.inherited and (field.required or field.name == "name")
    ]
    defaults, values = model.default_get([field.name for field in writable]), {}
    for field in writable:
        is_needed = field.required or field.name == "name"
        is_wanted = is_full and not field.readonly and field.type not in ("char", "text", "html", "boolean")
        if field.name == "id" or defaults.get(field.name) or not (is_needed or is_wanted):
            continue
        if field.type != "many2one":
            values[field.name] = plain_value(model, field)
        elif is_needed or not field.domain and field.comodel_name != model._name:
            other = model.env[field.comodel_name]
            found = other.search(field.domain if isinstance(field.domain, list) else [], limit=1)
            values[field.name] = (
                found or (make(other, False, depth + 1) if is_needed and depth < DEEPEST else other)
            ).id
    return model.create({name: value for name, value in values.items() if value is not None})


def provide_records(trial: Trial, name: str) -> None:
    """Sees to it that a model has two records, since a list reads several at once."""
    model = trial.env[name].with_user(trial.env.ref("base.user_admin")).sudo()
    if model._abstract or model._transient or not model._auto:
        return
    for is_full in (False, True):
        with trial.step("samples", name, f"make a record of {name}") as step:
            step.doubt = "no record could be made up"
            if len(model.search([], limit=2)) == 2:
                trial.counts["samples"] -= 1
                return
            make(model, is_full)
            flush(model.env)
            trial.commit()
