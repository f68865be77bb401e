"""Finds the parts of a line that are not prose: code, maths, tags, link targets and templates.

Something that is not closed yet counts too, because that is how it looks while it is typed.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nextword_lsp.text.tokens import CODE_MARK


class Span(NamedTuple):
    start: int
    end: int
    stands_for: str  # what takes its place in the prose
    awaits: str | None = None  # set if it is not closed: the closer to look for on later lines, if any


_RAW_TAGS = "script|style|pre|code|kbd|svg|math"
_SPECIAL = re.compile(r"[\\`$<\[\]{&%]")  # much quicker to search for than _OPENER
_OPENER = re.compile(
    rf"""(?P<code> `+ | \$\$ | \[\[ | \{{[{{%] | \\\( )
      | (?P<comment> <!-- | %%(?=\s|\w|$) )
      | <(?P<raw> {_RAW_TAGS} )(?=[\s>])
      | (?P<tag> <(?=[a-zA-Z/!?]) )
      | (?P<maths> (?<!\w)\$(?=\S) )
      | (?P<target> \]\( (?:[^()]++|\([^()]*+\))*+ (?:\([^()]*+$)? )
      | (?P<label> \]\[ | \[(?=[\^!@](?!\[)) | \{{(?=\S|.{{1,80}}?\}}) )
      | (?P<entity> &\#?\w{{1,30}}; )
      | \\[^\w\s]""",
    re.VERBOSE,
)
_BACKTICKS = re.compile("`+")
_END_OF_MATHS = re.compile(r"[^$]*+(?<![\s\\])\$(?!\d)")
_VARIABLE = re.compile(r"[^\W\d]\w{2,}+(?=[.,;:)]? (?![-+=<>\\]))")  # as in "set $HOME to"
_CLOSERS = {"[[": "]]", "{{": "}}", "{%": "%}", "\\(": "\\)", "<!--": "-->", "<": ">", "{": "}"}
_ONE_LINE = ("]]", "\\)")
_ENTITIES = {"&nbsp;": " ", "&amp;": "&", "&mdash;": "—", "&ndash;": "—", "&rsquo;": "'", "&#39;": "'"}


def outlasts_paragraph(closer: str) -> bool:
    return closer in ("-->", "$$") or closer.startswith("</")


def find_spans(text: str, start: int, awaited: str) -> Iterator[Span]:
    """`awaited` is the closer of a span that an earlier line left open."""
    if awaited:
        span = _close(text, start, start, awaited, "")
        yield span
        start = span.end
    while special := _SPECIAL.search(text, start):
        opener = _OPENER.match(text, special.start())
        if found := opener and _read_span(text, opener):
            yield found
        start = found.end if found else special.end()


def _read_span(text: str, opener: re.Match[str]) -> Span | None:
    start, end = opener.span()
    closer = _CLOSERS.get(opener[0], opener[0])
    match opener.lastgroup:
        case "code":
            span = _close(text, start, end, closer, CODE_MARK)
            return span._replace(awaits="") if span.awaits in _ONE_LINE else span
        case "comment" | "tag":
            return _close(text, start, end, closer, " " if text.startswith("<br", start) else "")
        case "raw":
            return _close(text, start, end, f"</{opener['raw']}>", CODE_MARK)
        case "maths":
            if closed := _END_OF_MATHS.match(text, end):
                return Span(start, closed.end(), CODE_MARK)
            if variable := _VARIABLE.match(text, end):
                return Span(start, variable.end(), CODE_MARK)
            is_money = not text[end].isalpha() and text[end] not in "\\({|"
            return None if is_money else Span(start, len(text), CODE_MARK, "")
        case "target":
            return Span(start, end + 1, "") if text[end : end + 1] == ")" else Span(start, len(text), "", "")
        case "label":
            span = _close(text, start, end, "}" if opener[0] == "{" else "]", "")
            return span._replace(awaits="") if span.awaits else span
        case "entity":
            return Span(start, end, _ENTITIES.get(opener[0], " "))
    return Span(start, end, opener[0][1])


def _close(text: str, start: int, inside: int, closer: str, stands_for: str) -> Span:
    if closer[0] == "`":  # a longer run of backticks is part of the code
        end = next((run.start() for run in _BACKTICKS.finditer(text, inside) if run[0] == closer), -1)
    else:
        end = text.find(closer, inside)
    return (
        Span(start, end + len(closer), stands_for) if end >= 0 else Span(start, len(text), stands_for, closer)
    )
