"""Have Odoo's own loaders read each addon of a folder, and print what came of it as JSON.

Usage: judge.py ODOO_ROOT DATABASE FOLDER. Nothing is committed.
"""

import csv
import importlib
import json
import logging
import os
import sys
from typing import Any, Dict, List

root, database, folder = sys.argv[1:]
sys.path.insert(0, root)

import odoo.api  # noqa: E402
import odoo.modules.module  # noqa: E402
import odoo.modules.registry  # noqa: E402
import odoo.release  # noqa: E402
import odoo.tools  # noqa: E402

SERIES = odoo.release.version_info[0]


class Complaints(logging.Handler):
    """Keeps the warnings and errors that Odoo logs."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.lines: List[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(f"{record.levelname} {record.name}: {record.getMessage()}")


def read_manifest(addon: str) -> Any:
    if SERIES < 16:
        return odoo.modules.module.load_information_from_description_file(addon)
    return odoo.modules.module.get_manifest(addon)


def load(env: Any, addon: str) -> List[str]:
    """Load an addon's manifest, Python and data, and name each class and record that results."""
    manifest = read_manifest(addon)
    if not manifest or not manifest["installable"]:
        raise LookupError("Odoo does not find the addon")
    code = importlib.import_module(f"odoo.addons.{addon}")
    loaded = [name for name, value in vars(code).items() if isinstance(value, type)]
    for file in manifest["data"]:
        odoo.tools.convert_file(env if SERIES >= 17 else env.cr, addon, file, {}, mode="init")
    # The search also writes what is pending, so that the database's constraints have their say.
    return sorted(loaded + env["ir.model.data"].search([("module", "=", addon)]).mapped("name"))


def main() -> None:
    odoo.tools.config.parse_config(["--config", os.devnull, "--data-dir", os.path.join(folder, ".data")])
    csv.field_size_limit(500 << 20)  # as Odoo's server does when it starts
    registry = odoo.modules.registry.Registry(database)
    # The addons come in sight only now, since a broken manifest would keep the registry from loading.
    importlib.import_module("odoo.addons").__path__.append(folder)
    complaints = Complaints()
    logging.getLogger().handlers = [complaints]
    verdicts: Dict[str, Any] = {}
    with registry.cursor() as cursor:
        env = odoo.api.Environment(cursor, 1, {})
        for addon in sorted(name for name in os.listdir(folder) if not name.startswith(".")):
            complaints.lines = []
            verdicts[addon] = {"log": complaints.lines}
            try:
                verdicts[addon]["loaded"] = load(env, addon)
            except Exception as error:
                verdicts[addon]["refusal"] = f"{type(error).__name__}: {error}"
            env.clear()
            cursor.rollback()
    json.dump(verdicts, sys.stdout)


if SERIES < 15:
    with odoo.api.Environment.manage():
        main()
else:
    main()
