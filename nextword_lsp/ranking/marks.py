"""The tokens that can come straight after a word. The ranker weighs them against the next word."""

from nextword_lsp.text.tokens import BOUNDARY, CLOSING_QUOTE

# By kind. Each kind is one of the ranker's features.
MARKS = {
    "comma": [","],
    "stop": [".", "?", "!"],
    "end of block": [BOUNDARY],
    "hyphen": ["-"],
    "other mark": [":", ";", ")", CLOSING_QUOTE],
}
