"""Makes the database of a scratch copy: PostgreSQL clones the original if it can, and else it is dumped."""

from __future__ import annotations

import time
from typing import Any

from ols_dump import Dump
from ols_events import emit
from ols_fault import Fault
from ols_session import Session, failure, quoted, some_of

LEAVING_SECONDS = 0.5  # PostgreSQL lists a session for a moment after we have closed it.
OBJECT_IN_USE = "55006"

# Odoo leaves templates out of its list of databases. So a running server neither runs the copy's scheduled
# actions, nor sends its mail, nor offers it at the login.
HIDDEN_FROM_ODOO = "IS_TEMPLATE true"

# The options of CREATE DATABASE by their columns in pg_database, which differ between versions of PostgreSQL.
LOCALE_OPTIONS = {
    "datcollate": "LC_COLLATE",
    "datctype": "LC_CTYPE",
    "daticulocale": "ICU_LOCALE",
    "daticurules": "ICU_RULES",
}
PROVIDERS = {"c": "libc", "i": "icu", "b": "builtin"}

# What ALTER DATABASE has set, followed by what ALTER ROLE has set for this role there, which wins.
SETTINGS = """SELECT unnest(setconfig) FROM pg_db_role_setting
    WHERE setdatabase = (SELECT oid FROM pg_database WHERE datname = %s)
    AND (setrole = 0 OR pg_get_userbyid(setrole) = current_user) ORDER BY setrole"""


def copy_database(server: Session, original: str, name: str) -> None:
    facts = server.value("SELECT to_jsonb(pg_database) FROM pg_database WHERE datname = %s", original)
    if facts is None:
        raise Fault("database_not_found", f'database "{original}" does not exist')
    if not server.value("SELECT rolcreatedb OR rolsuper FROM pg_roles WHERE rolname = current_user"):
        raise failure(
            f"the role {server.role} may not create databases",
            f"Have a superuser run `ALTER ROLE {quoted(server.role)} CREATEDB`, or set db_user to a role that may.",
        )
    obstacle = clone(server, original, name, facts)
    if obstacle:
        dump = Dump(original, name, *obstacle, server.brake)
        create_empty(server, name, facts)
        dump.restore()
    copy_settings(server, original, name)


def clone(server: Session, original: str, name: str, facts: dict[str, Any]) -> tuple[str, str] | None:
    """Clones the original. If it cannot, it returns why, and what the user can do about that."""
    if not server.value("SELECT pg_has_role(%s::oid, 'USAGE')", facts["datdba"]):
        owner = server.value("SELECT pg_get_userbyid(%s::oid)", facts["datdba"])
        return (
            f"the role {server.role} does not own {original}",
            f"Set db_user to its owner, {owner}, for whom PostgreSQL clones it whole while nobody is connected.",
        )
    visitors, deadline = server.visitors(original), time.monotonic() + LEAVING_SECONDS
    while visitors and time.monotonic() < deadline:
        time.sleep(0.05)
        visitors = server.visitors(original)
    if not visitors:
        try:
            create(server, name, f"TEMPLATE {quoted(original)}")
            return None
        except server.connection.OperationalError as error:
            if error.pgcode != OBJECT_IN_USE:
                raise
        visitors = server.visitors(original) or ["a prepared transaction, or a session that has left since"]
    return (
        f"{original} is in use by {some_of(visitors)}",
        f"End the sessions on {original}, such as a running Odoo's: PostgreSQL then clones it whole.",
    )


def create_empty(server: Session, name: str, facts: dict[str, Any]) -> None:
    """Creates a database with the encoding and the locale of the original."""
    options = {option: facts[column] for column, option in LOCALE_OPTIONS.items() if facts.get(column)}
    options["ENCODING"] = facts["encoding"]
    if "datlocprovider" in facts:
        provider = PROVIDERS[facts["datlocprovider"]]
        options["LOCALE_PROVIDER"] = provider
        if facts.get("datlocale"):
            options[provider.upper() + "_LOCALE"] = facts["datlocale"]
    create(server, name, "TEMPLATE template0 " + " ".join(option + " %s" for option in options), *options.values())


def create(server: Session, name: str, options: str, *values: Any) -> None:
    server.rows(f"CREATE DATABASE {quoted(name)} {options} {HIDDEN_FROM_ODOO}", *values)
    # Another role's session, such as a monitor's, could keep the copy from being dropped.
    server.rows(f"REVOKE ALL ON DATABASE {quoted(name)} FROM PUBLIC")


def copy_settings(server: Session, original: str, name: str) -> None:
    """Gives the copy the original's search_path and the like, which neither a clone nor a dump has."""
    for (setting,) in server.rows(SETTINGS, original):
        key, value = setting.split("=", 1)
        if key == "default_transaction_read_only":  # the copy is there to be written to
            continue
        try:
            # The two statements are one transaction, and the value is this session's only until that ends.
            alter = f"ALTER DATABASE {quoted(name)} SET {quoted(key)} FROM CURRENT"
            server.rows("SELECT set_config(%s, %s, true);" + alter, key, value)
        except server.connection.DatabaseError as error:
            reason = error.diag.message_primary
            emit("warning", message=f"the copy lacks the setting {key} of {original}: {reason}")
