"""Renders reports and mail templates."""

from __future__ import annotations

import inspect
import re
import traceback
from pathlib import Path
from typing import Any

from ols_config import forget_values, module
from ols_samples import may
from ols_screens import Share, evaluate, primary_of
from ols_specimens import RECORDS, fill_in, fullest, names_in, variants_of
from ols_trial import Impossible, Step, Trial, first_line, origin
from ols_users import is_for

MOST_REPORTS_OF_OTHERS = 8
MAIL_FIELDS = ["subject", "body_html", "email_from", "email_to", "email_cc", "partner_to", "reply_to"]
CALL = re.compile(r"""t-call=["']([\w.]+)["']""")
GIVES_DATA = re.compile(rb"(report_action|_render\w*)\((?:[^()]|\([^()]*\))*data\b")
EMPTY_VALUE = re.compile("'bool'|Expected singleton|out of range|division by zero")
NOT_IN_MENU = "it is in no Print menu, and may need values from what prints it"


def reports_of(trial: Trial, share: Share) -> list[Any]:
    """Lists the addon's reports, and those that have or call a template which it changes."""
    own, changed = trial.own("ir.actions.report"), {view.key for view in share.primaries if view.type == "qweb"}
    if not changed:
        return list(own)
    calls: dict[str, set[str]] = {}
    for view in trial.env["ir.ui.view"].search([("type", "=", "qweb"), ("arch_db", "like", "t-call=")]):
        calls.setdefault(primary_of(view).key, set()).update(CALL.findall(view.arch_db))
    while True:
        callers = {key for key, called in calls.items() if called & changed} - changed
        if not callers:
            break
        changed |= callers
    others = own.search([("report_name", "in", sorted(filter(None, changed)))], order="binding_model_id, id") - own
    for report in others[MOST_REPORTS_OF_OTHERS:]:
        with trial.step("reports", trial.xmlid(report), "print " + trial.xmlid(report)):
            raise Impossible(
                f"only {MOST_REPORTS_OF_OTHERS} reports of other addons are printed; name this one as only"
            )
    return [*own, *(report for at, report in enumerate(others) if at < MOST_REPORTS_OF_OTHERS or trial.order["only"])]


def render(report: Any, records: Any) -> None:
    method = report._render_qweb_text if report.report_type == "qweb-text" else report._render_qweb_html
    if "report_ref" in inspect.signature(method).parameters:
        method(report.id, records.ids)
    else:
        method(records.ids)


def names_own_template(trial: Trial, share: Share, error: Exception) -> bool:
    """An extension is rendered under the name of its parent, so the failing directive is sought in each view."""
    directives = re.findall(r"""\bt-[\w-]+="([^"]+)\"""", "".join(re.findall(r"(?:Node|Element): (.*)", str(error))))
    named = set(re.findall(r"Template: (\S+)", str(error)))
    return any(
        {view.key, str(view.id)} & named or any(f'"{directive}"' in view.arch_db for directive in directives)
        for view in share.views
        if view.type == "qweb"
    )


def fails_in_template(error: Exception) -> bool:
    """Says whether no addon's code has run between a template's expression and the error."""
    for frame, _ in reversed(list(traceback.walk_tb(origin(error).__traceback__))):
        if frame.f_code.co_filename.startswith("<"):
            return True
        if re.match(r"odoo\.addons\.(?!base\.)", frame.f_globals.get("__name__", "")):
            break
    return False


def may_need_values(trial: Trial, report: Any) -> bool:
    """Says whether what prints a report can have given it more than records."""
    if f"report.{report.report_name}" in trial.env or trial.env[report.model]._transient:
        return True
    folder = Path(module("modules.module").get_module_path(trial.addon))
    return report not in trial.own(report._name) or any(
        GIVES_DATA.search(file.read_bytes()) for file in folder.rglob("*.py")
    )


def print_each(step: Step, env: Any, report: Any, records: Any) -> None:
    for one in records.ids:
        given = {"active_model": records._name, "active_id": one, "active_ids": [one]}
        render(report.with_env(env).with_context(**given), records.browse(one))
        if report.print_report_name and step.is_ours:
            step.about["element"] = "print_report_name"
            evaluate(env, report.print_report_name, object=records.browse(one))
            del step.about["element"]


def print_report(trial: Trial, share: Share, env: Any, report: Any, shown_models: set[str]) -> None:
    subject, is_bound = trial.xmlid(report), bool(report.binding_model_id)
    is_offered = is_bound and report.model in shown_models and is_for(env.user, report)
    if not trial.wants(subject) or not is_offered and trial.who != "admin":
        return
    with trial.step("reports", subject, "print " + subject) as step:
        step.is_ours, step.may_refuse = report in trial.own(report._name), True
        step.about = {"model": report.model, "xmlid": subject if step.is_ours else ""}
        if not report.report_type.startswith("qweb-") or report.report_type[5:] not in ("pdf", "html", "text"):
            raise Impossible(f"it is of the type {report.report_type}")
        model = env[report.model]
        if not is_bound and may_need_values(trial, report):
            step.doubt = NOT_IN_MENU
        domain = evaluate(env, getattr(report, "domain", "") or "[]")
        records = fullest(model, domain) if not model._abstract and may(model, "read") else model
        if not records:
            raise Impossible("this user finds no record to print")
        is_filled_in = is_varied = False
        try:
            print_each(step, env, report, records)
            if trial.who == "admin" and model._auto:
                is_filled_in, step.is_ours = True, False
                templates = share.views.filtered(lambda view: view.type == "qweb")
                fill_in(records[0].sudo(), names_in(templates))
                forget_values(env)
                print_each(step, env, report, records[0])
                is_varied = True
                for _ in variants_of(records[0].sudo(), templates):
                    print_each(step, env, report, records[0])
        except Exception as error:
            trial.undo()
            step.is_ours = step.is_ours or names_own_template(trial, share, error)
            if is_filled_in and not fails_in_template(error):
                step.doubt = "it fails once its empty fields are given made-up values"
            elif is_varied and EMPTY_VALUE.search(first_line(error)):
                step.doubt = "it fails once a field is given another value, for which the others may not suit"
            elif not is_bound and (not fails_in_template(error) or EMPTY_VALUE.search(first_line(error))):
                step.doubt = NOT_IN_MENU
            raise


def render_mail(trial: Trial, env: Any, template: Any) -> None:
    subject = trial.xmlid(template)
    if not trial.wants(subject):
        return
    with trial.step("mail_templates", subject, "render " + subject) as step:
        step.is_ours, step.about = True, {"model": template.model, "xmlid": subject}
        model = env[template.model].sudo() if template.model in env else None
        records = model.search([], limit=RECORDS) if model is not None and not model._abstract else None
        if not records:
            raise Impossible("there is no record to render it for")
        for name in MAIL_FIELDS:
            step.about["element"] = name
            step.doubt = (
                "it needs values from what sends it"
                if re.search(r"\bctx(\[|\.get\([^,()]*\)[.\[])", template[name] or "")
                else ""
            )
            settings = {"engine": "qweb"} if getattr(template._fields[name], "render_engine", "") == "qweb" else {}
            template.with_env(env).sudo()._render_field(name, records.ids, **settings)
