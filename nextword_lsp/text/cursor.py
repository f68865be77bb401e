"""What is being typed at a cursor, if it is a word of prose."""

from typing import NamedTuple

import regex

from nextword_lsp.text.prose import Split
from nextword_lsp.text.tokens import (
    BOUNDARY,
    CODE,
    ITEM,
    LONGEST_WORD,
    NUMBER,
    is_unspaced,
    is_word,
    joins_next,
    normalize,
    split_chunk,
)

_ENDS_IN_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\u00ad\u200b-\u200d\ufeff׳]")
_INNER_MARKS = "'’·״"
_CLOSERS = "]}"  # of a footnote, a citation or an attribute, which leave nothing in the prose
# Stands in for the rest of the word, to see what the tokenizer will make of it. A vowel allows elision.
_NEXT_LETTER = "a"
_MOST_CHARACTERS_A_LETTER = 4  # when accents or Korean syllables are decomposed
_WORD_GOES_ON = regex.compile(r"(?V1)['’·״]?[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]")
_REST_OF_WORD = regex.compile(r"(?:['’]?[\p{L}\p{M}]++)++")
_ANY_TEXT = regex.compile(r"[\p{L}\p{N}\x01]")


class Cursor(NamedTuple):
    written: str  # the start of the word, as it stands in the text
    typed: str  # the same, normalized
    lead: str  # the row's prose before the chunk that the cursor is in
    joined: tuple[str, ...]  # the tokens of that chunk before the word
    needs_space: bool  # it touches punctuation that a word does not follow directly
    is_bare: bool  # its line has only markers so far

    @property
    def term_so_far(self) -> str:
        """Such as "Node.", whose full stop may be a term's and not the sentence's."""
        is_after_stop = not self.typed and len(self.joined) > 1 and self.joined[-1] == "."
        return self.joined[-2] + "." if is_after_stop and self.joined[-2].isalnum() else ""


def read_cursor(text: str, offset: int, split: Split) -> Cursor | None:
    """None wherever no word can be offered."""
    if _WORD_GOES_ON.match(text, offset) or split.term:
        return None
    before = split.before
    chunk = "" if before[-1].isspace() else before.rsplit(None, 1)[-1]
    last_character = text[offset - 1] if offset else " "
    start = _find_start(chunk, last_character)
    if start is None:
        return None
    joined, typed, needs_space = start
    written = _as_written(typed, text, offset)
    if written is None:
        return None
    lead = before[: len(before) - len(chunk)]
    is_bare = not _ANY_TEXT.search(before)
    return Cursor(written, typed, lead, tuple(joined), needs_space, is_bare)


def rest_of_word(after: str) -> str:
    """What is left of the word that a cursor is inside, given the text after the cursor."""
    found = _REST_OF_WORD.match(after, endpos=_MOST_CHARACTERS_A_LETTER * LONGEST_WORD)
    return found[0] if found else ""


def _find_start(chunk: str, last_character: str) -> tuple[list[str], str, bool] | None:
    """The chunk's tokens before the word, the word so far, and whether it needs a space before it."""
    if not chunk:
        return [], "", last_character in _CLOSERS
    tokens = split_chunk(chunk)
    if _ENDS_IN_WORD.match(last_character):
        if tokens and is_word(tokens[-1]):
            return tokens[:-1], tokens[-1], False
        if tokens:
            return None
    *joined, word = split_chunk(chunk + _NEXT_LETTER) or [CODE]
    if word == _NEXT_LETTER and (not joined or joined[-1] in (BOUNDARY, ITEM) or joins_next(joined[-1])):
        # Which language follows Chinese or Japanese is known only from its first letter.
        return None if joined and is_unspaced(joined[-1]) else (joined, "", last_character in _CLOSERS)
    if last_character in _INNER_MARKS and word != _NEXT_LETTER and is_word(word):
        return joined, word.removesuffix(_NEXT_LETTER), False
    if not tokens or CODE in tokens or tokens[-1] == NUMBER or joins_next(tokens[-1]):
        return None
    return tokens, "", True


def _as_written(typed: str, text: str, offset: int) -> str | None:
    """The characters before the cursor that make `typed`. None if markup stands among them."""
    if text.endswith(typed, 0, offset):
        return typed
    for length in range(1, min(offset, _MOST_CHARACTERS_A_LETTER * len(typed)) + 1):
        written = text[offset - length : offset]
        if normalize(written) == typed:
            return written
    return None
