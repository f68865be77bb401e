"""Decides whether a space belongs between a word and what is typed after it, from the text alone.

`picks.py` asks again after every key, so a first answer may be revised: "." ends a sentence, but ".NE" starts
a word of its own.
"""

import regex

from nextword_lsp.text.buffer import Buffer, Place
from nextword_lsp.text.tokens import SENTENCE_ENDS

_CLOSERS = SENTENCE_ENDS | frozenset(",;:)]}…”’،؛、，")
_JOINERS = "-–—/"
# These marks may open as well as close. Each is given with the mark that it would close.
_OPENER_OF = {'"': '"', "'": "'", "*": "*", "_": "_", "~": "~", "`": "`", "»": "«", "«": "»", "“": "„"}
_PAIRED_MARKS = "".join(_OPENER_OF)

# Text that begins like a closing or a joining mark, but needs a space before it.
_STANDS_ALONE = regex.compile(
    r"""  \.(?: [\p{Ll}\d] | \p{Lu}{2} | \.?[/\\] )   # .env, .NET and ./run.sh, but not a new sentence
        | !(?: = | \[(?!\^) )                         # an image, but not a footnote
        | [:;]-?[()DP] (?!\p{L}) | :[\p{Ll}+]         # :) and :smile:
        | [-–—/]+\s | --\p{L} | /[\w.-]+/             # a spaced dash, an option, a path""",
    regex.VERBOSE,
)
# Text that begins like an opening mark, but belongs to the word: a contraction, a footnote or a tag.
_ATTACHES = regex.compile(r"(?i)'(?:(?:s|t|d|m|ll|re|ve)(?!\p{L})|[lrv]?\Z)|\[\^|</|<br")

_SPACED_IN_FRENCH = "?!:;»"
_SPACED_MARK = regex.compile(rf"\p{{L}}([ \u00a0\u202f]?)([{_SPACED_IN_FRENCH}])(?![^\s.,])")
_INLINE_CODE = regex.compile(r"`[^`\n]*`")
_ROWS_OF_EVIDENCE = 40  # on each side of the cursor


def space_between(buffer: Buffer, word_end: Place, typed: str) -> str:
    """Returns the space that belongs between a word and `typed`, or "". `typed` must not be empty."""
    mark = typed[0]
    if mark.isspace() or _ATTACHES.match(typed):
        return ""
    if _STANDS_ALONE.match(typed):
        return " "
    if mark in _OPENER_OF:
        following = typed.lstrip(_PAIRED_MARKS)[:1]
        if following.isalnum() or not (following or _is_open(mark, buffer.row_before(word_end))):
            return " "
    elif mark not in _CLOSERS and mark not in _JOINERS:
        return " "
    return _usual_space(mark, buffer, word_end) if mark in _SPACED_IN_FRENCH else ""


def _is_open(mark: str, before: str) -> bool:
    """Returns whether the row has opened a quotation or an emphasis that this mark would close."""
    opener, closer = regex.escape(_OPENER_OF[mark]), regex.escape(mark)
    # A bullet is followed by a space, and opens nothing. A French quotation does.
    start = opener if mark == "»" else rf"(?<![\w.,!?{closer}]){opener}++(?!\s)"
    return regex.search(rf"{start}(?:[^{closer}]|(?<=\w){closer}(?=\w))*\Z", before) is not None


def _usual_space(mark: str, buffer: Buffer, place: Place) -> str:
    """Returns the space that the writer mostly puts before this mark nearby, or else before similar marks."""
    at, offset = buffer.locate(place)
    above, below = (
        buffer.rows[max(0, at - _ROWS_OF_EVIDENCE) : at],
        buffer.rows[at + 1 : at + _ROWS_OF_EVIDENCE],
    )
    before = buffer.rows[at].text[:offset]
    if mark == "»" and "«" in before:
        inside = before.rpartition("«")[2][:1]
        return inside if inside.isspace() else ""
    prose = "\n".join([*(row.verbatim for row in above + below), before])
    uses = _SPACED_MARK.findall(_INLINE_CODE.sub("", prose))
    spaces: list[str] = [space for space, used in uses if used == mark] or [space for space, _ in uses]
    return max(["", *spaces], key=spaces.count)
