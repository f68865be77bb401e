"""Finds the secrets in verbatim text that no label points to: passwords, addresses and long numbers.

The tokenizer removes these from tokens, but verbatim text keeps them. So they are looked for again before
that text is suggested or given to the neural network.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from nextword_lsp.text.masking.passwords import is_secret
from nextword_lsp.text.tokens import CODE_MARK

# Matches the chunks that need a closer look, which is all but plain words.
_UNUSUAL_CHUNK = re.compile(r"(?<!\S)(?![A-Za-z][a-z]{0,24}[.,]?(?!\S))\S+")
_HIDDEN_LINES = re.compile(rf"^{CODE_MARK}\n(?:{CODE_MARK}?\n)*", re.MULTILINE)
# Matches nine digits or more, however they are grouped or wrapped, as in a telephone, card or account number.
# A date with its time matches too.
_LONG_NUMBER = re.compile(r"\d(?:[^\w\n]{0,4}+\d|_\d|[^\w\n]{0,2}+\n[ \t>]{0,8}+\d(?![.)] )){8,}")


def secret_spans(verbatim: str) -> Iterator[tuple[int, int]]:
    """Yields the range of each secret, unsorted and perhaps overlapping.

    A web address counts, because it may hold a key.
    """
    yield from (found.span() for found in _LONG_NUMBER.finditer(verbatim))
    yield from (found.span() for found in _UNUSUAL_CHUNK.finditer(verbatim) if _is_private(found[0]))


@lru_cache(maxsize=8)
def without_secrets(verbatim: str) -> str:
    """Returns the text without its secrets, and without the CODE_MARKs of what was masked earlier."""
    kept, start = [], 0
    for first, end in sorted(secret_spans(verbatim)):
        kept.append(verbatim[start:first])
        start = max(start, end)
    kept.append(verbatim[start:])
    text = _HIDDEN_LINES.sub("", "".join(kept))
    return text.replace(CODE_MARK, "")


def _is_private(chunk: str) -> bool:
    return "://" in chunk or is_secret(chunk)
