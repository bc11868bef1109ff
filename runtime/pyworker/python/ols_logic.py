"""Runs the addon's code for a model on stored records, also where no screen that was opened leads to it."""

from __future__ import annotations

import re
from typing import Any

from ols_config import flush
from ols_reach import Reach
from ols_samples import may
from ols_screens import Share
from ols_trial import Impossible, Step, Trial, is_a, leaves_unassigned, origin
from ols_users import is_for_administrators

HEIRS = 2


def models_for_mixins(trial: Trial, share: Share) -> list[str]:
    """Gives some heirs of each mixin that no model of the addon inherits, or the mixin itself if it has none."""
    found: list[str] = []
    for name in share.mixins:
        heirs = [heir for heir in trial.env.registry.descendants([name], "_inherit") if not trial.env[heir]._abstract]
        if not set(heirs) & set(share.models):
            found += heirs[:HEIRS] or [name]
    return found


def run_logic(trial: Trial, share: Share, reach: Reach, model: Any) -> None:
    if trial.wants(model._name) and (model._abstract or may(model, "read")):
        run_computes(trial, share, reach, model)
        if trial.who == "admin":
            run_onchanges(trial, model)
            if model._auto and not model._transient or model._abstract:
                run_create(trial, model)


def stored(model: Any, limit: int) -> Any:
    return model if model._abstract else model.search([], limit=limit)


def blank(step: Step, model: Any, doubt: str) -> Any:
    """Gives a record as a new form has it. Code may expect more of a record, so few failures prove anything."""
    step.is_on_mixin = model._abstract
    step.doubt = "no installed model inherits this mixin" if model._abstract else doubt
    return model.new(model.default_get(list(model._fields)))


def run_onchanges(trial: Trial, model: Any) -> None:
    """Calls the addon's onchanges on a stored record, since a new form reaches neither lines nor hidden fields."""
    methods = {
        method: name
        for name, methods in model._onchange_methods.items()
        for method in methods
        if trial.has_code(method)
    }
    for method, name in methods.items():
        with trial.step("onchanges", model._name, f"change {name} of a {model._name}") as step:
            step.may_refuse, step.about = True, {"model": model._name}
            records = stored(model, 20)
            if "state" in model._fields:  # In later states, a form mostly lets nothing be changed.
                first = model.default_get(["state"]).get("state")
                records = records.filtered(lambda record, first=first: not first or record.state == first)
            record = (records.filtered(name) if name in model._fields else records)[:1]
            if not record or not may(model, "write"):
                step.doubt, record = "no record that may be changed has a value in that field", records[:1]
            method(model.new(origin=record) if record else blank(step, model, step.doubt))


def run_computes(trial: Trial, share: Share, reach: Reach, model: Any) -> None:
    """Takes the fields that are computed whenever they are read."""
    names = [name for name, field in model._fields.items() if not field.store and trial.computes(model, field)]
    for name in model.fields_get(names, ["type"]) if names and (model._auto or model._abstract) else ():
        is_in_view, is_admin = f'name="{name}"' in share.archs, trial.who == "admin"
        if not is_admin and (not is_in_view or model._abstract):
            continue
        with trial.step("computes", model._name, f"compute {name} of {model._name}") as step:
            step.may_refuse, step.about = True, {"model": model._name, "field": name}
            step.doubt = "" if is_in_view else "no view shows it, and it may need a context"
            record = stored(model, 1)
            try:
                _ = record.read([name]) if record else blank(step, model, "this user finds no record")[name]
            except Exception as error:
                trial.undo()
                if not is_admin and not reach.has(model, name) and not needs_administrator(model, error):
                    step.doubt = "no menu of this user leads to it, nor a link from there"
                # A form of any heir of a mixin starts with a blank record.
                elif is_in_view and leaves_unassigned(error, name) and (record or model._abstract):
                    step.is_ours, step.doubt = True, ""
                raise


def needs_administrator(model: Any, error: Exception) -> bool:
    """Says whether one who works with these records is kept from a model that only administrators may read.

    No group could then mend it, and an export of the field fails for the user even if no view shows it to them.
    """
    denied = re.search(r"\(([a-z]\w*(?:\.\w+)+)\)", str(origin(error))) if is_a(error, "AccessError") else None
    return bool(
        denied and denied[1] in model.env and may(model, "write") and is_for_administrators(model.env, denied[1])
    )


def run_create(trial: Trial, model: Any) -> None:
    """Duplicates a record, which gives create a set of values that belong together."""
    is_overridden = any(trial.has_code(vars(part).get("create")) for part in type(model).__mro__)
    if is_overridden and (model._abstract or may(model, "create")):
        with trial.step("copies", model._name, f"duplicate a {model._name}") as step:
            step.may_refuse, step.about = True, {"model": model._name}
            if model._abstract:
                # It has no table, so the call can only show what fails before it comes to the ORM.
                step.is_on_mixin, step.doubt = True, "no installed model inherits this mixin"
                model.create([{}])
            record = model.search([], limit=1)
            if not record:
                raise Impossible("this user finds no record")
            # A field that is required and is not copied keeps many a model from being duplicated.
            needed = [
                name for name, field in model._fields.items() if field.required and field.store and not field.copy
            ]
            record.copy(
                record._convert_to_write(
                    {name: record[name] for name in needed if name not in model._inherits.values()}
                )
            )
            flush(model.env)
