"""Finds the words that fit the typed letters, with allowance for accents and unfinished Korean syllables."""

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.ranking.mix import Candidates, Mix
from nextword_lsp.text.hangul import is_hangul, passes_through
from nextword_lsp.text.tokens import search_key

# How many of the best words are checked against a Korean syllable that may be unfinished.
_WORDS_TO_COMPOSE = 300


def candidates_for(typed: str, limit: int, mix: Mix, lexicon: Lexicon) -> Candidates:
    """Returns the `limit` words with the best scores in the mix that `typed` may be the start of."""
    key = search_key(typed)
    if not is_hangul(typed[-1:]):
        return mix.candidates(key, limit)
    near = mix.candidates(key[:-1], _WORDS_TO_COMPOSE).words.tolist()
    fitting = [word for word in near if passes_through(lexicon.folded(word), typed)]
    return mix.best_of(np.array([*{*fitting, *lexicon.starting_with(key).tolist()}], np.intp), limit)


def has_accents_of(word: str, typed: str) -> bool:
    """Returns whether `word` has every accent that was typed. A plain letter matches any accent."""
    if typed.isascii() or word.startswith(typed) or is_hangul(typed[-1]):
        return True
    # The sigma at the end of what is typed need not be the word's last letter.
    pairs = zip(typed.replace("ς", "σ"), word, strict=False)
    return all(mine in (theirs, search_key(theirs)) for mine, theirs in pairs)
