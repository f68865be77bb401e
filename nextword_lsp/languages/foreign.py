"""Judges from the last few words whether the writer is using the model's language."""

from functools import lru_cache
from math import log

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.packed import Tokens
from nextword_lsp.model.format import Ints
from nextword_lsp.model.reader import Model
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID
from nextword_lsp.text.tokens import SENTENCE_ENDS, is_term

# Evidence is the logarithm of the odds that the text is foreign.
_TOKENS_ASKED = 30
_FOREIGN_ABOVE = 1.0
_AT_FIRST = -0.8  # most writers use their model's language
_MEMORY = 0.85  # the share of the evidence that outlasts a word
_MOST_EVIDENCE = 5.0
_MOST_BETWEEN_SENTENCES = 1.9  # so that one clear word turns the judgement
_MOST_FROM_A_WORD = 2.2
_MOST_FROM_A_SHORT_WORD = 0.5  # "in", "so" and "a" belong to many languages
_SHORT_WORD = 2
_MOST_FROM_A_RARE_WORD = 1.3  # "der" is rare in English, but so is "vs"
# What a capital leaves of a strange word's evidence, as it may be a name.
_AT_A_START = 0.4
_MID_SENTENCE = 0.05
# Of a foreign text: the share of its words that the model lacks, and the frequency of one that it has.
_UNKNOWN_IF_FOREIGN = 0.6
_ONE_LETTER_IF_FOREIGN = 0.005
_RARER_FOR_EACH_LETTER = 0.15
_STRANGER_THAN_ITS_TEXT = 3  # a writer has this many times the unknown words that the model's own text has


class ForeignJudge:
    def __init__(self, model: Model, places: Ints, lexicon: Lexicon) -> None:
        """`places` has each word's place in the model."""
        self._lexicon, self._counts, self._places = lexicon, model.unigrams.counts, places
        of_words = self._counts[model.vocabulary.first_word :]
        self._all_words = float(of_words.sum())
        # A small model lacks many words of its own language: about as many as it has seen only once.
        unknown = float(self._counts[UNKNOWN_ID]) + np.count_nonzero(of_words == 1) + 1
        unknown_share = _STRANGER_THAN_ITS_TEXT * unknown / max(1, self._all_words)
        self._if_unknown = max(0, log(_UNKNOWN_IF_FOREIGN / unknown_share))
        self._weigh = lru_cache(maxsize=4096)(self._find_weight)

    def is_foreign(self, tokens: Tokens) -> bool:
        evidence, is_start = _AT_FIRST, True
        for word, spelling in tokens[-_TOKENS_ASKED:].pairs():
            weight = self._weigh(word)
            if weight is None:
                evidence, is_start = _clamp(evidence, _MOST_BETWEEN_SENTENCES), True
            elif weight:
                if spelling and (weight > 0 or not is_start):
                    evidence += weight * (_AT_A_START if is_start else _MID_SENTENCE)
                else:
                    evidence = _clamp(evidence * _MEMORY + weight, _MOST_EVIDENCE)
                is_start = False
        return evidence > _FOREIGN_ABOVE

    def _find_weight(self, word: int) -> float | None:
        """What a token in lower case adds to the evidence. None if it ends a sentence."""
        folded = self._lexicon.folded(word)
        if word == BOUNDARY_ID or folded in SENTENCE_ENDS:
            return None
        if not self._lexicon.is_word(word) or is_term(folded):
            return 0
        if (place := int(self._places.take(word, mode="clip"))) == UNKNOWN_ID:
            return min(self._if_unknown, _MOST_FROM_A_WORD)
        if_foreign = _ONE_LETTER_IF_FOREIGN * _RARER_FOR_EACH_LETTER ** (len(folded) - 1)
        weight = log(if_foreign * max(1, self._all_words) / max(1, self._counts.item(place)))
        if weight > 0:
            return min(weight, self._if_unknown, _MOST_FROM_A_RARE_WORD)
        return _clamp(weight, _MOST_FROM_A_SHORT_WORD if len(folded) <= _SHORT_WORD else _MOST_FROM_A_WORD)


def _clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))
