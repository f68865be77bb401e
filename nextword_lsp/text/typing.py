"""Finds the word that is being typed at a cursor, for `learning/cursor.py` and the completer.

It asks the tokenizer where the word starts, so that a suggestion is always a token that the models can hold.
"""

import regex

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
# These close a footnote, a citation or an attribute. Those leave nothing in the prose, but need a space
# after.
_CLOSERS = "]}"
# This stands in for the rest of the word, to see how the tokenizer will split it. It is a vowel so that an
# elision such as "l'" is recognized.
_NEXT_LETTER = "a"
_MOST_CODE_POINTS_PER_LETTER = 4  # When accented letters or Korean syllables are decomposed.
# Matches at the start of the text after a cursor if the cursor is inside a word.
WORD_GOES_ON = regex.compile(r"(?V1)['’·״]?[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]")
# Matches a letter, a digit or a CODE_MARK.
ANY_TEXT = regex.compile(r"[\p{L}\p{N}\x01]")
_REST_OF_WORD = regex.compile(r"(?:['’]?[\p{L}\p{M}]++)++")
_LONGEST_ADDRESS = 300  # In characters.
# Searches backwards from the end of the text, as far as a space or a mark that would have ended an address.
_LAST_CHUNK = regex.compile(r"(?r)[^\s`)\]>*\"”,]+\Z")
_ADDRESS_MARK = regex.compile(r"[/@]|\.\w")


def find_word_start(row: str, prose: str) -> tuple[str, tuple[str, ...], str, str, bool] | None:
    """Splits the text before a cursor around the word being typed. Returns None if no word can stand there.

    `row` is the text as written and `prose` is its prose. Both end at the cursor. The result holds these
    fields of a `Cursor`:

    - `lead` is the prose up to the last white space.
    - `joined` has the tokens between that space and the word, such as an opening bracket.
    - `typed` is the word so far, normalized, and `written` is the same as it stands in the row.
    - `needs_space` says whether a suggestion must start with a space.
    """
    chunk = "" if prose[-1].isspace() else prose.rsplit(None, 1)[-1]
    if not (start := _find_start(chunk, row[-1:] or " ")):
        return None
    joined, typed, needs_space = start
    if (written := _as_written(typed, row)) is None:
        return None
    return prose[: len(prose) - len(chunk)], tuple(joined), typed, written, needs_space


def ends_in_address(before: str) -> bool:
    """Whether the text ends inside a web address, an e-mail address or a path."""
    chunk = _LAST_CHUNK.search(before, max(0, len(before) - _LONGEST_ADDRESS))
    return bool(chunk and CODE in split_chunk(chunk[0] + _NEXT_LETTER) and _ADDRESS_MARK.search(chunk[0]))


def rest_of_word(after: str) -> str:
    """Returns the rest of the word that a cursor is inside, given the text after the cursor."""
    found = _REST_OF_WORD.match(after, endpos=_MOST_CODE_POINTS_PER_LETTER * LONGEST_WORD)
    return found[0] if found else ""


def _find_start(chunk: str, last_character: str) -> tuple[list[str], str, bool] | None:
    """Returns the chunk's tokens before the word, the word so far, and whether a space must precede it."""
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
        # Straight after Chinese or Japanese, the next word's script is unknown until its first letter is
        # typed.
        return None if joined and is_unspaced(joined[-1]) else (joined, "", last_character in _CLOSERS)
    if last_character in _INNER_MARKS and word != _NEXT_LETTER and is_word(word):
        return joined, word.removesuffix(_NEXT_LETTER), False
    if not tokens or CODE in tokens or tokens[-1] == NUMBER or joins_next(tokens[-1]):
        return None
    return tokens, "", True


def _as_written(typed: str, row: str) -> str | None:
    """Returns the end of the row that normalizes to `typed`, or None if markup interrupts the word."""
    if row.endswith(typed):
        return typed
    for length in range(1, min(len(row), _MOST_CODE_POINTS_PER_LETTER * len(typed)) + 1):
        written = row[-length:]
        if normalize(written) == typed:
            return written
    return None
