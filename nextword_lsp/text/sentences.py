"""Where a sentence ends. Among tokens that is at one of `SENTENCE_ENDS`; this says the same of text."""

import re

from nextword_lsp.text.tokens import SENTENCE_ENDS

_STOP = f"[{''.join(sorted(SENTENCE_ENDS))}]"
_INITIAL = r"[^\W\d]\."
# A stop, with the quotes and brackets that close after it.
SENTENCE_END = re.compile(
    rf"""{_STOP}
    (?: (?<=[。！？])  # Chinese and Japanese have no space after it
      | (?<! \.{_INITIAL} )  # not that of "e.g."
        (?<! \b{_INITIAL}\s{_INITIAL} ) (?! (?<=\b{_INITIAL}) \s{_INITIAL} )  # nor either of "z. B."
        [)\]"'”’»*_]*+
        (?! \S | \ \d )  # nor that of "3.5" or "No. 5"
    )""",
    re.VERBOSE,
)


def last_sentence_start(text: str) -> int:
    """Where the last sentence that has ended in the text ends, or 0."""
    return max((end.end() for end in SENTENCE_END.finditer(text)), default=0)
