"""What to show at a cursor: a list of words, or ghost text."""

from array import array
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from nextword_lsp.completer import Choice, Completer
from nextword_lsp.learning.document import Surroundings
from nextword_lsp.learning.index import TextIndex
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.ranking.prediction import Context, Learned
from nextword_lsp.text.cursor import Cursor
from nextword_lsp.text.tokens import fold, normalize

_LEAST_GHOST = 2  # accepting one letter saves nothing


class Offer(NamedTuple):
    """A word that takes the place of the letters before the cursor."""

    word: str
    replaced: str
    inserted: str
    source: str


class Scene(NamedTuple):
    cursor: Cursor
    context: Context
    apostrophe: str  # the document's style

    def restyle(self, text: str) -> str:
        if "'" not in text:
            return text
        near = self.cursor.written if "'" in self.cursor.typed else self.cursor.lead
        style = "’" if "’" in near else "'" if "'" in near else self.apostrophe
        return text.replace("'", style)


def make_scene(
    lexicon: Lexicon, cursor: Cursor, surroundings: Surroundings, workspace: TextIndex | None
) -> Scene:
    """Without a workspace, even an empty one, nothing is learned."""
    joined = array("I", map(lexicon.number, cursor.joined)).tobytes() if cursor.joined else b""
    tokens = surroundings.recent + lexicon.encode(cursor.lead) + joined
    return Scene(
        cursor,
        Context(tokens, Learned(surroundings.index, workspace) if workspace else None),
        surroundings.apostrophe,
    )


def list_words(completer: Completer, scene: Scene, limit: int) -> list[Offer]:
    cursor, offers = scene.cursor, []
    for choice in completer.suggest(scene.context, cursor.typed, limit):
        word = scene.restyle(choice.text)
        offers.append(Offer(word, cursor.written, " " * cursor.needs_space + word, choice.source))
    return offers


def ghost_text(completer: Completer, scene: Scene, least_confidence: float) -> str:
    """Only ever adds to what was typed."""
    cursor = scene.cursor
    if cursor.is_bare or cursor.needs_space:
        return ""
    phrase = _unwritten(completer.continue_text(scene.context, cursor.typed, least_confidence), cursor)
    # The first letter may lack its capital, but the rest must join up: "Nas" does not go on as "NASA".
    head, ghost = phrase[: len(cursor.typed)], phrase[len(cursor.typed) :]
    if fold(head) != fold(cursor.typed) or (ghost[:1].isupper() and head[1:] != cursor.typed[1:]):
        return ""
    return scene.restyle(ghost) if len(ghost) >= _LEAST_GHOST else ""


def ghost_after_accept(completer: Completer, scene: Scene) -> str:
    """The word after the one that ends at the cursor, however unsure: the writer is asking for more."""
    context = completer.extend(scene.context, scene.cursor.typed)
    phrase = _unwritten(completer.continue_text(context, "", 0), scene.cursor)
    return scene.restyle(f" {phrase}") if phrase else ""


def _unwritten(choices: Sequence[Choice], cursor: Cursor) -> str:
    """The phrase, up to the word that already stands after the cursor."""
    following = [word.rstrip(".,;:!?") for word in fold(normalize(cursor.trail[:50])).split()[:1]]
    return " ".join(takewhile(lambda word: fold(word) not in following, (choice.text for choice in choices)))
