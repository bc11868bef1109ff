"""The connections to PostgreSQL that make and drop a scratch copy, and the means to stop a copy halfway."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Callable
from typing import Any

from ols_config import module
from ols_fault import Fault

# A role's own time limits would cut a long copy short, or end the session whose lock marks a copy as in use.
LIFT_TIME_LIMITS = """SELECT set_config(name, '0', false) FROM pg_settings
    WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout', 'idle_session_timeout')"""

RUN_AGAIN = "Run the command again."


def failure(cause: str, *remedies: str) -> Fault:
    return Fault("scratch_failed", cause, remedies=remedies)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def some_of(names: list[str]) -> str:
    """Lists the first few names, and counts the rest."""
    shown = 5
    rest = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest


class Brake:
    """Lets one thread stop the queries, programs and loops that another thread is running."""

    def __init__(self) -> None:
        self.pulled = False
        self.stoppers: list[Callable[[], Any]] = []

    def pull(self) -> None:
        self.pulled = True
        for stop in self.stoppers:
            with contextlib.suppress(Exception):  # what it would stop may be over
                stop()

    def check(self) -> None:
        if self.pulled:
            raise failure("the copying was stopped")


class Session:
    """A connection with Odoo's settings, on which each statement commits by itself."""

    def __init__(self, database: str, brake: Brake | None = None) -> None:
        self.settings = module("sql_db").connection_info_for(database)[1]
        own_settings = {"application_name": "oduit-ls", "connect_timeout": 10}
        self.connection = importlib.import_module("psycopg2").connect(**{**self.settings, **own_settings})
        self.connection.autocommit = True
        self.brake = brake or Brake()
        self.brake.stoppers.append(self.connection.cancel)
        self.rows(LIFT_TIME_LIMITS)
        self.role: str = self.value("SELECT current_user")

    def rows(self, query: str, *args: Any) -> list[Any]:
        self.brake.check()
        with self.connection.cursor() as cursor:
            cursor.execute(query, args or None)
            return list(cursor) if cursor.description else []

    def value(self, query: str, *args: Any) -> Any:
        """Returns the first column of the first row, or None if there is no row."""
        return next((row[0] for row in self.rows(query, *args)), None)

    def visitors(self, database: str) -> list[str]:
        """Describes who is connected to a database. Autovacuum has no role, and leaves when it is in the way."""
        # PostgreSQL hides most other columns of another role's sessions, backend_type among them.
        query = "SELECT usename, pid FROM pg_stat_activity WHERE datname = %s AND usesysid IS NOT NULL ORDER BY pid"
        return [f"{role} (process {pid})" for role, pid in self.rows(query, database)]

    def close(self) -> None:
        self.connection.close()
