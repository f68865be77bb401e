"""Decides which characters of a Markdown text a writer types, and which of those form words of prose.

This deliberately does not use the server's Markdown scanner. Every predictor is then scored on the same keys,
and a scanner that skips too much gains nothing by it.
"""

import re
from collections.abc import Iterator

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
BLOCK_MARKER = r"(?:[-+*#]+ |\d+[.)] |[>|])"  # starts a list item, heading, quotation or table row
NOT_A_WORD = "\x01"

# Text that is usually pasted, and so costs no keys. The names only label the patterns.
_PASTED = {
    "front matter": r"\A---\n(?s:.*?)\n---\n",
    "fenced code": r"^[ \t>]*(?P<fence>`{3,}|~{3,})(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)",
    "link definition": r"^ *\[[^\]\n]+\]:.*$",
    "HTML": r"<!--(?s:.*?)-->|^ *<.*$|<[^>\n]+>",
    "maths": r"\$\$(?s:.*?)\$\$|\$[^$\n]+\$",
    "link target": r"\]\([^)\n]*\)|\]\[[^\]\n]*\]",
    "template, entity or URL": r"\{[^}\n]*\}+|&\w+;|\w+://\S+",
}
# Text that is typed, but is not prose.
_TYPED_TERMS = {
    "inline code": r"`+[^`\n]+`+",
    "wiki link or label": r"\[\[[^\]\n]*\]\]|\[[!^][^\]\n]*\]",
    "path, number or identifier": r"\b\w+(?:[./@\\]\w+)+|\b\w*\d\w*|\b[^\W_]+(?:_[^\W_]+)+",
}
_INDENTED = r"^(?: {4}|\t).*$"
_INDENTED_CODE = rf"(?<=\n\n)(?![ \t]*{BLOCK_MARKER})(?:{_INDENTED}\n?)+"
_TERM = f"(?P<term>{'|'.join(_TYPED_TERMS.values())})"
_NOT_PROSE = re.compile("|".join([*_PASTED.values(), _INDENTED, _TERM]), re.MULTILINE)
_PASTED_OR_TERM = re.compile("|".join([*_PASTED.values(), _INDENTED_CODE, _TERM]), re.MULTILINE)
# Indentation and alignment, which an editor inserts.
_AUTOMATIC_SPACES = re.compile(r"(?<=[ \t\n])[ \t]+")


def mask_all_but_prose(text: str) -> str:
    """Returns a text of the same length, with NOT_A_WORD for each character of code, numbers and the like."""
    return _NOT_PROSE.sub(lambda found: NOT_A_WORD * len(found[0]), text)


def prose_words(text: str) -> Iterator[re.Match[str]]:
    """Yields the words on which the list is scored."""
    return WORD.finditer(mask_all_but_prose(text))


def keys_of(text: str) -> bytearray:
    """Returns, for each character, 1 if the writer types it, and 0 if it is pasted or inserted for them."""
    keys = bytearray([1]) * len(text)
    pasted = (found for found in _PASTED_OR_TERM.finditer(text) if not found["term"])
    for found in (*pasted, *_AUTOMATIC_SPACES.finditer(text)):
        keys[found.start() : found.end()] = bytes(len(found[0]))
    return keys
