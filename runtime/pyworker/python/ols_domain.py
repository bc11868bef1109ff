"""Checks what a caller wrote against the model, before Odoo sees it."""

from __future__ import annotations

import re
from typing import Any

from ols_fault import Fault
from ols_secrets import is_secret

OPERATORS = (
    "=", "!=", "<>", "<", "<=", ">", ">=", "=?", "in", "not in", "child_of", "parent_of", "any", "not any", "access",
    "like", "not like", "ilike", "not ilike", "=like", "not =like", "=ilike", "not =ilike",
)  # fmt: skip
ORDER = re.compile(r"\s*([\w.]+)(:\w+)?(\s+(asc|desc))?(\s+nulls\s+(first|last))?\s*", re.IGNORECASE)
MAX_DEPTH = 20


def field_named(model: Any, name: str) -> Any:
    if name not in model._fields:
        raise Fault("field_not_found", f"{model._name} has no field named {name}", name, model._fields)
    return model._fields[name]


def follow(model: Any, path: str) -> Any:
    """Returns the field at the end of a path by which records are chosen, ordered or grouped."""
    name, _, rest = path.partition(".")
    field = field_named(model, name)
    if is_secret(field) or name == "display_name" and is_secret(model._fields.get(model._rec_name)):
        raise Fault("secret_field", f"{model._name}.{name} holds secrets, so it cannot choose, order or group records")
    return follow(model.env[field.comodel_name], rest) if rest and field.relational else field


def check_domain(model: Any, domain: Any, depth: int = 0) -> list[Any]:
    if not isinstance(domain, list) or depth > MAX_DEPTH:
        raise Fault("invalid_domain", f"a domain is a list of conditions, nested at most {MAX_DEPTH} deep")
    wanted = 0  # operands
    for item in domain:
        wanted = max(wanted, 1) + {"&": 1, "|": 1, "!": 0}.get(item if isinstance(item, str) else "", -1)
    if wanted > 0:
        raise Fault("invalid_domain", "an operator such as | lacks one of its conditions")
    return [item if item in ("&", "|", "!") else check_condition(model, item, depth) for item in domain]


def check_condition(model: Any, condition: Any, depth: int) -> tuple[Any, ...]:
    if condition in ([0, "=", 1], [1, "=", 1]):
        return tuple(condition)
    if not isinstance(condition, list) or len(condition) != 3 or not isinstance(condition[0], str):
        raise Fault("invalid_domain", f"{str(condition)[:100]} is not of the form [field, operator, value]")
    path, operator, value = condition
    if operator not in OPERATORS or (operator == "access" and "ir.access" not in model.env):
        raise Fault("invalid_domain", f"{operator!r} is not an operator", str(operator), OPERATORS)
    field = follow(model, path)
    # Older series would drop the condition and return every record.
    if not (field.store or field.search or getattr(field, "compute_sql", None)):
        raise Fault("invalid_domain", f"{path} is not stored, so it cannot be searched")
    if operator in ("any", "not any"):
        if not field.relational:
            raise Fault("invalid_domain", f"{operator} needs a relational field, which {path} is not")
        value = check_domain(model.env[field.comodel_name], value, depth + 1)
    return path, operator, value


def check_order(model: Any, order: str) -> None:
    for term in order.split(",") if order else ():
        match = ORDER.fullmatch(term)
        if not match:
            raise Fault("invalid_input", f"{term.strip()!r} is not a field followed by asc or desc")
        if match[1] != "__count":
            field = follow(model, match[1])
            if not (field.store or field.related or getattr(field, "compute_sql", None)):
                raise Fault("invalid_input", f"{match[1]} is not stored, so it cannot order records")
