"""A throwaway copy of a database and its filestore, which lasts until the input ends."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import ols_config
from ols_config import module
from ols_events import emit
from ols_fault import Fault

SESSIONS = "SELECT 1 FROM pg_stat_activity WHERE datname = %s AND backend_type = 'client backend'"
NAME = "^oduit_scratch_[0-9a-f]{16}$"


class Server:
    def __init__(self) -> None:
        self.settings = module("sql_db").connection_info_for("postgres")[1]
        connection = importlib.import_module("psycopg2").connect(**self.settings)
        connection.autocommit = True
        self.cursor = connection.cursor()

    def ask(self, query: str, *args: Any) -> list[Any]:
        self.cursor.execute(query, args or None)
        return [row[0] for row in self.cursor] if self.cursor.description else []

    def claim(self, name: str) -> bool:
        """PostgreSQL holds this lock for as long as the copy's keeper lives."""
        return bool(self.ask("SELECT pg_try_advisory_lock(hashtext(%s))", name)[0])

    def drop(self, name: str) -> None:
        shutil.rmtree(filestore(name), ignore_errors=True)
        self.ask("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s AND usename = user", name)
        self.ask(f"DROP DATABASE IF EXISTS {quoted(name)}")

    def sweep(self) -> None:
        """Drops the copies whose keepers were killed."""
        query = "SELECT datname FROM pg_database WHERE datname ~ %s AND pg_get_userbyid(datdba) = user"
        for name in self.ask(query, NAME):
            if self.claim(name):
                self.drop(name)

    def copy(self, original: str, name: str) -> None:
        deadline = time.monotonic() + 2.5  # by when oduit-ls's own idle connections have left
        while self.ask(SESSIONS, original) and time.monotonic() < deadline:
            time.sleep(0.05)
        if self.ask(SESSIONS, original):
            self.copy_in_use(original, name)
        else:
            self.ask(f"CREATE DATABASE {quoted(name)} TEMPLATE {quoted(original)}")
        if filestore(original).is_dir():
            shutil.copytree(filestore(original), filestore(name))

    def copy_in_use(self, original: str, name: str) -> None:
        """A template must have no session, and we end nobody's."""
        if not (shutil.which("pg_dump") and shutil.which("pg_restore")):
            raise Fault("scratch_failed", f"{original} is in use, and there is no pg_dump to copy it with")
        (collation,) = self.ask("SELECT datcollate FROM pg_database WHERE datname = %s", original)
        create = f"CREATE DATABASE {quoted(name)} TEMPLATE template0 ENCODING 'unicode' LC_COLLATE %s"
        self.ask(create, collation)
        keys = ("host", "port", "user", "password", "sslmode")
        env = {**os.environ, **{"PG" + key.upper(): str(self.settings[key]) for key in keys if self.settings.get(key)}}
        with subprocess.Popen(["pg_dump", "-Fc", "-Z0"], env={**env, "PGDATABASE": original}, stdout=-1) as dump:
            restore = ["pg_restore", "--no-owner", "--no-acl", "--no-comments", "--exit-on-error", "--dbname=" + name]
            restored = subprocess.run(restore, env=env, stdin=dump.stdout, stderr=subprocess.PIPE, check=False)
        if dump.returncode or restored.returncode:
            raise Fault("scratch_failed", f"pg_dump of {original} failed: {restored.stderr.decode(errors='replace')}")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def filestore(name: str) -> Path:
    return Path(module("tools").config.filestore(name))


def keep(spec: dict[str, Any], task: dict[str, Any]) -> None:
    (name,) = task["names"]
    if not re.match(NAME, name):
        raise Fault("scratch_failed", f"{name} is no name for a copy")
    ols_config.configure(spec)
    server = Server()
    server.sweep()
    server.claim(name)
    try:
        server.copy(spec["name"], name)
        with contextlib.suppress(BrokenPipeError):
            emit("ready")
        sys.stdin.buffer.read()
    finally:
        Server().drop(name)  # the first connection may be lost by now
