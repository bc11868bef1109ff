"""Runs the addon's code for a model on stored records, also where no screen that was opened leads to it."""

from __future__ import annotations

from typing import Any

from ols_config import flush
from ols_samples import may
from ols_screens import Share
from ols_trial import Impossible, Trial, leaves_unassigned


def run_logic(trial: Trial, share: Share, model: Any) -> None:
    if trial.wants(model._name) and model._auto and not model._abstract and may(model, "read"):
        run_onchanges(trial, model)
        if not model._transient:
            run_computes(trial, share, model)
            run_create(trial, model)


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
            records = model.search([], limit=20) if may(model, "write") else model
            record = (records.filtered(name) if name in model._fields else records)[:1]
            if not record:
                step.doubt, record = "no record has a value in that field", records[:1]
            method(model.new(origin=record) if record else model.new(model.default_get(list(model._fields))))


def run_computes(trial: Trial, share: Share, model: Any) -> None:
    """Takes the fields that are computed whenever they are read, and that one of the addon's views names."""
    archs = "".join(share.views.mapped("arch_db"))
    for name, field in model._fields.items():
        if field.store or field.groups or not trial.computes(model, field) or f'name="{name}"' not in archs:
            continue
        with trial.step("computes", model._name, f"compute {name} of {model._name}") as step:
            step.may_refuse, step.about = True, {"model": model._name, "field": name}
            record = model.search([], limit=1)
            if not record:
                raise Impossible("this user finds no record")
            try:
                record.read([name])
            except Exception as error:
                step.is_ours = leaves_unassigned(error, name)
                raise


def run_create(trial: Trial, model: Any) -> None:
    """Duplicates a record, which gives create a set of values that belong together."""
    if any(trial.has_code(vars(part).get("create")) for part in type(model).__mro__) and may(model, "create"):
        with trial.step("copies", model._name, f"duplicate a {model._name}") as step:
            step.may_refuse, step.about = True, {"model": model._name}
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
