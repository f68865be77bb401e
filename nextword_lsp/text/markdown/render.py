"""Writes a line out again with its spans replaced: as prose, as written, or for finding labels."""

import re

from nextword_lsp.text.markdown.constructs import NOTE_END, NOTE_START, Construct
from nextword_lsp.text.markdown.inline import Span, prose_of
from nextword_lsp.text.tokens import CODE_MARK

_SECRET = Construct("", "", prose=f" {CODE_MARK}")
_URL = re.compile(r"://[^\s`|]++")
_END_OF_LABEL = re.compile(r"</(?:t[dh]|dt|h\d|summary)>", re.IGNORECASE)


def as_prose(text: str, spans: list[Span], start: int, end: int) -> str:
    parts = []
    for span in spans:
        if span.end > start and span.start < end:
            parts += [text[start : span.start], prose_of(text, span)]
            start = span.end
    parts.append(text[start:end])
    return "".join(parts)


def as_written(text: str, spans: list[Span], start: int, end: int) -> str:
    """The text with one CODE_MARK for each stretch that must not be repeated."""
    parts: list[str] = []
    for span in spans:
        stand_in = span.construct.verbatim
        if stand_in is None or span.end <= start or span.start >= end:
            continue
        touches_last = bool(parts) and span.start == start and stand_in == CODE_MARK
        if not touches_last:
            parts += [text[start : span.start], stand_in]
        start = span.end
    return "".join([*parts, text[start:end]]) if parts else text[start:end]


def for_labels(text: str, spans: list[Span]) -> str:
    """The text at its own length, without the markup that could part a label or be taken for one."""
    parts, start = [], 0
    for span in spans:
        written, construct = text[span.start : span.end], span.construct
        if construct.verbatim is None and not construct.is_aside:
            kept = written.replace("|", "/")
        elif _END_OF_LABEL.match(written):
            kept = ":".ljust(len(written))
        else:
            kept = ("x" if construct.prose == CODE_MARK else " ") * len(written)
        parts += [text[start : span.start], kept]
        start = span.end
    masked = "".join([*parts, text[start:]])
    return _URL.sub(lambda url: "x" * len(url[0]), masked)


def hide(text: str, start: int, spans: list[Span], secrets: list[tuple[int, int]]) -> list[Span]:
    """The spans, with one more for each secret. A secret swallows the spans that it touches."""
    if not secrets:
        return spans
    hidden = []
    for first, last in secrets:
        secret = text[first:last]
        if first <= start and last == len(text):
            return [Span(0, last, _SECRET)]
        if secret.strip():
            hidden.append(Span(last - len(secret.lstrip()), first + len(secret.rstrip()), _SECRET))
    merged: list[Span] = []
    for span in sorted(spans + hidden, key=lambda span: span.start):
        if merged and span.start < merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end), _SECRET)
        else:
            merged.append(span)
    return merged


def without_notes(spans: list[Span], column: int) -> list[Span]:
    """The spans, with each inline footnote that ends before the cursor made one that stands for nothing."""
    kept: list[Span] = []
    opener = None
    for span in spans:
        if span.construct is NOTE_START:
            opener = len(kept)
        if span.construct is NOTE_END and span.end <= column and opener is not None:
            kept[opener:] = [Span(kept[opener].start, span.end, NOTE_END._replace(prose=""))]
            opener = None
        else:
            kept.append(span)
    return kept
