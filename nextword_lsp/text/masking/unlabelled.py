"""Finds the secrets that are left in verbatim text: strings that no label points to."""

import re
from collections.abc import Iterator
from functools import lru_cache

from nextword_lsp.text.masking.passwords import is_secret
from nextword_lsp.text.tokens import CODE_MARK

# Most runs of text are plain words, and need no closer look.
_ODD_CHUNK = re.compile(r"(?<!\S)(?![A-Za-z][a-z]{0,24}[.,]?(?!\S))\S+")
_HIDDEN_LINES = re.compile(rf"^{CODE_MARK}\n(?:{CODE_MARK}?\n)*", re.MULTILINE)
# Of a telephone, a card or an account, however it is grouped or wrapped. A date with its time is one too.
_LONG_NUMBER = re.compile(r"\d(?:[^\w\n]{0,4}+\d|_\d|[^\w\n]{0,2}+\n[ \t>]{0,8}+\d(?![.)] )){8,}")


def secret_spans(verbatim: str) -> Iterator[tuple[int, int]]:
    """In no order, and they may overlap. A web address counts, because it may hold a key."""
    yield from (found.span() for found in _LONG_NUMBER.finditer(verbatim))
    yield from (found.span() for found in _ODD_CHUNK.finditer(verbatim) if _is_private(found[0]))


@lru_cache(maxsize=8)
def without_secrets(verbatim: str) -> str:
    """The marks of what was hidden before go too."""
    kept, start = [], 0
    for first, end in sorted(secret_spans(verbatim)):
        kept.append(verbatim[start:first])
        start = max(start, end)
    kept.append(verbatim[start:])
    text = _HIDDEN_LINES.sub("", "".join(kept))
    return text.replace(CODE_MARK, "")


def _is_private(chunk: str) -> bool:
    return "://" in chunk or is_secret(chunk)
