"""The list of words at a cursor."""

from typing import NamedTuple

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.spot import Spot
from nextword_lsp.complete.words import Choice, Words
from nextword_lsp.text.cursor import rest_of_word
from nextword_lsp.text.tokens import fold


class Offer(NamedTuple):
    """A word that takes the place of the letters around the cursor."""

    word: str
    replaced: str  # before the cursor
    inserted: str
    source: str
    replaced_after: str = ""


def list_words(completer: Completer, spot: Spot, limit: int) -> list[Offer]:
    if not (cursor := spot.cursor):
        return _correct_around(completer, spot, limit)
    words = completer.words_after(spot.context)
    offers = _offer(words, spot, words.suggest(cursor.typed, limit), cursor.written, cursor.needs_space)
    if (stem := cursor.term_so_far) and spot.before.endswith(stem):
        terms = [choice for choice in words.suggest(stem, limit) if fold(choice.text).startswith(fold(stem))]
        offers = _offer(words, spot, terms, stem) + offers
    return offers[:limit]


def _correct_around(completer: Completer, spot: Spot, limit: int) -> list[Offer]:
    """With the cursor inside a word, there are only corrections of the whole of it."""
    rest = rest_of_word(spot.after)
    end = spot.after_passing(len(rest)) if rest else None
    if not end or not end.cursor or len(end.cursor.written) <= len(rest):
        return []
    words = completer.words_after(end.context)
    choices = words.correct(end.cursor.typed, limit, is_finished=True)
    offers = _offer(words, end, choices, end.cursor.written.removesuffix(rest))
    return [offer._replace(replaced_after=rest) for offer in offers]


def _offer(
    words: Words, spot: Spot, choices: list[Choice], replaced: str, needs_space: bool = False
) -> list[Offer]:
    origins = words.prediction.origins([choice.word for choice in choices])
    texts = [spot.restyle(choice.text) for choice in choices]
    return [
        Offer(text, replaced, " " * needs_space + text, origin)
        for text, origin in zip(texts, origins, strict=True)
    ]
