"""What a run can be asked to do. Each task is a process of its own."""

from __future__ import annotations

import base64
import contextlib
import importlib
import inspect
import io
import logging
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ols_config
import ols_events
from ols_config import module
from ols_fault import Fault
from ols_odoo import Odoo


def server(spec: dict[str, Any], task: dict[str, Any]) -> None:
    """Is odoo-bin."""
    with measuring(task["cover"]):
        command, service = module("cli.server"), module("service.server")
        preload = service.preload_registries
        if task["exercise"]:
            importlib.import_module("ols_trial").go_offline()

        def preload_and_report(names: list[str]) -> Any:
            if module("tools").config["test_enable"]:
                ols_events.follow_tests(task["stop_on_error"], task["profile"])
            status = preload(names)
            registry = module("modules.registry").Registry.registries.get(spec["name"])
            if registry is not None:
                ols_events.emit("loaded", names=list(registry.updated_modules), total=len(registry._init_modules))
            if task["exercise"] and not status and task["exercise"]["module"] in registry._init_modules:
                importlib.import_module("ols_exercise").exercise(registry, task["exercise"])
            return status

        service.preload_registries = preload_and_report
        command.main([*ols_config.prepare(spec), *task["arguments"], f"--http-port={free_port()}"])


def free_port() -> int:
    """Only a process beside Odoo can tell. Tests open HTTP whatever the flags say."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def measuring(addon: str) -> Iterator[None]:
    if not addon:
        yield
        return
    try:
        library = importlib.import_module("coverage")
    except ImportError:
        raise Fault("coverage_missing", "Odoo's Python lacks the package coverage") from None
    meter = library.Coverage(data_file=None, config_file=False, include=[f"*/{addon}/*"])
    meter.start()
    try:
        yield
    finally:
        meter.stop()
        root = Path(module("modules.module").get_module_path(addon))
        for path in sorted(root.rglob("*.py")):
            name = path.relative_to(root)
            if name.parts[0] not in ("tests", "migrations", "upgrades", "__manifest__.py"):
                with contextlib.suppress(library.CoverageException):  # a file that is not Python
                    _, statements, _, missing, _ = meter.analysis2(str(path))
                    ols_events.emit("coverage", name=name.as_posix(), total=len(statements), lines=missing)


def refuse_pending_changes(database: str) -> None:
    """Odoo 20 would carry them out when it loads, which nobody has asked for."""
    with contextlib.closing(module("sql_db").db_connect(database).cursor()) as cursor:
        cursor.execute("SELECT name FROM ir_module_module WHERE state LIKE 'to %' ORDER BY name")
        names = ", ".join(name for (name,) in cursor.fetchall())
    if names:
        raise RuntimeError(f"an install, update or removal is pending for {names}; finish or cancel it first")


@contextlib.contextmanager
def transaction(spec: dict[str, Any], task: dict[str, Any]) -> Iterator[Any]:
    ols_config.configure(spec, *task["arguments"])
    module("netsvc").init_logger()
    module("service.server").load_server_wide_modules()
    with ols_config.environments():
        if ols_config.holds("TransactionsSignal"):
            refuse_pending_changes(spec["name"])
        registry = module("modules.registry").Registry(spec["name"])
        with registry.cursor() as cursor:
            yield module("api").Environment(cursor, 1, {})
        if not ols_config.holds("TransactionsSignal"):
            registry.signal_changes()


def uninstall(spec: dict[str, Any], task: dict[str, Any]) -> None:
    with transaction(spec, task) as env:
        env["ir.module.module"].search([("name", "in", task["names"])]).button_immediate_uninstall()


def trigger(spec: dict[str, Any], task: dict[str, Any]) -> None:
    with transaction(spec, task) as env:
        env.ref(task["names"][0]).method_direct_trigger()


def load_languages(spec: dict[str, Any], task: dict[str, Any]) -> None:
    with transaction(spec, task) as env:
        for code in task["names"]:
            module("tools.translate").load_language(env.cr, code)


def import_terms(spec: dict[str, Any], task: dict[str, Any]) -> None:
    with transaction(spec, task) as env:
        for file in task["files"]:
            values = {"name": file["language"], "code": file["language"], "overwrite": task["overwrite"]}
            values.update(filename=file["name"], data=file["content"])
            env["base.language.import"].create(values).import_lang()


def pass_over_unreadable_catalogs() -> None:
    """From 16 on, an export reads the addons' own .po files, and would fail on the one that it is about to repair."""
    translations = getattr(module("tools.translate"), "CodeTranslations", None)
    if translations is None:
        return
    read = translations._read_code_translations_file

    def read_or_warn(file: Any, *args: Any) -> Any:
        try:
            return read(file, *args)
        except Exception as error:
            logging.getLogger(__name__).warning("Odoo cannot load %s as it is: %s", file.name, error)
            return {}

    translations._read_code_translations_file = staticmethod(read_or_warn)


def export_terms(spec: dict[str, Any], task: dict[str, Any]) -> None:
    odoo = Odoo(spec)  # which cannot write
    logging.disable(logging.NOTSET)
    module("netsvc").init_logger()
    pass_over_unreadable_catalogs()
    odoo.load(0)
    export = module("tools.translate").trans_export
    with odoo.environment(0) as env:
        source = env if "env" in inspect.signature(export).parameters else env.cr
        for file in task["files"]:
            content = io.BytesIO()
            export(file["language"] or None, file["modules"], content, file["format"], source)
            ols_events.emit("file", name=file["name"], content=base64.b64encode(content.getvalue()).decode())


TASKS = {task.__name__: task for task in (server, uninstall, trigger, load_languages, import_terms, export_terms)}
