"""Which words fit the letters that are typed."""

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.ranking.mix import Candidates, Mix
from nextword_lsp.text.hangul import is_hangul, passes_through
from nextword_lsp.text.tokens import search_key

_WORDS_TO_COMPOSE = 300  # are tried against a Korean syllable that is not finished


def candidates_for(typed: str, limit: int, mix: Mix, lexicon: Lexicon) -> Candidates:
    key = search_key(typed)
    if not is_hangul(typed[-1:]):
        return mix.candidates(key, limit)
    near = mix.candidates(key[:-1], _WORDS_TO_COMPOSE).words.tolist()
    fitting = [word for word in near if passes_through(lexicon.folded(word), typed)]
    return mix.best_of(np.array([*{*fitting, *lexicon.starting_with(key).tolist()}], np.intp), limit)


def has_accents_of(word: str, typed: str) -> bool:
    """Letters typed without an accent match any, but an accent that was typed is meant."""
    if typed.isascii() or word.startswith(typed) or is_hangul(typed[-1]):
        return True
    # The sigma at the end of what is typed need not be the word's last letter.
    pairs = zip(typed.replace("ς", "σ"), word, strict=False)
    return all(mine in (theirs, search_key(theirs)) for mine, theirs in pairs)
