"""Writes the source of the Odoo that this Python imports to stdout: its folder on one line, then a tar archive."""

from __future__ import annotations

import importlib.util
import os
import shutil
import sys
import tarfile
from pathlib import Path

LEFT_OUT = ("__pycache__", ".git")


def odoo_root() -> Path:
    launcher = shutil.which("odoo-bin") or shutil.which("odoo")
    if launcher:
        sys.path.append(os.path.dirname(os.path.realpath(launcher)))
    release = importlib.util.find_spec("odoo") and importlib.util.find_spec("odoo.release")
    if not release or not release.origin:
        sys.exit(sys.executable + " cannot import Odoo")
    return Path(release.origin).parent.parent


def add(archive: tarfile.TarFile, path: Path, name: str, above: tuple[str, ...]) -> None:
    """Follows links, since a packaged Odoo has its fonts and libraries elsewhere."""
    real = os.path.realpath(path)
    if path.is_file() and path.suffix != ".po":
        entry = tarfile.TarInfo(name)
        entry.size = path.stat().st_size
        with path.open("rb") as content:
            archive.addfile(entry, content)
    elif path.is_dir() and path.name not in LEFT_OUT and real not in above:
        for child in sorted(path.iterdir()):
            add(archive, child, name + "/" + child.name, (*above, real))


def main() -> None:
    root = odoo_root()
    with open(1, "wb", closefd=False) as out:
        out.write(os.fsencode(root) + b"\n")
        with tarfile.open(fileobj=out, mode="w|") as archive:
            add(archive, root / "odoo", "odoo", ())
            if not (root / "odoo/addons/web").is_dir():
                add(archive, root / "addons", "addons", ())
