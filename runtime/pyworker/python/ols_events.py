"""Tells the Go side what Odoo does, as lines of JSON. They depend on no log level or format."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import threading
import traceback
from collections.abc import Iterator
from typing import Any

from ols_config import holds, module
from ols_fault import MAX_TEXT, describe
from ols_queries import missing_indexes, recording

LOADING = "Loading module %s (%d/%d)"

channel = os.dup(1)
turn = threading.Lock()


def emit(event: str, **fields: Any) -> None:
    line = memoryview(json.dumps({"event": event, **fields}, ensure_ascii=False).encode(errors="replace") + b"\n")
    with turn:
        while line:
            line = line[os.write(channel, line) :]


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


@contextlib.contextmanager
def profiling(test: Any) -> Iterator[None]:
    with recording() as recorded:
        yield
    registry = module("modules.registry").Registry(vars(threading.current_thread())["dbname"])
    with contextlib.closing(module("sql_db").db_connect(registry.db_name).cursor()) as cursor:
        cursor.execute("SET LOCAL lock_timeout = 100")  # The class of the test may still hold its tables.
        missing = missing_indexes(cursor, registry, list(recorded.groups.values()))
    emit("profile", name=test.id(), profile={**recorded.described(), "missing_indexes": missing})


def follow_tests(stop_on_error: bool, profiles: bool) -> None:
    result_class = module("tests.result" if holds("TestResultModule") else "tests.runner").OdooTestResult
    running: list[Any] = []  # more than one where a test runs tests of its own
    failed: list[Any] = []
    measuring = contextlib.ExitStack()
    start, stop, skip, log = (getattr(result_class, n) for n in ("startTest", "stopTest", "addSkip", "logError"))

    def counts(result: Any) -> bool:
        return (not running or running[0] is result) and not getattr(result, "_soft_fail", False)

    def start_test(result: Any, test: Any) -> None:
        if not running:
            emit("test", name=test.id())
            if profiles:
                measuring.enter_context(profiling(test))
        running.append(result)
        start(result, test)

    def stop_test(result: Any, test: Any) -> None:
        del running[-1:]
        if not running:
            measuring.close()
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
        if holds("TestResultModule"):  # Some builds of these series never look at shouldStop.
            case_class = module("tests.case").TestCase
            run = case_class.run
            case_class.run = lambda test, result: result if failed else run(test, result)
