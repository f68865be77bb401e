"""Markdown's block structure, one line at a time.

All that a line needs to know of the lines above it is a small `Block` value, so an edit is
re-read only until that value is what it was before.
"""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from nextword_lsp.text.tokens import BOUNDARY_MARK, ITEM_MARK


class Syntax(StrEnum):
    MARKDOWN = "markdown"
    PLAIN = "plain"
    COMMIT = "commit"


class Block(NamedTuple):
    syntax: Syntax
    at_top: bool = False
    in_paragraph: bool = False
    items: tuple[int, ...] = ()  # the column where the text of each open list item starts
    fence: str = ""  # what opened the code or front matter that we are in
    fence_column: int = 0
    quotes: int = 0


class Line(NamedTuple):
    start: int | None  # where the prose begins, if the line has any
    mark: str  # the mark of a new block, or "" if the line continues a paragraph
    after: Block


_MAYBE_FRONT_MATTER = "?"
_FRONT_MATTER = ("---", "+++")
_SCISSORS = "# ------------------------ >8"
_MARGIN = re.compile(r"\ufeff?((?:[ \t]*>[ ]?)*+)([ \t]*)")
_LIST_MARKER = re.compile(r"(?:[-+*:•]|\d{1,9}[.)]|\[\^[^\]\s]+\]:)(?:[ \t]+|$)")
_TASK_OR_QUOTE = re.compile(r"(?:\[[ xX/-]?(?:\](?:[ \t]+|$)|$)|>[ \t]*)*+")
_FENCE = re.compile(r"`{3,}+(?=[^`]*$)|~{3,}")
_HEADING = re.compile(r"#{1,6}(?:[ \t]+|$)")
_NOT_PROSE = re.compile(r"(?:[-=_*|:][ \t]*+){3,}+$|=+$|\[(?!\^)[^\]]+\]:|:::")
_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?|===) ")
_SETTING = re.compile(r"[\s#\[{-]|\S*$|[^:=.,]{1,40}[:=]")
_LONGEST_NESTING = 32


def read_line(text: str, block: Block) -> Line:
    """`text` has no line ending."""
    if not block.fence and (not text or text[0].isalpha()):
        return _read_unmarked(bool(text), block)
    return _read_any(text, block)


@lru_cache(maxsize=256)
def _read_unmarked(has_text: bool, block: Block) -> Line:
    """Most lines are empty or start with a letter, and then their text makes no difference."""
    return _read_any("a" * has_text, block)


def _read_any(text: str, block: Block) -> Line:
    if block.syntax is not Syntax.MARKDOWN:
        return _read_plain(text, block)
    if block.at_top:
        block = Block(block.syntax)
        if text.lstrip("\ufeff").rstrip() in _FRONT_MATTER:
            return Line(None, "", block._replace(fence=_MAYBE_FRONT_MATTER))
    return _read_fenced(text, block) if block.fence else _read_marked(text, block)


def _read_margin(text: str) -> tuple[int, int, int]:
    """The depth of quotation, the indentation after it, and where the content starts."""
    margin = _MARGIN.match(text)
    assert margin
    return margin[1].count(">"), len(margin[2].expandtabs(4)), margin.end()


def _read_marked(text: str, block: Block) -> Line:
    quotes, column, start = _read_margin(text)
    items = tuple(item for item in block.items if item <= column)
    in_paragraph = block.in_paragraph and quotes <= block.quotes
    too_deep = column - (items[-1] if items else 0) >= 4
    if start == len(text):
        return Line(None if too_deep and not in_paragraph else start, BOUNDARY_MARK, _closed(block))
    if too_deep and not in_paragraph:
        return Line(None, "", _closed(block))

    after = Block(block.syntax, items=items, quotes=quotes)
    if _ADMONITION.match(text, start):
        return Line(None, "", after._replace(items=(*items, column + 4)))
    if _NOT_PROSE.match(text, start):
        return Line(None, "", after)
    mark = "" if in_paragraph else BOUNDARY_MARK
    while len(after.items) < _LONGEST_NESTING and (marker := _LIST_MARKER.match(text, start)):
        column += min(max(len(marker[0]), 2), 4)
        after = after._replace(items=(*after.items, column))
        task = _TASK_OR_QUOTE.match(text, marker.end())
        assert task
        start, mark = task.end(), ITEM_MARK
    if fence := _FENCE.match(text, start):
        return Line(None, "", after._replace(fence=fence[0], fence_column=column))
    if heading := _HEADING.match(text, start):
        return Line(heading.end(), BOUNDARY_MARK, after)
    return Line(start, mark, after._replace(in_paragraph=True) if mark else block)


def _closed(block: Block) -> Block:
    return block._replace(in_paragraph=False) if block.in_paragraph else block


def _read_fenced(text: str, block: Block) -> Line:
    outside = Block(block.syntax, items=block.items)
    if block.fence == _MAYBE_FRONT_MATTER:
        # A rule at the top, followed by prose, is not front matter.
        if not text.strip():
            return Line(None, "", block)
        if not _SETTING.match(text):
            return read_line(text, outside)
        block = block._replace(fence=_FRONT_MATTER[0])
    if block.fence in _FRONT_MATTER:
        return Line(None, "", outside if text.rstrip() in (*_FRONT_MATTER, "...") else block)
    if not block.quotes and block.fence not in text:
        return Line(None, "", block)
    quotes, column, start = _read_margin(text)
    if quotes < block.quotes:
        return read_line(text, outside)
    closes = text.startswith(block.fence, start) and not text[start:].rstrip().strip(block.fence[0])
    return Line(None, "", outside if closes and column < block.fence_column + 4 else block)


def _read_plain(text: str, block: Block) -> Line:
    if block.fence or (block.syntax is Syntax.COMMIT and text.startswith("#")):
        return Line(None, "", Block(block.syntax, fence=block.fence or "#" * text.startswith(_SCISSORS)))
    start = len(text) - len(text.lstrip("\ufeff \t>"))
    after = Block(block.syntax, in_paragraph=start < len(text))
    if marker := _LIST_MARKER.match(text, start):
        return Line(marker.end(), ITEM_MARK, after)
    return Line(start, "" if block.in_paragraph and after.in_paragraph else BOUNDARY_MARK, after)
