"""Runs odoo-bin once for each line of input, each time in a copy of a process that has imported Odoo already.

The arguments are the paths of odoo-bin and a config, the addons path, the path of all Odoo's own addons, and the addons
to import beforehand. A line of input is {"arguments": [...], "log": path}. Its answer is a line with the exit status.
"""

import gc
import importlib
import importlib.machinery
import json
import os
import runpy
import signal
import sys

PATIENCE_IN_SECONDS = 600

launcher, config, addons_path, own_addons, *addons = sys.argv[1:]


class OtherAddons:
    """Lets Python import any of Odoo's addons, as it can for users. On the addons path they would slow each install."""

    @staticmethod
    def find_spec(name, path, target=None):
        if name.rpartition(".")[0] == "odoo.addons":
            return importlib.machinery.PathFinder.find_spec(name, own_addons.split(","))
        return None


sys.meta_path.append(OtherAddons)
sys.path.insert(0, os.path.dirname(launcher))
gc.disable()
importlib.import_module("odoo.cli")
tools = importlib.import_module("odoo.tools")
modules = importlib.import_module("odoo.modules.module")
tools.config._parse_config(["--config", config, "--addons-path", addons_path])
modules.initialize_sys_path()
for addon in addons:
    modules.load_openerp_module(addon)

for line in sys.stdin:
    request = json.loads(line)
    child = os.fork()
    if child == 0:
        log = os.open(request["log"], os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        os.dup2(log, 1)
        os.dup2(log, 2)
        signal.alarm(PATIENCE_IN_SECONDS)
        # Byte code is known by size and second, and would outlive a slip.
        sys.dont_write_bytecode = True
        importlib.invalidate_caches()
        sys.argv = [launcher, *request["arguments"]]
        wanted = sys.argv[sys.argv.index("--init") + 1] if "--init" in sys.argv else ""
        if sys.argv[sys.argv.index("--database") + 1] == "trial" and f"odoo.addons.{wanted}" in sys.modules:
            raise RuntimeError("a dependency has imported the undamaged addon")
        try:
            runpy.run_path(launcher, run_name="__main__")
        except SystemExit as end:
            os._exit(1 if end.code else 0)
        os._exit(0)
    print(os.waitpid(child, 0)[1], flush=True)
