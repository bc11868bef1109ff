"""Odoo as a library: its configuration, and a registry that is loaded once. No server is started."""

from __future__ import annotations

import contextlib
import logging
import re
import sys
from collections.abc import Iterator
from typing import Any

import ols_config
import ols_readonly
from ols_config import module
from ols_fault import Fault, describe, fault_of

UNDEFINED = ("42703", "42P01")  # a column, a table

# Odoo 14 does not signal an update from the command line, and no series a replaced database.
FINGERPRINT = """SELECT (SELECT oid FROM pg_database WHERE datname = current_database()), max(write_date),
    count(*) FILTER (WHERE state = 'installed') FROM ir_module_module"""

COLUMNS = """SELECT relname, attname FROM pg_attribute JOIN pg_class ON attrelid = pg_class.oid
    WHERE relkind IN ('r', 'p', 'v') AND attnum > 0 AND NOT attisdropped AND pg_table_is_visible(attrelid)"""


class Odoo:
    def __init__(self, spec: dict[str, Any]) -> None:
        sys.path[:0] = spec["import_from"]
        ols_readonly.enforce()
        logging.disable()
        module("models")
        self.series = ols_config.series()
        self.name = spec["name"]
        ols_config.configure(spec)
        self.registry: Any = None
        self.fingerprint = None
        self.missing: dict[tuple[str, str], set[str]] = {}  # the modules behind each model's absent columns
        self.not_loaded: list[str] = []

    @contextlib.contextmanager
    def cursor(self, timeout_ms: int) -> Iterator[Any]:
        with contextlib.closing(module("sql_db").db_connect(self.name).cursor()) as cursor:
            cursor.execute("SET LOCAL statement_timeout = %s", [timeout_ms])
            yield cursor

    def disconnect(self) -> None:
        module("sql_db").close_all()

    def load(self, timeout_ms: int) -> None:
        registry_class = module("modules.registry").Registry
        # Each of these would write.
        registry_class.signal_changes = registry_class._signal_changes = lambda *_: None
        module("modules").reset_modules_state = module("modules.loading").reset_modules_state = lambda _: None
        with self.cursor(timeout_ms) as cursor:
            cursor.execute(FINGERPRINT)
            self.fingerprint = cursor.fetchone()
            cursor.execute(COLUMNS)
            columns = set(cursor.fetchall())
            cursor.execute("SELECT name FROM ir_module_module WHERE state IN ('installed', 'to upgrade', 'to remove')")
            installed = {name for (name,) in cursor.fetchall()}
            cursor.execute("SELECT substring(latest_version FROM '[0-9]+') FROM ir_module_module WHERE name = 'base'")
            (series,) = cursor.fetchone() or [None]
        if series and int(series) != self.series:
            raise Fault("wrong_series", f"the database is of Odoo {series}, but the source is Odoo {self.series}")
        if ols_config.holds("LoadingResumesUpdates"):
            self.leave_updates_pending()
        self.check_columns_at_setup(registry_class, columns)
        self.registry = registry_class(self.name)
        self.not_loaded = sorted(installed - self.registry._init_modules - {"studio_customization"})

        def outdated(*_args: Any, **_settings: Any) -> None:
            raise Fault("outdated", "the database's registry has changed")

        registry_class.new = outdated  # a fresh process also gets the source as it is now

    def leave_updates_pending(self) -> None:
        """Before 19, Odoo takes up a pending update whenever it loads, and runs its migration scripts."""
        graph_class = module("modules.graph").Graph
        read_states = graph_class.update_from_db

        def read_as_installed(graph: Any, cursor: Any) -> None:
            read_states(graph, cursor)
            for addon in graph.values():
                if addon.state == "to upgrade":
                    addon.state = "installed"

        graph_class.update_from_db = read_as_installed

    def check_columns_at_setup(self, registry_class: Any, columns: set[tuple[str, str]]) -> None:
        """Keeps a field that is not in the database yet from being fetched along with the others."""
        name = "_setup_models__" if hasattr(registry_class, "_setup_models__") else "setup_models"
        setup = getattr(registry_class, name)

        def setup_and_check(registry: Any, *args: Any, **settings: Any) -> None:
            setup(registry, *args, **settings)
            for model in registry.values():
                for field in model._fields.values() if model._auto and not model._abstract else ():
                    if field.store and field.column_type and (model._table, field.name) not in columns:
                        field.prefetch = False
                        self.missing[model._name, field.name] = {field._module or model._original_module}

        setattr(registry_class, name, setup_and_check)

    @contextlib.contextmanager
    def environment(self, timeout_ms: int) -> Iterator[Any]:
        with ols_config.environments():
            if not ols_config.holds("TransactionsSignal"):
                self.registry.check_signaling()
            with self.cursor(timeout_ms) as cursor:
                cursor.execute(FINGERPRINT)
                if cursor.fetchone() != self.fingerprint:
                    raise Fault("outdated", "the database's modules have changed")
                yield module("api").Environment(cursor, 1, {})

    def explain(self, error: BaseException, otherwise: str) -> Fault:
        fault = fault_of(error, otherwise)
        detail = str(fault)
        if not isinstance(error, Fault):
            fault.fields["errors"] = describe(error)
        if fault.fields["sqlstate"] not in UNDEFINED:
            return fault
        words = set(re.findall(r"\w+", detail))
        named = [
            modules
            for (model, field), modules in self.missing.items()
            if field in words or field == "id" and model.replace(".", "_") in words
        ]
        behind = set().union(*(named or self.missing.values()))
        return Fault("update_needed", detail, known=behind) if behind else fault
