"""The scanner's second phase: finds the spans of a line that are not prose, such as code, maths and tags.

It applies the table in `constructs.py`. Markup that is not closed counts too, up to the end of the line,
because that is how it looks while it is being typed.
"""

import html
import re
from typing import NamedTuple

from nextword_lsp.text.markdown.constructs import CONSTRUCTS, NOTE_END, NOTE_START, Construct
from nextword_lsp.text.markdown.patterns import compiled, with_name


class Span(NamedTuple):
    """The range of a line that one construct covers, including its opener and closer."""

    start: int
    end: int
    construct: Construct
    is_open: bool = False  # The line ends before the closer.


_CONSTRUCTS_BY_START = {
    start: [construct for construct in CONSTRUCTS if start in construct.starts]
    for construct in CONSTRUCTS
    for start in construct.starts
}
_ANY_START = re.compile(f"[{re.escape(''.join(_CONSTRUCTS_BY_START))}]")
_ORDINARY_BYTES = bytes(byte for byte in range(256) if chr(byte) not in _CONSTRUCTS_BY_START)
# By its opening bracket, matches the rest of an inline footnote. Group 1 is its end, with any full stop.
_NOTE_TEXT = {
    left[-1]: re.compile(
        rf"(?:[^{left}{right}.!?]++|[.!?](?!{right})|{left}[^{left}{right}]*+{right})*+([.!?]?{right})"
    )
    for left, right in ((r"\[", r"\]"), (r"\{", r"\}"))
}


def may_hold_markup(text: str) -> bool:
    """A quick test for any character that can start a construct. Most lines have none."""
    return bool(text.encode("utf-8", "replace").translate(None, _ORDINARY_BYTES))


def find_spans(text: str, start: int, open_markup: Construct | None = None) -> list[Span]:
    """Returns the spans from `start` on, in order. `open_markup` is what an earlier line left open."""
    spans = []
    if open_markup:
        spans.append(_close(text, start, start, open_markup))
        start = spans[-1].end
    note_end = None  # The end of the inline footnote that the scan is in. Other markup may come before it.
    while found := _ANY_START.search(text, start):
        if note_end and found.end() >= note_end.end:
            if start <= note_end.start:
                spans.append(note_end)
                start = note_end.end
            note_end = None
        elif span := _read_span(text, found.start()):
            spans.append(span)
            start = span.end
            if span.construct is NOTE_START and (note := _NOTE_TEXT[text[start - 1]].match(text, start)):
                note_end = Span(*note.span(1), NOTE_END)
        else:
            start = found.end()
    return [*spans, note_end] if note_end and start <= note_end.start else spans


def prose_of(text: str, span: Span) -> str:
    """Returns the text that replaces the span in prose."""
    construct = span.construct
    if construct.prose is None:
        spelled = html.unescape(text[span.start : span.end].removeprefix("\\"))
        return " " if spelled.isspace() else spelled
    if construct.is_aside and text[span.end : span.end + 1].isalpha() and text[span.start] != "]":
        return construct.prose + " "  # An aside separates two words, but a link may end within a word.
    return construct.prose


def _read_span(text: str, start: int) -> Span | None:
    for construct in _CONSTRUCTS_BY_START[text[start]]:
        if opener := compiled(construct.opener).match(text, start):
            if not construct.closer:
                return Span(start, opener.end(), construct)
            if "NAME" in construct.closer:
                construct = construct._replace(closer=with_name(construct.closer, opener))
            return _close(text, start, opener.end(), construct)
    return None


def _close(text: str, start: int, inside: int, construct: Construct) -> Span:
    if closer := compiled(construct.closer).match(text, inside):
        return Span(start, closer.end(), construct)
    return Span(start, len(text), construct, is_open=True)
