"""Tells the files of each bundle, and what Odoo's transpiler makes of each script. Run by `odoo-bin shell`."""

import ast
import glob
import importlib
import inspect
import os
import re
from typing import Any
from unittest import mock

from odoo.modules import module as modules


def manifest_of(addon: str) -> Any:
    read = getattr(modules, "get_manifest", None) or modules.load_information_from_description_file
    return read(addon)


def files_of(env: Any, bundle: str) -> list[str]:
    if "ir.asset" not in env:
        files, _ = env["ir.qweb"]._get_asset_content(bundle, {})
        return [file["url"] for file in files]
    paths = env["ir.asset"]._get_asset_paths
    parameters = inspect.signature(paths).parameters
    if "assets_params" in parameters:
        return [entry[0] for entry in paths(bundle, {})]
    entries = paths(bundle, **{kind: True for kind in ("css", "js", "xml") if kind in parameters})
    # Odoo 15 gives a template's place on the disk.
    return [path[max(0, path.rfind(f"/{addon}/static/")) :] for path, addon, _ in entries]


def bundles(env: Any, installed: list[str]) -> dict[str, Any]:
    """A bundle that Odoo cannot build by itself, as a part of another may be, has None."""
    if "ir.asset" in env:
        names = {name for addon in installed for name in manifest_of(addon).get("assets", {})}
        names.update(env["ir.asset"].search([]).mapped("bundle"))
    else:
        names = {"web.assets_common", "web.assets_backend", "web.assets_frontend", "web.report_assets_common"}
    found: dict[str, Any] = {}
    for name in names:
        try:
            found[name] = [path.lstrip("/") for path in files_of(env, name)]
        except ValueError:
            found[name] = None
    return found


def transpiled(transpiler: Any, url: str, text: str) -> dict[str, Any]:
    arguments = [url, text][-len(inspect.signature(transpiler.is_odoo_module).parameters) :]
    if not transpiler.is_odoo_module(*arguments):
        return {"names": []}
    code = transpiler.transpile_javascript(url, text)
    first = re.match(r"odoo\.define\((['\"`])(.*?)\1, (\[.*?\])?", code)
    alias = re.match(r"\s*odoo\.define\(`(.*?)`", transpiler.get_aliased_odoo_define_content("", text) or "")
    assert first
    return {"names": [first[2], *(alias.groups() if alias else [])], "needs": first[3] and ast.literal_eval(first[3])}


def scripts(addons: list[str]) -> dict[str, Any]:
    try:
        transpiler = importlib.import_module("odoo.tools.js_transpiler")
    except ImportError:
        return {}
    found = {}
    for addon in addons:
        root = modules.get_module_path(addon)
        for folder in ("src", "lib", "tests"):
            for path in glob.glob(f"{root}/static/{folder}/**/*.js", recursive=True):
                if os.path.isfile(path):
                    url = addon + path.removeprefix(root)
                    with open(path, encoding="utf-8", errors="replace") as file:
                        found[url] = transpiled(transpiler, f"/{url}", file.read())
    return found


def answer(env: Any) -> dict[str, Any]:
    installed = env["ir.module.module"].search([("state", "=", "installed")]).mapped("name")
    addons = modules.get_modules() if os.environ["THOROUGH"] else ["bus", "web_tour"]
    # Debian's Odoo has links to libraries of other packages, which the test bed lacks.
    with mock.patch("os.path.getmtime", return_value=0):
        return {"bundles": bundles(env, installed), "scripts": scripts(addons)}
