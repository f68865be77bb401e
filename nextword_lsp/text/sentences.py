"""Finds the ends of sentences in text that has not been tokenized. For tokens, use `SENTENCE_ENDS`."""

import re

from nextword_lsp.text.tokens import SENTENCE_ENDS

_STOP = f"[{''.join(sorted(SENTENCE_ENDS))}]"
_INITIAL = r"[^\W\d]\."
# Matches the punctuation that ends a sentence, with any closing quotes and brackets after it.
SENTENCE_END = re.compile(
    rf"""{_STOP}
    (?: (?<=[。！？])  # Chinese and Japanese need no space after it.
      | (?<! \.{_INITIAL} )  # This excludes "e.g.".
        (?<! \b{_INITIAL}\s{_INITIAL} ) (?! (?<=\b{_INITIAL}) \s{_INITIAL} )  # This excludes "z. B.".
        [)\]"'”’»*_]*+
        (?! \S | \ \d )  # This excludes "3.5" and "No. 5".
    )""",
    re.VERBOSE,
)


def last_sentence_start(text: str) -> int:
    """Returns the offset after the last sentence end in the text, or 0 if there is none."""
    return max((end.end() for end in SENTENCE_END.finditer(text)), default=0)
