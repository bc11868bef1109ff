"""Opens a new form, fills it in and saves it, through the Form of Odoo's own tests."""

from __future__ import annotations

import traceback
from typing import Any

from ols_config import flush, module
from ols_samples import first_of_company, may, plain_value
from ols_screens import Screen, Share, evaluate
from ols_trial import Impossible, Step, Trial, first_line, is_a, leaves_unassigned

FALSE = ("0", "False", "false")


def value_for(form: Any, model: Any, node: Any) -> Any:
    """Is None if there is nothing that a user could choose."""
    field = model._fields[node.get("name")]
    if field.type not in ("many2one", "many2many"):
        return plain_value(model, field)
    domain = node.get("domain") or model.fields_get([field.name], ["domain"])[field.name].get("domain") or []
    try:
        if isinstance(domain, str):
            values = form._get_eval_context() if hasattr(type(form), "_get_eval_context") else dict(form._values)
            domain = evaluate(model.env, domain, **{name: values[name] for name in values})
        choices = model.env[field.comodel_name]
        return (may(choices, "read") and first_of_company(choices, list(domain))) or None
    except Exception:
        return None


def fill(trial: Trial, step: Step, form: Any, screen: Screen, with_watched: bool) -> None:
    """Gives a value to each field that needs one, and perhaps to each that the addon's code reacts to."""
    model = screen.model
    watched = {name for name, methods in model._onchange_methods.items() if any(map(trial.has_code, methods))}
    for node in screen.fields():
        name = node.get("name")
        if name not in model._fields or form._get_modifier(name, "readonly") or form._get_modifier(name, "invisible"):
            continue
        is_needed = (
            form._get_modifier(name, "required") and not form._values[name] and model._fields[name].type != "boolean"
        )
        if is_needed or with_watched and name in watched:
            value = value_for(form, model, node)
            if value is not None:
                step.doing = f"set {name} in a new {screen.subject}"
                if model._fields[name].type == "many2many":
                    getattr(form, name).add(value)
                else:
                    setattr(form, name, value)
            elif is_needed:
                raise Impossible(f"no value could be made up for {name}")


def filled_form(trial: Trial, step: Step, screen: Screen) -> Any:
    """A value that was only set to see the addon react may ask for others that cannot be made up."""
    form = module("tests").Form(screen.model, screen.view or None)
    try:
        fill(trial, step, form, screen, with_watched=True)
    except Impossible:
        form = module("tests").Form(screen.model, screen.view or None)
        fill(trial, step, form, screen, with_watched=False)
    return form


def is_of_form(error: Exception) -> bool:
    """Says whether Odoo's stand-in for the browser has given up, and not the server."""
    files = [frame.filename.replace("\\", "/") for frame in traceback.extract_tb(error.__traceback__)]
    in_helper = [at for at, file in enumerate(files) if "/odoo/tests/" in file]
    return bool(in_helper) and all(
        "safe_eval" in file or file.startswith("<") or not file for file in files[in_helper[-1] + 1 :]
    )


def create(trial: Trial, share: Share, screen: Screen) -> None:
    model = screen.model
    is_offered = screen.root.get("create") not in FALSE and model.env.context.get("create", True)
    if not model._auto or not may(model, "create") or not is_offered and not model._transient:
        return
    with trial.step("forms", screen.subject, f"open a new {screen.subject}") as step:
        step.is_ours, step.may_refuse = share.declares(model), True
        step.about = {"model": model._name, "xmlid": screen.subject if screen.view in share.views else ""}
        if not screen.is_reached:
            step.doubt = "it may need the context of what opens it"
        try:
            form = filled_form(trial, step, screen)
            if model._name == "res.config.settings":
                return  # To save them is to apply them, which may install addons.
            step.doing = f"save a new {screen.subject}"
            form.save()
            flush(model.env)
        except Impossible:
            raise
        except Exception as error:
            if is_of_form(error):
                raise Impossible("the form could not be filled in: " + first_line(error)) from None
            blame(trial, step, model, error)
            raise


def blame(trial: Trial, step: Step, model: Any, error: Exception) -> None:
    """Finds the field behind an error that has no line in the addon."""
    column = getattr(getattr(error, "diag", None), "column_name", "")
    for name, field in model._fields.items():
        is_unfilled = is_a(error, "NotNullViolation") and name == column
        if (is_unfilled or leaves_unassigned(error, name)) and field._module == trial.addon:
            step.is_ours, step.about = True, {**step.about, "field": name}
