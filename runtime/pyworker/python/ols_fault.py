"""The failures that the Go side knows by kind."""

from __future__ import annotations

import traceback
from collections.abc import Iterable
from typing import Any

MAX_TEXT = 100_000
KEPT_FRAMES = 100


class Fault(Exception):
    def __init__(
        self,
        kind: str,
        detail: str,
        name: str = "",
        known: Iterable[str] = (),
        sqlstate: str = "",
        remedies: Iterable[str] = (),
    ) -> None:
        super().__init__(detail)
        self.fields: dict[str, Any] = {"kind": kind, "detail": detail, "name": name, "known": sorted(known)}
        self.fields.update(sqlstate=sqlstate, remedies=list(remedies))


INSUFFICIENT_PRIVILEGE = "42501"

# A failure to connect has no SQLSTATE in psycopg2.
KIND_BY_WORDS = {
    "authentication failed": "authentication_failed",
    "no password supplied": "authentication_failed",
    "no pg_hba.conf entry": "authentication_failed",
    'role "': "authentication_failed",
    'database "': "database_not_found",
}


def causes(error: BaseException | None) -> list[BaseException]:
    """Lists an error and those behind it, the first to happen first."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.insert(0, error)
        error = error.__cause__ or error.__context__
    return chain


def describe(error: BaseException) -> list[dict[str, Any]]:
    """Lists an error and those behind it, the last to happen first."""
    return [link(cause) for cause in reversed(causes(error))]


def link(error: BaseException) -> dict[str, Any]:
    frames = [
        {"file": frame.filename, "line": frame.lineno or 0, "function": frame.name, "source": frame.line or ""}
        for frame in traceback.extract_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename:  # lxml's too
        frames.append({"file": error.filename, "line": error.lineno or 0, "source": (error.text or "").strip()})
    if len(frames) > 2 * KEPT_FRAMES:  # the test is among the first, and the cause among the last
        del frames[KEPT_FRAMES:-KEPT_FRAMES]
    return {
        "type": type(error).__name__,
        "message": str(error)[:MAX_TEXT],
        "frames": frames,
        "has_cause": error.__cause__ is not None,
    }


def fault_of(error: BaseException, otherwise: str) -> Fault:
    for cause in causes(error):
        first_line = str(cause).strip().split("\n")[0]
        if isinstance(cause, Fault):
            return cause
        if getattr(cause, "pgcode", None):
            return Fault("", first_line, sqlstate=str(getattr(cause, "pgcode", "")))
        # A server that crashed gives a plain DatabaseError.
        if type(cause).__name__ in ("OperationalError", "InterfaceError", "DatabaseError"):
            if "permission denied for database" in str(cause):
                return Fault("", first_line, sqlstate=INSUFFICIENT_PRIVILEGE)
            kinds = [kind for words, kind in KIND_BY_WORDS.items() if words in str(cause)]
            return Fault([*kinds, "database_unreachable"][0], first_line)
    if type(error).__name__ == "AccessError":
        return Fault("access_denied", " ".join(str(error).split()))
    return Fault(otherwise, f"{type(error).__name__}: {error}")
