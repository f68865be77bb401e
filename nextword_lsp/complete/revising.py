"""Fits the list and ghost text to the text after the cursor, for writing in the middle of a sentence."""

import re
from collections.abc import Sequence
from math import prod

from nextword_lsp.complete.context import Context
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.spelling.mistakes import is_misspelled_across
from nextword_lsp.text.tokens import BOUNDARY_MARK, CODE_MARK, ITEM_MARK, fold, normalize
from nextword_lsp.text.typing import ANY_TEXT, rest_of_word

_NEXT_WORD = re.compile(rf"(?:_|[^\w{BOUNDARY_MARK}{ITEM_MARK}{CODE_MARK}.,;:!?])*([^\W_]+(?:'[^\W_]+)*)")
_OLD_WORD = re.compile(r"""(?P<opener>[*_"“(\[`]*+)[^\W_]+""")
# A unigram probability. A rarer word after the cursor is more often the end of a longer word.
_COMMON = 3e-7
# How many words after the cursor are scored to see whether ghost text fits in front of them.
_WORDS_JUDGED = 2


def parted_from_old_word(context: Context) -> Context | None:
    """Returns the context with a space after the cursor, if a new word is being put before an old one.

    With "|" for the cursor, "a bi|house" is read as "a bi| house". It returns None for "ho|use", where the
    letters on both sides belong to one word.
    """
    cursor = context.cursor
    found = None if cursor.term else _OLD_WORD.match(cursor.after)
    parted = found and context.at(cursor.before, " " + cursor.after)
    if not (found and parted and parted.cursor.takes_word):
        return None
    if found["opener"]:
        return parted
    old, typed = normalize(rest_of_word(cursor.after) or found[0]), parted.cursor.typed
    mixture = parted.mixture

    def is_known(text: str, least: float) -> bool:
        word = cursor.lexicon.find(fold(text))
        return word is not None and (mixture.probability([], word) > least or parted.cursor.uses(word) > 1)

    if typed and is_known(typed + old, 0):
        return None
    starts_anew = old[0].isdigit() or (old[0].isupper() and not typed[-1:].isupper())
    if not (starts_anew or is_known(old, _COMMON if typed else 0)):
        return None
    return None if is_misspelled_across(typed, old, mixture, cursor.lexicon) else parted


def repeats_what_follows(cursor: Cursor, text: str) -> bool:
    """Returns whether `text` starts with the word or the mark that already follows the cursor."""
    text = text.strip()
    if not ANY_TEXT.search(text) or cursor.term:
        return cursor.after.lstrip(" ").startswith(text)
    following = _NEXT_WORD.match(fold(normalize(cursor.following)))
    word = _NEXT_WORD.match(fold(normalize(text)))
    return bool(following and word and following[1] == word[1])


def spoils_what_follows(start: Context, end: Context) -> bool:
    """Returns whether the words from `start` to `end` make the rest of the sentence less probable."""
    after = start.cursor.prose_after
    if start.cursor.term or not after.startswith(" ") or not (first := _NEXT_WORD.match(after)):
        return False
    without, with_them = start.at_next_word(), end.at_next_word()
    if not (without and with_them):
        return False
    following = start.cursor.lexicon.encode(after[first.start(1) :])[:_WORDS_JUDGED].words().tolist()
    if not following or (first[1].istitle() and without.mixture.lower_share(following[0]) > 0.5):
        return False  # it starts a sentence of its own
    return _probability_of(with_them, following) < _probability_of(without, following)


def _probability_of(context: Context, following: Sequence[int]) -> float:
    """Returns the probability of some words: of the first by the mix, and of the rest by the models."""
    mix, mixture, before = context.words.prediction.mix, context.mixture, context.cursor.last_words
    rest = (mixture.probability([*before, *following[:at]], following[at]) for at in range(1, len(following)))
    return float(mix.scores.take(following[0], mode="clip")) / mix.total * prod(filter(None, rest))
