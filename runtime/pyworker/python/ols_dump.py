"""Copies a database with pg_dump and pg_restore, which need no session to leave it.

A role that is no superuser may be unable to read or to create some objects. The restore goes on without them, and
the two catalogues are compared afterwards: a loss of something of Odoo's is a failure, and any other is a warning.
"""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
import tempfile
from typing import IO, Any, NamedTuple

from ols_config import module
from ols_events import emit
from ols_fault import Fault
from ols_session import RUN_AGAIN, Brake, Session, failure, quoted, some_of

LOCK_PATIENCE_SECONDS = 60

# The tables, views and sequences of Odoo's. A model with a table name of its own is known by its key to res_users.
ODOO_RELATIONS = """SELECT oid FROM pg_class WHERE pg_table_is_visible(oid) AND (
    relname ~ '^(ir_|base_.*signaling|orm_signaling)'
    OR regexp_replace(relname, '_id_seq$', '') IN (
        SELECT replace(model, '.', '_') FROM ir_model UNION SELECT name FROM ir_model_relation)
    OR oid IN (SELECT conrelid FROM pg_constraint WHERE confrelid = to_regclass('res_users')))"""

# What users have added to a database, less the members of extensions. Each row has the fields of a CatalogObject.
OBJECTS = """SELECT type, identity, relation, essential FROM (
    SELECT tableoid, oid, 0::oid AS relation, false AS essential FROM pg_extension
    UNION ALL SELECT tableoid, oid, 0, false FROM pg_proc
    UNION ALL SELECT tableoid, oid, 0, false FROM pg_event_trigger
    UNION ALL SELECT tableoid, oid, oid, true FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm', 'S', 'f')
    UNION ALL SELECT 'pg_class'::regclass, indexrelid, indrelid, indisunique FROM pg_index WHERE indisvalid
    UNION ALL SELECT tableoid, oid, conrelid, true FROM pg_constraint WHERE conislocal AND contype NOT IN ('n', 't')
    UNION ALL SELECT tableoid, oid, tgrelid, false FROM pg_trigger WHERE NOT tgisinternal
) found, pg_identify_object(found.tableoid, found.oid, 0)
WHERE found.oid >= 16384 AND coalesce(schema, '') !~ '^pg_'
    AND found.oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
ORDER BY type <> 'extension', relation <> found.oid, found.oid"""

UNREADABLE = """SELECT pg_class.oid, format('%I.%I', nspname, relname)
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'S') AND nspname !~ '^(pg_|information_schema$)' AND NOT (
    has_schema_privilege(relnamespace, 'USAGE') AND has_table_privilege(pg_class.oid, 'SELECT')
    AND NOT row_security_active(pg_class.oid))
ORDER BY 2"""

FOREIGN_LARGE_OBJECTS = "SELECT count(*) FROM pg_largeobject_metadata WHERE NOT pg_has_role(lomowner, 'USAGE')"

IMMUTABLE_UNACCENT = """SELECT pronamespace::regnamespace::text FROM pg_proc
    WHERE proname = 'unaccent' AND pronargs = 1 AND provolatile = 'i'
    AND oid IN (SELECT objid FROM pg_depend WHERE deptype = 'e')"""

# Comments are kept: Odoo stores the definition of each constraint in one, and replaces a constraint that has none.
NOT_RESTORED = ["--no-owner", "--no-acl", "--no-tablespaces", "--no-security-labels"]

# How pg_restore reports a statement that failed. The groups are the server's error and the statement's first word.
REFUSAL = re.compile(r"could not execute query: \S+ +([^\n]*).*?Command was:\s+(\w+)", re.DOTALL)


class CatalogObject(NamedTuple):
    kind: str
    name: str
    relation: int  # the table, view or sequence that it is or belongs to, or 0
    essential: bool  # whether that relation behaves differently without it

    def __str__(self) -> str:
        return f"the {self.kind} {self.name}"


class Dump:
    def __init__(self, original: str, name: str, obstacle: str, way_around: str, brake: Brake) -> None:
        """Reads what there is to copy. The obstacle says why PostgreSQL cannot clone the database itself."""
        self.original, self.name, self.brake = original, name, brake
        self.obstacle, self.way_around = obstacle, way_around
        with contextlib.closing(Session(original, brake)) as session:
            self.role, self.settings = session.role, session.settings
            self.server_version = session.connection.server_version // 10_000
            self.pg_dump, self.pg_restore = self.find_program("pg_dump"), self.find_program("pg_restore")
            self.unreadable: dict[int, str] = dict(session.rows(UNREADABLE))
            self.odoo_relations = {oid for (oid,) in session.rows(ODOO_RELATIONS)}
            self.refuse_if_odoo_is_unreadable()
            self.foreign_large_objects = session.value(FOREIGN_LARGE_OBJECTS)
            self.unaccent_schema = session.value(IMMUTABLE_UNACCENT)
            self.objects = [CatalogObject(*row) for row in session.rows(OBJECTS)]

    def find_program(self, name: str) -> str:
        try:
            return str(module("tools.misc").find_pg_tool(name))
        except Exception:  # Odoo raises nothing narrower
            raise self.lacks_client(f"Odoo finds no {name}") from None

    def lacks_client(self, cause: str) -> Fault:
        return failure(
            f"{self.obstacle}, so it has to be copied with pg_dump, but {cause}",
            f"Install the client programs of PostgreSQL {self.server_version} or later where Odoo runs. "
            "Put them first on PATH, or name their folder as pg_path in odoo.conf.",
            self.way_around,
        )

    def refuse_if_odoo_is_unreadable(self) -> None:
        names = [name for oid, name in self.unreadable.items() if oid in self.odoo_relations]
        if names:
            raise failure(
                f"the role {self.role} may not read all of {some_of(names)}, which Odoo needs",
                f"Have their owner run `GRANT SELECT ON {names[0]} TO {quoted(self.role)}` for each, "
                "or set db_user to their owner.",
            )

    def restore(self) -> None:
        if self.unaccent_schema:
            self.make_unaccent_immutable()
        complaints = self.transfer()
        if self.unreadable:
            names = some_of(list(self.unreadable.values()))
            emit("warning", message=f"the copy lacks {names}, which the role {self.role} may not read")
        if self.foreign_large_objects:
            emit("warning", message="the copy has no large objects, since some belong to another role")
        if complaints:
            self.judge_losses(complaints)

    def make_unaccent_immutable(self) -> None:
        """Repeats what Odoo did so that indexes may use the function. A dump leaves out changes to extensions."""
        with contextlib.closing(Session(self.name, self.brake)) as copy:
            with contextlib.suppress(copy.connection.ProgrammingError):  # only a superuser may
                copy.rows(
                    f"CREATE EXTENSION IF NOT EXISTS unaccent SCHEMA {self.unaccent_schema};"
                    f"ALTER FUNCTION {self.unaccent_schema}.unaccent(text) IMMUTABLE"
                )

    def start(self, command: list[str], database: str, **streams: Any) -> subprocess.Popen[bytes]:
        keys = ("host", "port", "user", "password", "sslmode")
        environment = {
            **os.environ,
            **{"PG" + key.upper(): str(self.settings[key]) for key in keys if self.settings.get(key)},
            "PGDATABASE": database,
            "PGAPPNAME": self.name,  # by which the drop of the copy finds these sessions
            # Each statement of the restore commits, and none of them needs to wait for the disk.
            "PGOPTIONS": os.environ.get("PGOPTIONS", "") + " -c synchronous_commit=off",
            "LC_ALL": "C",  # the programs' own messages are read below
        }
        process = subprocess.Popen([*command, "--no-password"], env=environment, **streams)
        self.brake.stoppers.append(process.terminate)  # the program then cancels its query too
        return process

    def transfer(self) -> str:
        """Pipes the dump into the copy. It returns what pg_restore said of the statements that failed."""
        dump = [self.pg_dump, "--format=custom", "--compress=0", "--no-publications", "--no-subscriptions"]
        dump.append(f"--lock-wait-timeout={LOCK_PATIENCE_SECONDS * 1000}")
        dump += ["--exclude-table=" + table for table in self.unreadable.values()]
        if self.foreign_large_objects:
            dump.append("--no-blobs")
        restore = [self.pg_restore, "--dbname=" + self.name, *NOT_RESTORED]
        with tempfile.TemporaryFile() as dump_log, tempfile.TemporaryFile() as restore_log:
            with self.start(dump, self.original, stdout=subprocess.PIPE, stderr=dump_log) as dumping:
                restoring = self.start(restore, self.name, stdin=dumping.stdout, stderr=restore_log)
            restoring.wait()
            dump_said, restore_said = text_of(dump_log), text_of(restore_log)
        self.brake.check()
        # If pg_restore ends first, pg_dump dies of the broken pipe without a word.
        if dumping.returncode and dump_said:
            raise self.dump_failure(dump_said)
        reached_the_end = restoring.returncode == 0 or "errors ignored on restore" in restore_said
        if restoring.returncode < 0 or dumping.returncode < 0 and "end of file" in restore_said:
            raise failure("the copying was stopped from outside: a signal ended pg_dump or pg_restore", RUN_AGAIN)
        rows_refused = re.search("COPY failed.*", restore_said)
        if dumping.returncode or rows_refused or not reached_the_end:
            cause = rows_refused[0] if rows_refused else restore_said.rpartition("pg_restore: ")[2]
            raise failure(f"{self.obstacle}, and pg_restore could not load its dump: {cause}", self.way_around)
        return restore_said if restoring.returncode else ""

    def dump_failure(self, said: str) -> Fault:
        versions = re.search(r"server version: (\S+).*pg_dump version: ([\d.]+)", said)
        if versions:
            return self.lacks_client(f"{self.pg_dump} is of version {versions[2]} and the server of {versions[1]}")
        if "LOCK TABLE" in said and "permission denied" not in said:
            return failure(
                f"pg_dump could not lock the tables of {self.original} for reading: {said[:300]}",
                "Try again when the update or transaction that is changing them has ended.",
            )
        return failure(f"{self.obstacle}, and pg_dump could not read it: {said[-1000:]}", self.way_around)

    def judge_losses(self, complaints: str) -> None:
        with contextlib.closing(Session(self.name, self.brake)) as copy:
            restored = {(kind, identity) for kind, identity, _, _ in copy.rows(OBJECTS)}
        lost = [
            found
            for found in self.objects
            if (found.kind, found.name) not in restored and found.relation not in self.unreadable
        ]
        # The first errors are the causes, since extensions and types are restored before what uses them.
        refusals = [error for error, command in REFUSAL.findall(complaints) if command in ("CREATE", "ALTER")]
        errors = some_of(list(dict.fromkeys(refusals)))
        needed = [str(found) for found in lost if found.essential and found.relation in self.odoo_relations]
        if needed:
            raise failure(
                f"{self.obstacle}, so it has to be copied with pg_dump, but the role {self.role} could not create "
                f"{needed[0]}, which Odoo needs. PostgreSQL said: {errors}",
                self.way_around,
                "If an extension was refused, set db_user to a superuser, or have the server's administrator "
                "add `trusted = true` to the extension's control file.",
            )
        if lost:
            names = some_of([str(found) for found in lost])
            emit("warning", message=f"the copy lacks {names}, which Odoo can do without. PostgreSQL said: {errors}")


def text_of(log: IO[bytes]) -> str:
    log.seek(0)
    return log.read().decode(errors="replace").strip()
