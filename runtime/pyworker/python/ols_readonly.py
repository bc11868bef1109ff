"""Makes every connection of this process read-only in PostgreSQL.

The default for transactions is not enough: Odoo 19 sets the mode of each cursor it opens. Nor is
a read-only cursor of our own, since Odoo and addons open theirs. So it is done beneath them all.
"""

from __future__ import annotations

import importlib
import os
import re
from typing import Any

# Odoo 19 runs this at each start. A row there would also make it finish an interrupted update.
START_UP_WRITE = "DELETE FROM ir_config_parameter WHERE key='base.partially_updated_database'"

# Odoo 20 asks this at each start, and then finishes the install, update or removal that it finds.
PENDING_CHANGES = re.compile(
    r"\s*SELECT name, state\s+FROM ir_module_module\s+WHERE state IN \('to upgrade', 'to install', 'to remove'\)"
)


def starts_an_update(query: Any) -> bool:
    return isinstance(query, str) and (query == START_UP_WRITE or bool(PENDING_CHANGES.match(query)))


def enforce() -> None:
    psycopg2: Any = importlib.import_module("psycopg2")
    real_connect = psycopg2.connect

    def execute(cursor: Any, query: Any, params: Any = None) -> Any:
        harmless = "SELECT 1 WHERE false" if starts_an_update(query) else query
        return psycopg2.extensions.cursor.execute(cursor, harmless, params)

    cursor_class = type("Cursor", (psycopg2.extensions.cursor,), {"execute": execute})

    def connect(*args: Any, connection_factory: Any = None, **settings: Any) -> Any:
        base = connection_factory or psycopg2.extensions.connection

        def set_session(connection: Any, isolation_level: Any = None, readonly: Any = None, **others: Any) -> None:
            base.set_session(connection, isolation_level, readonly=True, **others)

        def set_attribute(connection: Any, name: str, value: Any) -> None:
            base.__setattr__(connection, name, True if name == "readonly" else value)

        factory = type("Connection", (base,), {"set_session": set_session, "__setattr__": set_attribute})
        connection = real_connect(*args, connection_factory=factory, **settings)
        connection.cursor_factory = connection.cursor_factory or cursor_class
        return connection

    psycopg2.connect = connect
    # Not as a parameter, by which Odoo's pool would fail to recognise its connections.
    os.environ["PGOPTIONS"] = os.environ.get("PGOPTIONS", "") + " -c default_transaction_read_only=on"
