"""Uses an addon as its users will, on a copy of the database."""

from __future__ import annotations

import importlib.util
import logging
from typing import Any

import ols_browsing
import ols_calls
import ols_config
import ols_forms
import ols_papers
import ols_screens
from ols_bundles import build_bundles
from ols_config import module
from ols_events import Reporter, emit
from ols_logic import models_for_mixins, run_logic
from ols_reach import Reach
from ols_samples import hand_over_record, provide_lines, provide_records
from ols_screens import Screen, Share
from ols_trial import Trial
from ols_users import users_to_try

MOST_VIEWS_OF_OTHERS = 40


def neutralise(env: Any) -> None:
    """Before 16, Odoo has no such step of its own."""
    if importlib.util.find_spec("odoo.modules.neutralize"):
        module("modules.neutralize").neutralize_database(env.cr)
        return
    for model in ("ir.cron", "ir.mail_server", "fetchmail.server"):
        if model in env:
            env.cr.execute(f"UPDATE {env[model]._table} SET active = false")


def use(trial: Trial, share: Share, screen: Screen) -> None:
    if not ols_browsing.load(trial, share, screen):
        return
    if screen.type == "search":
        ols_browsing.search(trial, share, screen)
    elif screen.type in ("graph", "pivot", "kanban"):
        ols_browsing.summarise(trial, share, screen)
    if screen.type not in ("search", "graph", "pivot"):
        ols_browsing.browse(trial, share, screen)
    if screen.type == "form":
        ols_forms.create(trial, share, screen)
        if "buttons" in trial.order["call"]:
            ols_calls.press_buttons(trial, share, screen)


def act_as(trial: Trial, share: Share, env: Any, reports: list[Any]) -> None:
    menus = ols_screens.visible_menus(env)
    trial.counts["menus"] += sum(menu in share.records for menu in menus)
    screens = list(ols_screens.reached(trial, share, env, menus))
    if trial.who == "admin":
        screens += ols_screens.unreached(trial, share, env)
    used: set[tuple[str, int, str]] = set()
    of_others = 0
    for screen in screens:
        key = (screen.model._name, screen.view.id, screen.type)
        if key in used or not trial.wants(screen.subject):
            continue
        used.add(key)
        is_changed = share.touches(screen.view) or share.declares(screen.model)
        # What an addon does to a model in Python alone shows in its forms, lists and cards.
        if not is_changed and screen.type not in ("form", "list", "tree", "kanban"):
            continue
        of_others += not is_changed
        if is_changed or of_others <= MOST_VIEWS_OF_OTHERS:
            use(trial, share, screen)
    shown_models = {getattr(menu.action, "res_model", "") for menu in menus if menu.action}
    for report in reports:
        ols_papers.print_report(trial, share, env, report, shown_models)
    if "routes" in trial.order["call"]:
        ols_calls.get_routes(trial, env)


def exercise(registry: Any, order: dict[str, Any]) -> None:
    Reporter.muted = True  # What goes wrong is the error of a step.
    logging.getLogger("odoo.tests").disabled = logging.getLogger("odoo.tests.common").disabled = True
    with ols_config.environments(), registry.cursor() as cursor:
        env = module("api").Environment(cursor, 1, {})
        neutralise(env)
        cursor.execute(
            f'ALTER DATABASE "{cursor.dbname}" SET statement_timeout = %s', [int(1000 * order["step_seconds"])]
        )
        cursor.commit()
        trial = Trial(env, order)
        trial.undo()
        share = Share(trial)
        reports, mails = ols_papers.reports_of(trial, share), trial.own("mail.template")
        used = [*share.models, *share.views.mapped("model"), *(one.model for one in (*reports, *mails))]
        models = [name for name in dict.fromkeys(used) if name in env]
        users = users_to_try(trial, [name for name in models if not env[name]._transient], share.primaries)
        for name in models:
            provide_records(trial, name)
        for name in models:
            provide_lines(trial, name)
        with_logic = dict.fromkeys([*models, *models_for_mixins(trial, share)])
        for trial.who, user in users.items():
            as_user = env(user=user, su=False)
            as_user = as_user(
                context={**as_user["res.users"].context_get(), "allowed_company_ids": as_user.user.company_id.ids}
            )
            if hasattr(getattr(env, "transaction", None), "default_env"):
                env.transaction.default_env = as_user  # Odoo recomputes stored fields as this user.
            for name in models if trial.who != "admin" else ():
                hand_over_record(trial, as_user[name])
            act_as(trial, share, as_user, reports)
            reach = Reach(trial, as_user)
            for name in with_logic:
                run_logic(trial, share, reach, as_user[name])
            for template in mails if trial.who == "admin" else ():
                ols_papers.render_mail(trial, as_user, template)
        trial.who = "admin"
        build_bundles(trial)
        if "crons" in order["call"]:
            ols_calls.run_crons(trial)
        trial.undo()
    emit("exercised", counts=dict(+trial.counts), names=list(users), total=trial.left_out)
