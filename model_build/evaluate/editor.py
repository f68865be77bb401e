"""The server's engine as an editor for the typist, without the protocol."""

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
    def __init__(self, settings: Settings, ranker: Ranker | None) -> None:
        self._observer = CollectingObserver()
        self._engine = Engine(self._observer, ranker=ranker)
        self._engine.configure(settings, folders=[])
        self._name, self._cursor = "", Place(0, 0)

    def open(self, passage: Passage) -> None:
        """Starts an empty document of the same kind."""
        if self._name:
            self._engine.close(self._name)
        self._name, self._cursor = passage.file_name or "text", Place(0, 0)
        self._engine.open(self._name, "", passage.syntax)

    def close(self) -> None:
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
    """Keeps what the engine would have told an editor."""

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
        """The engine goes on without a broken model or network, which would falsify a measurement."""
        if self.warnings:
            raise BuildError(self.warnings[0])
