"""Makes the records that an exercise needs."""

from __future__ import annotations

import datetime
import itertools
from typing import Any

from ols_config import flush
from ols_trial import Trial

DEEPEST = 3
NUMBERS = ("integer", "float", "monetary")
# How much a made-up record is given: what it must have; also numbers, dates and links; also its selections.
BARE, LINKED, FULL = range(3)

numbers = itertools.count(1)


def may(model: Any, operation: str) -> bool:
    if "ir.access" in model.env:
        return bool(model.browse().has_access(operation))
    return bool(model.env["ir.model.access"].check(model._name, operation, False))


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


def first_of_company(model: Any, domain: list[Any]) -> Any:
    """A link to a record of another company would be a fault of our own making."""
    company, field = model.env.user.company_id, model._fields.get("company_id")
    if model._name == "res.company":
        return company
    if field is not None and field.store and field.comodel_name == "res.company":
        domain = [("company_id", "in", [False, company.id]), *domain]
    return model.search(domain, limit=1)


def make(model: Any, manner: int, depth: int = 0, given: dict[str, Any] | None = None) -> Any:
    given = given or {}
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
        is_wanted = manner != BARE and not field.readonly and field.type not in ("char", "text", "html", "boolean")
        is_wanted = is_wanted and (manner == FULL or field.type != "selection")
        if field.name in ("id", *given) or defaults.get(field.name) or not (is_needed or is_wanted):
            continue
        if field.type != "many2one":
            values[field.name] = plain_value(model, field)
        elif is_needed or isinstance(field.domain or [], list) and field.comodel_name != model._name:
            other = model.env[field.comodel_name]
            found = first_of_company(other, field.domain if isinstance(field.domain, list) else [])
            values[field.name] = (
                found or (make(other, BARE, depth + 1) if is_needed and depth < DEEPEST else other)
            ).id
    for field in model._fields.values():
        # A label that is computed from a product stays empty without one.
        if field.required and field.compute and field.store and not field.readonly and field.type in ("char", "text"):
            values[field.name] = text_for(field)
    return model.create({name: value for name, value in {**values, **given}.items() if value is not None})


def lines_of(model: Any) -> list[Any]:
    """Lists the fields that hold the model's own lines, without those of mixins such as the chatter."""
    return [
        field
        for field in model._fields.values()
        if field.type == "one2many"
        and field.store
        and field.inverse_name
        and model.env[field.comodel_name]._fields[field.inverse_name].type == "many2one"
    ]


def provide_lines(trial: Trial, name: str) -> None:
    """Gives a record a line of each of the addon's kinds that no record has one of."""
    model = trial.env[name].with_user(trial.env.ref("base.user_admin")).sudo()
    for field in lines_of(model) if model._auto and not model._abstract and not model._transient else ():
        lines = model.env[field.comodel_name]
        if lines._original_module != trial.addon or not lines._auto or lines._name == name:
            continue
        for manner in (BARE, LINKED):
            with trial.step("samples", name, f"add a line to {field.name} of {name}") as step:
                step.doubt = "no line could be made up"
                records = model.search([], limit=30)
                if not records or records.mapped(field.name):
                    trial.counts["samples"] -= 1
                    break
                make(lines, manner, given={field.inverse_name: records[0].id})
                flush(model.env)
                trial.commit()


def fill_in_additions(trial: Trial, model: Any) -> None:
    """Gives the first record a value in each plain field that the addon has added, and that no record has one in."""
    for field in model._fields.values():
        is_plain = field._module == trial.addon and field.store and not field.compute and not field.related
        if is_plain and field.type in (*NUMBERS, "many2one", "date", "datetime") and field.comodel_name != model._name:
            with trial.step("samples", model._name, f"give {field.name} of {model._name} a value") as step:
                step.doubt = "no value could be made up"
                if not model.search(
                    [(field.name, ">", 0) if field.type in NUMBERS else (field.name, "!=", False)], limit=1
                ):
                    other = first_of_company(model.env[field.comodel_name], []) if field.relational else None
                    model.search([], limit=1).write(
                        {field.name: plain_value(model, field) if other is None else other.id}
                    )
                    flush(model.env)
                    trial.commit()


def is_in_a_view(trial: Trial, name: str) -> bool:
    """Says whether a model has a view of its own, or its records are lines in one of the addon's."""
    lines = trial.env["ir.model.fields"].search([("relation", "=", name), ("ttype", "=", "one2many")])
    return any(f'name="{field.name}"' in trial.archs for field in lines) or bool(
        trial.env["ir.ui.view"].search_count([("model", "=", name)])
    )


def provide_records(trial: Trial, name: str) -> None:
    """Sees to it that a model has two records, since a list reads several at once.

    A model that no view shows gets one: only code makes its records, and that may never make two alike.
    """
    model = trial.env[name].with_user(trial.env.ref("base.user_admin")).sudo()
    if model._abstract or model._transient or not model._auto:
        return
    if model._original_module != trial.addon:
        fill_in_additions(trial, model)
    wanted = 2 if is_in_a_view(trial, name) else 1
    for manner in (BARE, LINKED, FULL):
        with trial.step("samples", name, f"make a record of {name}") as step:
            step.doubt = "no record could be made up"
            if len(model.search([], limit=wanted)) == wanted:
                trial.counts["samples"] -= 1
                return
            make(model, manner)
            flush(model.env)
            trial.commit()


def hand_over_record(trial: Trial, model: Any) -> None:
    """Makes the user responsible for a record, if rules let them see only their own, and they have none."""
    field = model._fields.get("user_id")
    if field is None or field.comodel_name != "res.users" or not field.store or field.readonly:
        return
    if model._auto and not model._abstract and not model._transient and may(model, "read"):
        with trial.step("samples", model._name, f"give this user a record of {model._name}") as step:
            step.doubt = "no record could be handed over"
            if not model.search([], limit=1):
                first_of_company(model.sudo(), []).write({"user_id": model.env.uid})
                flush(model.env)
                trial.commit()
