"""`nextword explain`: opens a text in the engine as an editor would, and asks why it has no ghost text."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from nextword_lsp.engine import Engine, Status
from nextword_lsp.settings import Settings
from nextword_lsp.text.markdown.blocks import Syntax

_NAME = "untitled"
_POLL_SECONDS = 0.02


def explain_text(text: str, settings: Settings, folders: Sequence[Path], warn: Callable[[str], None]) -> str:
    """Returns why there is no ghost text at the end of `text`, once the folders have been read."""
    engine = Engine(_Observer(warn))
    try:
        engine.configure(settings, folders)
        engine.open(_NAME, text, Syntax.MARKDOWN)
        while engine.is_reading_workspace:
            time.sleep(_POLL_SECONDS)
        return engine.explain(_NAME, engine.buffer(_NAME).end())
    finally:
        engine.shut_down()


class _Observer:
    """Passes on warnings, and has no use for the rest."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn

    def warn(self, message: str) -> None:
        self._warn(message)

    notice = warn

    def progress(self, share: float | None) -> None:
        pass

    def status(self, status: Status) -> None:
        pass
