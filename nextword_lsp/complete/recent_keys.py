"""Recognises two things in the last keys: typing through ghost text, and typing with several cursors.

`session.py` keeps the results.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.text.buffer import Place
from nextword_lsp.text.tokens import LONGEST_WORD

_WORD_SO_FAR = re.compile(r"\S*\Z")


class ShownGhost(NamedTuple):
    """Ghost text, and where it was shown."""

    cursor: Cursor
    text: str
    was_awaited: bool  # the writer asked for it, or paused for it

    def rest(self, cursor: Cursor) -> str:
        """Returns what is left of the ghost text if the writer has only typed its start since, or else "".

        A change to another row or file gives new surroundings, so the ghost text goes when its source does.
        """
        shown = self.cursor
        is_same_place = cursor.surroundings is shown.surroundings and cursor.after == shown.after
        if not (is_same_place and cursor.before.startswith(shown.before)):
            return ""
        typed = cursor.before[len(shown.before) :]
        is_typed_into = bool(typed or self.was_awaited) and _straight(self.text).startswith(_straight(typed))
        return self.text[len(typed) :] if is_typed_into else ""


class Keypress(NamedTuple):
    """One of several changes that an editor has sent together."""

    place: Place
    text: str
    before: str  # the row up to the end of `text`
    removed: str  # the text that it replaced


def are_in_different_words(keypresses: Sequence[Keypress]) -> bool:
    """Returns whether several cursors typed the same key in different words.

    An editor inserts accepted ghost text at every cursor, so text that fits one word would garble the others.
    """
    # An editor that trims white space on save also changes many rows at once, but no key was pressed.
    keypresses = [keypress for keypress in keypresses if keypress.text or keypress.removed.strip()]
    if len(keypresses) < 2 or len({keypress.text for keypress in keypresses}) > 1:
        return False
    (line, column), (next_line, next_column) = keypresses[0].place, keypresses[1].place
    if line == next_line and abs(column - next_column) <= max(1, len(keypresses[0].text)):
        return False  # one cursor, and an editor that sends several keys at once
    words = {tuple(_WORD_SO_FAR.findall(keypress.before[-LONGEST_WORD:])[:1]) for keypress in keypresses}
    return len(words) > 1


def _straight(text: str) -> str:
    return text.replace("’", "'")
