"""All that the server does, without the protocol: settings, model, documents, and what to offer."""

import gc
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from nextword_lsp.completer import Completer
from nextword_lsp.learning.document import LONGEST_DOCUMENT, Document
from nextword_lsp.learning.learner import Learner, Observer
from nextword_lsp.model.reader import ModelError
from nextword_lsp.model.watch import ModelWatch
from nextword_lsp.offers import Offer, Scene, ghost_after_accept, ghost_text, list_words, make_scene
from nextword_lsp.settings import Settings
from nextword_lsp.text.blocks import Syntax
from nextword_lsp.text.buffer import Place, Width

T = TypeVar("T")


class Engine:
    def __init__(self, observer: Observer, warn: Callable[[str], None], width: Width = len) -> None:
        self.settings, self.models = Settings(), ModelWatch(warn)
        self._observer, self._width = observer, width
        self._folders: Sequence[Path] = ()
        self._completer: Completer | None = None
        self.learner = Learner(_no_tokens, observer)

    def configure(self, settings: Settings, folders: Sequence[Path], may_read: bool = True) -> None:
        self.settings, self._folders = settings, folders if may_read else ()
        self.models.choose(settings.resolve_model_path(folders))
        self._follow_model()
        self._apply_settings()

    def open(self, name: str, text: str, syntax: Syntax) -> None:
        self.learner.documents[name] = Document(text, syntax, self.learner.encode, self._width)
        self.learner.turn_to(name)
        self.learner.documents_changed()

    def edit(self, name: str, span: tuple[Place, Place] | None, text: str) -> None:
        """Without a span, `text` is the whole document."""
        document = self.learner.turn_to(name)
        if span:
            document.edit(*span, text)
        else:
            self.open(name, text, document.syntax)

    def close(self, name: str) -> None:
        del self.learner.documents[name]
        self.learner.documents_changed()

    def clamp(self, name: str, place: Place) -> Place:
        return self.learner.documents[name].buffer.clamp(place)

    def list_words(self, name: str, place: Place, is_automatic: bool = False) -> list[Offer]:
        def offer(completer: Completer, scene: Scene) -> list[Offer]:
            # A list that opened by itself after a bare marker would take the Tab that indents it.
            if is_automatic and scene.cursor.is_bare:
                return []
            return list_words(completer, scene, self.settings.max_items)

        return (self.settings.mode != "off" and self._ask(name, place, offer)) or []

    def ghost_text(self, name: str, place: Place, is_after_accept: bool = False) -> str:
        def offer(completer: Completer, scene: Scene) -> str:
            if is_after_accept:
                return ghost_after_accept(completer, scene)
            return ghost_text(completer, scene, self.settings.ghost_confidence)

        return (self.settings.mode == "ghost" and self._ask(name, place, offer)) or ""

    def _ask(self, name: str, place: Place, offer: Callable[[Completer, Scene], T]) -> T | None:
        while completer := self._follow_model():
            try:
                with self.learner.right_of_way:
                    scene = self._look_at(completer, name, place)
                    return offer(completer, scene) if scene else None
            except ModelError as error:
                self.models.reject(error)
        return None

    def _look_at(self, completer: Completer, name: str, place: Place) -> Scene | None:
        document = self.learner.turn_to(name)
        found = document.look_at(place)
        if document.is_behind:
            self.learner.wake()
        if document.is_too_long:
            self._observer.notice(f"Documents over {LONGEST_DOCUMENT // 10**6} MB are not learned from.")
        learns = self.settings.learn_from != "nothing" and not document.is_too_long
        return found and make_scene(
            completer.lexicon, *found, self.learner.workspace_index() if learns else None
        )

    def _follow_model(self) -> Completer | None:
        """Words are numbered by the model, so with another model all text is read again."""
        model = self.models.current()
        if model is not (self._completer and self._completer.model):
            self._completer = Completer(model) if model else None
            documents = self.learner.documents
            self.learner.close()
            self.learner = Learner(
                self._completer.lexicon.encode if self._completer else _no_tokens, self._observer
            )
            for name, document in documents.items():
                self.open(name, document.buffer.text(), document.syntax)
            self._apply_settings()
            gc.collect()  # the previous model and its caches refer to each other
        return self._completer

    def _apply_settings(self) -> None:
        if self._completer:
            self._completer.block(self.settings.blocked_words)
        reads_workspace = self.settings.learn_from == "workspace" and self.settings.mode != "off"
        self.learner.set_roots(self._folders if reads_workspace else ())


def _no_tokens(prose: str) -> bytes:
    return b""
