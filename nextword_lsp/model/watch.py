"""Keeps a usable model at hand, whatever happens to the file that was asked for."""

import os
from collections.abc import Callable
from pathlib import Path

from nextword_lsp.model.location import SHIPPED_MODEL, user_model
from nextword_lsp.model.reader import Model, ModelError


class ModelWatch:
    def __init__(self, report: Callable[[str], None]) -> None:
        self._report, self._user_model = report, user_model()
        self._path: Path | None = None
        self._stamp: object = ()
        self.model: Model | None = None
        self.error = ""

    def choose(self, path: Path | None) -> None:
        """None chooses the user's own model if there is one, and else the shipped one."""
        if path != self._path:
            self._path, self._stamp, self.error = path, (), ""

    def current(self) -> Model | None:
        """Looks at the file each time, which costs less than waking up to watch it."""
        path = self._path or self._user_model
        if (stamp := _stamp(path)) != self._stamp:
            self._stamp = stamp
            try:
                self._open(path if stamp or self._path else SHIPPED_MODEL)
                self.error = ""
            except ModelError as error:
                self.reject(error)
        return self.model

    def reject(self, error: ModelError) -> None:
        """Falls back to the shipped model until the file changes, and says so once."""
        is_news, message = not self.error, str(error)
        if error.path == SHIPPED_MODEL:
            self.model, self.error = None, f"{message} Reinstall nextword."
        else:
            self.error = f"{message} Using the shipped model."
            try:
                self._open(SHIPPED_MODEL)
            except ModelError as second_error:
                self.model, self.error = None, f"{message} {second_error}"
        if is_news:
            self._report(self.error)

    def _open(self, path: Path) -> None:
        if not (self.model and path == self.model.path == SHIPPED_MODEL):
            previous, self.model = self.model, Model(path)
            if previous:
                previous.close()


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (twice as quick, on every keystroke)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
