"""What to show at a cursor: a list of words, or ghost text."""

from array import array
from typing import NamedTuple

from nextword_lsp.completer import Completer
from nextword_lsp.ranking.prediction import Context
from nextword_lsp.text.cursor import Cursor
from nextword_lsp.text.tokens import fold, normalize
from nextword_lsp.writer.document import Surroundings
from nextword_lsp.writer.index import TextIndex
from nextword_lsp.writer.lexicon import Lexicon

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
        cursor, Context(tokens, workspace and surroundings.index, workspace), surroundings.apostrophe
    )


def list_words(completer: Completer, scene: Scene, limit: int) -> list[Offer]:
    cursor, offers = scene.cursor, []
    prediction = completer.predict(scene.context)
    for choice in completer.suggest(scene.context, cursor.typed, limit):
        word = scene.restyle(choice.text) if "'" in choice.text else choice.text
        offers.append(
            Offer(word, cursor.written, " " * cursor.needs_space + word, prediction.source_of(choice.word))
        )
    return offers


def ghost_text(completer: Completer, scene: Scene, least_confidence: float) -> str:
    """Only ever adds to what was typed."""
    cursor = scene.cursor
    if cursor.is_bare or cursor.needs_space:
        return ""
    phrase = [
        choice.text for choice in completer.continue_text(scene.context, cursor.typed, least_confidence)
    ]
    if not phrase or not fold(phrase[0]).startswith(fold(cursor.typed)):
        return ""
    # What already stands after the cursor is not offered a second time.
    following = fold(normalize(cursor.trail[:50])).split()[:1]
    for at, word in enumerate(phrase):
        if following and fold(word) == following[0].rstrip(".,;:!?"):
            del phrase[at:]
            break
    ghost = " ".join(phrase)[len(cursor.typed) :]
    return scene.restyle(ghost) if len(ghost) >= _LEAST_GHOST else ""


def ghost_after_accept(completer: Completer, scene: Scene) -> str:
    """The word after the one that ends at the cursor, however unsure: the writer is asking for more."""
    context = completer.extend(scene.context, scene.cursor.typed)
    phrase = " ".join(choice.text for choice in completer.continue_text(context, "", 0))
    return scene.restyle(f" {phrase}") if phrase else ""
