"""The keeper of a scratch copy: it copies a database and its filestore, and drops both when its input ends."""

from __future__ import annotations

import contextlib
import os
import queue
import re
import shutil
import signal
import threading
from concurrent import futures
from typing import Any

import ols_config
from ols_config import module
from ols_copy import copy_database
from ols_events import emit
from ols_fault import Fault, fault_of
from ols_filestore import FilestoreCopy, filestore
from ols_session import RUN_AGAIN, Session, failure, quoted, some_of

NAME = "^oduit_scratch_[0-9a-f]{16}$"
ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGINT", "SIGHUP") if hasattr(signal, name)]

# The keeper waits for these, and for the names of signals.
COPYING_ENDED, INPUT_ENDED = "the copying has ended", "the input has ended"

OWN_COPIES = "SELECT datname FROM pg_database WHERE datname ~ %s AND pg_get_userbyid(datdba) = current_user"
# A database whose drop was interrupted has this limit of connections, and can only be dropped again.
CAN_BE_ALTERED = "SELECT datconnlimit <> -2 FROM pg_database WHERE datname = %s"
# The sessions on a copy, and that of its pg_dump, which outlives a keeper that is killed.
SESSIONS = "SELECT pid FROM pg_stat_activity WHERE %s IN (datname, application_name) AND usesysid IS NOT NULL"


def explain(error: Exception) -> Fault:
    """A fault of ours already explains the errors behind it."""
    return error if isinstance(error, Fault) else fault_of(error, "scratch_failed")


def connect() -> Session:
    """Connects to the database postgres. No other would do, since Odoo connects to it whenever it starts."""
    try:
        return Session("postgres")
    except Exception as error:
        fault = explain(error)
        if fault.fields["kind"] == "database_unreachable" or '"postgres"' not in str(error):
            raise
        raise failure(
            f"Odoo needs to connect to the database postgres, and cannot: {fault}",
            "Have a superuser run `GRANT CONNECT ON DATABASE postgres TO` the role of db_user. "
            "That database must exist, and pg_hba.conf must let the role in.",
        ) from None


def claim(server: Session, name: str) -> bool:
    """Takes the lock that marks a copy as in use. PostgreSQL releases it when the session ends."""
    return bool(server.value("SELECT pg_try_advisory_lock(hashtext(%s))", name))


def shut_out(server: Session, name: str) -> bool:
    """Lets no new session into a copy and ends those that it has. It reports whether it could end them all."""
    if server.value(CAN_BE_ALTERED, name):
        server.rows(f"ALTER DATABASE {quoted(name)} ALLOW_CONNECTIONS false IS_TEMPLATE false")
    ended_all = True
    for (pid,) in server.rows(SESSIONS, name):
        try:
            server.rows("SELECT pg_terminate_backend(%s)", pid)
        except server.connection.ProgrammingError:  # the session is another role's
            ended_all = False
    return ended_all


def remove(server: Session, name: str, wait_for_others: bool) -> None:
    """Removes the filestore first, since only the database tells a later run that something was left."""
    ended_all = shut_out(server, name)
    shutil.rmtree(filestore(name), ignore_errors=True)
    try:
        if ended_all or wait_for_others:
            server.rows(f"DROP DATABASE IF EXISTS {quoted(name)}")  # this waits five seconds for sessions to leave
            return
    except server.connection.OperationalError as error:
        if not error.pgcode or not server.visitors(name):
            raise
    raise failure(
        f"it is in use by {some_of(server.visitors(name))}, whom the role {server.role} could not disconnect; "
        f"once they have left, `dropdb {name}` also removes it"
    )


def sweep(server: Session) -> None:
    """Drops the copies that earlier runs have left. One that cannot be dropped does not hold up this run."""
    for (name,) in server.rows(OWN_COPIES, NAME):
        if claim(server, name):
            try:
                remove(server, name, wait_for_others=False)
            except (Fault, server.connection.Error) as error:
                cause = explain(error)
                emit("warning", message=f"the scratch copy {name} of an earlier run could not be dropped: {cause}")
            server.rows("SELECT pg_advisory_unlock(hashtext(%s))", name)


def drop(name: str) -> None:
    """Uses a new connection, since the one that made the copy may be lost by now."""
    try:
        with contextlib.closing(connect()) as server:
            # A keeper that was killed holds the lock until PostgreSQL has finished its CREATE DATABASE.
            server.rows("SET lock_timeout = '5min'")
            server.rows("SELECT pg_advisory_lock(hashtext(%s))", name)
            remove(server, name, wait_for_others=True)
    except Exception as error:
        emit("not_dropped", message=str(explain(error)))
        return
    if os.path.exists(filestore(name)):
        emit("warning", message=f"the filestore of the scratch copy could not be removed: delete {filestore(name)}")
    emit("dropped")


def listen() -> queue.SimpleQueue[str]:
    """Turns the end of the input, and the signals that would end this process, into messages."""
    messages: queue.SimpleQueue[str] = queue.SimpleQueue()

    def await_end_of_input() -> None:
        os.read(0, 1)
        messages.put(INPUT_ENDED)

    threading.Thread(target=await_end_of_input, daemon=True).start()
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda received, _: messages.put(signal.Signals(received).name))
    return messages


def copy_unless_stopped(server: Session, original: str, name: str, messages: queue.SimpleQueue[str]) -> None:
    def copy() -> None:
        sweep(server)
        copy_database(server, original, name)
        FilestoreCopy(original, name, server.brake).make()

    with futures.ThreadPoolExecutor(1) as thread:
        copying = thread.submit(copy)
        copying.add_done_callback(lambda _: messages.put(COPYING_ENDED))
        message = messages.get()
        if message == COPYING_ENDED:
            copying.result()
            return
        # PostgreSQL ignores a cancellation that comes just before its query, so once may not be enough.
        while not copying.done():
            server.brake.pull()
            futures.wait([copying], timeout=0.1)
    raise failure(f"the copying was stopped from outside ({message})", RUN_AGAIN)


def name_of_copy(task: dict[str, Any]) -> str:
    (name,) = task["names"]
    if not re.match(NAME, name):
        raise failure(f"{name} is no name for a copy")
    return str(name)


def keep(spec: dict[str, Any], task: dict[str, Any]) -> None:
    name = name_of_copy(task)
    ols_config.configure(spec)
    server = connect()
    claim(server, name)
    messages = listen()
    emit("copying")
    try:
        copy_unless_stopped(server, spec["name"], name, messages)
        emit("ready")
        # A signal does not take the copy from under its run: Odoo would create an empty database in its place.
        while messages.get() != INPUT_ENDED:
            pass
    finally:
        server.close()
        drop(name)


def drop_for_killed_keeper(spec: dict[str, Any], task: dict[str, Any]) -> None:
    listen()  # so that no signal ends the drop halfway
    ols_config.configure(spec)
    drop(name_of_copy(task))


def reveal(database: str) -> None:
    """Adds a copy to the list of databases of the Odoo that runs on it, which picks it from there for HTTP."""
    if not re.match(NAME, database):
        return
    service = module("service.db")
    list_databases = service.list_dbs
    service.list_dbs = lambda force=False: sorted({*list_databases(force), database})


TASKS = {"scratch": keep, "drop_scratch": drop_for_killed_keeper}
