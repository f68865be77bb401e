"""The entry point of this package, which changes text that has just been typed.

It stands between the protocol and the engine. It sees every change to a document, and answers with the
edits that the document needs as it now stands: for autocorrect and short forms (`replacements.py`), and for
the space after a pick (`picks.py`). The editor applies them only to that version of the text. If a key comes
first, the answer to that key has the same edits at their new places.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from nextword_lsp.complete.autocorrect import clear_correction
from nextword_lsp.complete.context import Context
from nextword_lsp.complete.offers import Offer
from nextword_lsp.editing.changes import Edit, TextChange, end_of, narrow, read
from nextword_lsp.editing.picks import Picks
from nextword_lsp.editing.replacements import CLOSING_MARKS, Proposal, Replacements
from nextword_lsp.editing.short_forms import Expansion, ShortForms
from nextword_lsp.engine import Change, Engine
from nextword_lsp.text.buffer import Place, Width
from nextword_lsp.text.tokens import joins_next, normalize

_MOST_REFUSALS = 100  # versions in a row with no edit applied, after which the editor is left alone
_CANNOT_EDIT = "nextword.autoCorrect does nothing here, because this editor cannot apply a server's edits."


class EditorCapabilities(NamedTuple):
    """What the editor has declared, or is known to do, when it connects."""

    width: Width
    can_edit: bool  # it applies edits that carry a version
    may_trim_changes: bool = True  # it may report a pick without the letters that were there already


class Item(NamedTuple):
    """An entry of the list."""

    offer: Offer
    pick_end: Place | None  # where its text would end, if the editor should report the pick


class Revision(NamedTuple):
    """The edits to ask of the editor after a change, and the replacements that it has just made."""

    spaces: Sequence[Edit] = ()
    words: Sequence[Edit] = ()
    replaced: Sequence[tuple[Place, Place]] = ()  # the spans where an edit of a word has just been applied


_NOTHING = Revision()


class _DocumentEdits:
    """The editing state of one document."""

    def __init__(self, replacements: Replacements) -> None:
        self.picks, self.replacements = Picks(), replacements
        self.edits_asked = self.refusals = 0


class Assistant:
    """The layer over the engine that tracks picks and replacements in each open document."""

    def __init__(self, engine: Engine, editor: EditorCapabilities, notice: Callable[[str], None]) -> None:
        self._engine, self._notice = engine, notice
        self._width, self._can_edit, self._may_trim_changes = editor
        self._documents: dict[str, _DocumentEdits] = {}
        self._short_forms = ShortForms({})
        self._spared: set[str] = set()  # typos whose correction the writer has taken back
        self._replaces_words = self._editor_reports_picks = False

    def configure(self) -> None:
        """Follows the engine's settings."""
        settings = self._engine.settings
        self._short_forms = ShortForms(settings.short_forms)
        for problem in self._short_forms.problems:
            self._notice(problem)
        if settings.auto_correct and not self._can_edit:
            self._notice(_CANNOT_EDIT)
        is_wanted = settings.mode != "off" and (settings.auto_correct or bool(self._short_forms))
        if settings.mode == "off" or self._replaces_words != (is_wanted and self._can_edit):
            self._documents.clear()
        self._replaces_words = is_wanted and self._can_edit

    def forget(self, name: str) -> None:
        self._documents.pop(name, None)

    def edit(self, name: str, changes: Sequence[Change]) -> Revision:
        """Passes the editor's changes on to the engine, and works out what they call for."""
        if not (self._replaces_words or name in self._documents):
            self._engine.edit(name, changes)
            return _NOTHING
        made = [TextChange(*span, text, end_of(span[0], text, self._width)) for span, text in changes if span]
        if len(made) == 1:
            made = [narrow(made[0], self._engine.buffer(name), self._width)]
        self._engine.edit(name, changes)
        if len(made) < len(changes):  # the whole text is new
            self.forget(name)
            return _NOTHING
        document = self._document(name)
        document.picks.follow(made)
        if self._replaces_words:
            document.replacements.follow(made)
        return self._revise(name)

    def list_words(self, name: str, place: Place, is_automatic: bool = False) -> list[Item]:
        """Returns the engine's list, with a short form first and with any space that a pick still lacks."""
        engine, buffer = self._engine, self._engine.buffer(name)
        before = buffer.row_before(place)
        gap = self._documents[name].picks.missing_space(place) if name in self._documents else None
        typed = read(buffer, gap, len(before), place) if gap else ""
        # After a pick, the list is made for the text as it will be once it has its space.
        spaced = before[: len(before) - len(typed)] + " " + typed if gap else None
        offers = engine.list_words(name, place, is_automatic, spaced)
        if engine.settings.mode != "off" and (found := self._short_form_at(name, place, spaced or before)):
            first = Offer(" ".join(found.text.split()), found.typed, found.text, "short form")
            offers = [first, *(some for some in offers if some.inserted != found.text)][
                : engine.settings.max_items
            ]
        if gap:
            offers = [
                offer._replace(inserted=" " + offer.inserted) if offer.replaced == typed else offer
                for offer in offers
                if len(offer.replaced) <= len(typed)
            ]
        return [self._to_item(name, place, offer) for offer in offers]

    def show_ghost(self, name: str, place: Place, text: str) -> None:
        """Notes ghost text that ends in a space, as it does before a word. That space counts as a pick's."""
        if text.endswith(" ") and self._can_edit:
            self._document(name).picks.offer(end_of(place, text, self._width), text)

    def picked(self, name: str, end: Place, inserted: str) -> Revision:
        """Handles the editor's report that it has inserted an item. The text may have changed since."""
        self._editor_reports_picks = True
        buffer = self._engine.buffer(name)
        if buffer.clamp(end) != end or not buffer.row_before(end).endswith(inserted.rpartition("\n")[2]):
            return _NOTHING
        document = self._document(name)
        document.picks.add(end, inserted)
        document.replacements.forget_keys()
        return self._revise(name)

    def _document(self, name: str) -> _DocumentEdits:
        if name not in self._documents:
            replacements = Replacements(self._width, partial(self._propose, name), self._spared)
            self._documents[name] = _DocumentEdits(replacements)
        return self._documents[name]

    def _revise(self, name: str) -> Revision:
        """Works out the edits that the document needs now, and gives up if the editor never applies any."""
        document, buffer = self._documents[name], self._engine.buffer(name)
        spaces = document.picks.edits(buffer)
        unspaced = [edit.start for edit in spaces]
        words = document.replacements.edits(buffer, unspaced) if self._replaces_words else []
        asked = len(spaces) + len(words)
        document.refusals = document.refusals + 1 if asked >= document.edits_asked > 0 else 0
        document.edits_asked = asked
        if document.refusals > _MOST_REFUSALS or (document.picks.is_idle and not self._replaces_words):
            self.forget(name)
        return Revision(spaces, words, document.replacements.replaced) if self._can_edit else _NOTHING

    def _to_item(self, name: str, place: Place, offer: Offer) -> Item:
        """Makes a list entry, and remembers it as a possible pick if the server is to manage its space."""
        has_space = offer.inserted.endswith(" ")
        is_spaced_by_server = has_space or self._engine.settings.mode == "list"
        # A correction of the last word gives the writer's own space back, and "l'" takes none.
        if not is_spaced_by_server or offer.replaced.endswith(" ") or joins_next(normalize(offer.word)):
            return Item(offer, None)
        if not has_space and self._must_bring_space(name, place, offer):
            offer = offer._replace(inserted=offer.inserted + " ")
        start = Place(place.line, place.column - self._width(offer.replaced))
        end = end_of(start, offer.inserted, self._width)
        self._document(name).picks.offer(end, offer.inserted)
        return Item(offer, end)

    def _must_bring_space(self, name: str, place: Place, offer: Offer) -> bool:
        """Returns whether the item must include its space, because the server could not add it later."""
        if not self._can_edit:
            rest = read(self._engine.buffer(name), place, len(offer.replaced_after) + 1)
            return rest.rstrip("\r\n") == offer.replaced_after
        if self._editor_reports_picks:
            return False
        # A pick of one character looks like a typed key. A space makes it known, and is then removed.
        kept = Prefix.similarity(offer.replaced, offer.inserted)
        return len(offer.inserted) - (kept if self._may_trim_changes else 0) < 2

    def _propose(self, name: str, end: Place) -> Proposal | None:
        """Returns the replacement for the word that ends at `end`: a short form's text, or a correction."""
        before = self._engine.buffer(name).row_before(end)
        if found := self._short_form_at(name, end, before):
            return Proposal(*found, is_correction=False)
        if self._engine.settings.auto_correct and before[-1:] not in CLOSING_MARKS:
            return self._engine.ask(name, end, self._correct)
        return None

    def _correct(self, context: Context) -> Proposal | None:
        typed = context.cursor.written
        text = clear_correction(context) if typed and typed.lower() not in self._spared else None
        return Proposal(typed, text, is_correction=True) if text else None

    def _short_form_at(self, name: str, place: Place, before: str) -> Expansion | None:
        """Returns the short form that `before` ends in, unless it is in code, a link or hidden text."""
        if not (self._short_forms and (found := self._short_forms.ending(before))):
            return None

        def is_prose(context: Context) -> bool:
            cursor = context.cursor
            return (
                not cursor.is_hidden and cursor.term in ("", found.typed) and not cursor.after[:1].isalnum()
            )

        return found if self._engine.ask(name, place, is_prose) else None
