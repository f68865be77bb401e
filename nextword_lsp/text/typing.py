"""What is being typed at a cursor, if it is a word of prose."""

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
_CLOSERS = "]}"  # of a footnote, a citation or an attribute, which leave nothing in the prose
# Stands in for the rest of the word, to see what the tokenizer will make of it. A vowel allows elision.
_NEXT_LETTER = "a"
_MOST_CHARACTERS_A_LETTER = 4  # when accents or Korean syllables are decomposed
# Matches at the start of the text after a word, if the word is not over there.
WORD_GOES_ON = regex.compile(r"(?V1)['’·״]?[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]")
ANY_TEXT = regex.compile(r"[\p{L}\p{N}\x01]")
_REST_OF_WORD = regex.compile(r"(?:['’]?[\p{L}\p{M}]++)++")
_LONGEST_ADDRESS = 300  # characters
_OPEN_CHUNK = regex.compile(r"(?r)[^\s`)\]>*\"”,]+\Z")  # a closing mark would have ended the address
_ADDRESS_MARK = regex.compile(r"[/@]|\.\w")


def find_word_start(row: str, prose: str) -> tuple[str, tuple[str, ...], str, str, bool] | None:
    """Both texts end at the cursor. None if no word can stand there, and else the fields of a `Cursor`:

    lead, joined, typed, written and needs_space.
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
    chunk = _OPEN_CHUNK.search(before, max(0, len(before) - _LONGEST_ADDRESS))
    return bool(chunk and CODE in split_chunk(chunk[0] + _NEXT_LETTER) and _ADDRESS_MARK.search(chunk[0]))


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


def _as_written(typed: str, row: str) -> str | None:
    """The characters before the cursor that make `typed`. None if markup stands among them."""
    if row.endswith(typed):
        return typed
    for length in range(1, min(len(row), _MOST_CHARACTERS_A_LETTER * len(typed)) + 1):
        written = row[-length:]
        if normalize(written) == typed:
            return written
    return None
