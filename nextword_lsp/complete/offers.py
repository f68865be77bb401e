"""The list of words at a cursor."""

from typing import NamedTuple

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.spot import Spot


class Offer(NamedTuple):
    """A word that takes the place of the letters around the cursor."""

    word: str
    replaced: str  # before the cursor
    inserted: str
    source: str
    replaced_after: str = ""


def list_words(completer: Completer, spot: Spot, limit: int) -> list[Offer]:
    if not (cursor := spot.cursor):
        return []
    words = completer.words_after(spot.context)
    choices = words.suggest(cursor.typed, limit)
    origins = words.prediction.origins([choice.word for choice in choices])
    offers = []
    for choice, origin in zip(choices, origins, strict=True):
        text = spot.restyle(choice.text)
        offers.append(Offer(text, cursor.written, " " * cursor.needs_space + text, origin))
    return offers
