"""Makes the completion list: the suggester's words, each with the text that it would replace."""

from typing import NamedTuple

from nextword_lsp.complete.context import Context
from nextword_lsp.complete.revising import parted_from_old_word
from nextword_lsp.complete.suggester import Choice
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.spelling.mistakes import is_rare
from nextword_lsp.text.tokens import fold
from nextword_lsp.text.typing import rest_of_word

_CLOSING_MARKS = '.,;:!?…)]"”»*_'


class Offer(NamedTuple):
    """A word that takes the place of the letters around the cursor."""

    word: str
    replaced: str  # before the cursor
    inserted: str
    source: str
    replaced_after: str = ""


def list_words(context: Context, limit: int) -> list[Offer]:
    """Returns up to `limit` completions and corrections for the cursor, best first."""
    cursor = context.cursor
    if parted := parted_from_old_word(context):
        # With nothing typed in front of it, the old word may be selected from right to left.
        offers = [] if parted.cursor.typed else _correct_around(context, limit, only_if_wrong=True)
        more = list_words(parted, limit)
        return (offers + [offer._replace(inserted=offer.inserted.rstrip() + " ") for offer in more])[:limit]
    if not cursor.takes_word:
        return _correct_around(context, limit, only_if_wrong=False)
    words = context.words
    offers = _offer(context, words.suggest(cursor.typed, limit), cursor.written, cursor.needs_space)
    if not cursor.typed and (correction := correct_last_word(context)):
        offers = [correction, *offers]
    if (stem := _term_so_far(cursor)) and cursor.before.endswith(stem):
        terms = [choice for choice in words.suggest(stem, limit) if fold(choice.text).startswith(fold(stem))]
        offers = _offer(context, terms, stem) + offers
    return offers[:limit]


def correct_last_word(context: Context) -> Offer | None:
    """Returns the correction of the last word if that is wrong. The marks and space after it are kept."""
    cursor = context.cursor
    if not cursor.takes_word:
        return None
    ending = "" if cursor.typed else _ending_of_rare_word(context)
    end = context.at(cursor.before.removesuffix(ending), ending + cursor.after) if ending else context
    if not (end and (typed := end.cursor.typed)):
        return None
    if not (choices := end.words.correct(typed, 1, only_if_wrong=True)):
        return None
    # With nothing after it, the word may only be unfinished.
    if not ending and choices[0].text not in (some.text for some in end.words.suggest(typed, 1)):
        return None
    [offer] = _offer(end, choices, end.cursor.written + ending)
    return offer._replace(inserted=offer.inserted + ending)


def _ending_of_rare_word(context: Context) -> str:
    """Returns the closing marks and space between the last word and the cursor, or "" if it is common."""
    cursor = context.cursor
    last_word = next(filter(cursor.lexicon.is_word, reversed(cursor.last_words)), None)
    if last_word is None or not is_rare(last_word, context.mixture):
        return ""
    without_space = cursor.before.removesuffix(" ")
    return cursor.before[len(without_space.rstrip(_CLOSING_MARKS)) :]


def _term_so_far(cursor: Cursor) -> str:
    """Returns a last word with its full stop, such as "Node.", which may be the start of "Node.js"."""
    is_after_stop = not cursor.typed and len(cursor.joined) > 1 and cursor.joined[-1] == "."
    return cursor.joined[-2] + "." if is_after_stop and cursor.joined[-2].isalnum() else ""


def _correct_around(context: Context, limit: int, only_if_wrong: bool) -> list[Offer]:
    """Returns corrections of the whole word that the cursor stands inside or in front of."""
    before, after = context.cursor.before, context.cursor.after
    rest = rest_of_word(after)
    end = context.at(before + rest, after.removeprefix(rest)) if rest else None
    if not end or not end.cursor.takes_word or len(end.cursor.written) < len(rest):
        return []
    corrections = end.words.correct(end.cursor.typed, limit, only_if_wrong)
    offers = _offer(end, corrections, end.cursor.written.removesuffix(rest))
    return [offer._replace(replaced_after=rest) for offer in offers]


def _offer(context: Context, choices: list[Choice], replaced: str, needs_space: bool = False) -> list[Offer]:
    origins = context.words.prediction.origins([choice.word for choice in choices])
    texts = [context.cursor.restyle(choice.text) for choice in choices]
    return [
        Offer(text, replaced, " " * needs_space + text, origin)
        for text, origin in zip(texts, origins, strict=True)
    ]
