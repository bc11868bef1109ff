"""Loads a program's modules from the first line of stdin, so that a container needs no file of ours."""

import json
import sys
import types

del sys.path[0]  # the working directory, where a folder named odoo may be anything
for name, source in json.loads(sys.stdin.buffer.readline()):
    sys.modules[name] = types.ModuleType(name)
    exec(compile(source, f"<{name}>", "exec"), vars(sys.modules[name]))
sys.modules[name].main()
