"""Writing into the middle of a sentence: what the text after the cursor allows."""

import re
from collections.abc import Sequence
from math import prod

from nextword_lsp.complete.completer import Completer
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.spelling.mistakes import is_misspelled_across
from nextword_lsp.text.tokens import BOUNDARY_MARK, CODE_MARK, ITEM_MARK, fold, normalize
from nextword_lsp.text.typing import ANY_TEXT, rest_of_word

_NEXT_WORD = re.compile(rf"(?:_|[^\w{BOUNDARY_MARK}{ITEM_MARK}{CODE_MARK}.,;:!?])*([^\W_]+(?:'[^\W_]+)*)")
_OLD_WORD = re.compile(r"""(?P<opener>[*_"“(\[`]*+)[^\W_]+""")
_COMMON = 3e-7  # the share of all words. A rarer one after the cursor is more often the end of a longer word
_WORDS_JUDGED = 2


def parted_from_old_word(completer: Completer, cursor: Cursor) -> Cursor | None:
    """New letters in front of an old word are a new word. This is the cursor with a space after it."""
    found = None if cursor.term else _OLD_WORD.match(cursor.after)
    parted = found and cursor.at(cursor.before, " " + cursor.after)
    if not (found and parted and parted.takes_word):
        return None
    if found["opener"]:
        return parted
    old = normalize(rest_of_word(cursor.after) or found[0])
    blend = completer.blend_at(parted)

    def is_known(text: str, least: float) -> bool:
        word = cursor.lexicon.find(fold(text))
        return word is not None and (blend.probability([], word) > least or parted.uses(word) > 1)

    if parted.typed and is_known(parted.typed + old, 0):
        return None
    starts_anew = old[0].isdigit() or (old[0].isupper() and not parted.typed[-1:].isupper())
    if not (starts_anew or is_known(old, _COMMON if parted.typed else 0)):
        return None
    return None if is_misspelled_across(parted.typed, old, blend, cursor.lexicon) else parted


def repeats_what_follows(cursor: Cursor, text: str) -> bool:
    text = text.strip()
    if not ANY_TEXT.search(text) or cursor.term:
        return cursor.after.lstrip(" ").startswith(text)
    following = _NEXT_WORD.match(fold(normalize(cursor.following)))
    word = _NEXT_WORD.match(fold(normalize(text)))
    return bool(following and word and following[1] == word[1])


def spoils_what_follows(completer: Completer, start: Cursor, end: Cursor) -> bool:
    """Whether the rest of the sentence reads worse after the words that lead from `start` to `end`."""
    if (
        start.term
        or not start.prose_after.startswith(" ")
        or not (first := _NEXT_WORD.match(start.prose_after))
    ):
        return False
    without, with_them = start.at_next_word, end.at_next_word
    if not (without and with_them):
        return False
    blend = completer.blend_at(without)
    following = start.lexicon.encode(start.prose_after[first.start(1) :])[:_WORDS_JUDGED].words().tolist()
    if not following or (first[1].istitle() and blend.lower_share(following[0]) > 0.5):
        return False  # it starts a sentence of its own
    return _chance(completer, with_them, following) < _chance(completer, without, following)


def _chance(completer: Completer, cursor: Cursor, following: Sequence[int]) -> float:
    """Of the first word by all sources, and of the rest by the models."""
    words, before = completer.words_at(cursor), cursor.last_words
    mix, blend = words.prediction.mix, words.speller.blend
    rest = (blend.probability([*before, *following[:at]], following[at]) for at in range(1, len(following)))
    return float(mix.scores.take(following[0], mode="clip")) / mix.total * prod(filter(None, rest))
