"""Prints, as JSON, why each requirement among the arguments is not met."""

import sys

del sys.path[0]  # the working directory, whose files must not be imported

import importlib.metadata  # noqa: E402
import importlib.util  # noqa: E402
import json  # noqa: E402
import re  # noqa: E402


def installed_version(name: str) -> str:
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return ""


def is_there(module: str) -> bool:
    """Goes by the top package, since finding a module in it would import that."""
    return importlib.util.find_spec(module.split(".")[0]) is not None


def fault(requirement: str) -> str:
    name = re.split(r"[^\w.-]", requirement)[0]
    version = installed_version(name) if name else ""
    parsers = [parser for parser in ("packaging", "pip._vendor.packaging") if is_there(parser)]
    if name != requirement and parsers:
        parsed = importlib.import_module(parsers[0] + ".requirements").Requirement(requirement)
        if parsed.marker and not parsed.marker.evaluate():
            return ""
        if version and not parsed.specifier.contains(version, prereleases=True):
            return f"is installed as {version}"
    # Odoo also takes a module's name.
    if version or name == requirement and is_there(name):
        return ""
    return "is not installed"


def main() -> None:
    faults = []
    for requirement in sys.argv[1:]:
        try:
            faults.append(fault(requirement))
        except ValueError:
            faults.append("is not a valid requirement")
    print(json.dumps(faults))


main()
