"""Finds the views that a user is shown, among those that an addon has a part in."""

from __future__ import annotations

import datetime
import importlib
from collections.abc import Iterator
from typing import Any

from ols_config import module
from ols_samples import may
from ols_trial import Trial
from ols_users import is_for

etree: Any = importlib.import_module("lxml.etree")


def evaluate(env: Any, expression: str, **more: Any) -> Any:
    """Evaluates a domain or a context with the names that the web client has."""
    tools, today = module("tools.safe_eval"), datetime.date.today()
    names = {
        "uid": env.uid,
        "context": dict(env.context),
        "context_today": lambda: today,
        "current_date": today.isoformat(),
        "today": today.isoformat(),
        "now": datetime.datetime.now().isoformat(" ", "seconds"),
        "allowed_company_ids": env.companies.ids,
        "current_company_id": env.company.id,
        "datetime": tools.datetime,
        "time": tools.time,
        "relativedelta": importlib.import_module("dateutil.relativedelta").relativedelta,
        "true": True,
        "false": False,
    }
    return tools.safe_eval(expression.strip(), {**names, **more})


class Screen:
    """One view of one model, as an action opens it."""

    def __init__(self, model: Any, view: Any, view_type: str, subject: str) -> None:
        self.model, self.view, self.type, self.subject = model, view, view_type, subject
        self.domain: list[Any] = []
        self.is_reached = False  # a menu or an entry of the Action menu leads to it
        self.root: Any = None
        self.subviews: dict[str, Any] = {}

    def load(self) -> None:
        wanted = [(self.view.id or False, self.type)]
        if hasattr(self.model, "get_views"):
            self.root = etree.fromstring(self.model.get_views(wanted)["views"][self.type]["arch"])
            self.subviews = {node.get("name"): node[0] for node in self.fields() if len(node)}
            return
        loaded = self.model.load_views(wanted)["fields_views"][self.type]
        self.root = etree.fromstring(loaded["arch"])
        for name, field in loaded["fields"].items():
            for view_type, subview in field.get("views", {}).items():
                if view_type != "form":
                    self.subviews[name] = etree.fromstring(subview["arch"])

    def fields(self) -> list[Any]:
        return fields_in(self.root)


def fields_in(root: Any) -> list[Any]:
    depth = len(root.xpath("ancestor::field"))
    return list(root.xpath(f".//field[count(ancestor::field) = {depth} and not(ancestor::groupby)]"))


class Share:
    """What the addon has a part in."""

    def __init__(self, trial: Trial) -> None:
        self.trial, env = trial, trial.env
        self.views = trial.own("ir.ui.view").filtered("active")
        self.archs = "".join(self.views.mapped("arch_db"))
        self.primaries = env["ir.ui.view"].union(*(primary_of(view) for view in self.views))
        self.records = [*trial.own("ir.actions.act_window"), *trial.own("ir.ui.menu")]
        named = trial.own("ir.model").mapped("model") + [rule.model_id.model for rule in trial.own("ir.rule")]
        self.models = [name for name in dict.fromkeys(named) if name in env and not env[name]._abstract]
        self.mixins = [name for name in dict.fromkeys(named) if name in env and env[name]._abstract]

    def declares(self, model: Any) -> bool:
        return bool(model._original_module == self.trial.addon)

    def touches(self, view: Any) -> bool:
        return any(ancestor in self.primaries for ancestor in lineage(view))

    def adder(self, view: Any, tag: str, name: str) -> str:
        """Gives the addon's view that puts an element into another view, unless a view of another addon does too."""
        family = view.search(
            [("model", "in", [ancestor.model for ancestor in lineage(view)]), ("type", "=", view.type)]
        )
        adders = [
            member
            for member in family
            if primary_of(member) in lineage(view)
            and etree.fromstring(member.arch).xpath(f"//{tag}[@name = $name and not(@position)]", name=name)
        ]
        return self.trial.xmlid(adders[0]) if adders and all(member in self.views for member in adders) else ""


def lineage(view: Any) -> list[Any]:
    return [view, *lineage(view.inherit_id)] if view else []


def primary_of(view: Any) -> Any:
    return next((ancestor for ancestor in lineage(view) if ancestor.mode == "primary"), view)


def visible_menus(env: Any) -> list[Any]:
    """A menu shows only under one that shows."""
    ids = set(env["ir.ui.menu"]._visible_menu_ids())
    menus = env["ir.ui.menu"].sudo().browse(sorted(ids))
    return [menu for menu in menus if all(int(above) in ids for above in menu.parent_path.split("/")[:-1])]


def screens_of(trial: Trial, env: Any, action: Any, active: Any = None) -> list[Screen]:
    """The active records are those that the action is opened on."""
    given = {"active_model": active._name, "active_id": active[:1].id, "active_ids": active.ids} if active else {}
    context = {**env.context, **given, **evaluate(env, action.context or "{}", **given)}
    model, views = env[action.res_model].with_context(context), trial.env["ir.ui.view"]
    wanted = [*action.views, *([(action.search_view_id.id, "search")] if action.view_mode != "form" else [])]
    screens = []
    for view_id, view_type in wanted:
        view = views.browse(view_id or views.default_view(model._name, view_type))
        screen = Screen(model, view, view_type, trial.xmlid(view or action))
        screen.domain, screen.is_reached = evaluate(model.env, action.domain or "[]", **given), True
        screens.append(screen)
    return screens


def reached(trial: Trial, share: Share, env: Any, menus: list[Any]) -> Iterator[Screen]:
    """Opens the actions of the menus, and the addon's entries in the Action menu of the models that those show."""
    actions = {menu.action: menu for menu in menus if menu.action and menu.action._name == "ir.actions.act_window"}
    shown_models = {action.res_model for action in actions}
    for action in trial.own("ir.actions.act_window"):
        if action.binding_model_id.model in shown_models and is_for(env.user, action):
            actions.setdefault(action, action)
    viewed_models = set(share.views.mapped("model")) | set(share.models)
    for action, opener in actions.items():
        is_own = action in share.records or opener in share.records
        if not is_own and action.res_model not in viewed_models:
            continue
        screens: list[Screen] = []
        with trial.step("actions", trial.xmlid(action), "open the action " + trial.xmlid(action)) as step:
            step.is_ours, step.about = action in share.records, {"xmlid": step.subject}
            if not may(env[action.res_model], "read"):
                trial.counts["actions"] -= 1
                continue
            active = env[action.binding_model_id.model].search([], limit=1) if opener == action else None
            if opener == action and not active:
                step.doubt = "there is no record to open it on"
            screens = screens_of(trial, env, action, active)
            step.about["element"] = "domain"
            if step.is_ours and not screens[0].model._abstract:
                screens[0].model.search(screens[0].domain, limit=1)
        for screen in screens:
            if is_own or screen.model._name in share.models or share.touches(screen.view):
                yield screen


def unreached(trial: Trial, share: Share, env: Any) -> Iterator[Screen]:
    """Gives the addon's views whatever opens them, which may be a button or a field."""
    for view in share.primaries:
        if view.type != "qweb" and view.model in env and may(env[view.model], "read") and is_for(env.user, view):
            yield Screen(env[view.model], view, view.type, trial.xmlid(view))
