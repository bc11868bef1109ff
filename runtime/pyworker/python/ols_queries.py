"""Counts the queries that Odoo sends, and finds who sends them."""

from __future__ import annotations

import contextlib
import re
import sys
import time
from collections.abc import Iterator
from typing import Any

from ols_config import module

KEPT_CALLERS = 8
KEPT_GROUPS = 20
LONGEST_SQL = 600

LITERAL = re.compile(r"'(?:[^']|'')*'|\b\d+\b")
LIST = re.compile(r"(?:\?|%s)(?:, *(?:\?|%s))+")
EQUALITY = re.compile(r"\(+(?:\w+\.)?(\w+)\)?(?:::\w+)? = ")


class Group:
    """The queries of one shape that one line has sent."""

    def __init__(self, shape: str, callers: list[dict[str, Any]], sample: bytes) -> None:
        self.shape, self.callers, self.sample = shape, callers, sample
        self.count, self.seconds = 0, 0.0

    def described(self) -> dict[str, Any]:
        """Leaves out the sample, whose values may be secret."""
        return {"sql": self.shape[:LONGEST_SQL], "callers": self.callers, "count": self.count, "ms": ms(self.seconds)}


def ms(seconds: float) -> float:
    return round(1000 * seconds, 2)


def callers() -> list[dict[str, Any]]:
    """Lists the steps in addons that have led here, the innermost first."""
    found: list[dict[str, Any]] = []
    frame: Any = sys._getframe()
    while frame is not None and len(found) < KEPT_CALLERS:
        if frame.f_globals.get("__name__", "").startswith("odoo.addons."):
            found.append({"file": frame.f_code.co_filename, "line": frame.f_lineno, "function": frame.f_code.co_name})
        frame = frame.f_back
    return found


class Recording:
    def __init__(self) -> None:
        self.groups: dict[Any, Group] = {}
        self.seconds = 0.0

    @property
    def count(self) -> int:
        return sum(group.count for group in self.groups.values())

    def add(self, query: Any, sent: bytes, seconds: float) -> None:
        shape = LIST.sub("?", LITERAL.sub("?", " ".join(str(getattr(query, "code", query)).split())))
        steps = callers()
        key = (shape, *((step["file"], step["line"]) for step in steps))
        group = self.groups.setdefault(key, Group(shape, steps, sent))
        group.count += 1
        group.seconds += seconds

    def described(self) -> dict[str, Any]:
        repeated = sorted((group for group in self.groups.values() if group.count > 1), key=lambda group: -group.count)
        return {
            "queries": self.count,
            "ms": ms(self.seconds),
            "sql_ms": ms(sum(group.seconds for group in self.groups.values())),
            "repeated": [group.described() for group in repeated[:KEPT_GROUPS]],
        }


@contextlib.contextmanager
def recording() -> Iterator[Recording]:
    cursor_class, recorded = module("sql_db").Cursor, Recording()
    execute = cursor_class.execute

    def execute_and_note(cursor: Any, query: Any, *args: Any, **settings: Any) -> Any:
        started = time.perf_counter()
        result = execute(cursor, query, *args, **settings)
        recorded.add(query, cursor._obj.query or b"", time.perf_counter() - started)
        return result

    cursor_class.execute, begun = execute_and_note, time.perf_counter()
    try:
        yield recorded
    finally:
        cursor_class.execute, recorded.seconds = execute, time.perf_counter() - begun


def whole_scans(plan: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Gives each table that a plan reads whole, with each column that it compares there."""
    if "Relation Name" in plan and not {"Index Cond", "Recheck Cond"} & set(plan):
        for column in EQUALITY.findall(plan.get("Filter", "")):
            yield plan["Relation Name"], column
    for part in plan.get("Plans", ()):
        yield from whole_scans(part)


def plan_without_scans(cursor: Any, query: bytes) -> dict[str, Any]:
    """PostgreSQL rightly reads a small table whole. Told not to, it does so only for want of an index."""
    cursor.execute("SAVEPOINT planning")
    try:
        cursor.execute("SET LOCAL enable_seqscan = off")
        cursor._obj.execute(b"EXPLAIN (FORMAT JSON) " + query)
        return dict(cursor.fetchone()[0][0]["Plan"])
    except Exception:  # it may name a table that a test has made
        return {}
    finally:
        cursor.execute("ROLLBACK TO SAVEPOINT planning")


def missing_indexes(cursor: Any, registry: Any, groups: list[Group]) -> list[dict[str, Any]]:
    """Looks at the plans of the costliest queries. It names only fields whose values tell records apart."""
    models = {model._table: model for model in registry.values() if model._auto and not model._abstract}
    found: dict[tuple[str, str], dict[str, Any]] = {}
    reads = [group for group in groups if group.shape.upper().startswith("SELECT") and ";" not in group.shape]
    for group in sorted(reads, key=lambda group: -group.seconds)[:KEPT_GROUPS]:
        for table, column in whole_scans(plan_without_scans(cursor, group.sample)):
            field = models[table]._fields.get(column) if table in models else None
            if field is None or field.index or field.type not in ("many2one", "char", "many2one_reference"):
                continue
            cursor.execute("SELECT greatest(reltuples, 0)::bigint FROM pg_class WHERE oid = to_regclass(%s)", [table])
            facts = {"model": field.model_name, "field": column, "table": table, "rows": cursor.fetchone()[0]}
            found.setdefault((table, column), {**facts, "query": group.described()})
    return list(found.values())
