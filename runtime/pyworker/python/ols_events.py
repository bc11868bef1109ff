"""Tells the Go side what Odoo does, as lines of JSON. They depend on no log level or format."""

from __future__ import annotations

import json
import logging
import os
import threading
import traceback
from typing import Any

from ols_config import holds, module

MAX_TEXT = 100_000
KEPT_FRAMES = 100
LOADING = "Loading module %s (%d/%d)"

channel = os.dup(1)
turn = threading.Lock()


def emit(event: str, **fields: Any) -> None:
    line = memoryview(json.dumps({"event": event, **fields}, ensure_ascii=False).encode(errors="replace") + b"\n")
    with turn:
        while line:
            line = line[os.write(channel, line) :]


def describe(error: BaseException) -> list[dict[str, Any]]:
    """Lists an error and those behind it, the last to happen first."""
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in chain:
        chain.append(cause)
        cause = cause.__cause__ or cause.__context__
    return [link(cause) for cause in chain]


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


def raised(error: BaseException | None) -> dict[str, Any]:
    if error is None:
        return {}
    text = "".join(traceback.format_exception(type(error), error, error.__traceback__))
    return {"errors": describe(error), "traceback": text[-MAX_TEXT:]}


class Reporter(logging.Handler):
    muted = False  # while Odoo logs a test's failure, which has an event of its own

    def emit(self, record: logging.LogRecord) -> None:
        if record.msg == LOADING and isinstance(record.args, tuple):
            emit("module", name=record.args[0], done=record.args[1], total=record.args[2])
        elif record.levelno >= logging.WARNING and not self.muted:
            try:
                message = record.getMessage()
            except (TypeError, ValueError):
                message = str(record.msg)
            place = {"file": record.pathname, "line": record.lineno}
            details = raised(record.exc_info[1] if record.exc_info else None)
            emit("log", level=record.levelno, name=record.name, message=message[:MAX_TEXT], place=place, **details)


def follow_log() -> None:
    logging.getLogger().addHandler(Reporter())


def follow_tests(stop_on_error: bool) -> None:
    result_class = module("tests.result" if holds("TestResultModule") else "tests.runner").OdooTestResult
    running: list[Any] = []  # more than one where a test runs tests of its own
    failed: list[Any] = []
    start, stop, skip, log = (getattr(result_class, n) for n in ("startTest", "stopTest", "addSkip", "logError"))

    def counts(result: Any) -> bool:
        return (not running or running[0] is result) and not getattr(result, "_soft_fail", False)

    def start_test(result: Any, test: Any) -> None:
        if not running:
            emit("test", name=test.id())
        running.append(result)
        start(result, test)

    def stop_test(result: Any, test: Any) -> None:
        del running[-1:]
        stop(result, test)

    def add_skip(result: Any, test: Any, reason: str) -> None:
        if counts(result):
            emit("skip", name=getattr(test, "test_case", test).id())
        skip(result, test, reason)

    def log_error(result: Any, flavour: str, test: Any, error: Any) -> None:
        if counts(result):
            failed.append(test)
            emit("failure", name=getattr(test, "test_case", test).id(), message=flavour, **raised(error[1]))
        Reporter.muted = True
        try:
            log(result, flavour, test, error)
        finally:
            Reporter.muted = False

    result_class.startTest, result_class.stopTest = start_test, stop_test
    result_class.addSkip, result_class.logError = add_skip, log_error
    if stop_on_error:
        result_class.shouldStop = property(lambda _: bool(failed), lambda _, __: None)
