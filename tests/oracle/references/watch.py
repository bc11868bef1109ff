"""Runs Odoo, and writes down each place in an addon that reads or writes a field, with the model that it had."""

import atexit
import json
import os
import sys

sys.path.insert(0, os.environ["WATCH_ROOT"])

import odoo.cli  # noqa: E402
from odoo.fields import Field  # noqa: E402

seen = set()


def watch(field_class, method_name):
    original = vars(field_class)[method_name]

    def watched(field, records, *rest):
        caller = sys._getframe(1)
        if records is not None and "/addons/" in caller.f_code.co_filename:
            seen.add((caller.f_code, caller.f_code.co_filename, caller.f_lasti, field.name, records._name))
        return original(field, records, *rest)

    setattr(field_class, method_name, watched)


def descendants(field_class):
    return {field_class}.union(*map(descendants, field_class.__subclasses__()))


for each in descendants(Field):
    for name in {"__get__", "__set__"} & set(vars(each)):
        watch(each, name)


@atexit.register
def write():
    places = []
    for code, path, instruction, field, model in seen:
        _, line, _, end = list(code.co_positions())[instruction // 2]
        places.append({"Path": path, "Line": line, "End": end, "Field": field, "Model": model})
    with open(os.environ["WATCH_OUTPUT"], "w") as output:
        json.dump(places, output)


odoo.cli.main()
