"""What is being typed at a cursor, if it is a word of prose."""

from typing import NamedTuple

import regex

from nextword_lsp.text.prose import Split
from nextword_lsp.text.tokens import (
    BOUNDARY,
    CODE,
    ITEM,
    JOINERS,
    LETTERS,
    LONGEST_WORD,
    NUMBER,
    OPENERS,
    normalize,
    split_chunk,
)

_TYPED = regex.compile(rf"{LETTERS}(?:['’]{LETTERS})*+['’]?")
_WORD_CHARACTERS = regex.compile(r"(?r)[\p{L}\p{M}\u00ad\u200c\u200d'’]*+")
_WORD_GOES_ON = regex.compile(r"['’]?[\p{L}\p{M}\p{N}]")
_ANY_TEXT = regex.compile(r"[\p{L}\p{N}\x01]")


class Cursor(NamedTuple):
    written: str  # the start of the word, as it stands in the text
    typed: str  # the same, normalized
    lead: str  # the row's prose before the chunk that the cursor is in
    joined: tuple[str, ...]  # the tokens of that chunk before the word
    trail: str  # the row's prose after the cursor
    needs_space: bool  # it touches punctuation that a word does not follow directly
    is_bare: bool  # its line has only markers so far


def read_cursor(text: str, offset: int, split: Split) -> Cursor | None:
    """None wherever no word can be offered."""
    if _WORD_GOES_ON.match(text, offset) or split.term:
        return None
    before, trail = split.before, split.after
    chunk = "" if before[-1].isspace() else before.rsplit(None, 1)[-1]
    written = _written_word(text, offset)
    typed = normalize(written)
    # A letter stands in for the rest of the word, to see what the tokenizer will make of it.
    whole = typed + "x" * (not typed or typed[-1] == "'")
    tokens = split_chunk(chunk + whole[len(typed) :])
    needs_space = False
    if not typed and chunk:
        touching = split_chunk(chunk)
        if CODE in touching or touching[-1:] == [NUMBER]:
            return None
        needs_space = bool(touching) and touching[-1] not in (*OPENERS, *JOINERS, BOUNDARY, ITEM)
        tokens = [*touching, whole] if needs_space else tokens
    if tokens[-1:] != [whole]:
        return None
    is_bare = not _ANY_TEXT.search(before)
    return Cursor(
        written, typed, before[: len(before) - len(chunk)], tuple(tokens[:-1]), trail, needs_space, is_bare
    )


def _written_word(text: str, offset: int) -> str:
    run = _WORD_CHARACTERS.match(text, max(0, offset - 3 * LONGEST_WORD), offset)
    assert run
    if run[0].isalpha():
        return run[0]
    return next((word[0] for word in _TYPED.finditer(run[0]) if word.end() == len(run[0])), "")
