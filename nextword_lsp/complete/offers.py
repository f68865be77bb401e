"""The list of words at a cursor."""

from typing import NamedTuple

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.revising import parted_from_old_word
from nextword_lsp.complete.words import Choice, Words
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.spelling.mistakes import is_rare
from nextword_lsp.text.tokens import fold
from nextword_lsp.text.typing import rest_of_word


class Offer(NamedTuple):
    """A word that takes the place of the letters around the cursor."""

    word: str
    replaced: str  # before the cursor
    inserted: str
    source: str
    replaced_after: str = ""


def list_words(completer: Completer, cursor: Cursor, limit: int) -> list[Offer]:
    if parted := parted_from_old_word(completer, cursor):
        # With nothing typed in front of it, the old word may be selected from right to left.
        offers = [] if parted.typed else _correct_around(completer, cursor, limit, only_if_wrong=True)
        more = list_words(completer, parted, limit)
        return (offers + [offer._replace(inserted=offer.inserted.rstrip() + " ") for offer in more])[:limit]
    if not cursor.takes_word:
        return _correct_around(completer, cursor, limit, only_if_wrong=False)
    words = completer.words_at(cursor)
    offers = _offer(words, cursor, words.suggest(cursor.typed, limit), cursor.written, cursor.needs_space)
    if not cursor.typed and (mended := mend(completer, cursor)):
        offers = [mended, *offers]
    if (stem := _term_so_far(cursor)) and cursor.before.endswith(stem):
        terms = [choice for choice in words.suggest(stem, limit) if fold(choice.text).startswith(fold(stem))]
        offers = _offer(words, cursor, terms, stem) + offers
    return offers[:limit]


def mend(completer: Completer, cursor: Cursor) -> Offer | None:
    """The correction of the word before the cursor, or before its space, if that word is wrong."""
    if not cursor.takes_word:
        return None
    space = "" if cursor.typed else " "
    if space and not (
        cursor.before.endswith(space) and is_rare(cursor.last_words[-1], completer.blend_at(cursor))
    ):
        return None
    end = cursor.at(cursor.before.removesuffix(space), space + cursor.after)
    if not (end and end.typed):
        return None
    words = completer.words_at(end)
    choices = words.correct(end.typed, 1, only_if_wrong=True)
    # Without its space, the word may only be unfinished.
    if not choices or (
        not space and choices[0].text not in (some.text for some in words.suggest(end.typed, 1))
    ):
        return None
    [offer] = _offer(words, end, choices, end.written + space)
    return offer._replace(inserted=offer.inserted + space)


def _term_so_far(cursor: Cursor) -> str:
    """Such as "Node.", whose full stop may be a term's and not the sentence's."""
    is_after_stop = not cursor.typed and len(cursor.joined) > 1 and cursor.joined[-1] == "."
    return cursor.joined[-2] + "." if is_after_stop and cursor.joined[-2].isalnum() else ""


def _correct_around(completer: Completer, cursor: Cursor, limit: int, only_if_wrong: bool) -> list[Offer]:
    """With the cursor inside a word, or at its start, there are only corrections of the whole of it."""
    rest = rest_of_word(cursor.after)
    end = cursor.at(cursor.before + rest, cursor.after.removeprefix(rest)) if rest else None
    if not end or not end.takes_word or len(end.written) < len(rest):
        return []
    words = completer.words_at(end)
    offers = _offer(
        words, end, words.correct(end.typed, limit, only_if_wrong), end.written.removesuffix(rest)
    )
    return [offer._replace(replaced_after=rest) for offer in offers]


def _offer(
    words: Words, cursor: Cursor, choices: list[Choice], replaced: str, needs_space: bool = False
) -> list[Offer]:
    origins = words.prediction.origins([choice.word for choice in choices])
    texts = [cursor.restyle(choice.text) for choice in choices]
    return [
        Offer(text, replaced, " " * needs_space + text, origin)
        for text, origin in zip(texts, origins, strict=True)
    ]
