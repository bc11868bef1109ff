"""Copies a filestore so that the copy shares nothing with it: no link of any kind leads from one into the other."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from ols_config import module
from ols_events import emit
from ols_session import Brake, failure, some_of


def filestore(database: str) -> Path:
    return Path(module("tools").config.filestore(database))


class FilestoreCopy:
    """Follows links and copies what they lead to, as Odoo would read it. Modes are not copied."""

    def __init__(self, original: str, name: str, brake: Brake) -> None:
        self.source, self.target, self.brake = filestore(original), filestore(name), brake
        self.left_out: list[str] = []

    def make(self) -> None:
        try:
            # A link to a folder above either filestore would have the copy contain itself.
            target = self.target.resolve()
            self.copy(self.source, self.target, {target, *target.parents, *real_path(self.source).parents})
        except OSError as error:
            raise failure(
                f"the filestore could not be copied to {self.target}: {error.strerror or error}",
                f"Make sure that Odoo's user may write in {self.target.parent}, and that it has room for the copy.",
            ) from None
        if self.left_out:
            emit("warning", message=f"the copy of the filestore lacks {some_of(self.left_out)}")

    def copy(self, source: Path, target: Path, enclosing: set[Path]) -> None:
        self.brake.check()
        try:
            if source.is_dir():
                self.copy_folder(source, target, enclosing)
            elif source.is_file():
                shutil.copyfile(source, target)
            elif source.is_symlink():
                self.leave_out(source, "a link that leads to no file")
            elif source.exists():
                self.leave_out(source, "neither a file nor a folder")
        except OSError as error:
            unreadable = str(error.filename) == str(source) and error.filename2 is None
            if not unreadable:
                raise
            # A file that has vanished needs no warning: a running Odoo deletes those that nothing uses.
            if not isinstance(error, FileNotFoundError):
                self.leave_out(source, str(error.strerror).lower())

    def copy_folder(self, source: Path, target: Path, enclosing: set[Path]) -> None:
        folder = real_path(source)
        if folder in enclosing:
            self.leave_out(source, "a link to a folder that holds it")
            return
        names = sorted(os.listdir(source))
        # The outermost folder is private, in place of whatever modes kept others out of the original.
        target.mkdir(mode=0o700 if target == self.target else 0o777)
        for name in names:
            self.copy(source / name, target / name, enclosing | {folder})

    def leave_out(self, source: Path, reason: str) -> None:
        self.left_out.append(f"{source.relative_to(self.source.parent)} ({reason})")


def real_path(path: Path) -> Path:
    """Is Path.resolve, except that a loop of links is no error."""
    return Path(os.path.realpath(path))
