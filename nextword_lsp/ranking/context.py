"""All that the next word is predicted from."""

from typing import NamedTuple

from nextword_lsp.learning.library import Learned
from nextword_lsp.learning.packed import Tokens


class Context(NamedTuple):
    tokens: Tokens  # the last ones before the word. Never empty
    above: str  # verbatim: the last rows before the word's own
    line: str  # verbatim: its own row, up to the word
    learned: Learned | None  # None if nothing may be learned here
