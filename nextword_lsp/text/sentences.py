"""Where a sentence ends. Among tokens that is at one of `SENTENCE_ENDS`; this says the same of text."""

import re

from nextword_lsp.text.tokens import SENTENCE_ENDS

_STOP = f"[{''.join(sorted(SENTENCE_ENDS))}]"
# A stop, with the quotes and brackets that close after it. That of "3.5", "e.g." or "No. 5" is none.
SENTENCE_END = re.compile(rf"""{_STOP}(?:(?<=[。！？])|(?<!\.[^\W\d]\.)[)\]"'”’»*_]*+(?!\S|\ \d))""")


def last_sentence_start(text: str) -> int:
    """Where the last sentence that has ended in the text ends, or 0."""
    return max((end.end() for end in SENTENCE_END.finditer(text)), default=0)
