"""Serves a fixed set of calls as JSON-RPC on stdio, one at a time."""

from __future__ import annotations

import json
import os
import queue
import re
import sys
import threading
from typing import Any, BinaryIO

import ols_access
import ols_profile
import ols_schema
from ols_fault import Fault, fault_of
from ols_odoo import Odoo
from ols_records import Reading

READS = {
    "query": Reading.query,
    "record": Reading.record,
    "count": Reading.count,
    "fields": ols_schema.fields,
    "model": ols_schema.model_facts,
    "field": ols_schema.field_facts,
    "access": ols_access.explain,
    "profile": ols_profile.profile,
}


def read_calls(calls: queue.Queue[dict[str, Any]]) -> None:
    """The end of the input ends even a call that hangs: in a container, no signal of the host's would."""
    while True:
        header = sys.stdin.buffer.readline()
        if not header:
            os._exit(0)
        sys.stdin.buffer.readline()
        message = json.loads(sys.stdin.buffer.read(int(header.split(b":")[1])))
        if "id" in message:
            calls.put(message)


def rows(odoo: Odoo, params: dict[str, Any]) -> Any:
    """Runs one of oduit-ls's own queries, for a PostgreSQL that only the container can reach."""
    query = re.sub(r"\$(\d+)", r"%(\1)s", params["sql"].replace("%", "%%"))
    with odoo.cursor(params["timeout_ms"]) as cursor:
        cursor.execute(query, {str(i + 1): value for i, value in enumerate([*params["args"], ""])})
        return json.loads(cursor.fetchone()[0])


def answer(odoo: Odoo, method: str, params: dict[str, Any]) -> Any:
    if method == "rows":
        return rows(odoo, params)
    if method == "disconnect":
        odoo.disconnect()
        return None
    if method == "load":
        odoo.load(params["timeout_ms"])
        return sorted(odoo.registry._init_modules)
    with odoo.environment(params["timeout_ms"]) as env:
        reading = Reading(odoo, env, params["question"])
        data = READS[method](reading)
    behind = {
        field: sorted(modules) for (model, field), modules in odoo.missing.items() if model == reading.model._name
    }
    return {"data": data, "left_out": reading.left_out, "not_in_database": behind, "not_loaded": odoo.not_loaded}


def answer_or_reconnect(odoo: Odoo, method: str, params: dict[str, Any]) -> Any:
    """Odoo's pool does not notice that a connection is from before a crash of PostgreSQL."""
    try:
        return answer(odoo, method, params)
    except Exception as error:
        if method == "load" or fault_of(error, "").fields["kind"] != "database_unreachable":
            raise
    odoo.disconnect()
    return answer(odoo, method, params)


def send(out: BinaryIO, call: dict[str, Any], outcome: dict[str, Any]) -> None:
    body = json.dumps({"jsonrpc": "2.0", "id": call["id"], **outcome}, ensure_ascii=False).encode(errors="replace")
    out.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    out.flush()


def refuse(out: BinaryIO, call: dict[str, Any], fault: Fault) -> None:
    send(out, call, {"error": {"code": 1, "message": str(fault), "data": fault.fields}})


def main() -> None:
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what an addon prints is no answer
    calls: queue.Queue[dict[str, Any]] = queue.Queue()
    threading.Thread(target=read_calls, args=[calls], daemon=True).start()
    start = calls.get()
    try:
        odoo = Odoo(start["params"])
    except BaseException as error:  # Odoo exits on a bad configuration
        refuse(out, start, fault_of(error, "odoo_unavailable"))
        os._exit(1)
    send(out, start, {"result": None})
    while True:
        try:
            call = calls.get(timeout=start["params"]["idle_seconds"])
        except queue.Empty:
            odoo.disconnect()
            call = calls.get()
        try:
            send(out, call, {"result": answer_or_reconnect(odoo, call["method"], call["params"])})
        except Exception as error:
            refuse(out, call, odoo.explain(error, "registry_failed" if call["method"] == "load" else "query_failed"))
