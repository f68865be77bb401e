"""The server without its protocol. It holds the settings, models and documents, and answers requests.

`lsp/server.py`, `terminal.py` and `explain.py` all drive an `Engine`. It turns a position into a `Context`,
and leaves the suggestions to the `complete` package.
"""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from nextword_lsp.activity import Activity, ObservedEdit
from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.context import Context
from nextword_lsp.complete.explanation import NOT_PROSE
from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.complete.offers import Offer, correct_last_word, list_words
from nextword_lsp.complete.recent_keys import Keypress, are_in_different_words
from nextword_lsp.complete.session import GhostSession, LastEdit
from nextword_lsp.languages.location import is_shipped
from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.languages.models import Models
from nextword_lsp.learning import background
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.document import LONGEST_DOCUMENT, Document
from nextword_lsp.learning.learner import Learner
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.scan import name_for_masking
from nextword_lsp.model.reader import ModelError
from nextword_lsp.neural.watch import NetworkWatch
from nextword_lsp.ranking.ranker import Ranker
from nextword_lsp.settings import Settings
from nextword_lsp.spelling.search import prepare_search
from nextword_lsp.text.buffer import Buffer, Place, Width
from nextword_lsp.text.markdown.blocks import Syntax

T = TypeVar("T")
Change = tuple[tuple[Place, Place] | None, str]  # without a span, the text is the whole document
_NO_MODEL = "There is no model: nextword.builtInModels is empty, and nextword.modelPath names none."


class Status(NamedTuple):
    """What an editor shows in its status bar."""

    model: str  # the paths of the user's own, else "shipped", or "" if none can be used
    error: str
    neural: bool  # whether the network is in use
    languages: tuple[str, ...] = ()  # those in use, by their English names
    summary: str = ""  # of the writer's speed, and of what they have saved


class Observer(background.ProgressObserver, Protocol):
    """The receiver of the engine's warnings, progress and status."""

    def warn(self, message: str) -> None:
        """Reports something that has gone wrong just now."""

    def status(self, status: Status) -> None:
        """Reports a status that differs from the last one."""


class Engine:
    """The state of one server. Its methods are called from one thread, and name a document by path or URI."""

    def __init__(
        self,
        observer: Observer,
        width: Width = len,
        ranker: Ranker | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`width` measures text in the editor's columns. `ranker` replaces the shipped one."""
        self.settings, self.activity = Settings(), Activity(clock)
        self._observer, self._width = observer, width
        self._build_components(ranker)
        self._may_read = True
        self._folders: Sequence[Path] = ()
        self._status: Status | None = None
        self._ghosts = GhostSession(self.activity)
        self._mixture: Mixture | None = None  # at the last word that was asked about

    def configure(self, settings: Settings, folders: Sequence[Path], may_read: bool = True) -> None:
        """Applies settings and workspace folders.

        `may_read` is False while the editor's settings are still awaited, since they may exclude files.
        """
        old_folders, self.settings, self._folders = self._folders, settings, folders
        self._may_read = may_read
        for name, document in list(self._learner.documents.items()):
            if name_for_masking(name, folders) != name_for_masking(name, old_folders):
                self._load_document(name, document.buffer.text(), document.syntax)
        self._models.choose(settings.resolve_model_paths(folders), settings.resolve_built_in_models())
        if not (self._models.always_open or self._models.errors):
            self._observer.notice(_NO_MODEL)
        self._network.follow(settings, settings.resolve_neural_path(folders))
        self._clear_caches()
        for entry in self._completer.resources.blocklist.unusable:
            self._observer.notice(f'nextword.blockedWords cannot use "{entry}": it is not made of words.')
        if self._network.source and self._models.always_open:  # so that it is ready for the first key
            self._network.source.first_subwords.send_new_words(self._models.always_open[0])
        reads_files = may_read and settings.learn_from == "workspace" and settings.mode != "off"
        self._learner.set_scope(background.ReadScope(folders if reads_files else (), settings.exclude))
        self._report_status()

    def shut_down(self) -> None:
        self._learner.close()
        self._network.close()

    def rescan(self) -> None:
        """Has the background thread look for files that have changed."""
        self._learner.rescan()

    def rescan_if_due(self) -> None:
        """Rescans if enough time has passed. It is for editors that do not watch files."""
        self._learner.rescan_if_due()

    def work_ahead(self) -> bool:
        """Does one short step of work that a later key would wait for. Returns whether more is left."""
        return self.settings.mode != "off" and prepare_search(self._lexicon)

    def open(self, name: str, text: str, syntax: Syntax) -> None:
        self._ghosts.last_edits[name] = LastEdit()
        self._rebuild_if_lexicon_is_bloated()
        self._models.prepare_for(text)
        self._load_document(name, text, syntax)

    def edit(self, name: str, changes: Sequence[Change]) -> None:
        """Applies the changes of one message, and notes what they mean for typing speed and ghost text."""
        if self.activity.note([self._as_edit(name, change) for change in changes]):
            self._report_status()
        keypresses = []
        for span, text in changes:
            document = self._learner.turn_to(name)
            if not span:
                self._load_document(name, text, document.syntax)
                continue
            if len(changes) > 1:
                before, with_removed = map(document.buffer.row_before, span)
                keypresses.append(Keypress(span[0], text, before + text, with_removed[len(before) :]))
            document.edit(*span, text)
        span, text = changes[-1] if changes else (None, "")
        deleted_at = span[0] if span and not text else None
        self._ghosts.last_edits[name] = LastEdit(deleted_at, are_in_different_words(keypresses))

    def close(self, name: str) -> None:
        del self._ghosts.last_edits[name]
        self._learner.remove(name)

    def buffer(self, name: str) -> Buffer:
        """Returns a document's text. Change it only through `edit`."""
        return self._learner.documents[name].buffer

    def list_words(
        self, name: str, place: Place, is_automatic: bool = False, before: str | None = None
    ) -> list[Offer]:
        """Returns the completion list. `is_automatic` means that a trigger character opened it.

        `before` replaces the row up to the place, for when the editor has yet to apply an edit there.
        """

        def offer(context: Context) -> list[Offer]:
            # A list that opened by itself where there is no text yet would take the Tab that moves on.
            if is_automatic and context.cursor.is_bare:
                return []
            edited = context if before is None else context.at(before, context.cursor.after)
            return list_words(edited, self.settings.max_items) if edited else []

        offers = [] if self.settings.mode == "off" else self.ask(name, place, offer) or []
        self.activity.offer_list(offer.inserted for offer in offers)
        return offers

    def correct_last_word(self, name: str, place: Place) -> Offer | None:
        """Returns the correction of the word that has just been typed, or None if it is not wrong."""
        return None if self.settings.mode == "off" else self.ask(name, place, correct_last_word)

    def ghost_text(self, name: str, place: Place, occasion: Occasion = Occasion.TYPING) -> str:
        """Returns the ghost text at a place, or "". After showing text for a pause, call `keep_ghost`."""
        if self._ghosts.why_off(name):
            return ""
        text = self.ask(name, place, lambda context: self._ghosts.ghost_text(context, name, place, occasion))
        self.activity.offer_ghost(text or "")
        return text or ""

    def keep_ghost(self, name: str, place: Place, text: str) -> None:
        """Records that ghost text for a pause was shown, so that it stays while it is typed through."""
        if cursor := self._cursor_at(name, place):
            self._ghosts.keep(cursor, text)

    def explain(self, name: str, place: Place) -> str:
        """Returns one sentence that says why there is no ghost text at a place."""
        return (
            self._ghosts.why_off(name)
            or self.ask(name, place, lambda context: self._ghosts.explain(context, name, place))
            or (NOT_PROSE if self._models.always_open else self._model_problems())
        )

    @property
    def is_reading_workspace(self) -> bool:
        return self._learner.is_reading

    @property
    def is_network_pending(self) -> bool:
        """Whether the last answer was made without the network's prediction, which is still on its way."""
        return bool(self._network.source and self._network.source.is_pending)

    def ask(self, name: str, place: Place, offer: Callable[[Context], T]) -> T | None:
        """Returns what `offer` makes of the context at a place, or None if there is no prose or no model.

        Every request comes through here. If a model proves to be damaged, it is dropped and `offer` is called
        again.
        """
        self._rebuild_if_lexicon_is_bloated()
        answer, mixture, has_changed = None, self._mixture, self._models.follow_files()
        network = self._network.source
        if has_changed or network is not self._completer.resources.network:
            self._clear_caches()
        while self._models.always_open:
            try:
                with self._learner.answering:
                    if network:
                        network.allow(self.settings.neural_wait / 1000)
                    if cursor := self._cursor_at(name, place):
                        context = self._completer.context_at(cursor)
                        answer = offer(context)
                        self._after_answer(context)
                break
            except ModelError as error:
                self._models.reject(error)
                self._clear_caches()
                has_changed = True
        if has_changed or mixture is not self._mixture:
            self._report_status()
        return answer

    def _as_edit(self, name: str, change: Change) -> ObservedEdit:
        span, text = change
        if not span:
            return ObservedEdit(text, self.buffer(name).length)
        start, end = span
        return ObservedEdit(
            text, end.column - start.column if start.line == end.line else end.line - start.line
        )

    def _model_problems(self) -> str:
        problems = " ".join(map(_describe_model_error, list(self._models.errors.values())))
        return problems or ("" if self._models.always_open else _NO_MODEL)

    def _after_answer(self, context: Context) -> None:
        if context.cursor.takes_word:
            self._mixture = context.mixture
        if self.is_network_pending:
            self._ghosts.forget_draft()  # the network's answer may change the draft
        context.read_ahead()

    def _cursor_at(self, name: str, place: Place) -> Cursor | None:
        document = self._learner.turn_to(name)
        learns = self.settings.learn_from != "nothing"
        if document.is_too_long:
            self._observer.notice(f"Documents over {LONGEST_DOCUMENT // 10**6} MB are not learned from.")
            learns = False
        cursor = document.cursor_at(place, self._learner.workspace() if learns else None)
        if document.is_behind:
            self._learner.wake()
        return cursor

    def _build_components(self, ranker: Ranker | None) -> None:
        """Creates an empty lexicon, and every component that stores its word ids."""
        self._lexicon, observer = Lexicon(), self._observer
        self._models = Models(self._lexicon, lambda error: observer.warn(_describe_model_error(error)))
        self._completer = Completer(self._models, ranker)
        self._network = NetworkWatch(self._lexicon, observer, self._report_status)
        self._learner = Learner(self._lexicon, observer)

    def _rebuild_if_lexicon_is_bloated(self) -> None:
        """Starts again with an empty lexicon if closed models or documents have filled the old one.

        Word ids are stored in every index, so single words cannot be removed. The only way to free them is to
        rebuild the components, and read the open documents and the workspace again. That is rare.
        """
        if not (self._models.is_lexicon_overgrown or self._learner.is_lexicon_clogged):
            return
        texts = [(name, some.buffer.text(), some.syntax) for name, some in self._learner.documents.items()]
        self.shut_down()
        self._clear_caches()
        self._build_components(self._completer.resources.ranker)
        self.configure(self.settings, self._folders, self._may_read)
        for name, text, syntax in texts:
            self._load_document(name, text, syntax)

    def _load_document(self, name: str, text: str, syntax: Syntax) -> None:
        file_name = name_for_masking(name, self._folders)
        self._learner.add(name, Document(text, syntax, self._lexicon, self._width, file_name))

    def _clear_caches(self) -> None:
        self._mixture = None
        self._ghosts.reset(self.settings)
        self._completer.configure(self.settings, self._network.source)

    def _report_status(self) -> None:
        models, mixture = self._models.always_open, self._mixture
        own = [str(linked.model.path) for linked in models if not is_shipped(linked.model.path)]
        languages = {linked.language.name for linked in (mixture.models if mixture else models)} - {""}
        status = Status(
            ", ".join(own) or ("shipped" if models else ""),
            self._model_problems(),
            self._network.is_in_use,
            tuple(sorted(languages)),
            self.activity.summary,
        )
        if status != self._status:
            self._status = status
            self._observer.status(status)


def _describe_model_error(error: ModelError) -> str:
    """Returns the error's message, followed by what the writer should do or expect."""
    return f"{error} {'Reinstall nextword.' if is_shipped(error.path) else 'Going on without it.'}"
