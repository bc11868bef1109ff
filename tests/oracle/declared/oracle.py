"""Write down the model classes that Odoo registers when it imports addons. Needs no database.

Usage: python -B oracle.py OUTPUT ODOO_CHECKOUT ADDONS_FOLDER...

Of the checkout's own addons, only those are imported that an addon in the folders needs.
"""

import ast
import contextlib
import importlib
import json
import logging
import sys
from pathlib import Path


def start_odoo(checkout, roots):
    sys.path.insert(0, checkout)
    importlib.import_module("odoo.models")
    from odoo.modules.module import initialize_sys_path
    from odoo.tools import config

    own = [str(folder) for folder in [Path(checkout, "addons")] if any(folder.glob("*/__manifest__.py"))]
    config.parse_config(["--addons-path", ",".join([*own, *roots])])
    logging.disable()
    initialize_sys_path()


def import_addon(addon, seen):
    """Dependencies go first, as in Odoo: they may add to odoo.fields or odoo.models."""
    from odoo.modules.module import get_module_path

    if addon not in seen:
        seen.add(addon)
        if folder := get_module_path(addon):
            manifest = ast.literal_eval(Path(folder, "__manifest__.py").read_text(encoding="utf-8"))
            for dependency in manifest.get("depends", []):
                with contextlib.suppress(Exception):  # the addon itself may import all the same
                    import_addon(dependency, seen)
    importlib.import_module("odoo.addons." + addon)


def field_type(field):
    """Odoo's nearest class, or the addon's own if it is a new kind of field."""
    core = next(c for c in type(field).__mro__ if c.__module__.startswith(("odoo.fields", "odoo.orm.")))
    return type(field).__name__ if core.__name__ == "Field" else core.__name__


def model_name(cls):
    """Odoo 14 names a model only when it builds the registry, in _build_model."""
    parents = [cls._inherit] if isinstance(cls._inherit, str) else cls._inherit or []
    return cls._name or (parents[0] if len(parents) == 1 else cls.__name__)


def registered_classes():
    from odoo.fields import Field
    from odoo.models import MetaModel

    by_addon = getattr(MetaModel, "_module_to_models__", None) or MetaModel.module_to_models
    return {
        addon: [
            {
                "path": sys.modules[cls.__module__].__file__,
                "name": cls.__name__,
                "model": model_name(cls),
                "fields": {name: field_type(value) for name, value in vars(cls).items() if isinstance(value, Field)},
            }
            for cls in classes
        ]
        for addon, classes in by_addon.items()
    }


def main(output, checkout, *roots):
    start_odoo(checkout, roots)
    imported, failed, seen = [], {}, set()
    for addon in sorted({path.parent.name for root in roots for path in Path(root).glob("*/__manifest__.py")}):
        try:
            import_addon(addon, seen)
            imported.append(addon)
        except Exception as error:
            failed[addon] = repr(error)
    classes = registered_classes()
    Path(output).write_text(json.dumps({"addons": {a: classes.get(a, []) for a in imported}, "failed": failed}))


if __name__ == "__main__":
    main(*sys.argv[1:])
