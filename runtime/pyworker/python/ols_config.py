"""Gives Odoo the project's folders and connection settings, whatever its own files say."""

from __future__ import annotations

import contextlib
import importlib
import importlib.machinery
import os
import re
import threading
from pathlib import Path
from typing import Any

import ols_series  # written by pyworker.go, from the table in odoo/series


def module(name: str) -> Any:
    return importlib.import_module("odoo." + name)


def series() -> int:
    return int(re.sub(r"\D", "", str(module("release").version_info[0])))


def holds(fact: str) -> bool:
    """Says whether a row of the series table holds for this Odoo."""
    span = ols_series.FACTS[fact]
    return span["First"] <= min(series(), ols_series.NEWEST) <= (span["Last"] or ols_series.NEWEST)


def environments() -> Any:
    return module("api").Environment.manage() if holds("ManagedEnvironments") else contextlib.nullcontext()


# For each key, the variables that the entry point of Odoo's image tries in turn, and then its default.
IMAGE_SETTINGS = {
    "host": (("HOST", "DB_PORT_5432_TCP_ADDR"), "db"),
    "port": (("PORT", "DB_PORT_5432_TCP_PORT"), "5432"),
    "user": (("USER", "DB_ENV_POSTGRES_USER", "POSTGRES_USER"), "odoo"),
    "password": (("PASSWORD", "DB_ENV_POSTGRES_PASSWORD", "POSTGRES_PASSWORD"), "odoo"),
}


def is_odoo_image() -> bool:
    return "HOST" in os.environ or "PASSWORD_FILE" in os.environ or {"ODOO_RC", "ODOO_VERSION"} <= set(os.environ)


def image_setting(key: str) -> str:
    variables, default = IMAGE_SETTINGS[key]
    if key == "password" and os.environ.get("PASSWORD_FILE"):
        in_file = Path(os.environ["PASSWORD_FILE"]).read_text(encoding="utf-8").rstrip("\n")
        if in_file:
            return in_file
    return next((os.environ[name] for name in variables if os.environ.get(name)), default)


def database_settings(spec: dict[str, Any], config: Any) -> dict[str, Any]:
    """In a container, what is not given stays as it is there."""
    if not spec["contained"]:
        return {key: value or False for key, value in spec["database"].items()}
    settings = {key: value for key, value in spec["database"].items() if value}
    # The entry point of Odoo's image turns its settings into flags, and `exec` passes it by.
    if is_odoo_image():
        for key in IMAGE_SETTINGS:
            if not (key in settings or config["db_" + key] or os.environ.get("PG" + key.upper())):
                settings[key] = image_setting(key)
    return settings


def keep_byte_code_out_of(roots: list[str]) -> None:
    """A read or a test must leave the project's files as they are. Odoo's own folders keep their cache, for speed."""
    own = [root for root in roots if not any(Path(root, name).is_dir() for name in ("base", "web"))]
    spared = tuple(os.path.join(spelling, "") for root in own for spelling in (root, os.path.realpath(root)))
    loader: Any = importlib.machinery.SourceFileLoader
    write = loader.set_data

    def write_unless_spared(self: Any, path: str, data: bytes, **settings: Any) -> None:
        if not path.startswith(spared):
            write(self, path, data, **settings)

    loader.set_data = write_unless_spared


def prepare(spec: dict[str, Any]) -> list[str]:
    """Returns the first arguments for Odoo, and amends what it will make of them."""
    config = module("tools").config
    roots = [root for root in spec["addons_path"] if any(Path(root).glob("*/__manifest__.py"))]
    keep_byte_code_out_of(roots)
    arguments = [f"--{flag}={spec[key]}" for flag, key in (("config", "conf"), ("data-dir", "data_dir")) if spec[key]]
    if roots and not spec["contained"]:
        arguments.append("--addons-path=" + ",".join(roots))
    parse = config._parse_config

    def parse_and_amend(given: Any = None) -> Any:
        parsed = parse(given)
        if spec["contained"]:  # it may have addons that the host does not know
            theirs = config["addons_path"]
            config["addons_path"] = ",".join([theirs, *roots]) if isinstance(theirs, str) else [*theirs, *roots]
        for key, value in database_settings(spec, config).items():
            config["db_" + key] = value
        # These belong to the server that the same odoo.conf may be running.
        config["db_replica_host"], config["logfile"], config["pidfile"] = None, "", ""
        config["syslog"], config["log_db"], config["dev_mode"] = False, "", []
        return parsed

    config._parse_config = parse_and_amend
    return arguments


def configure(spec: dict[str, Any], *more: str) -> None:
    """Is for Odoo as a library."""
    config = module("tools").config
    config.parse_config([*prepare(spec), *more])
    config["test_enable"], config["load_language"] = False, None
    vars(threading.current_thread())["dbname"] = spec["name"]


def flush(env: Any) -> None:
    (env.flush_all if hasattr(env, "flush_all") else env["base"].flush)()


def forget_values(env: Any, with_changes: bool = False) -> None:
    """Empties the ORM's cache, as at the start of a request."""
    if not with_changes:
        flush(env)
    env.clear()
