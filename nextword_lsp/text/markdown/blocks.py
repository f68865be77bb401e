"""The scanner's first phase: finds Markdown's block structure, one line at a time.

It follows CommonMark's strategy. A line first continues the open container blocks (block quotes and list
items), then opens new ones, and what remains of it is a leaf block from the table in `leaves.py`.

The state between lines is a small immutable `Block`. After an edit, lines need to be read again only until
that state is what it was before.
"""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from nextword_lsp.text.markdown.leaves import LEAVES, Kind, Leaf, Raw
from nextword_lsp.text.markdown.patterns import compiled, with_name


class Syntax(StrEnum):
    """The kind of document: Markdown, plain text, or a Git commit message."""

    MARKDOWN = "markdown"
    PLAIN = "plain"
    COMMIT = "commit"


class Container(NamedTuple):
    """An open container block: a block quote, a list item, an admonition or a fenced directive."""

    indent: int = 0  # The indentation that a line needs to stay in a list item or an admonition.
    marker: str = ""  # ">" for a block quote, or the fence that opened a directive.


class Block(NamedTuple):
    """The state of the block structure between two lines."""

    syntax: Syntax
    above: Kind = Kind.TOP  # The last line's kind, or BLANK if its kind does not affect the next line.
    containers: tuple[Container, ...] = ()
    raw: Raw | None = None  # The open block without prose, such as fenced code, if there is one.
    in_element: bool = False  # Below an opening HTML tag, indentation is layout and does not make code.


class Line(NamedTuple):
    """A line's place in the block structure."""

    kind: Kind
    start: int | None  # The offset at which its content begins, or None if it cannot hold prose.
    after: Block
    level: int = 0  # The level of a heading, and otherwise 0.

    @property
    def depth(self) -> int:
        """The number of list items and tables that the line is nested in."""
        items = sum(container.indent > 0 for container in self.after.containers)
        return items + (self.kind is Kind.ROW)


_BLOCK_QUOTE = Container(marker=">")
_TAB = 4  # In columns. It is also the indentation that makes a code block.
_DEEPEST_NESTING = 32
_AFFECTS_NEXT_LINE = (Kind.ROW, Kind.DIRECTIVE)
_SCISSORS = "# ------------------------ >8"  # `git commit --verbose` puts the diff below this line.
_LIST_MARKER = re.compile(r"(?:[-+*:•]|(?P<number>\d{1,9})[.)]|(?P<note>\[\^[^\]\s]++\]:))(?P<gap>[ \t]+|$)")
_CHECKBOX = re.compile(r"\[[^\]\[^@]\](?: +|$)|\[[ xX]?$")
_BARE_FENCE = re.compile(r"(`{3,}+|~{3,}+) *$")
_TAGS_WITHOUT_PROSE = "img|br|hr|input|link|meta|pre|script|style|textarea|svg|math"
_OPENING_TAG = re.compile(rf"<(?!(?:{_TAGS_WITHOUT_PROSE})\b)[a-zA-Z][\w.-]*+(?=[ >]|$)(?!.*(?:</|/>))")
# Matches the markers before a line's first word, unless that word could start an MDX or Logseq block.
_SIMPLE_MARGIN = re.compile(
    r"""[-*+>#.\d \t"“'_]{0,40}+ (?: \[\[? (?=\w\w) (?!TOC|.*\]:) )?
        (?<!\#\+) (?! import\ | export\ | [\w.-]++:: ) (?=[^\W\d_])""",
    re.VERBOSE,
)
_INDENT = re.compile(" *")
_LEAVES_BY_START = {
    start: [leaf for leaf in LEAVES if start in leaf.starts] for leaf in LEAVES for start in leaf.starts
}


def read_line(text: str, block: Block) -> Line:
    """Returns the place in the block structure of a line, which is given without its line ending."""
    margin = simple_margin(text, block)
    return _read(text, block) if margin is None else _read_cached(margin + "a", block)


def simple_margin(text: str, block: Block) -> str | None:
    """Returns the markers before a line's first word if they alone decide its place, and otherwise None.

    Most lines are a few markers and then words, so the result of reading them can be cached by this margin.
    """
    margin = not block.raw and "|" not in text and _SIMPLE_MARGIN.match(text)
    return margin[0] if margin else None


def skip_margin(text: str, block: Block) -> int | None:
    """Returns where the content starts, or None if the line leaves a container of the line above."""
    spaced = text.expandtabs(_TAB)
    kept, at = _continue_containers(spaced, block.containers)
    return _offset_of(text, _skip_spaces(spaced, at)) if kept == block.containers else None


def _read(text: str, block: Block) -> Line:
    if block.syntax is not Syntax.MARKDOWN:
        return _read_plain(text, block)
    if "\t" not in text:
        return _read_markdown(text, block)
    line = _read_markdown(text.expandtabs(_TAB), block)
    return line._replace(start=_offset_of(text, line.start)) if line.start else line


_read_cached = lru_cache(maxsize=1024)(_read)


def _offset_of(text: str, column: int) -> int:
    """Converts a column of the text with its tabs expanded to an offset in the text as written."""
    offset = reached = 0
    while reached < column:
        reached += _TAB - reached % _TAB if text[offset] == "\t" else 1
        offset += 1
    return offset


def _skip_spaces(text: str, at: int) -> int:
    indent = _INDENT.match(text, at)
    assert indent
    return indent.end()


def _read_markdown(text: str, block: Block) -> Line:
    kept, at = _continue_containers(text, block.containers) if block.containers else ((), 0)
    if block.raw:
        if line := _read_raw(text, at, block, block.raw, kept):
            return line
        block = block._replace(raw=None)
    return _read_content(text, at, block, kept)


def _continue_containers(text: str, containers: tuple[Container, ...]) -> tuple[tuple[Container, ...], int]:
    """Returns the containers that the line stays in, and the offset at which their markers end."""
    at = 0
    for count, container in enumerate(containers):
        start = _skip_spaces(text, at)
        if container == _BLOCK_QUOTE:
            if not text.startswith(">", start):
                return containers[:count], at
            at = _after_quote_marker(text, start)
        elif start - at >= container.indent or start == len(text):
            at = min(start, at + container.indent)
        else:
            return containers[:count], at
    return containers, at


def _after_quote_marker(text: str, start: int) -> int:
    return start + (2 if text.startswith("> ", start) else 1)


def _read_raw(text: str, at: int, block: Block, raw: Raw, kept: tuple[Container, ...]) -> Line | None:
    """Reads a line in an open raw block. Returns None if the block ended above this line."""
    left = block.containers[len(kept) :]
    start = min(_skip_spaces(text, at), at + raw.indent) if raw.indent else at
    # A closer counts even if it is indented less than its list item, where it would otherwise open a new
    # block.
    if _BLOCK_QUOTE not in left and (closer := compiled(raw.closer).match(text, start)):
        if text[closer.end() :].strip():
            return Line(Kind.PARAGRAPH, closer.end(), block._replace(raw=None, above=Kind.PARAGRAPH))
        return Line(raw.kind, None, block._replace(raw=None))
    if left or (raw.body_line and not compiled(raw.body_line).match(text, at)):
        return None
    if not text and raw.body_line and raw.kind is Kind.CODE:
        return Line(Kind.BLANK, 0, block)  # The writer may be about to start prose here.
    return Line(raw.kind, None, block)


def _read_content(text: str, at: int, block: Block, containers: tuple[Container, ...]) -> Line:
    """Opens the containers that start on this line, and reads what is in them."""
    start = _skip_spaces(text, at)
    in_element = block.in_element and (start > at or start == len(text))
    may_wrap = block.above is Kind.PARAGRAPH
    above = block.above if containers == block.containers else Kind.BLANK
    kind = Kind.PARAGRAPH
    while True:
        start = _skip_spaces(text, at)
        is_deep = start - at >= _TAB and not in_element
        in_element = in_element or bool(not is_deep and _OPENING_TAG.match(text, start))
        inside = Block(block.syntax, Kind.BLANK, containers, None, in_element)
        if is_deep and not may_wrap:
            return Line(Kind.CODE if start < len(text) else Kind.BLANK, None, inside)
        if start == len(text):
            return Line(Kind.ITEM if kind is Kind.ITEM else Kind.BLANK, start, inside)
        if not is_deep and (line := _read_leaf(text, start, start - at, above, inside)):
            return line
        if len(containers) >= _DEEPEST_NESTING:
            break
        if text[start] == ">" and not is_deep:
            containers, at = (*containers, _BLOCK_QUOTE), _after_quote_marker(text, start)
        elif item := _open_item(text, at, start, above):
            containers, at, kind = (*containers, item[0]), item[1], Kind.ITEM
        else:
            break
        may_wrap, above = False, Kind.BLANK

    if may_wrap:
        return Line(Kind.WRAPPED, start, block._replace(in_element=in_element))
    if above is Kind.ROW and "|" in text:
        return Line(Kind.ROW, start, inside._replace(above=Kind.ROW))
    return Line(kind, start, inside._replace(above=Kind.PARAGRAPH))


def _open_item(text: str, at: int, start: int, above: Kind) -> tuple[Container, int] | None:
    """Returns the list item whose marker is at `start`, and where its content begins, if there is one."""
    marker = _LIST_MARKER.match(text, start)
    if not marker or (above is Kind.PARAGRAPH and marker["number"] not in (None, "1")):
        return None  # In a paragraph, this is a number that wrapped to the start of a line.
    # A wide gap starts indented code, except in a definition or a footnote, whose text people often align.
    holds_code = len(marker["gap"]) > _TAB and ":" not in marker[0]
    content = marker.end() if marker["gap"] and not holds_code else marker.start("gap") + 1
    indent = _TAB if marker["note"] else content - at
    task = _CHECKBOX.match(text, content)
    return Container(indent), task.end() if task else min(content, len(text))


def _read_leaf(text: str, start: int, indent: int, above: Kind, inside: Block) -> Line | None:
    """Reads the line as a directive's closing fence or as a leaf of the table, if it is either."""
    if fence := _BARE_FENCE.match(text, start):
        for count, container in reversed(list(enumerate(inside.containers))):
            if container.marker and fence[1].startswith(container.marker):
                return Line(Kind.MARKUP, None, inside._replace(containers=inside.containers[:count]))
    for leaf in _LEAVES_BY_START.get(text[start], ()):
        if leaf.follows and above not in leaf.follows:
            continue
        if opener := compiled(leaf.pattern).match(text, start):
            return _open_leaf(leaf, opener, indent, inside)
    return None


def _open_leaf(leaf: Leaf, opener: re.Match[str], indent: int, after: Block) -> Line | None:
    if leaf.raw:
        raw = leaf.raw._replace(closer=with_name(leaf.raw.closer, opener), indent=indent)
        if compiled(raw.closer).match(opener.string, opener.end()) and not _BARE_FENCE.match(opener[0]):
            return None  # It closes on the same line, so it is inline markup.
        after = after._replace(raw=raw)
    if leaf.kind in _AFFECTS_NEXT_LINE:
        after = after._replace(above=leaf.kind)
    if (leaf.body_indent or leaf.is_fenced) and len(after.containers) < _DEEPEST_NESTING:
        body = Container(marker=opener["name"]) if leaf.is_fenced else Container(indent + leaf.body_indent)
        after = after._replace(containers=(*after.containers, body))
    return Line(leaf.kind, opener.end() if leaf.has_prose else None, after, _level(leaf, opener))


def _level(leaf: Leaf, opener: re.Match[str]) -> int:
    if leaf.kind is Kind.UNDERLINE:
        return 1 if opener[0][0] == "=" else 2
    return len(opener["level"]) if leaf.kind is Kind.HEADING else 0


def _read_plain(text: str, block: Block) -> Line:
    """Plain text has paragraphs and lists. A commit message also has comments, and a diff at its end."""
    if block.raw:
        return Line(Kind.CODE, None, block)
    if block.syntax is Syntax.COMMIT and text.startswith("#"):
        diff = Raw() if text.startswith(_SCISSORS) else None
        return Line(Kind.CODE, None, Block(block.syntax, Kind.BLANK, raw=diff))
    start = len(text) - len(text.lstrip(" \t>"))
    if start == len(text):
        return Line(Kind.BLANK, start, Block(block.syntax, Kind.BLANK))
    if marker := _LIST_MARKER.match(text, start):
        item = Container(marker.end())
        return Line(Kind.ITEM, marker.end(), Block(block.syntax, Kind.PARAGRAPH, (item,)))
    if block.above is Kind.PARAGRAPH:
        return Line(Kind.WRAPPED, start, block)
    return Line(Kind.PARAGRAPH, start, Block(block.syntax, Kind.PARAGRAPH))
