"""Connects the simulated writers of `typist.py` directly to the server's engine, without LSP."""

from pathlib import Path

from model_build.corpus.read import Passage
from model_build.evaluate.typist import place_after
from model_build.options import BuildError
from nextword_lsp.engine import Engine, Status
from nextword_lsp.languages.location import shipped_model
from nextword_lsp.languages.names import NAMES
from nextword_lsp.ranking.ranker import Ranker
from nextword_lsp.settings import Settings
from nextword_lsp.text.buffer import Place


class EngineEditor:
    """An editor with one open document and the cursor at its end: a `ListEditor` and a `GhostEditor`."""

    def __init__(self, settings: Settings, ranker: Ranker | None) -> None:
        self._observer = CollectingObserver()
        self._engine = Engine(self._observer, ranker=ranker)
        self._engine.configure(settings, folders=[])
        self._name, self._cursor = "", Place(0, 0)

    def open(self, passage: Passage) -> None:
        """Replaces the open document with an empty one that has the passage's name and syntax."""
        if self._name:
            self._engine.close(self._name)
        self._name, self._cursor = passage.file_name or "text", Place(0, 0)
        self._engine.open(self._name, "", passage.syntax)

    def close(self) -> None:
        """Shuts the engine down, and raises a `BuildError` if it gave any warning."""
        self._engine.shut_down()
        self._observer.raise_any_warning()

    def shipped_models_used(self) -> list[Path]:
        return [shipped_model(code) for code, name in NAMES.items() if name in self._observer.languages]

    def type(self, keys: str) -> None:
        self._engine.edit(self._name, [((self._cursor, self._cursor), keys)])
        self._cursor = place_after(self._cursor, keys)

    def words(self) -> list[str]:
        return [offer.word for offer in self._engine.list_words(self._name, self._cursor)]

    def ghost(self) -> str:
        return self._engine.ghost_text(self._name, self._cursor)


class CollectingObserver:
    """Records the warnings and languages that the engine would have reported to an editor."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.languages: set[str] = set()

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def notice(self, message: str) -> None:
        self.warnings.append(message)

    def progress(self, share: float | None) -> None:
        pass

    def status(self, status: Status) -> None:
        self.languages.update(status.languages)

    def raise_any_warning(self) -> None:
        """The engine carries on without a broken model or network, but a measurement must not."""
        if self.warnings:
            raise BuildError(self.warnings[0])
