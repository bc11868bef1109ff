"""Tells Odoo's routing map, and what serves a sample URL of each pattern. Run by `odoo-bin shell`."""

import inspect
import re
import threading
import types
from typing import Any
from unittest import mock

from odoo.addons.base.models import ir_http
from werkzeug.exceptions import HTTPException
from werkzeug.routing import Map, Rule

SAMPLES = {"int": "7", "model": "7", "models": "7,8", "float": "1.5", "path": "some/thing"}


def routing_map(env: Any) -> Map:
    """Odoo finds the registry through the thread, and up to 15 through the request."""
    threading.current_thread().dbname = env.cr.dbname
    with mock.patch.object(ir_http, "request", types.SimpleNamespace(registry=env.registry)):
        return env["ir.http"].routing_map()


def describe(rule: Rule) -> dict[str, Any]:
    endpoint = rule.endpoint
    method = getattr(endpoint, "func", None) or endpoint.method
    chain = [cls for cls in type(method.__self__).__mro__ if inspect.isfunction(vars(cls).get(method.__name__))]
    return {
        "path": rule.rule,
        "type": endpoint.routing["type"],
        "auth": endpoint.routing["auth"],
        "methods": [verb.upper() for verb in endpoint.routing["methods"] or []],
        "csrf": endpoint.routing["type"] == "http" and bool(endpoint.routing.get("csrf", True)),
        "website": bool(endpoint.routing.get("website")),
        "chain": [f"{cls.__module__.split('.')[2]} {cls.__name__}.{method.__name__}" for cls in chain],
    }


def sample_of(placeholder: re.Match[str]) -> str:
    converter, arguments = placeholder.groups()
    if converter == "any":
        return arguments.split(",")[0].strip(" '\"")
    length = re.search(r"length=(\d+)", arguments or "")
    return SAMPLES.get(converter, "w" * int(length[1]) if length else "word")


def requests(rules: Map) -> list[dict[str, Any]]:
    """Models are not looked up, since that needs a request."""
    found = []
    with mock.patch.object(rules.converters["model"], "to_python"), mock.patch.object(
        rules.converters["models"], "to_python"
    ):
        for rule in rules.iter_rules():
            url = re.sub(r"<(?:(\w+)(?:\((.*?)\))?:)?\w+>", sample_of, rule.rule)
            verb = (rule.endpoint.routing["methods"] or ["GET"])[0].upper()
            try:
                served, _ = rules.bind("localhost").match(url, verb, return_rule=True)
            except HTTPException:
                continue
            found.append({"url": url, "verb": verb, "route": describe(served)})
    return found


def answer(env: Any) -> dict[str, Any]:
    rules = routing_map(env)
    return {"routes": [describe(rule) for rule in rules.iter_rules()], "requests": requests(rules)}
