"""Calls an addon's buttons, crons and routes, which is done only on request."""

from __future__ import annotations

import importlib
import inspect
import json
import logging
from typing import Any

from ols_config import flush, module
from ols_screens import Screen, Share, evaluate
from ols_trial import Impossible, Trial

CANDIDATES = 20
SERVER_ERROR = 500


class Values(dict):  # type: ignore[type-arg]
    """The values of a record, as the conditions of a view see them."""

    def __init__(self, record: Any, expression: str) -> None:
        for name in compile(expression.strip(), "", "eval").co_names:
            if name in record._fields:
                field, value = record._fields[name], record[name]
                self[name] = value.id if field.type == "many2one" else value.ids if field.relational else value


def shows(node: Any, record: Any) -> bool:
    for element in [node, *node.iterancestors()]:
        hidden = json.loads(element.get("modifiers", "{}")).get("invisible", element.get("invisible"))
        if isinstance(hidden, list):
            hidden = record.filtered_domain([term if isinstance(term, str) else tuple(term) for term in hidden])
        elif isinstance(hidden, str):
            hidden = evaluate(record.env, hidden, **Values(record, hidden))
        if hidden:
            return False
    return True


def press_buttons(trial: Trial, share: Share, screen: Screen) -> None:
    model = screen.model
    for node in screen.root.xpath("//button[@type = 'object' and not(ancestor::field)]"):
        name = node.get("name", "")
        if not any(trial.has_code(vars(kind).get(name)) for kind in type(model).__mro__):
            continue
        with trial.step("buttons", screen.subject, f"press {name} in {screen.subject}") as step:
            step.may_refuse, step.about = True, {"model": model._name, "element": name}
            try:
                candidates = [] if model._transient else model.search(screen.domain, limit=CANDIDATES)
                record = next((one for one in candidates if shows(node, one)), None)
                context = (
                    evaluate(model.env, node.get("context") or "{}", **Values(record, node.get("context") or "0"))
                    if record
                    else {}
                )
            except Exception:
                raise Impossible("only the browser can tell where it shows") from None
            if record is None:
                raise Impossible("it shows on none of the first records")
            step.is_ours = share.declares(model)
            given = {"active_model": model._name, "active_id": record.id, "active_ids": record.ids}
            getattr(model.browse(record.id).with_context(**{**given, **context}), name)()
            flush(model.env)


def run_crons(trial: Trial) -> None:
    for cron in trial.own("ir.cron"):
        subject = trial.xmlid(cron)
        if trial.wants(subject):
            with trial.step("crons", subject, "run " + subject) as step:
                step.is_ours, step.may_refuse, step.about = True, True, {"xmlid": subject, "element": "code"}
                cron.ir_actions_server_id.with_user(cron.user_id).with_context(lastcall=cron.lastcall).run()
                flush(trial.env)


class Catcher(logging.Handler):
    """Odoo turns the error of a request into a page, and logs it."""

    error: BaseException | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.levelno >= logging.ERROR:
            self.error = self.error or record.exc_info[1]


def client_for(env: Any) -> tuple[Any, Any]:
    """Gives a browser that calls Odoo within this process, and a session of the user."""
    http = module("http")
    session = http.root.session_store.new()
    if hasattr(http, "get_default_session"):
        session.update(http.get_default_session())
    session.update(db=env.cr.dbname, uid=env.uid, login=env.user.login, context=dict(env["res.users"].context_get()))
    session["session_token"] = env.user._compute_session_token(session.sid)
    http.root.session_store.save(session)
    response_class = importlib.import_module("werkzeug.wrappers").Response
    return importlib.import_module("werkzeug.test").Client(http.root, response_class, use_cookies=False), session


def controllers(base: Any) -> list[Any]:
    return [found for kind in base.__subclasses__() for found in (kind, *controllers(kind))]


def routes_of(trial: Trial) -> dict[str, Any]:
    """Gives the addon's routes for GET by their paths."""
    found = {}
    for kind in filter(trial.has_code, controllers(module("http").Controller)):
        for method in vars(kind).values():
            routing = getattr(method, "original_routing", None) or getattr(method, "routing", None) or {}
            if routing.get("type", "http") == "http" and "GET" in (routing.get("methods") or ["GET"]):
                found.update(dict.fromkeys(routing.get("routes", ()), method))
    return found


def get_routes(trial: Trial, env: Any) -> None:
    for path, method in routes_of(trial).items():
        if not trial.wants(path):
            continue
        with trial.step("routes", path, "get " + path) as step:
            step.may_refuse = True
            parameters = list(inspect.signature(method).parameters.values())[1:]
            if "<" in path or any(
                one.default is one.empty and one.kind == one.POSITIONAL_OR_KEYWORD for one in parameters
            ):
                raise Impossible("it needs parameters")
            if any(one.kind == one.VAR_KEYWORD or one.default is None for one in parameters):
                step.doubt = "it may need parameters" if uses_parameters(method, parameters) else ""
            (client, session), catcher = client_for(env), Catcher()
            trial.undo()
            logging.getLogger().addHandler(catcher)
            try:
                status = client.get(path, headers={"Cookie": "session_id=" + session.sid}).status_code
            finally:
                logging.getLogger().removeHandler(catcher)
                module("http").root.session_store.delete(session)
            if status >= SERVER_ERROR:
                raise catcher.error or Impossible(f"it answers with the status {status}, and logs no cause")


def uses_parameters(method: Any, parameters: list[inspect.Parameter]) -> bool:
    body = inspect.getsource(inspect.unwrap(method)).split("):", 1)[-1]
    return "request.params" in body or any(one.name in body for one in parameters)
