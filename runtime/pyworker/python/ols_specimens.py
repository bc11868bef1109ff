"""Chooses the records that a report is printed for, and fills one in so that it reaches more of the templates."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from ols_config import flush, forget_values
from ols_samples import BARE, LINKED, first_of_company, lines_of, make, plain_value

RECORDS = 3
STATES = 3
CANDIDATES = 30
DEEPEST = 2
VARIANTS = 10
CONDITION = re.compile(r"""\st-(?:el)?if="([^"]*)\"""")
EXPRESSION = re.compile(r"""\st-[\w-]+="([^"]*)\"""")


def fullest(model: Any, domain: list[Any]) -> Any:
    """Prefers records that have lines, so that loops are entered, and adds records in other states."""
    names = [field.name for field in lines_of(model)]
    candidates = model.search(domain, limit=CANDIDATES)
    ranked = candidates.sudo().sorted(lambda record: -sum(bool(record[name]) for name in names))
    chosen = ranked[:RECORDS]
    for record in ranked if "state" in model._fields else ():
        if record.state not in chosen.mapped("state") and len(chosen) < RECORDS + STATES:
            chosen |= record
    return model.browse(chosen.ids)


def names_in(templates: Any) -> set[str]:
    """Lists the words after a dot in the templates' expressions, among which are the fields that they print."""
    expressions = EXPRESSION.findall("".join(templates.mapped("arch_db")))
    return set(re.findall(r"\.(\w+)", " ".join(expressions)))


def give_value(record: Any, field: Any, manner: int) -> None:
    other = record.env[field.comodel_name] if field.relational else None
    if other is None:
        record.write({field.name: plain_value(record, field)})
    elif field in lines_of(record):
        make(other, manner, given={field.inverse_name: record.id})
    elif field.type != "one2many":
        found = first_of_company(other, field.domain if isinstance(field.domain, list) else [])
        record[field.name] = found or make(other, manner)


def fill_in(record: Any, names: set[str], depth: int = 0) -> None:
    """Gives a value to each empty field of those names, also in the first line and behind links, if Odoo accepts it."""
    for field in record._fields.values():
        is_writable = field.store and not field.readonly and field.type not in ("selection", "binary")
        is_loop = field.comodel_name == record._name
        for manner in (BARE, LINKED) if field.relational else (BARE,):
            if field.name in names and is_writable and not is_loop and not record[field.name]:
                with contextlib.suppress(Exception), record.env.cr.savepoint():
                    give_value(record, field, manner)
    for field in record._fields.values() if depth < DEEPEST else ():
        is_followed = field.name in names or depth == 0 and field in lines_of(record)
        if field.relational and field.store and is_followed and record[field.name]:
            fill_in(record[field.name][0], names, depth + 1)


def alternatives(record: Any, conditions: str) -> Iterator[tuple[str, Any]]:
    """Gives the values for which the conditions ask, and which the record does not have."""
    for name in dict.fromkeys(re.findall(r"\.(\w+)", conditions)):
        field = record._fields.get(name)
        if field is None or not field.store or field.type in ("one2many", "many2many", "binary"):
            continue
        if field.type == "selection":
            yield from (
                (name, value)
                for value in field.get_values(record.env)
                if value != record[name] and f"'{value}'" in conditions
            )
        elif field.type == "boolean":
            yield name, not record[name]
        if field.type != "boolean" and record[name] and not field.required:
            yield name, False


def variants_of(record: Any, templates: Any) -> Iterator[None]:
    """Changes one field at a time, of the record or of a first line, so that other branches of the templates are taken.

    The value is put into the table, since the ORM may refuse it or act on it.
    """
    conditions = " ".join(CONDITION.findall("".join(templates.mapped("arch_db"))))
    holders = [record[field.name][0] for field in lines_of(record) if record[field.name]]
    changes = [(holder, *change) for holder in (*holders, record) for change in alternatives(holder, conditions)]
    cursor = record.env.cr
    for holder, name, value in changes[:VARIANTS]:
        flush(record.env)
        cursor.execute("SAVEPOINT variant")
        column = value if value is not False or holder._fields[name].type == "boolean" else None
        try:
            cursor.execute(f'UPDATE "{holder._table}" SET "{name}" = %s WHERE id = %s', [column, holder.id])
        except Exception:  # A constraint of the table may refuse it too.
            cursor.execute("ROLLBACK TO SAVEPOINT variant")
            continue
        forget_values(record.env)
        yield
        forget_values(record.env, with_changes=True)
        cursor.execute("ROLLBACK TO SAVEPOINT variant")
