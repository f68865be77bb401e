"""A model of an editor in front of the assistant. In its texts, $0 marks each cursor."""

import re

from rapidfuzz.distance import Prefix
from support import Writer, end_of

from nextword_lsp.editing.assistant import Assistant, EditorCapabilities
from nextword_lsp.lsp.convert import WIDTHS
from nextword_lsp.text.prose import LINE_END

NAME = "draft"


class Page:
    """It applies the server's edits at once, unless it `is_late`. An edit for an old version is refused."""

    def __init__(self, text, encoding="utf-16", can_edit=True, reports_picks=False, trims=False, **section):
        """An editor that `trims` reports only the characters that differ, as Neovim does."""
        self.writer, self.width = Writer(width=WIDTHS[encoding], **section), WIDTHS[encoding]
        self.engine = self.writer.engine
        self.assistant = Assistant(self.engine, EditorCapabilities(self.width, can_edit), self.writer.notice)
        self.assistant.configure()
        self.reports_picks, self.trims = reports_picks, trims
        self.open(text)

    def open(self, text):
        self.cursors = [found.start() - 2 * at for at, found in enumerate(re.finditer(r"\$0", text))]
        self.text = text.replace("$0", "")
        self.cursors = self.cursors or [len(self.text)]
        self.is_late, self.version, self.asked, self.history, self.marked = False, 0, [], [], []
        self.assistant.forget(NAME)
        self.writer.open(self.text, NAME)

    def type(self, keys):
        """Makes one change for each key, or for each string of a list. "\\b" is Backspace."""
        for key in keys:
            self.edit([(at - 1, at, "") if key == "\b" else (at, at, key) for at in self.cursors])
        return self

    def items(self):
        return self.assistant.list_words(NAME, self.place(self.cursors[0]))

    def pick(self, word=None, selected=0):
        """Picks this word, or the first. `selected` characters after the cursor are replaced too."""
        offer, end = next(item for item in self.items() if word in (None, item.offer.word))
        before, after = len(offer.replaced), max(selected, len(offer.replaced_after))
        self._change([(at - before, at + after, offer.inserted) for at in self.cursors])
        if end and self.reports_picks:
            self._receive(self.assistant.picked(NAME, end, offer.inserted))
        self.edit([])
        return self

    def undo(self):
        self._change(self.history.pop())
        self.history.pop()
        return self.edit([])

    def edit(self, spans):
        if spans:
            self._change(spans)
        return self if self.is_late else self.settle()

    def settle(self):
        for _ in range(100):
            while self.asked and self.asked[0][0] != self.version:
                self.asked.pop(0)
            if not self.asked:
                return self
            self.answer()
        raise AssertionError("the server never stops editing")

    def answer(self, refuses=False):
        """Deals with the oldest edit that the server has asked for."""
        version, edits = self.asked.pop(0)
        if version == self.version and not refuses:
            self._change([(self._offset(start), self._offset(end), text) for start, end, text in edits])

    def place(self, offset):
        return end_of(self.text[:offset], self.width)

    def _change(self, spans):
        changes, reverse = [], []
        for start, end, text in sorted(spans, reverse=True):
            shift = len(text) - (end - start)
            self.cursors = [at if at < start else max(at, end) + shift for at in self.cursors]
            if self.trims:
                same = Prefix.similarity(self.text[start:end], text)
                start, text = start + same, text[same:]
            reverse = [(first + shift, last + shift, old) for first, last, old in reverse]
            reverse.append((start, start + len(text), self.text[start:end]))
            changes.append(((self.place(start), self.place(end)), text))
            self.text = self.text[:start] + text + self.text[end:]
        self.history.append(reverse)
        self.version += 1
        self._receive(self.assistant.edit(NAME, changes))

    def _receive(self, revision):
        if edits := [*revision.spaces, *revision.words]:
            self.asked.append((self.version, edits))
        self.marked += [
            self.text[self._offset(start) : self._offset(end)] for start, end in revision.replaced
        ]

    def _offset(self, place):
        start = [0, *(found.end() for found in LINE_END.finditer(self.text))][place.line]
        return next(at for at in range(start, len(self.text) + 1) if self.place(at) == place)
