"""The scanner's last step: writes a line out with its spans replaced.

A line has three renderings: as prose for the tokenizer, as written for verbatim matches, and with its markup
blanked out for the masking of secrets.
"""

import re

from nextword_lsp.text.markdown.constructs import NOTE_END, NOTE_START, Construct
from nextword_lsp.text.markdown.inline import Span, prose_of
from nextword_lsp.text.tokens import CODE_MARK

_SECRET = Construct("", "", prose=f" {CODE_MARK}")
_URL = re.compile(r"://[^\s`|]++")
_END_OF_LABEL = re.compile(r"</(?:t[dh]|dt|h\d|summary)>", re.IGNORECASE)


def as_prose(text: str, spans: list[Span], start: int, end: int) -> str:
    """Returns the text from `start` to `end`, with each span replaced by what stands for it in prose."""
    parts = []
    for span in spans:
        if span.end > start and span.start < end:
            parts += [text[start : span.start], prose_of(text, span)]
            start = span.end
    parts.append(text[start:end])
    return "".join(parts)


def as_written(text: str, spans: list[Span], start: int, end: int) -> str:
    """Returns the text from `start` to `end`, with one CODE_MARK for each part that must not be repeated."""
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


def for_masking(text: str, spans: list[Span]) -> str:
    """Blanks out the markup that could split a label or be mistaken for one. Offsets stay the same.

    Code and addresses become a run of "x", so that they can still be a label's value. The closing tag of an
    HTML cell or heading becomes a colon, so that its text can be a label.
    """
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


def with_secrets(text: str, start: int, spans: list[Span], secrets: list[tuple[int, int]]) -> list[Span]:
    """Returns the spans with one added for each secret. A secret absorbs the spans that it overlaps."""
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
    """Returns the spans, with each inline footnote before the cursor merged into one span without prose.

    The sentence around a footnote is then the context for the next word.
    """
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
