"""Serves Odoo on a loopback port until its input ends. The arguments are the path of odoo-bin, and Odoo's options.

It first prints {"address": ...}. A line of input is {"addon": name}. From then on the bundles hold only that addon, as
its files are now, and what it depends on. The answer is {"files": [...]}, the addon's paths in the web client's bundle.
"""

import functools
import gc
import importlib
import json
import os
import sys
import threading

from werkzeug.serving import make_server

launcher, *options = sys.argv[1:]
database = options[options.index("--database") + 1]

sys.path.insert(0, os.path.dirname(launcher))
gc.disable()
importlib.import_module("odoo.cli")
importlib.import_module("odoo.tools").config.parse_config(options)
importlib.import_module("odoo.service.server").load_server_wide_modules()
api = importlib.import_module("odoo.api")
http = importlib.import_module("odoo.http")
modules = importlib.import_module("odoo.modules.module")
registry = importlib.import_module("odoo.modules.registry").Registry(database)
bundles = importlib.import_module("odoo.addons.base.models.assetsbundle")
assets = importlib.import_module("odoo.addons.base.models.ir_asset")
gc.freeze()
gc.enable()

victim = None
active_addons = set()


def memoised(function, path_of):
    """Keeps the results of a function of one argument, except for the victim's files, which alone can change."""
    results = {}

    def call(argument):
        path = path_of(argument)
        if f"/{victim}/static/" in path:
            return function(argument)
        if path not in results:
            results[path] = function(argument)
        return results[path]

    return call


# To minify a script is also to read and transpile it.
bundles.JavascriptAsset.minify = memoised(bundles.JavascriptAsset.minify, lambda asset: asset.url)
bundles.XMLAsset._fetch_content = memoised(bundles.XMLAsset._fetch_content, lambda asset: asset.url)
assets._glob_static_file = memoised(assets._glob_static_file, str)
assets.IrAsset._get_active_addons_list = lambda self, **_: sorted(active_addons)


@functools.cache
def with_dependencies(addon):
    with registry.cursor() as cursor:
        record = api.Environment(cursor, 1, {})["ir.module.module"].search([("name", "=", addon)])
        names = record.dependencies_id.mapped("name")
    return {addon}.union(*map(with_dependencies, names))


def forget_bundles(env):
    if hasattr(modules, "Manifest"):
        modules.Manifest._get_manifest_from_addons.cache_clear()
    else:
        modules._get_manifest_cached.cache_clear()
    registry.clear_cache("assets")
    # Each bundle that has been replaced leaves some megabytes behind.
    env["ir.attachment"]._gc_file_store_unsafe()


def bundled_files(env):
    try:
        paths = [entry[0].lstrip("/") for entry in env["ir.asset"]._get_asset_paths("web.assets_web", {})]
    except Exception:
        # The browser will meet the same failure.
        return []
    return [path.partition("/")[2] for path in paths if path.startswith(f"{victim}/")]


server = make_server("127.0.0.1", 0, http.root, threaded=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(json.dumps({"address": f"http://127.0.0.1:{server.server_port}"}), flush=True)

for line in sys.stdin:
    victim = json.loads(line)["addon"]
    # Odoo installs base_setup by itself. It puts web first in the bundles, also for an addon that depends only on base.
    active_addons = with_dependencies(victim) | with_dependencies("base_setup")
    with registry.cursor() as cursor:
        env = api.Environment(cursor, 1, {})
        forget_bundles(env)
        files = bundled_files(env)
    print(json.dumps({"files": files}), flush=True)
