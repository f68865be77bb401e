"""All that the server does, without the protocol: settings, model, documents, and what to offer."""

import gc
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple, Protocol, TypeVar

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.ghost import Occasion, ghost_text, invoked_ghost_text
from nextword_lsp.complete.offers import Offer, list_words
from nextword_lsp.complete.spot import Spot
from nextword_lsp.complete.steady import Keypress, Shown, are_in_different_words
from nextword_lsp.complete.worth import with_network
from nextword_lsp.learning import background
from nextword_lsp.learning.document import LONGEST_DOCUMENT, Document
from nextword_lsp.learning.learner import Learner
from nextword_lsp.learning.packed import NO_TOKENS, Tokens
from nextword_lsp.model.location import SHIPPED_MODEL
from nextword_lsp.model.reader import ModelError
from nextword_lsp.model.watch import ModelWatch
from nextword_lsp.neural.watch import NetworkWatch
from nextword_lsp.ranking.ranker import Ranker
from nextword_lsp.settings import Settings
from nextword_lsp.text.buffer import Place, Width
from nextword_lsp.text.markdown.blocks import Syntax

T = TypeVar("T")
Change = tuple[tuple[Place, Place] | None, str]  # without a span, the text is the whole document


class Status(NamedTuple):
    model: str  # "shipped", a path, or "" if none can be used
    error: str
    neural: bool  # whether the network is in use
    languages: tuple[str, ...] = ()  # those in use, by their English names


class Observer(background.Observer, Protocol):
    def warn(self, message: str) -> None:
        """Something has gone wrong just now."""

    def status(self, status: Status) -> None:
        """Called when it changes."""


class Engine:
    def __init__(self, observer: Observer, width: Width = len, ranker: Ranker | None = None) -> None:
        self.settings = Settings()
        self._observer, self._width, self._ranker = observer, width, ranker
        self._models = ModelWatch(observer.warn)
        self._network = NetworkWatch(observer, self._report_status)
        self._neural_path: Path | None = None
        self._folders: Sequence[Path] = ()
        self._completer: Completer | None = None
        self._learner = Learner(self._encode, observer)
        self._status: Status | None = None
        self._shown: dict[str, Shown] = {}  # by document
        self._has_stray_cursors = False

    def configure(self, settings: Settings, folders: Sequence[Path], may_read: bool = True) -> None:
        self.settings, self._folders = settings, folders if may_read else ()
        self._neural_path = settings.resolve_neural_path(folders)
        self._models.choose(next(iter(settings.resolve_model_paths(folders)), None))
        self._follow_model()
        self._apply_settings()
        self._report_status()

    def shut_down(self) -> None:
        self._learner.close()
        self._network.close()

    def rescan(self) -> None:
        """Files may have changed."""
        self._learner.rescan()

    def rescan_if_due(self) -> None:
        """For editors that do not watch files."""
        self._learner.rescan_if_due()

    def open(self, name: str, text: str, syntax: Syntax) -> None:
        self._shown.pop(name, None)
        self._has_stray_cursors = False
        self._read(name, text, syntax)

    def edit(self, name: str, changes: Sequence[Change]) -> None:
        keypresses = []
        for span, text in changes:
            document = self._learner.turn_to(name)
            if not span:
                self._read(name, text, document.syntax)
                continue
            if len(changes) > 1:
                keypresses.append(Keypress(span[0], text, document.buffer.row_before(span[0]) + text))
            document.edit(*span, text)
        self._has_stray_cursors = are_in_different_words(keypresses)

    def close(self, name: str) -> None:
        self._shown.pop(name, None)
        self._learner.remove(name)

    def clamp(self, name: str, place: Place) -> Place:
        return self._learner.documents[name].buffer.clamp(place)

    def list_words(self, name: str, place: Place, is_automatic: bool = False) -> list[Offer]:
        def offer(completer: Completer, spot: Spot) -> list[Offer]:
            # A list that opened by itself after a bare marker would take the Tab that indents it.
            if is_automatic and spot.cursor and spot.cursor.is_bare:
                return []
            return list_words(completer, spot, self.settings.max_items)

        if self.settings.mode == "off":
            return []
        return self._ask(name, place, offer) or []

    @property
    def is_network_pending(self) -> bool:
        """Whether the last answer was made without one from the network that is on its way."""
        return bool(self._completer and self._completer.network and self._completer.network.is_pending)

    def keep_ghost(self, name: str, place: Place, text: str) -> None:
        """Ghost text for a pause has been shown, so it stays while it is typed through."""
        if self._completer and (spot := self._look_at(self._completer, name, place)):
            self._shown[name] = Shown(place.line, spot.before, spot.after, text, True)

    def ghost_text(self, name: str, place: Place, occasion: Occasion = Occasion.TYPING) -> str:
        is_invoked = occasion is Occasion.ASKED

        def offer(completer: Completer, spot: Spot) -> str:
            if shown and (rest := shown.rest(place.line, spot.before, spot.after)):
                self._shown[name] = shown
                return rest
            find = invoked_ghost_text if is_invoked else ghost_text
            threshold = self.settings.ghost_confidence * (0.7 if occasion is Occasion.PAUSED else 1)
            if text := find(
                completer, spot, with_network(threshold) if self._network.is_in_use else threshold
            ):
                if occasion is not Occasion.PAUSED:
                    self._shown[name] = Shown(place.line, spot.before, spot.after, text, is_invoked)
            return text

        shown = self._shown.pop(name, None)
        if self.settings.mode != "ghost" or self._has_stray_cursors:
            return ""
        return self._ask(name, place, offer) or ""

    def _ask(self, name: str, place: Place, offer: Callable[[Completer, Spot], T]) -> T | None:
        answer = None
        while completer := self._follow_model():
            try:
                with self._learner.answering:
                    if completer.network:
                        completer.network.allow(self.settings.neural_wait / 1000)
                    if spot := self._look_at(completer, name, place):
                        answer = offer(completer, spot)
                        completer.read_ahead(spot)
                break
            except ModelError as error:
                self._models.reject(error)
        self._report_status()
        return answer

    def _look_at(self, completer: Completer, name: str, place: Place) -> Spot | None:
        document = self._learner.turn_to(name)
        sight = document.look_at(place)
        if document.is_behind:
            self._learner.wake()
        if document.is_too_long:
            self._observer.notice(f"Documents over {LONGEST_DOCUMENT // 10**6} MB are not learned from.")
        learns = self.settings.learn_from != "nothing" and not document.is_too_long
        return sight and Spot(completer.lexicon, sight, self._learner.workspace() if learns else None)

    def _read(self, name: str, text: str, syntax: Syntax) -> None:
        self._learner.add(name, Document(text, syntax, self._encode, self._width, PurePath(name).name))

    @property
    def _encode(self) -> Callable[[str], Tokens]:
        return self._completer.lexicon.encode if self._completer else lambda prose: NO_TOKENS

    def _follow_model(self) -> Completer | None:
        """Words are numbered by the model, so with another model all text is read again."""
        model = self._models.current()
        if model is not (self._completer and self._completer.model):
            self._completer = Completer(model, self._ranker) if model else None
            documents = self._learner.documents
            self._learner.close()
            self._learner = Learner(self._encode, self._observer)
            for name, document in documents.items():
                self.open(name, document.buffer.text(), document.syntax)
            self._apply_settings()
            gc.collect()  # the previous model and its caches refer to each other
        return self._completer

    def _apply_settings(self) -> None:
        settings = self.settings
        self._shown.clear()
        if self._completer:
            self._completer.configure(settings)
            for entry in self._completer.blocklist.unusable:
                self._observer.notice(f'nextword.blockedWords cannot use "{entry}": it is not made of words.')
        self._network.follow(self._completer, settings, self._neural_path)
        reads_workspace = settings.learn_from == "workspace" and settings.mode != "off"
        self._learner.set_scope(background.Scope(self._folders if reads_workspace else (), settings.exclude))

    def _report_status(self) -> None:
        model = self._models.model
        name = "" if not model else "shipped" if model.path == SHIPPED_MODEL else str(model.path)
        status = Status(name, self._models.error, self._network.is_in_use)
        if status != self._status:
            self._status = status
            self._observer.status(status)
